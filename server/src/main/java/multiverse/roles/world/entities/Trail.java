package multiverse.roles.world.entities;

import java.util.ArrayDeque;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import org.jspecify.annotations.Nullable;

/** The part of an entity's path that has yet to be checked against the regions. */
public final class Trail {
  /** One trajectory, which holds until the next starts or a wall ends it. */
  public static final class Section {
    public final Trajectory trajectory;
    public final long instance;

    /** The place from which a player stepped to the trajectory's start. Null after a jump. */
    public final @Nullable Point driftedFrom;

    public long endMs = Long.MAX_VALUE;

    private Section(Trajectory trajectory, long instance, @Nullable Point driftedFrom) {
      this.trajectory = trajectory;
      this.instance = instance;
      this.driftedFrom = driftedFrom;
    }
  }

  /** A trail grows only while its entity waits for the database. */
  private static final int MAX_SECTIONS = 256;

  /** It is not followed before this unless an input comes. */
  public final long waitsUntilMs;

  public Section current;

  /** How far {@link #current} has been checked. An edge is crossed between two milliseconds. */
  public double followedMs;

  /** {@link #current} is known to cross no edge before this. */
  public long clearUntilMs;

  /** Rises with each new section. */
  public int changes;

  private final ArrayDeque<Section> later = new ArrayDeque<>(1);
  private final Runnable onChange;
  private @Nullable Point driftedFrom;

  public Trail(
      Trajectory trajectory, long instance, double fromMs, long waitsUntilMs, Runnable onChange) {
    current = new Section(trajectory, instance, null);
    followedMs = fromMs;
    this.waitsUntilMs = waitsUntilMs;
    this.onChange = onChange;
  }

  /** Applies to the section that is added next. */
  public void driftFrom(Point place) {
    driftedFrom = place;
  }

  /** Replaces whatever was to come after the trajectory's start. */
  public void add(Trajectory trajectory, long instance) {
    while (!later.isEmpty() && later.getLast().trajectory.startMs() > trajectory.startMs()) {
      later.removeLast();
    }
    if (later.size() == MAX_SECTIONS) {
      enterNext();
    }
    later.add(new Section(trajectory, instance, driftedFrom));
    driftedFrom = null;
    changes++;
    onChange.run();
  }

  /** The newest section meets a wall at that time. */
  public void endAt(long timeMs) {
    (later.isEmpty() ? current : later.getLast()).endMs = timeMs;
  }

  /** The section after the current one, if there is one. */
  public @Nullable Section next() {
    return later.peek();
  }

  public void enterNext() {
    current = later.remove();
    clearUntilMs = 0;
    followedMs = (double) current.trajectory.startMs();
  }

  /** Passes over all but the newest section. */
  public void skipToNewest() {
    while (!later.isEmpty()) {
      enterNext();
    }
  }
}
