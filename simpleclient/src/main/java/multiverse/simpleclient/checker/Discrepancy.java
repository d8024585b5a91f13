package multiverse.simpleclient.checker;

import java.util.Locale;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import org.jspecify.annotations.Nullable;

/** What a view held of a bot, beside the truth. The ages tell a late view from a wrong one. */
record Discrepancy(long timeMs, @Nullable Trajectory seen, @Nullable Motion truth) {
  @Override
  public String toString() {
    return "seen: " + describe(seen) + "; true: " + describe(truth);
  }

  private String describe(@Nullable Trajectory trajectory) {
    if (trajectory == null) {
      return "absent";
    }
    Point place = trajectory.positionAt(timeMs);
    return String.format(
        Locale.ROOT,
        "at %.1f, %.1f by a motion %d ms old",
        place.x(),
        place.z(),
        timeMs - trajectory.legAt(timeMs).startMs());
  }
}
