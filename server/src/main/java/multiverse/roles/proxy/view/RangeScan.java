package multiverse.roles.proxy.view;

import it.unimi.dsi.fastutil.ints.IntArrayList;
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
  private final CellIndex.RunVisitor selectCrossing = this::selectCrossing;

  // The scan in progress.
  private HandleSet inView = new HandleSet();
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
    if (metCount != inView.size()) {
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
      block.entities.forEach(this::examineLandmark);
    } else if (block.entities.size() >= MIN_ENTITIES_TO_COMPARE_SETS
        && cells.isWhollyWithin(x, z, rangeM - errorM)) {
      int enteringBefore = entering.size();
      cells.handleSet().forEachNotIn(inView, entering::add);
      metCount += block.entities.size() - (entering.size() - enteringBefore);
    } else {
      scene.selection.restart(cells.entryCount());
      // A little further than needed, so that those who have just left are met too.
      cells.visitNear(x, z, leaveM + errorM + Scene.MAX_INDEX_ERROR_M, selectCrossing);
      for (int at = 0; at < scene.selection.size(); at++) {
        decide(cells, scene.selection.get(at));
      }
    }
  }

  /** Selects those in view that may be too far, and the others that may be near enough. */
  private void selectCrossing(CellIndex cells, int from, int to) {
    double slackM = cells.areAllExact() ? CellIndex.ROUNDING_M : errorM;
    double staysSquared = leaveM > slackM ? square(leaveM - slackM) : -1;
    double mayEnterSquared = square(rangeM + slackM);
    int seenCount = 0;
    for (int i = from; i < to; i++) {
      double distanceSquared = cells.distanceSquared(i, x, z, nowMs);
      int seen = inView.count(cells.handleAt(i));
      int mayLeave = signBit(staysSquared - distanceSquared);
      int mayEnter = signBit(distanceSquared - mayEnterSquared);
      scene.selection.add(i, (seen & mayLeave) | (~seen & mayEnter));
      seenCount += seen;
    }
    metCount += seenCount;
  }

  /** The index decides, except near the edge, where its error could matter. */
  private void decide(CellIndex cells, int index) {
    int handle = cells.handleAt(index);
    boolean seen = inView.contains(handle);
    double edgeM = seen ? leaveM : rangeM;
    double beyondEdgeM = Math.sqrt(cells.distanceSquared(index, x, z, nowMs)) - edgeM;
    boolean within =
        Math.abs(beyondEdgeM) > (cells.isExact(index) ? CellIndex.ROUNDING_M : errorM)
            ? beyondEdgeM < 0
            : isWithin(scene.withHandle(handle), seen ? LEAVE_FACTOR : 1);
    if (within != seen) {
      (seen ? leaving : entering).add(handle);
    }
  }

  private void examineLandmark(ReplicatedEntity entity) {
    if (inView.contains(entity.handle)) {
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
      if (inView.contains(departure.handle())) {
        leaving.add(departure.handle());
        found++;
      }
    }
    if (metCount + found == inView.size()) {
      return;
    }
    leaving.clear();
    inView.forEach(
        handle -> {
          ReplicatedEntity entity = scene.withHandle(handle);
          if (entity.vanished
              || !viewer.area.contains(entity.block.key)
              || !isWithin(entity, LEAVE_FACTOR)) {
            leaving.add(handle);
          }
        });
  }

  private boolean isWithin(ReplicatedEntity entity, double factor) {
    double reachM = factor * (entity.landmark ? entity.appearance.getPerceptionRadiusM() : rangeM);
    return entity.distanceSquared(x, z, nowMs) <= reachM * reachM;
  }

  private static int signBit(double value) {
    return (int) (Double.doubleToRawLongBits(value) >>> 63);
  }

  private static double square(double value) {
    return value * value;
  }
}
