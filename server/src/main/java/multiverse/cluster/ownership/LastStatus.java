package multiverse.cluster.ownership;

import multiverse.cluster.messages.Placements;
import multiverse.cluster.messages.Status;
import multiverse.geometry.Motion;
import multiverse.geometry.TrajectoryHolder;
import org.jspecify.annotations.Nullable;

/**
 * An entity's latest status, without its notices and script state. That of a plain move is kept as
 * numbers, so that a garbage collection has nothing to do for each player who has moved.
 */
final class LastStatus extends TrajectoryHolder {
  /** Null if the numbers below are all of it. */
  private @Nullable Status unusual;

  private long instance;
  private long applied;
  private long correction;
  private long lastNotice;

  void set(Status status) {
    if (!status.getPlacement().hasMotion()
        || status.hasClaimedMotion()
        || status.hasHaltMs()
        || status.hasPushEnd()) {
      unusual =
          status.getNoticesCount() > 0 || status.hasScriptState()
              ? status.toBuilder().clearNotices().clearScriptState().build()
              : status;
      return;
    }
    unusual = null;
    follow(Motion.fromWire(status.getPlacement().getMotion()));
    instance = status.getPlacement().getInstance();
    applied = status.getApplied();
    correction = status.getCorrection();
    lastNotice = status.getLastNotice();
  }

  Status get() {
    return unusual != null
        ? unusual
        : Status.newBuilder()
            .setPlacement(Placements.of(instance, trajectory()))
            .setApplied(applied)
            .setCorrection(correction)
            .setLastNotice(lastNotice)
            .build();
  }
}
