package multiverse.roles.proxy.view;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import multiverse.geometry.Motion;
import multiverse.geometry.Trajectory;

/** Finds the viewers that stand close to the latest changes, so that they can be served early. */
public final class NearChanges {
  static final double NEAR_M = 15;

  /** The extra metre is for how far the two have walked since the change. */
  private static final double EXACT_REACH_M = NEAR_M + 1;

  private record Change(
      ReplicatedEntity entity, long instance, Trajectory trajectory, long version) {
    boolean isInSamePlaceAs(Change other) {
      return entity == other.entity
          && instance == other.instance
          && trajectory.equals(other.trajectory);
    }
  }

  private final Scene scene;
  private final List<Change> changes = new ArrayList<>();
  private long changeCount;
  private boolean recording;

  NearChanges(Scene scene) {
    this.scene = scene;
  }

  /** Forgets the changes so far, and says whether to note those to come. */
  public void restart(boolean record) {
    changes.clear();
    recording = record;
  }

  /** Tells the viewers near one in {@code oneIn} noted changes, for as long as more are wanted. */
  public void tellViewers(int oneIn, BooleanSupplier wanted) {
    long nowMs = scene.clock.nowMs();
    for (int i = 0; i < changes.size() && wanted.getAsBoolean(); i++) {
      if (changeCount++ % oneIn == 0) {
        tellViewersNear(changes.get(i), nowMs);
      }
    }
  }

  /** Call it once the scene has the version of the change. */
  void add(ReplicatedEntity entity) {
    if (!recording) {
      return;
    }
    Change change = new Change(entity, entity.instance, entity.trajectory(), scene.version);
    // What one hook does to an entity comes together, and must not count as a crowd's changes.
    int last = changes.size() - 1;
    if (last >= 0 && change.isInSamePlaceAs(changes.get(last))) {
      changes.set(last, change);
    } else {
      changes.add(change);
    }
  }

  private void tellViewersNear(Change change, long nowMs) {
    Motion leg = change.trajectory.legAt(nowMs);
    double x = leg.xAt(nowMs);
    double z = leg.zAt(nowMs);
    for (SceneBlock block :
        scene.blocks.around(change.instance, x, z, NEAR_M + Scene.MAX_INDEX_ERROR_M)) {
      scene.refresh(block, nowMs);
      double reachM = NEAR_M + block.cells.errorM(nowMs);
      block.cells.visitNear(
          x,
          z,
          reachM,
          (cells, from, to) -> {
            for (int i = from; i < to; i++) {
              if (cells.distanceSquared(i, x, z, nowMs)
                  <= (cells.isExact(i) ? EXACT_REACH_M * EXACT_REACH_M : reachM * reachM)) {
                tell(scene.withHandle(cells.handleAt(i)), change, x, z, nowMs);
              }
            }
          });
    }
  }

  /** A client has its own changes already, and those that went along with an answer. */
  private static void tell(
      ReplicatedEntity onlooker, Change change, double x, double z, long nowMs) {
    if (onlooker.viewer != null
        && onlooker != change.entity
        && onlooker.viewer.servedVersion < change.version
        && onlooker.distanceSquared(x, z, nowMs) <= EXACT_REACH_M * EXACT_REACH_M) {
      onlooker.viewer.listener.onNearChange();
    }
  }
}
