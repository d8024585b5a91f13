package multiverse.script;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Counts every failure of a script, and logs each kind once. Thread-safe. */
public final class ScriptFaults {
  private static final Logger LOG = LogManager.getLogger();

  private final Set<String> logged = ConcurrentHashMap.newKeySet();
  private final Map<String, Long> counts = new ConcurrentHashMap<>();
  private final LongAdder overruns = new LongAdder();

  /** {@code what} names the callback, and comes from the script, never from a client. */
  public void record(String what, ScriptException fault) {
    counts.merge(what, 1L, Long::sum);
    if (fault.isOverrun()) {
      overruns.increment();
    }
    // A loop is stopped at any of its lines.
    if (logged.add(what + " " + (fault.isOverrun() ? "" : fault.place()))) {
      LOG.error("{} failed, and repeats are only counted: {}", what, fault.getMessage());
    }
  }

  /** Logs each kind once more, since the script has changed. */
  public void onReload() {
    logged.clear();
  }

  public Map<String, Long> countsByCallback() {
    return new TreeMap<>(counts);
  }

  public long overrunCount() {
    return overruns.sum();
  }
}
