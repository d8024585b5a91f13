package multiverse.perception;

import multiverse.geometry.Trajectory;
import multiverse.messages.Placement;
import multiverse.messages.Placements;
import multiverse.protocol.Appearance;
import org.jspecify.annotations.Nullable;

/** An entity that a shard knows of. */
final class Sighting {
  final int handle;
  final Appearance appearance;
  long instance;
  Trajectory trajectory;
  Trajectory previous;

  /**
   * The first round that shows {@link #trajectory}, and the first that showed {@link #previous}.
   */
  long changedRound;

  long previousChangedRound = Long.MAX_VALUE;

  /**
   * The last round in which it was new or had leapt, so that no viewer can be assumed to see it.
   */
  long leaptRound;

  /** The record that turns {@link #previous} into {@link #trajectory}, once it has been needed. */
  byte @Nullable [] change;

  /** Where it was in the last round. */
  double x;

  double z;
  @Nullable Tile tile;
  int cell;

  Sighting(int handle, Appearance appearance, Placement placement, long round) {
    this.handle = handle;
    this.appearance = appearance;
    instance = placement.getInstance();
    trajectory = Placements.trajectory(placement);
    previous = trajectory;
    changedRound = round;
    leaptRound = round;
  }

  void moveTo(Placement placement, long round) {
    previous = trajectory;
    previousChangedRound = changedRound;
    trajectory = Placements.trajectory(placement);
    changedRound = round;
    change = null;
    if (placement.getInstance() != instance) {
      instance = placement.getInstance();
      leaptRound = round;
      tile = null;
    }
  }
}
