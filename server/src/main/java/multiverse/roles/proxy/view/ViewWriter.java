package multiverse.roles.proxy.view;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongHeaps;
import multiverse.cluster.messages.BlockKey;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import multiverse.wire.PerceptionRecords;

/** Brings one viewer after another up to the scene's present version. */
public final class ViewWriter {
  /** A viewer keeps its blocks until it is this far from where it chose them. */
  private static final double ANCHOR_SLACK_M = 16;

  /** Blocks are watched this much further out, so that their entities are known in time. */
  private static final double LOOKAHEAD_M = 12;

  private static final int ENTERS_PER_FLUSH = 400;

  /** Each flush ranks all who have yet to enter, so a larger view comes in larger parts. */
  private static final int FLUSHES_TO_FILL_VIEW = 5;

  /** Counts a frame that is sent. */
  @FunctionalInterface
  public interface FrameCounter {
    void count(MessageType type, int frames, int bytes);
  }

  private final Scene scene;
  private final double leaveM;
  private final RangeScan scan;
  private final UpdateWriter updates;
  private final FrameCounter counter;
  private final ByteBuf frames = Unpooled.buffer();
  private final ByteBuf records = Unpooled.buffer();

  /** Enters and held-back changes: the squared distance's bits above the handle. */
  private final LongArrayList candidates = new LongArrayList();

  // The flush in progress.
  private double x;
  private double z;

  public ViewWriter(Scene scene, double rangeM, FrameCounter counter) {
    this.scene = scene;
    this.counter = counter;
    updates = new UpdateWriter(scene, frames);
    scan = new RangeScan(scene, rangeM);
    leaveM = rangeM * RangeScan.LEAVE_FACTOR;
  }

  /** Watches the blocks around a viewer, and returns true if they are not those that it had. */
  public boolean watchAround(Viewer viewer, long nowMs) {
    x = viewer.xAt(nowMs);
    z = viewer.zAt(nowMs);
    if (Math.abs(x - viewer.anchorX) <= ANCHOR_SLACK_M
        && Math.abs(z - viewer.anchorZ) <= ANCHOR_SLACK_M) {
      return false;
    }
    viewer.anchorX = x;
    viewer.anchorZ = z;
    double reachM = leaveM + ANCHOR_SLACK_M + BlockKey.PAD_M + LOOKAHEAD_M;
    if (viewer.area.corners.equals(WatchedArea.Corners.around(viewer.instance, x, z, reachM))) {
      return false;
    }
    viewer.watch(scene.blocks.acquire(viewer.instance, x, z, reachM));
    viewer.mustScan = true;
    return true;
  }

  /**
   * Returns the frames of the viewer's property changes, events and perception, in a buffer that
   * the next call reuses. Those who merely walk into or out of range are looked for only if {@code
   * scanIntervalMs} has passed.
   */
  public ByteBuf perceive(Viewer viewer, long nowMs, double scanIntervalMs) {
    frames.clear();
    records.clear();
    candidates.clear();
    if (scene.hidings.hasNewsFor(viewer)) {
      scene.hidings.forEachAffecting(viewer, hiding -> hide(viewer, hiding));
    }
    writeUpdates(viewer, nowMs);
    double allowanceBytes = viewer.budgetBytes.available(nowMs) - frames.readableBytes();
    if (isScanDue(viewer, nowMs, scanIntervalMs)) {
      scan.scan(viewer, x, z, nowMs);
      for (int i = 0; i < scan.leaving.size(); i++) {
        leave(viewer, scan.leaving.getInt(i));
      }
      for (int i = 0; i < scan.entering.size(); i++) {
        if (scene.withHandle(scan.entering.getInt(i)).isVisibleTo(viewer)) {
          nominate(scan.entering.getInt(i));
        }
      }
    }
    writeMotions(viewer, allowanceBytes);
    boolean servedFully = candidates.isEmpty() || sendNearest(viewer, allowanceBytes);
    viewer.mustScan = !servedFully;
    if (!viewer.settled && servedFully && scene.blocks.areComplete(viewer.area)) {
      viewer.settled = true;
      PerceptionRecords.writeSettled(records);
    }
    viewer.servedVersion = scene.version;
    viewer.budgetBytes.take(frames.readableBytes() + records.readableBytes());
    if (records.isReadable()) {
      int start = frames.writerIndex();
      Frames.writeHeader(frames, MessageType.PERCEPTION, records.readableBytes());
      frames.writeBytes(records);
      counter.count(MessageType.PERCEPTION, 1, frames.writerIndex() - start);
    }
    updates.writeSinceArrivals(viewer);
    updates.endFlush(counter);
    return frames;
  }

