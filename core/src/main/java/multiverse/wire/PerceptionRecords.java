package multiverse.wire;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import multiverse.geometry.Motion;
import multiverse.geometry.Route;
import multiverse.geometry.Trajectory;
import multiverse.protocol.Appearance;

/**
 * Writes the records of a perception frame; docs/protocol.md has the layout. No record depends on
 * who receives it, so a proxy encodes each once and copies the bytes.
 */
public final class PerceptionRecords {
  static final int KIND_BITS = 3;
  static final int ENTER = 0;
  static final int LEAVE = 1;
  static final int MOTION = 2;
  static final int STEP = 3;
  static final int PATH = 4;
  static final int SETTLED = 5;

  static final int STEP_OFFSET = 1;
  static final int STEP_VELOCITY = 2;
  static final int STEP_VERTICAL = 4;
  static final int STEP_FACING = 8;

  private PerceptionRecords() {}

  /** The entity's trajectory must be the next record. */
  public static void writeEnter(ByteBuf out, int handle, Appearance appearance) {
    writeTag(out, handle, ENTER);
    writeMessage(out, appearance);
  }

  public static void writeLeave(ByteBuf out, int handle) {
    writeTag(out, handle, LEAVE);
  }

  /** Says that the view is complete, after a login or a teleport. */
  public static void writeSettled(ByteBuf out) {
    writeTag(out, 0, SETTLED);
  }

  /** Writes a record that needs no earlier one. */
  public static void writeTrajectory(ByteBuf out, int handle, Trajectory trajectory) {
    if (trajectory instanceof Route route) {
      writeTag(out, handle, PATH);
      writeMessage(out, route.toWire());
      return;
    }
    Motion motion = (Motion) trajectory;
    writeTag(out, handle, MOTION);
    Varint.writeSigned(out, motion.xMm());
    Varint.writeSigned(out, motion.yMm());
    Varint.writeSigned(out, motion.zMm());
    Varint.writeSigned(out, motion.vxMmPerS());
    Varint.writeSigned(out, motion.vyMmPerS());
    Varint.writeSigned(out, motion.vzMmPerS());
    out.writeShort(motion.facing());
    Varint.writeSigned(out, motion.startMs());
  }

  /** Writes the shortest record for receivers that hold {@code previous}. */
  public static void writeChange(ByteBuf out, int handle, Trajectory previous, Trajectory next) {
    if (previous instanceof Motion from && next instanceof Motion to) {
      writeStep(out, handle, from, to);
    } else {
      writeTrajectory(out, handle, next);
    }
  }

  static int impliedFacing(Motion previous, int vxMmPerS, int vzMmPerS) {
    return vxMmPerS == 0 && vzMmPerS == 0
        ? previous.facing()
        : Motion.facingAlong(vxMmPerS, vzMmPerS);
  }

  private static void writeStep(ByteBuf out, int handle, Motion from, Motion to) {
    Motion expected = from.restartedAt(to.startMs());
    boolean offset = to.xMm() != expected.xMm() || to.zMm() != expected.zMm();
    boolean velocity = to.vxMmPerS() != 0 || to.vzMmPerS() != 0;
    boolean vertical = to.yMm() != expected.yMm() || to.vyMmPerS() != 0;
    boolean facing = to.facing() != impliedFacing(from, to.vxMmPerS(), to.vzMmPerS());
    writeTag(out, handle, STEP);
    out.writeByte(
        (offset ? STEP_OFFSET : 0)
            | (velocity ? STEP_VELOCITY : 0)
            | (vertical ? STEP_VERTICAL : 0)
            | (facing ? STEP_FACING : 0));
    Varint.writeSigned(out, to.startMs() - from.startMs());
    if (offset) {
      Varint.writeSigned(out, (long) to.xMm() - expected.xMm());
      Varint.writeSigned(out, (long) to.zMm() - expected.zMm());
    }
    if (velocity) {
      Varint.writeSigned(out, to.vxMmPerS());
      Varint.writeSigned(out, to.vzMmPerS());
    }
    if (vertical) {
      Varint.writeSigned(out, (long) to.yMm() - expected.yMm());
      Varint.writeSigned(out, to.vyMmPerS());
    }
    if (facing) {
      out.writeShort(to.facing());
    }
  }

  private static void writeTag(ByteBuf out, int handle, int kind) {
    Varint.write(out, (long) handle << KIND_BITS | kind);
  }

  private static void writeMessage(ByteBuf out, MessageLite message) {
    Varint.write(out, message.getSerializedSize());
    out.writeBytes(message.toByteArray());
  }
}
