package multiverse.roles.proxy.view;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongHeaps;
import multiverse.cluster.messages.BlockKey;
import multiverse.geometry.Motion;
import multiverse.wire.PerceptionRecords;

/** Brings one viewer after another up to the scene's current round. */
public final class ViewWriter {
  /** An entity leaves this far out, so that one on the edge does not flicker. */
  private static final double LEAVE_FACTOR = 1.04;

  /** A viewer keeps its blocks until it is this far from where it chose them. */
  private static final double ANCHOR_SLACK_M = 16;

  /** Blocks are watched this much further out, so that their entities are known in time. */
  private static final double LOOKAHEAD_M = 12;

  private static final int MAX_ENTERS_PER_FLUSH = 400;

  /** Fewer entities in a row are examined sooner than their cells are proved to be in view. */
  private static final int MIN_RUN_TO_COPY = 24;

  private final Scene scene;
  private final SceneLayout layout;
  private final double rangeM;
  private final double leaveM;
  private final ByteBuf records = Unpooled.buffer();

  /** Enters and held-back changes: the squared distance's bits above the layout's index. */
  private final LongArrayList candidates = new LongArrayList();

  private double x;
  private double z;

  /** True if the viewer has had all that came before the layout's changes, and can afford those. */
  private boolean takesSharedBytes;

  private int inViewCount;
  private int keptCount;

  public ViewWriter(Scene scene, double rangeM) {
    this.scene = scene;
    this.rangeM = rangeM;
    layout = scene.layout;
    leaveM = rangeM * LEAVE_FACTOR;
  }

  /** Watches the blocks around a viewer. Call it before the first round, and after a teleport. */
  public void watchAround(Viewer viewer, long nowMs) {
    Motion leg = viewer.trajectory.legAt(nowMs);
    x = leg.xAt(nowMs);
    z = leg.zAt(nowMs);
    if (Math.abs(x - viewer.anchorX) > ANCHOR_SLACK_M
        || Math.abs(z - viewer.anchorZ) > ANCHOR_SLACK_M) {
      WatchedBlocks.release(viewer.blocks);
      viewer.blocks =
          scene.blocks.acquire(
              viewer.instance, x, z, leaveM + ANCHOR_SLACK_M + BlockKey.PAD_M + LOOKAHEAD_M);
      viewer.anchorX = x;
      viewer.anchorZ = z;
    }
  }

  /** Returns the viewer's perception records, in a buffer that the next call reuses. */
  public ByteBuf perceive(Viewer viewer, long nowMs) {
    watchAround(viewer, nowMs);
    records.clear();
    candidates.clear();
    double allowanceBytes = viewer.budgetBytes.available(nowMs);
    boolean disturbed = isDisturbed(viewer);
    if (disturbed) {
      scanBlocks(viewer, allowanceBytes);
    }
    for (ReplicatedEntity landmark : scene.landmarks.in(viewer.instance)) {
      examineLandmark(viewer, landmark, nowMs);
    }
    if (disturbed && keptCount != inViewCount) {
      leaveMissing(viewer);
    }
    viewer.servedFully = candidates.isEmpty() || sendNearest(viewer, allowanceBytes);
    if (!viewer.settled && viewer.servedFully && scene.blocks.areComplete(viewer.blocks)) {
      viewer.settled = true;
      PerceptionRecords.writeSettled(records);
    }
    viewer.budgetBytes.take(records.readableBytes());
    viewer.servedRound = layout.round;
    viewer.servedX = x;
    viewer.servedZ = z;
    viewer.servedDriftM = layout.driftM;
    return records;
  }

  /** Selects in the scene's chat log what the viewer has not had, and returns how many lines. */
  public int hear(Viewer viewer, long nowMs) {
    int lines = scene.chat.select(viewer, nowMs, leaveM);
    viewer.heardRound = layout.round;
    return lines;
  }

