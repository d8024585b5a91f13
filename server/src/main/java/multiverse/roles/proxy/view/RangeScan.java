package multiverse.roles.proxy.view;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import java.util.Iterator;

/** Finds the entities that enter or leave one viewer's view. */
final class RangeScan {
  /** An entity leaves this far out, so that one on the edge does not flicker. */
  static final double LEAVE_FACTOR = 1.04;

  /** Fewer entities are examined one by one sooner than two sets of handles are compared. */
  private static final int MIN_ENTITIES_TO_COMPARE_SETS = 64;

  // The result of the last scan, as handles.
  final IntArrayList entering = new IntArrayList();
  final IntArrayList leaving = new IntArrayList();

  private final Scene scene;
  private final double rangeM;
  private final double leaveM;
  private final BitSet unseen = new BitSet();
  private final CellIndex.RunVisitor examineRun = this::examineRun;

  // The scan in progress.
  private BitSet inView = new BitSet();
  private double x;
  private double z;
  private long nowMs;
  private double errorM;

  /** How many of those in view have been found in the viewer's blocks. */
  private int metCount;

  RangeScan(Scene scene, double rangeM) {
    this.scene = scene;
    this.rangeM = rangeM;
    leaveM = rangeM * LEAVE_FACTOR;
  }

  /** The indexes of the viewer's blocks must be fresh. */
  void scan(Viewer viewer, double fromX, double fromZ, long timeMs) {
    inView = viewer.inView;
    x = fromX;
    z = fromZ;
    nowMs = timeMs;
    metCount = 0;
    entering.clear();
    leaving.clear();
    viewer.scannedMovers = false;
    for (SceneBlock block : viewer.usedBlocks()) {
      viewer.scannedMovers |= block.cells.isMoving();
      scanBlock(block);
    }
    if (metCount != viewer.inViewCount) {
      findLeavingAmongAll(viewer);
    }
    viewer.mustScan = false;
    viewer.scannedVersion = scene.version;
    viewer.scannedMs = nowMs;
    viewer.scannedX = x;
    viewer.scannedZ = z;
  }

  private void scanBlock(SceneBlock block) {
    CellIndex cells = block.cells;
    errorM = cells.errorM(nowMs);
    if (block.holdsLandmarks) {
      block.entities.forEach(this::examine);
    } else if (cells.size() >= MIN_ENTITIES_TO_COMPARE_SETS
        && cells.isWhollyWithin(x, z, rangeM - errorM)) {
      unseen.clear();
      unseen.or(cells.handleSet());
      unseen.andNot(inView);
      metCount += cells.size();
      for (int handle = unseen.nextSetBit(0); handle >= 0; handle = unseen.nextSetBit(handle + 1)) {
        entering.add(handle);
        metCount--;
      }
    } else {
      // A little further than needed, so that those who have just left are met too.
      cells.visitNear(x, z, leaveM + errorM + Scene.MAX_INDEX_ERROR_M, examineRun);
    }
  }

  /** The index decides, except near the edge, where its error could matter. */
  private void examineRun(CellIndex cells, int from, int to) {
    for (int i = from; i < to; i++) {
      double slackM = cells.isExact(i) ? CellIndex.ROUNDING_M : errorM;
      double distanceSquared = cells.distanceSquared(i, x, z, nowMs);
      int handle = cells.handleAt(i);
      boolean seen = inView.get(handle);
      if (seen && leaveM > slackM && distanceSquared <= (leaveM - slackM) * (leaveM - slackM)) {
        metCount++;
      } else if (seen || distanceSquared <= (rangeM + slackM) * (rangeM + slackM)) {
        examine(scene.withHandle(handle));
      }
    }
  }

  private void examine(ReplicatedEntity entity) {
    if (inView.get(entity.handle)) {
      metCount++;
      if (!isWithin(entity, LEAVE_FACTOR)) {
        leaving.add(entity.handle);
      }
    } else if (isWithin(entity, 1)) {
      entering.add(entity.handle);
    }
  }

  /** Some in view were not met in the cells around: they have vanished, or are far away. */
  private void findLeavingAmongAll(Viewer viewer) {
    // In a crowd, the few that have just logged out are found sooner than all are examined.
    int found = 0;
    for (Iterator<Scene.Departure> latest = scene.departures.descendingIterator();
        latest.hasNext(); ) {
      Scene.Departure departure = latest.next();
      if (departure.version() <= viewer.scannedVersion) {
        break;
      }
      if (inView.get(departure.handle())) {
        leaving.add(departure.handle());
        found++;
      }
    }
    if (metCount + found == viewer.inViewCount) {
      return;
    }
    leaving.clear();
    for (int handle = inView.nextSetBit(0); handle >= 0; handle = inView.nextSetBit(handle + 1)) {
      ReplicatedEntity entity = scene.withHandle(handle);
      if (entity.vanished || !viewer.watches(entity.block.key) || !isWithin(entity, LEAVE_FACTOR)) {
        leaving.add(handle);
      }
    }
  }

  private boolean isWithin(ReplicatedEntity entity, double factor) {
    double reachM = factor * (entity.landmark ? entity.appearance.getPerceptionRadiusM() : rangeM);
    return entity.distanceSquared(x, z, nowMs) <= reachM * reachM;
  }
}
