package multiverse.simpleclient.scenario;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.python.core.PyFrame;

/** How far the copies of a run's scenarios have come in each generator function. Thread-safe. */
final class Coverage {
  /** A function, by where it is defined. */
  record Definition(String file, int line) {
    static Definition of(PyFrame frame) {
      return new Definition(frame.f_code.co_filename, frame.f_code.co_firstlineno);
    }
  }

  /** What is known of one function. */
  static final class Progress {
    private final Set<Integer> passed = ConcurrentHashMap.newKeySet();
    private final AtomicInteger furthest = new AtomicInteger();

    /** A wait at that line is over. */
    void pass(int line) {
      if (!passed.contains(line)) {
        passed.add(line);
      }
    }

    void reach(int line) {
      if (line > furthest.get()) {
        furthest.accumulateAndGet(line, Math::max);
      }
    }

    void reachEnd() {
      reach(Integer.MAX_VALUE);
    }

    boolean hasPassed(int line) {
      return passed.contains(line);
    }

    boolean hasReached(int line) {
      return furthest.get() >= line;
    }
  }

  /** By place, since a scenario may compile code of its own again and again. */
  private final Map<Definition, Progress> byFunction = new ConcurrentHashMap<>();

  Progress of(Definition function) {
    return byFunction.computeIfAbsent(function, unused -> new Progress());
  }
}