  /** Selects in the scene's chat log what the viewer has not had. */
  public void hear(Viewer viewer, long nowMs) {
    watchAround(viewer, nowMs);
    int lines = scene.chat.select(viewer, x, z, leaveM);
    viewer.heardVersion = scene.version;
    if (lines > 0) {
      counter.count(MessageType.CHAT, lines, scene.chat.selectedBytes());
    }
  }

  /** Property changes and events go first, since their entities may leave in this flush. */
  private void writeUpdates(Viewer viewer, long nowMs) {
    SceneBlock[] before = viewer.area.blocks;
    boolean moved = watchAround(viewer, nowMs);
    for (boolean rebuilt = true; rebuilt; ) {
      rebuilt = false;
      for (SceneBlock block : viewer.usedBlocks()) {
        rebuilt |= scene.refresh(block, nowMs);
      }
    }
    for (SceneBlock block : viewer.usedBlocks()) {
      updates.writeListed(block, viewer);
    }
    if (moved) {
      for (SceneBlock block : before) {
        if (!viewer.area.contains(block.key)) {
          updates.writeListed(block, viewer);
        }
      }
    }
  }

  private boolean isScanDue(Viewer viewer, long nowMs, double scanIntervalMs) {
    if (viewer.mustScanFrom(x, z)) {
      return true;
    }
    for (SceneBlock block : viewer.usedBlocks()) {
      if (block.abruptVersion > viewer.scannedVersion) {
        return true;
      }
    }
    return Math.abs(nowMs - viewer.scannedMs) >= scanIntervalMs && viewer.mayNeedScan(nowMs);
  }

  private void writeMotions(Viewer viewer, double allowanceBytes) {
    boolean affordsAll = allowanceBytes > 0 && viewer.stale.size() == 0;
    for (SceneBlock block : viewer.usedBlocks()) {
      if (block.changedVersion <= viewer.servedVersion) {
        continue;
      }
      if (affordsAll) {
        block.motions.write(viewer, scene, records);
      } else {
        block.motions.holdBack(viewer, scene);
      }
    }
    if (!affordsAll) {
      viewer.stale.forEach(this::nominate);
    }
  }

  /** Returns true if none had to wait for a later flush. */
  private boolean sendNearest(Viewer viewer, double allowanceBytes) {
    long[] heap = candidates.elements();
    int size = candidates.size();
    LongHeaps.makeHeap(heap, size, null);
    int maxEnters =
        Math.max(ENTERS_PER_FLUSH, (viewer.inView.size() + size) / FLUSHES_TO_FILL_VIEW);
    for (int enters = 0;
        size > 0 && enters < maxEnters && records.readableBytes() < allowanceBytes; ) {
      ReplicatedEntity entity = scene.withHandle((int) heap[0]);
      heap[0] = heap[--size];
      if (size > 0) {
        LongHeaps.downHeap(heap, size, 0, null);
      }
      if (viewer.inView.contains(entity.handle)) {
        viewer.stale.remove(entity.handle);
      } else {
        viewer.inView.add(entity.handle);
        if (entity.arrivedWithEventsAfter(viewer.servedVersion)) {
          entity.writeEnterAsArrived(records);
          updates.addArrival(entity);
        } else {
          entity.writeEnter(records);
        }
        enters++;
      }
      entity.writeTrajectory(records);
    }
    return size == 0;
  }

  private void nominate(int handle) {
    ReplicatedEntity entity = scene.withHandle(handle);
    // Where its block's index has it is exact enough for ranking.
    double dx = entity.x - x;
    double dz = entity.z - z;
    // Landmarks are few, and would otherwise wait behind a whole crowd.
    float distanceSquared = entity.landmark ? 0 : (float) (dx * dx + dz * dz);
    // The bits of a float that is not negative sort as the number does.
    candidates.add((long) Float.floatToRawIntBits(distanceSquared) << Integer.SIZE | handle);
  }

  private void hide(Viewer viewer, HidingLog.Hiding hiding) {
    updates.writeBetween(
        hiding.entity(), viewer, viewer.servedVersion, hiding.lastVersionFor(viewer));
    leave(viewer, hiding.entity().handle);
    viewer.mustScan = true;
  }

  private void leave(Viewer viewer, int handle) {
    viewer.inView.remove(handle);
    viewer.stale.remove(handle);
    PerceptionRecords.writeLeave(records, handle);
  }
}