  /** False if the viewer has had everything, and neither it nor anything near has stirred since. */
  private boolean isDisturbed(Viewer viewer) {
    if (!viewer.servedFully
        || x != viewer.servedX
        || z != viewer.servedZ
        || scene.landmarkGoneRound > viewer.servedRound) {
      return true;
    }
    for (WatchedBlock block : viewer.blocks) {
      if (block.stirredRound > viewer.servedRound) {
        return true;
      }
    }
    return false;
  }

  private void scanBlocks(Viewer viewer, double allowanceBytes) {
    // Counting also brings the set into the cache in one sweep, before it is probed at random.
    inViewCount = viewer.inView.cardinality();
    keptCount = 0;
    takesSharedBytes =
        viewer.servedRound == layout.sinceRound && viewer.stale.isEmpty() && allowanceBytes > 0;
    double certainM = takesSharedBytes && viewer.servedFully ? certainlySeenWithinM(viewer) : 0;
    for (WatchedBlock block : viewer.blocks) {
      if (block.occupiedRound == layout.pictureRound) {
        scanBlock(viewer, block, certainM);
      }
    }
  }

  /** Whatever is this near now, and did not leap, was in range when the viewer was last served. */
  private double certainlySeenWithinM(Viewer viewer) {
    double ownStepM = Math.sqrt(squared(x - viewer.servedX, z - viewer.servedZ));
    return ownStepM > LOOKAHEAD_M ? 0 : rangeM - ownStepM - (layout.driftM - viewer.servedDriftM);
  }

  private void scanBlock(Viewer viewer, WatchedBlock block, double certainM) {
    double localX = x - block.westM;
    double localZ = z - block.southM;
    int lastRow =
        Math.min(WatchedBlock.CELLS_PER_SIDE - 1, WatchedBlock.cellIndex(localZ + leaveM));
    for (int row = Math.max(0, WatchedBlock.cellIndex(localZ - leaveM)); row <= lastRow; row++) {
      double toMiddleM = Math.abs(localZ - (row + 0.5) * WatchedBlock.CELL_M);
      double touchedM = halfChord(leaveM, Math.max(0, toMiddleM - WatchedBlock.CELL_M / 2));
      int from = indexAt(block, row, WatchedBlock.cellIndex(localX - touchedM));
      int to = indexAt(block, row, WatchedBlock.cellIndex(localX + touchedM) + 1);
      if (to - from < MIN_RUN_TO_COPY) {
        examine(viewer, from, to);
        continue;
      }
      double coveredM = halfChord(certainM, toMiddleM + WatchedBlock.CELL_M / 2);
      int coveredFrom = indexAt(block, row, WatchedBlock.cellIndex(localX - coveredM) + 1);
      int coveredTo = indexAt(block, row, WatchedBlock.cellIndex(localX + coveredM));
      if (coveredFrom < coveredTo
          && layout.leaptBefore[coveredFrom] == layout.leaptBefore[coveredTo]) {
        examine(viewer, from, coveredFrom);
        keptCount += coveredTo - coveredFrom;
        copyChanges(coveredFrom, coveredTo);
        examine(viewer, coveredTo, to);
      } else {
        examine(viewer, from, to);
      }
    }
  }

  private void examine(Viewer viewer, int from, int to) {
    for (int i = from; i < to; i++) {
      double distanceSquared = squared(layout.xs[i] - x, layout.zs[i] - z);
      int handle = layout.handles[i];
      if (!viewer.inView.get(handle)) {
        if (distanceSquared <= rangeM * rangeM) {
          nominate(i, distanceSquared);
        }
      } else if (distanceSquared > leaveM * leaveM) {
        leave(viewer, handle);
      } else {
        keptCount++;
        if (takesSharedBytes) {
          copyChanges(i, i + 1);
        } else if (layout.entityAt(i).changedRound > viewer.servedRound
            || viewer.stale.get(handle)) {
          viewer.stale.set(handle);
          nominate(i, distanceSquared);
        }
      }
    }
  }

