package multiverse.simpleclient.checker;

import com.google.protobuf.ByteString;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import multiverse.protocol.Datum;
import multiverse.simpleclient.checker.Track.Event;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the events that an onlooker gets from one bot, during one stay in its view, with those that
 * the bot's own client gets. Either of the two may get an event first, and events may be alike.
 */
final class EventMatcher {
  /** An event that only one of the two has got after this long is wrong. */
  static final long WAIT_MS = 3_000;

  private static final long WINDOW_MS = BotChecker.WINDOW_MS;
  private static final int MAX_SPARES = 1_000;

  /** Hears of an event that was got, or should have been, at about that time. */
  interface Findings {
    void onFault(Fault fault, ByteString content, long timeMs);
  }

  /** The properties are those of the onlooker's view, or null while they may be ahead of events. */
  private record Heard(ByteString content, @Nullable Map<String, Datum> properties, long gotMs) {
    boolean fits(Event event) {
      return content.equals(event.content)
          && (properties == null || properties.equals(event.properties));
    }
  }

  private final Track track;
  private final long sinceMs;
  private final Findings findings;
  private final Deque<Heard> heard = new ArrayDeque<>(2);
  private final List<Event> unpaired = new ArrayList<>(2);

  /** Those paired with an event that the onlooker need not get. Each may be a later, like one. */
  private final Deque<ByteString> spares = new ArrayDeque<>(0);

  private Event lastRead;
  private long lastPairedNumber;

  /** The onlooker has had the bot in view since that time, and got none of its events yet. */
  EventMatcher(Track track, long sinceMs, long nowMs, Findings findings) {
    this.track = track;
    this.sinceMs = sinceMs;
    this.findings = findings;
    lastRead = track.eventBefore(nowMs - WAIT_MS);
  }

  void onHeard(ByteString content, Map<String, Datum> properties, long nowMs) {
    if (ownerGets(nowMs)) {
      heard.addLast(new Heard(content, nowMs < sinceMs + 2 * WINDOW_MS ? null : properties, nowMs));
    }
  }

  /** Judges what came before {@code dueMs}. The bot left the view at {@code leftMs}, if it has. */
  void judge(long dueMs, long leftMs) {
    pair(dueMs).forEach(this::judgeStray);
    // What waits behind an event without a partner may yet be paired.
    long beforeMs = heard.isEmpty() ? dueMs : Math.min(dueMs, heard.getFirst().gotMs - WAIT_MS);
    for (Event event : unpaired) {
      if (event.gotMs < beforeMs && isOwed(event, leftMs) && !spares.remove(event.content)) {
        findings.onFault(Fault.EVENT_LOST, event.content, event.gotMs);
      }
    }
    unpaired.removeIf(event -> event.gotMs < beforeMs);
  }

  /** Those from before that time whose partners may still be on their way. */
  long countAwaited(long beforeMs, long leftMs) {
    var unused = pair(Long.MIN_VALUE);
    return heard.stream().filter(each -> each.gotMs < beforeMs).count()
        + unpaired.stream().filter(each -> each.gotMs < beforeMs && isOwed(each, leftMs)).count();
  }

  /** Returns those from before that time that have no partner. */
  private List<Heard> pair(long dueMs) {
    for (Event event = lastRead.next; event != null; event = event.next) {
      unpaired.add(event);
      lastRead = event;
    }
    List<Heard> strays = new ArrayList<>(0);
    while (!heard.isEmpty()) {
      Heard first = heard.getFirst();
      Event partner = take(event -> event.number > lastPairedNumber && first.fits(event));
      if (partner != null) {
        lastPairedNumber = partner.number;
        if (!isOwed(partner, Long.MAX_VALUE)) {
          keepSpare(partner.content);
        }
      } else if (first.gotMs < dueMs) {
        strays.add(first);
      } else {
        break;
      }
      heard.removeFirst();
    }
    return strays;
  }

  private void judgeStray(Heard stray) {
    Predicate<Event> isAlike =
        event ->
            event.content.equals(stray.content) && Math.abs(event.gotMs - stray.gotMs) <= WINDOW_MS;
    Fault fault = Fault.EVENT_UNSENT;
    if (take(stray::fits) != null) {
      fault = Fault.EVENT_REORDERED;
    } else if (take(isAlike) != null) {
      fault = Fault.EVENT_PROPERTY_ORDER;
    } else {
      Event event = track.eventBefore(stray.gotMs - WAIT_MS).next;
      for (; event != null; event = event.next) {
        fault = event.content.equals(stray.content) ? Fault.EVENT_DOUBLED : fault;
      }
    }
    if (ownerGets(stray.gotMs)) {
      findings.onFault(fault, stray.content, stray.gotMs);
    }
  }

  private @Nullable Event take(Predicate<Event> wanted) {
    for (int i = 0; i < unpaired.size(); i++) {
      if (wanted.test(unpaired.get(i))) {
        return unpaired.remove(i);
      }
    }
    return null;
  }

  private void keepSpare(ByteString content) {
    if (spares.size() == MAX_SPARES) {
      spares.removeFirst();
    }
    spares.addLast(content);
  }

  /** True if the event was surely emitted while the bot was in view. */
  private boolean isOwed(Event event, long leftMs) {
    return event.gotMs - WINDOW_MS > sinceMs
        && event.gotMs + WINDOW_MS < leftMs
        && ownerGets(event.gotMs - WINDOW_MS);
  }

  /** Around a login, a resume or a logout, onlookers may get what the bot's own client cannot. */
  private boolean ownerGets(long timeMs) {
    return track.linkedSinceMs < timeMs - 2 * WINDOW_MS;
  }
}
