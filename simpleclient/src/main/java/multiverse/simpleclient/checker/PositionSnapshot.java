package multiverse.simpleclient.checker;

import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import multiverse.geometry.Motion;
import org.jspecify.annotations.Nullable;

/** Where every bot was at one moment. Observers share it, since taking it is the costly part. */
final class PositionSnapshot {
  /** What was around one observer at that moment. */
  final class Surroundings {
    private final long instance;
    private final double rangeM;

    // Not numbers if the observer was out of the world, so that nothing is near.
    private final double x;
    private final double z;

    private Surroundings(Step own, double rangeM) {
      this.rangeM = rangeM;
      instance = own.instance;
      Motion motion = own.motion;
      x = motion == null ? Double.NaN : motion.xAt(timeMs);
      z = motion == null ? Double.NaN : motion.zAt(timeMs);
    }

    /** True if the bot of that track index was at that step, and in range for certain. */
    boolean hadInRange(int index, @Nullable Step step) {
      if (index >= steps.length || step == null || steps[index] != step) {
        return false;
      }
      double dx = xs[index] - x;
      double dz = zs[index] - z;
      return instances[index] == instance && dx * dx + dz * dz < rangeM * rangeM;
    }

    /** Visits those in range, and some that are a little further. */
    void forEach(Consumer<Track> action) {
      forEachBut(new BitSet(0), action);
    }

    void forEachBut(BitSet skippedIndexes, Consumer<Track> action) {
      for (int i = 0; i < xs.length; i++) {
        if (Math.abs(xs[i] - x) <= rangeM
            && Math.abs(zs[i] - z) <= rangeM
            && instances[i] == instance
            && !skippedIndexes.get(i)) {
          action.accept(tracks.get(i));
        }
      }
    }
  }

  final long timeMs;

  private final List<Track> tracks;

  /** Null for a bot that may have been out of the world. */
  private final @Nullable Step[] steps;

  private final long[] instances;
  private final double[] xs;
  private final double[] zs;

  /** Each track must be at its index. */
  PositionSnapshot(List<Track> tracks, long timeMs) {
    this.timeMs = timeMs;
    this.tracks = tracks;
    steps = new Step[tracks.size()];
    instances = new long[steps.length];
    xs = new double[steps.length];
    zs = new double[steps.length];
    for (int i = 0; i < steps.length; i++) {
      Step step = tracks.get(i).at(timeMs);
      Motion motion = step.motionAt(timeMs);
      steps[i] = timeMs < step.mayBeOutMs ? step : null;
      instances[i] = step.instance;
      xs[i] = motion == null ? Double.POSITIVE_INFINITY : motion.xAt(timeMs);
      zs[i] = motion == null ? Double.POSITIVE_INFINITY : motion.zAt(timeMs);
    }
  }

  Surroundings around(Track observer, double rangeM) {
    return new Surroundings(observer.at(timeMs), rangeM);
  }
}
