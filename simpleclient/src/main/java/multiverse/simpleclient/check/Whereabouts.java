package multiverse.simpleclient.check;

import java.util.Collection;
import java.util.function.Consumer;
import multiverse.geometry.Motion;

/** Where every bot was at one moment. Observers share it, since taking it is the costly part. */
final class Whereabouts {
  final long timeMs;

  private final Track[] tracks;
  private final double[] xs;
  private final double[] zs;

  Whereabouts(Collection<Track> all, long timeMs) {
    this.timeMs = timeMs;
    tracks = all.toArray(Track[]::new);
    xs = new double[tracks.length];
    zs = new double[tracks.length];
    for (int i = 0; i < tracks.length; i++) {
      Motion motion = tracks[i].at(timeMs).motionAt(timeMs);
      xs[i] = motion == null ? Double.POSITIVE_INFINITY : motion.xAt(timeMs);
      zs[i] = motion == null ? Double.POSITIVE_INFINITY : motion.zAt(timeMs);
    }
  }

  void forEachNear(Track observer, double rangeM, Consumer<Track> action) {
    Motion motion = observer.at(timeMs).motion;
    if (motion == null) {
      return;
    }
    double x = motion.xAt(timeMs);
    double z = motion.zAt(timeMs);
    for (int i = 0; i < tracks.length; i++) {
      if (Math.abs(xs[i] - x) <= rangeM && Math.abs(zs[i] - z) <= rangeM) {
        action.accept(tracks[i]);
      }
    }
  }
}
