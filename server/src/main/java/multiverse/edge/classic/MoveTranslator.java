package multiverse.edge.classic;

import com.google.protobuf.MessageLite;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.MotionData;
import multiverse.protocol.Move;
import multiverse.protocol.Ping;

/**
 * Makes moves of a classic bot's reports, which are on its own clock, know no correction numbers,
 * and come some time after the turn that they tell of.
 */
final class MoveTranslator {
  /** Together these stay within the lag that world managers accept. */
  private static final long MAX_TRANSIT_MS = 2000;

  private static final long MAX_BACKDATING_MS = 1000;

  /** The bots round their positions as they go. */
  private static final double UNCHANGED_WITHIN_M = 0.1;

  private Motion current = Motion.standing(Point.ORIGIN, 0, 0);
  private long correction;
  private long clockOffsetMs;

  void adopt(MotionData motion, long correction) {
    current = Motion.fromWire(motion);
    this.correction = correction;
  }

  /** A report that tells nothing new is the bot's keep-alive, and becomes a ping. */
  MessageLite translate(Motion reported, long nowMs) {
    long transitMs = nowMs - (reported.startMs() + clockOffsetMs);
    if (transitMs < 0 || transitMs > MAX_TRANSIT_MS) {
      clockOffsetMs += transitMs;
    }
    Motion motion =
        reported.withStart(Math.max(current.startMs(), reported.startMs() + clockOffsetMs));
    Point expected = current.positionAt(motion.startMs());
    if (motion.velocity().equals(current.velocity())
        && motion.facing() == current.facing()
        && motion.position().distanceTo(expected) < UNCHANGED_WITHIN_M) {
      return Ping.getDefaultInstance();
    }
    current = motion.restartedAt(motion.startMs() - msSinceTurn(motion, expected));
    return Move.newBuilder().setMotion(current.toWire()).setCorrection(correction).build();
  }

  /** How long ago the old and the new line were nearest to each other. */
  private long msSinceTurn(Motion motion, Point expected) {
    double dvx = motion.velocity().x() - current.velocity().x();
    double dvz = motion.velocity().z() - current.velocity().z();
    if (dvx == 0 && dvz == 0) {
      return 0;
    }
    Point at = motion.position();
    double seconds =
        ((at.x() - expected.x()) * dvx + (at.z() - expected.z()) * dvz) / (dvx * dvx + dvz * dvz);
    long mostMs = Math.min(MAX_BACKDATING_MS, motion.startMs() - current.startMs());
    return Math.max(0, Math.min(mostMs, Math.round(seconds * 1000)));
  }
}
