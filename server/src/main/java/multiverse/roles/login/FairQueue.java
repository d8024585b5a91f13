package multiverse.roles.login;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/** A queue in which sources take turns, so that a crowd from one delays another's by one place. */
final class FairQueue<T> {
  private final Map<String, Set<T>> bySource = new LinkedHashMap<>();
  private int size;

  int size() {
    return size;
  }

  void add(String source, T item) {
    bySource.computeIfAbsent(source, unused -> new LinkedHashSet<>()).add(item);
    size++;
  }

  void remove(String source, T item) {
    Set<T> line = bySource.get(source);
    if (line != null && line.remove(item)) {
      size--;
      if (line.isEmpty()) {
        bySource.remove(source);
      }
    }
  }

  /** The queue must not be empty. */
  T takeNext() {
    Map.Entry<String, Set<T>> first = bySource.entrySet().iterator().next();
    String source = first.getKey();
    Set<T> line = first.getValue();
    T item = line.iterator().next();
    bySource.remove(source);
    bySource.put(source, line);
    remove(source, item);
    return item;
  }

  /** In the order in which they would be taken. */
  List<T> inOrder() {
    Queue<Iterator<T>> lines = new ArrayDeque<>();
    bySource.values().forEach(line -> lines.add(line.iterator()));
    List<T> order = new ArrayList<>(size);
    while (!lines.isEmpty()) {
      Iterator<T> line = lines.remove();
      order.add(line.next());
      if (line.hasNext()) {
        lines.add(line);
      }
    }
    return order;
  }
}
