package multiverse.script;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import multiverse.protocol.Appearance;
import org.apache.commons.lang3.StringUtils;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Counts every failure of a script, and logs each distinct error once. Thread-safe. */
public final class ScriptFaults {
  private static final Logger LOG = LogManager.getLogger();

  /** Of one type, at one line. An error may quote a player, who could otherwise fill the log. */
  private static final int MAX_TEXTS_LOGGED = 10;

  private static final int MAX_TEXT_CHARACTERS = 2000;
  private static final Pattern NUMBERS = Pattern.compile("\\d+");

  private final Map<String, Set<String>> loggedTexts = new HashMap<>();
  private final Map<String, Long> counts = new ConcurrentHashMap<>();
  private final LongAdder overruns = new LongAdder();

  /** {@code what} names the callback, and comes from the script, never from a client. */
  public void record(String what, Appearance entity, ScriptException fault) {
    counts.merge(what, 1L, Long::sum);
    if (fault.isOverrun()) {
      overruns.increment();
    }
    if (isNew(what, fault)) {
      LOG.error(
          "{} failed on {} (OID {}), and repeats are only counted: {}: {}{}",
          what,
          entity.getName(),
          entity.getOid(),
          fault.place(),
          textOf(fault),
          Traceback.of(fault).lines());
    }
  }

  /** Logs each error once more, since the script has changed. */
  public synchronized void onReload() {
    loggedTexts.clear();
  }

  public Map<String, Long> countsByCallback() {
    return new TreeMap<>(counts);
  }

  public long overrunCount() {
    return overruns.sum();
  }

  /** Errors that differ only in their numbers are the same. */
  private synchronized boolean isNew(String what, ScriptException fault) {
    String text = NUMBERS.matcher(textOf(fault)).replaceAll("0");
    String type = text.substring(0, Math.max(0, text.indexOf(':')));
    // A loop is stopped at any of its lines.
    String kind = what + " " + (fault.isOverrun() ? "" : fault.place() + " " + type);
    Set<String> texts = loggedTexts.computeIfAbsent(kind, unused -> new HashSet<>());
    return texts.size() < MAX_TEXTS_LOGGED && texts.add(text);
  }

  private static String textOf(ScriptException fault) {
    return StringUtils.abbreviate(fault.reason(), MAX_TEXT_CHARACTERS);
  }
}
