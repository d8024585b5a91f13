package multiverse.simpleclient.bot;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** A bot's last events, kept in case it fails. */
final class Journal {
  private static final Logger LOG = LogManager.getLogger("bot");
  private static final int KEPT = 12;

  private record Entry(long timeMs, String event, Object detail, int times) {
    @Override
    public String toString() {
      return (Instant.ofEpochMilli(timeMs) + " " + event + " " + detail).strip()
          + (times == 1 ? "" : " (" + times + " times)");
    }
  }

  private final Deque<Entry> entries = new ArrayDeque<>(KEPT);
  private final int botId;
  private final boolean verbose;

  Journal(int botId, boolean verbose) {
    this.botId = botId;
    this.verbose = verbose;
  }

  void note(String event, Object detail) {
    Entry last = entries.peekLast();
    int times = 1;
    // Otherwise the attempts to come back would push out what happened before the link was lost.
    if (last != null && last.event.equals(event) && last.detail.equals(detail)) {
      times += entries.removeLast().times;
    } else if (entries.size() == KEPT) {
      entries.removeFirst();
    }
    entries.addLast(new Entry(System.currentTimeMillis(), event, detail, times));
    if (verbose) {
      LOG.info("bot {}: {} {}", botId, event, detail);
    }
  }

  /** For what is too frequent to keep. */
  void trace(String event, Object detail) {
    if (verbose) {
      LOG.info("bot {}: {} {}", botId, event, detail);
    }
  }

  void warn(String text) {
    LOG.warn("bot {}: {}\n{}", botId, text, String.join("\n", lines()));
  }

  List<String> lines() {
    return entries.stream().map(Entry::toString).toList();
  }
}
