package multiverse.roles.proxy.view;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.geometry.Trajectory;
import multiverse.protocol.Appearance;
import multiverse.wire.PerceptionRecords;
import org.jspecify.annotations.Nullable;

/** An entity that a shard knows of. */
final class ReplicatedEntity {
  final int handle;
  Appearance appearance;
  private final boolean landmark;
  long instance;
  Trajectory trajectory;
  Trajectory previous;

  /**
   * The first round that shows {@link #trajectory}, and the first that showed {@link #previous}.
   */
  long changedRound;

  long previousChangedRound = Long.MAX_VALUE;

  /** The record that turns {@link #previous} into {@link #trajectory}, once it has been needed. */
  private byte @Nullable [] change;

  private byte @Nullable [] enter;

  ReplicatedEntity(int handle, Appearance appearance, Placement placement, long round) {
    this.handle = handle;
    this.appearance = appearance;
    landmark = appearance.getPerceptionRadiusM() > 0;
    instance = placement.getInstance();
    trajectory = Placements.trajectory(placement);
    previous = trajectory;
    changedRound = round;
  }

  boolean isLandmark() {
    return landmark;
  }

  void moveTo(Placement placement, long round) {
    previous = trajectory;
    previousChangedRound = changedRound;
    trajectory = Placements.trajectory(placement);
    changedRound = round;
    change = null;
    instance = placement.getInstance();
  }

  void setAppearance(Appearance next) {
    appearance = next;
    enter = null;
  }

  void writeEnter(ByteBuf out) {
    if (enter == null) {
      int start = out.writerIndex();
      PerceptionRecords.writeEnter(out, handle, appearance);
      enter = writtenSince(start, out);
    } else {
      out.writeBytes(enter);
    }
  }

  /** For viewers that were last served in that round. */
  void writeChange(ByteBuf out, long sinceRound) {
    if (previousChangedRound > sinceRound) {
      // They never had the previous trajectory, so a step from it would mean nothing to them.
      PerceptionRecords.writeTrajectory(out, handle, trajectory);
    } else if (change == null) {
      int start = out.writerIndex();
      PerceptionRecords.writeChange(out, handle, previous, trajectory);
      change = writtenSince(start, out);
    } else {
      out.writeBytes(change);
    }
  }

  private static byte[] writtenSince(int start, ByteBuf out) {
    return ByteBufUtil.getBytes(out, start, out.writerIndex() - start);
  }
}
