package multiverse.simpleclient.check;

import java.util.Objects;
import java.util.function.Consumer;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.wire.PerceptionReader.Seen;
import org.jspecify.annotations.Nullable;

/** How far one observer has followed the moves and lines of a bot in its view. */
final class Sighting {
  /** A line that is not heard in this long is lost. */
  static final long LINE_WAIT_MS = 10_000;

  final Seen seen;
  final Track track;
  final long sinceMs;
  private Track.Step lastStep;
  private Track.Line lastLine;

  Sighting(Seen seen, Track track, long nowMs) {
    this.seen = seen;
    this.track = track;
    sinceMs = nowMs;
    // A motion of the server's own, such as the halt of a lost link, says nothing of earlier moves.
    lastStep = Objects.requireNonNullElse(find(track.oldest()), track.latest());
    lastLine = track.lastLine();
  }

  /** Times the change that was just decoded, and every change that it replaced. */
  void onChange(Sample sample) {
    Track.Step reached = find(lastStep);
    long nowNanos = System.nanoTime();
    while (reached != null && lastStep != reached) {
      lastStep = Objects.requireNonNull(lastStep.next);
      if (lastStep.sent) {
        sample.time(Names.DELAY, nowNanos - lastStep.nanos);
      }
    }
  }

  /**
   * Times a line and passes on those that it overtook, or returns false if no such line is awaited.
   */
  boolean onHeard(String text, Sample sample, Consumer<Track.Line> lost) {
    Track.Line heard = lastLine.next;
    while (heard != null && (heard.refused || !heard.text.strip().equals(text.strip()))) {
      heard = heard.next;
    }
    if (heard == null) {
      return false;
    }
    sample.time(Names.DELAY, System.nanoTime() - heard.nanos);
    for (Track.Line skipped = lastLine.next;
        skipped != null && skipped != heard;
        skipped = skipped.next) {
      lost.accept(skipped);
    }
    lastLine = heard;
    return true;
  }

  /**
   * Stops waiting for what was sent before these times, so that a deaf observer holds no history.
   */
  void giveUp(long linesBeforeMs, long stepsBeforeMs, Consumer<Track.Line> lost) {
    for (Track.Line line = lastLine.next;
        line != null && line.saidMs < linesBeforeMs;
        line = line.next) {
      lost.accept(line);
      lastLine = line;
    }
    for (Track.Step step = lastStep.next;
        step != null && step.fromMs < stepsBeforeMs;
        step = step.next) {
      lastStep = step;
    }
  }

  boolean awaitsLine() {
    Track.Line next = lastLine.next;
    return next != null && !next.refused;
  }

  private Track.@Nullable Step find(Track.Step from) {
    Track.Step step = from;
    while (step != null && !seen.trajectory().equals(step.motion)) {
      step = step.next;
    }
    return step;
  }
}
