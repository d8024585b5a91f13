package multiverse.simpleclient.checker;

import java.util.Collection;
import java.util.function.Consumer;
import multiverse.geometry.Motion;

/** Where every bot was at one moment. Observers share it, since taking it is the costly part. */
final class PositionSnapshot {
  final long timeMs;

  private final Track[] tracks;
  private final long[] instances;
  private final double[] xs;
  private final double[] zs;

  PositionSnapshot(Collection<Track> all, long timeMs) {
    this.timeMs = timeMs;
    tracks = all.toArray(Track[]::new);
    instances = new long[tracks.length];
    xs = new double[tracks.length];
    zs = new double[tracks.length];
    for (int i = 0; i < tracks.length; i++) {
      Step step = tracks[i].at(timeMs);
      Motion motion = step.motionAt(timeMs);
      instances[i] = step.instance;
      xs[i] = motion == null ? Double.POSITIVE_INFINITY : motion.xAt(timeMs);
      zs[i] = motion == null ? Double.POSITIVE_INFINITY : motion.zAt(timeMs);
    }
  }

  void forEachNear(Track observer, double rangeM, Consumer<Track> action) {
    Step own = observer.at(timeMs);
    Motion motion = own.motion;
    if (motion == null) {
      return;
    }
    double x = motion.xAt(timeMs);
    double z = motion.zAt(timeMs);
    for (int i = 0; i < tracks.length; i++) {
      if (instances[i] == own.instance
          && Math.abs(xs[i] - x) <= rangeM
          && Math.abs(zs[i] - z) <= rangeM) {
        action.accept(tracks[i]);
      }
    }
  }
}
