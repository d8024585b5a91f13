package multiverse.roles.proxy.view;

import it.unimi.dsi.fastutil.longs.LongSet;
import it.unimi.dsi.fastutil.longs.LongSets;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.geometry.Trajectory;
import multiverse.time.TokenBucket;

/** Where one client looks from, and what it has been told. */
public final class Viewer extends Mover {
  /** How far two processes' clocks may differ. */
  private static final long CLOCK_SKEW_MS = 10;

  /** Whoever decides when the viewer is served. */
  public interface Listener {
    /** The viewer was asleep, and must be served again from now on. */
    void onWake();

    /** Something has changed close to the viewer. */
    void onNearChange();
  }

  final Listener listener;

  /** Of its own entity, or 0 for a spectator. */
  final long oid;

  /** The OIDs of those whose lines it does not hear. */
  public LongSet blocked = LongSets.EMPTY_SET;

  /** The handles in the client's view. */
  final HandleSet inView = new HandleSet();

  /** Those of them with a change of motion that the byte budget has held back. */
  final HandleSet stale = new HandleSet();

  final TokenBucket budgetBytes;
  private final long joinedMs;

  /** The scene's versions when it last got perception, and chat. */
  long servedVersion;

  long heardVersion;

  // When and from where it was last checked for entities that enter or leave.
  long scannedVersion;
  long scannedMs;
  double scannedX;
  double scannedZ;
  boolean mustScan = true;

  /** Whether anything around it was moving then. */
  boolean scannedMovers;

  boolean settled;

  /** The blocks around a place that it was recently near. */
  WatchedArea area = WatchedArea.none();

  double anchorX = Double.POSITIVE_INFINITY;
  double anchorZ;

  private final Scene scene;
  private boolean asleep;

  public Viewer(Scene scene, long oid, Placement placement, int bytesPerS, Listener listener) {
    this.scene = scene;
    this.oid = oid;
    this.listener = listener;
    joinedMs = scene.clock.nowMs();
    budgetBytes = new TokenBucket(bytesPerS, bytesPerS, joinedMs);
    follow(placement.getInstance(), Placements.trajectory(placement));
    servedVersion = scene.version;
    heardVersion = scene.version;
    scene.addViewer(this);
  }

  public void place(Placement placement) {
    Trajectory next = Placements.trajectory(placement);
    if (follows(placement.getInstance(), next)) {
      return;
    }
    if (placement.getInstance() != instance) {
      anchorX = Double.POSITIVE_INFINITY;
    }
    follow(placement.getInstance(), next);
    wake();
  }

  /** False from a login or a teleport until it has had the whole view there. */
  public boolean isSettled() {
    return settled;
  }

  /** Asks for another settled record, after a teleport. */
  public void unsettle() {
    settled = false;
    wake();
  }

  /**
   * Call it just after the viewer was served. It sleeps if nothing around it can change unheard.
   */
  public boolean trySleep() {
    if (!settled || trajectory().speedMPerS() > 0 || mayNeedScan(scene.clock.nowMs())) {
      return false;
    }
    asleep = true;
    for (SceneBlock block : area.blocks) {
      block.sleepers.add(this);
    }
    return true;
  }

  public void close() {
    stopSleeping();
    scene.removeViewer(this);
    watch(WatchedArea.none());
  }

  /** Lets go of the area that it had. */
  void watch(WatchedArea next) {
    scene.blocks.release(area);
    area = next;
  }

  SceneBlock[] usedBlocks() {
    return area.usedBlocks(scene);
  }

  /**
   * The version of the oldest change or line that may be waiting for it. It is 0 if none is, or if
   * its view needs more than those.
   */
  public long oldestUnsentVersion() {
    long nowMs = scene.clock.nowMs();
    if (mustScanFrom(xAt(nowMs), zAt(nowMs))) {
      return 0;
    }
    long oldest = Long.MAX_VALUE;
    for (SceneBlock block : usedBlocks()) {
      if (block.abruptVersion > servedVersion) {
        return 0;
      }
      oldest = Math.min(oldest, block.oldestVersionFor(this));
    }
    return oldest == Long.MAX_VALUE ? 0 : oldest;
  }

  /** True if its view is incomplete, or if it has jumped to that place since the last scan. */
  boolean mustScanFrom(double x, double z) {
    return mustScan
        || !settled
        || Math.abs(x - scannedX) + Math.abs(z - scannedZ) > Scene.TELEPORT_M;
  }

  /** False if the last scan certainly still holds. */
  boolean mayNeedScan(long nowMs) {
    if (mustScan || scannedMovers || xAt(nowMs) != scannedX || zAt(nowMs) != scannedZ) {
      return true;
    }
    for (SceneBlock block : usedBlocks()) {
      if (block.changedVersion > scannedVersion) {
        return true;
      }
    }
    return false;
  }

  /** A shard that lags has older lines and events, which a resumed client has had from another. */
  boolean hadJoinedBy(long timeMs) {
    return timeMs >= joinedMs - CLOCK_SKEW_MS;
  }

  /** The entity's own client has had it as a notice. */
  boolean getsEvent(long subjectOid, long publishedMs) {
    return subjectOid != oid && hadJoinedBy(publishedMs);
  }

  /** Call it before the scene takes the change that wakes the viewer. */
  void wake() {
    if (asleep) {
      stopSleeping();
      servedVersion = scene.version;
      heardVersion = scene.version;
      listener.onWake();
    }
  }

  private void stopSleeping() {
    asleep = false;
    for (SceneBlock block : area.blocks) {
      block.sleepers.remove(this);
    }
  }
}
