package multiverse.tests.fuzz;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.HexFormat;
import java.util.List;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Route;
import multiverse.protocol.Appearance;
import multiverse.wire.PerceptionReader;
import multiverse.wire.PerceptionReader.Seen;
import multiverse.wire.PerceptionRecords;
import multiverse.wire.WireException;

/** A server's perception frame, as a bot reads it. */
final class PerceptionFrames implements Decoder, PerceptionReader.Listener {
  @Override
  public void decode(byte[] input) {
    try {
      new PerceptionReader(this).read(Unpooled.wrappedBuffer(input));
    } catch (WireException refused) {
      // The one way in which it may fail.
    }
  }

  @Override
  public List<byte[]> seeds() {
    ByteBuf records = Unpooled.buffer();
    PerceptionRecords.writeEnter(records, 5, Appearance.newBuilder().setOid(7).build());
    PerceptionRecords.writeTrajectory(records, 5, Motion.standing(Point.ORIGIN, 0, 1000));
    // A step, from docs/protocol.md.
    records.writeBytes(HexFormat.of().parseHex("2b02d804b06d00"));
    PerceptionRecords.writeTrajectory(
        records, 5, Route.of(List.of(Point.ORIGIN, new Point(9, 0, 0)), 1, 0));
    return List.of(ByteBufUtil.getBytes(records));
  }

  @Override
  public void onEnter(Seen entity) {
    onChange(entity);
  }

  @Override
  public void onChange(Seen entity) {
    entity.trajectory().positionAt(5000);
  }

  @Override
  public void onLeave(Seen entity) {}

  @Override
  public void onSettled() {}
}
