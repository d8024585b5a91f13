package multiverse.platform.role;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** Counts events by name. Thread-safe. */
public final class NamedCounters implements Supplier<Map<String, Long>> {
  private final Map<String, LongAdder> counts = new ConcurrentHashMap<>();

  public void add(String name) {
    add(name, 1);
  }

  public void add(String name, long amount) {
    counts.computeIfAbsent(name, unused -> new LongAdder()).add(amount);
  }

  public void add(Enum<?> value) {
    add(value.name().toLowerCase(Locale.ROOT));
  }

  @Override
  public Map<String, Long> get() {
    return snapshot();
  }

  public Map<String, Long> snapshot() {
    Map<String, Long> snapshot = new TreeMap<>();
    counts.forEach((name, count) -> snapshot.put(name, count.sum()));
    return snapshot;
  }
}