  private void examineLandmark(Viewer viewer, ReplicatedEntity landmark, long nowMs) {
    Motion leg = landmark.trajectory.legAt(nowMs);
    boolean seen = viewer.inView.get(landmark.handle);
    double reachM = landmark.appearance.getPerceptionRadiusM() * (seen ? LEAVE_FACTOR : 1);
    if (landmark.instance != viewer.instance
        || squared(leg.xAt(nowMs) - x, leg.zAt(nowMs) - z) > reachM * reachM) {
      if (seen) {
        leave(viewer, landmark.handle);
      }
      return;
    }
    keptCount++;
    if (!seen) {
      enter(viewer, landmark);
    }
    if (!seen || landmark.changedRound > viewer.servedRound) {
      PerceptionRecords.writeTrajectory(records, landmark.handle, landmark.trajectory);
    }
  }

  /** Some in view were not met in the cells around: they have departed, or are far away. */
  private void leaveMissing(Viewer viewer) {
    if (scene.recentlyDeparted.size() < inViewCount) {
      for (int i = 0; i < scene.recentlyDeparted.size(); i++) {
        if (viewer.inView.get(scene.recentlyDeparted.getInt(i))) {
          leave(viewer, scene.recentlyDeparted.getInt(i));
        }
      }
    }
    for (int handle = viewer.inView.nextSetBit(0);
        handle >= 0 && keptCount != inViewCount;
        handle = viewer.inView.nextSetBit(handle + 1)) {
      ReplicatedEntity entity = scene.withHandle(handle);
      if (entity == null
          || entity.instance != viewer.instance
          || !(entity.isLandmark() || layout.isWithin(handle, leaveM, x, z))) {
        leave(viewer, handle);
      }
    }
  }

  /** Returns true if none had to wait for a later flush. */
  private boolean sendNearest(Viewer viewer, double allowanceBytes) {
    long[] heap = candidates.elements();
    int size = candidates.size();
    LongHeaps.makeHeap(heap, size, null);
    for (int enters = 0;
        size > 0 && enters < MAX_ENTERS_PER_FLUSH && records.readableBytes() < allowanceBytes; ) {
      ReplicatedEntity entity = layout.entityAt((int) heap[0]);
      heap[0] = heap[--size];
      if (size > 0) {
        LongHeaps.downHeap(heap, size, 0, null);
      }
      if (viewer.inView.get(entity.handle)) {
        viewer.stale.clear(entity.handle);
      } else {
        enter(viewer, entity);
        enters++;
      }
      PerceptionRecords.writeTrajectory(records, entity.handle, entity.trajectory);
    }
    return size == 0;
  }

  private void nominate(int index, double distanceSquared) {
    // The bits of a float that is not negative sort as the number does.
    candidates.add((long) Float.floatToRawIntBits((float) distanceSquared) << Integer.SIZE | index);
  }

  private void enter(Viewer viewer, ReplicatedEntity entity) {
    viewer.inView.set(entity.handle);
    inViewCount++;
    entity.writeEnter(records);
  }

  private void leave(Viewer viewer, int handle) {
    viewer.inView.clear(handle);
    viewer.stale.clear(handle);
    inViewCount--;
    PerceptionRecords.writeLeave(records, handle);
  }

  private void copyChanges(int from, int to) {
    int start = layout.changeStart[from];
    if (start != layout.changeStart[to]) {
      records.writeBytes(layout.changes.array(), start, layout.changeStart[to] - start);
    }
  }

  private static int indexAt(WatchedBlock block, int row, int column) {
    return block
        .cellStart[
        row * WatchedBlock.CELLS_PER_SIDE
            + Math.max(0, Math.min(WatchedBlock.CELLS_PER_SIDE, column))];
  }

  /** Half the width of a circle at that distance from its centre; zero beyond it. */
  private static double halfChord(double radiusM, double offsetM) {
    return offsetM < radiusM ? Math.sqrt(radiusM * radiusM - offsetM * offsetM) : 0;
  }

  private static double squared(double dx, double dz) {
    return dx * dx + dz * dz;
  }
}
