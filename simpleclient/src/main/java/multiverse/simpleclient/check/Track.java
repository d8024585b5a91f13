package multiverse.simpleclient.check;

import multiverse.geometry.Motion;
import org.jspecify.annotations.Nullable;

/**
 * What one character really did, by its bot's own record. The bot's thread writes, and any may
 * read. Records link forward, so an observer keeps alive exactly those that it has yet to receive.
 */
final class Track {
  private static final long KEPT_MS = 3 * Inspector.WINDOW_MS;

  static final class Step {
    /** Null while the character is out of the world. */
    final @Nullable Motion motion;

    final long instance;
    final long fromMs;

    /** False where the server set the motion. */
    final boolean sent;

    final long nanos = System.nanoTime();
    volatile @Nullable Step next;

    Step(@Nullable Motion motion, long instance, long fromMs, boolean sent) {
      this.motion = motion;
      this.instance = instance;
      this.fromMs = fromMs;
      this.sent = sent;
    }
  }

  static final class Line {
    final String text;
    final long saidMs;
    final long nanos = System.nanoTime();
    volatile boolean refused;
    volatile @Nullable Line next;

    Line(String text, long saidMs) {
      this.text = text;
      this.saidMs = saidMs;
    }
  }

  final long oid;

  /**
   * Logins, logouts and teleports, which the server applies at a moment that the bot cannot know.
   */
  final Doubts transitions = new Doubts();

  final Doubts outages = new Doubts();
  volatile int botId;

  private volatile Step oldest = new Step(null, 0, Long.MIN_VALUE, false);
  private volatile Step latest = oldest;
  private volatile Line lastLine = new Line("", Long.MIN_VALUE);

  Track(long oid) {
    this.oid = oid;
  }

  void add(Step step) {
    latest.next = step;
    latest = step;
    for (Step second = oldest.next;
        second != null && second.fromMs < step.fromMs - KEPT_MS;
        second = second.next) {
      oldest = second;
    }
  }

  void add(Line line) {
    lastLine.next = line;
    lastLine = line;
  }

  Step oldest() {
    return oldest;
  }

  Step latest() {
    return latest;
  }

  Line lastLine() {
    return lastLine;
  }

  Step at(long timeMs) {
    Step step = latest;
    if (step.fromMs > timeMs) {
      step = oldest;
      for (Step next = step.next; next != null && next.fromMs <= timeMs; next = next.next) {
        step = next;
      }
    }
    return step;
  }
}
