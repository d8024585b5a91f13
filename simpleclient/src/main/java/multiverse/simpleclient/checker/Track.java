package multiverse.simpleclient.checker;

import com.google.protobuf.ByteString;
import java.util.Map;
import multiverse.protocol.Audience;
import multiverse.protocol.Datum;
import org.jspecify.annotations.Nullable;

/**
 * What one character really did, by its bot's own record. The bot's thread writes, and any may
 * read. Records link forward, so an observer keeps alive exactly those that it has yet to receive.
 */
final class Track {
  private static final long KEPT_MS = 3 * BotChecker.WINDOW_MS;

  /** A lost line is judged by where speaker and listener were when it was said. */
  private static final long KEPT_FOR_LINES_MS = ChatCheck.LINE_WAIT_MS + KEPT_MS;

  private static final long EVENTS_KEPT_MS = 2 * EventMatcher.WAIT_MS;

  static final class Line {
    final int id;
    final String text;
    final long saidMs;
    final long nanos = System.nanoTime();
    volatile boolean mayBeRefused;
    volatile boolean isRefused;
    volatile @Nullable Line next;

    Line(int id, String text, long saidMs) {
      this.id = id;
      this.text = text;
      this.saidMs = saidMs;
    }
  }

  /** An event of its own, as its own client got it. */
  static final class Event {
    /** Encoded, since thousands of bots keep some seconds of these. */
    final ByteString content;

    final long number;
    final long gotMs;
    volatile @Nullable Event next;

    /** Its public properties at that moment. */
    final @Nullable Map<String, Datum> properties;

    private Event(
        ByteString content, @Nullable Map<String, Datum> properties, long number, long gotMs) {
      this.content = content;
      this.properties = properties;
      this.number = number;
      this.gotMs = gotMs;
    }
  }

  /** Its public properties, as the server told its own client. */
  static final class Properties {
    /** Null while its bot has no link to be told on. */
    final @Nullable Map<String, Datum> values;

    final long fromMs;
    volatile @Nullable Properties next;

    Properties(@Nullable Map<String, Datum> values, long fromMs) {
      this.values = values;
      this.fromMs = fromMs;
    }
  }

  final long oid;

  /** The tracks of a run are numbered from 0. */
  final int index;

  /** When its bot had closed its link without a logout. */
  final UncertainSpans droppedLink = new UncertainSpans();

  final BlockedSpeakers blocked = new BlockedSpeakers();

  /** When its link had failed. */
  final UncertainSpans lostLink = new UncertainSpans();

  volatile int botId;

  /** Those of its bot's thread. */
  volatile Stalls stalls = new Stalls();

  volatile boolean viewChecked;
  volatile long teleportedMs = Long.MIN_VALUE;

  /** When its bot got its present link, or the end of time while it has none. */
  volatile long linkedSinceMs = Long.MAX_VALUE;

  private long keptMs = KEPT_MS;
  private volatile Step oldest = Step.absent();
  private volatile Step latest = oldest;
  private volatile Line oldestLine = new Line(0, "", Long.MIN_VALUE);
  private volatile Line lastLine = oldestLine;
  private volatile Event oldestEvent = new Event(ByteString.EMPTY, Map.of(), 0, Long.MIN_VALUE);
  private volatile Event lastEvent = oldestEvent;
  private volatile Properties oldestProperties = new Properties(null, Long.MIN_VALUE);
  private volatile Properties properties = oldestProperties;

  private volatile AudienceSpan oldestAudience;
  private AudienceSpan audience;

  Track(long oid, int index) {
    this.oid = oid;
    this.index = index;
    audience = new AudienceSpan(oid);
    oldestAudience = audience;
  }

  void add(Audience changed, long nowMs) {
    audience = audience.followedBy(changed, nowMs);
    oldestAudience = oldestAudience.around(nowMs - KEPT_FOR_LINES_MS);
  }

  AudienceSpan audienceAround(long timeMs) {
    return oldestAudience.around(timeMs);
  }

  void add(Step step) {
    latest.next = step;
    latest = step;
    oldest = oldest.at(step.fromMs - keptMs);
  }

  void add(Line line) {
    keepStepsForLines();
    lastLine.next = line;
    lastLine = line;
    oldestLine = lineBefore(line.saidMs - KEPT_FOR_LINES_MS);
  }

  void add(Properties next) {
    properties.next = next;
    properties = next;
    oldestProperties = propertiesAt(next.fromMs - KEPT_MS);
  }

  void addEvent(ByteString content, long nowMs) {
    Event event = new Event(content, properties.values, lastEvent.number + 1, nowMs);
    lastEvent.next = event;
    lastEvent = event;
    oldestEvent = eventBefore(nowMs - EVENTS_KEPT_MS);
  }

  void keepStepsForLines() {
    keptMs = KEPT_FOR_LINES_MS;
  }

  Step oldest() {
    return oldest;
  }

  Step latest() {
    return latest;
  }

  Step at(long timeMs) {
    Step step = latest;
    return step.fromMs <= timeMs ? step : oldest.at(timeMs);
  }

  Line lastLine() {
    return lastLine;
  }

  /** The lines that follow it are those said from that time on, as far as they are kept. */
  Line lineBefore(long timeMs) {
    Line line = oldestLine;
    for (Line later = line.next; later != null && later.saidMs < timeMs; later = later.next) {
      line = later;
    }
    return line;
  }

  /** Null if it is not kept. */
  @Nullable Line lineWithId(int id) {
    Line line = oldestLine.next;
    while (line != null && line.id != id) {
      line = line.next;
    }
    return line;
  }

  Event lastEvent() {
    return lastEvent;
  }

  /** The events that follow it are those from that time on, as far as they are kept. */
  Event eventBefore(long timeMs) {
    Event event = oldestEvent;
    for (Event later = event.next; later != null && later.gotMs < timeMs; later = later.next) {
      event = later;
    }
    return event;
  }

  Properties properties() {
    return properties;
  }

  Properties propertiesAt(long timeMs) {
    Properties then = oldestProperties;
    for (Properties later = then.next;
        later != null && later.fromMs <= timeMs;
        later = later.next) {
      then = later;
    }
    return then;
  }
}
