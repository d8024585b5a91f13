package multiverse.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.protobuf.UnknownFieldSet;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Route;
import multiverse.geometry.Trajectory;
import multiverse.protocol.Appearance;
import multiverse.protocol.Chat;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumMap;
import multiverse.protocol.MotionData;
import multiverse.protocol.Move;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class CodecTest {
  private static final class Recorder implements PerceptionReader.Listener {
    final List<Trajectory> seen = new ArrayList<>();

    @Override
    public void onEnter(PerceptionReader.Seen entity) {
      seen.add(entity.trajectory());
    }

    @Override
    public void onChange(PerceptionReader.Seen entity) {
      seen.add(entity.trajectory());
    }

    @Override
    public void onLeave(PerceptionReader.Seen entity) {}

    @Override
    public void onSettled() {}
  }

  @Provide
  Arbitrary<List<Trajectory>> trajectories() {
    Arbitrary<Integer> any = Arbitraries.integers();
    Arbitrary<Long> time = Arbitraries.longs().between(0, 1L << 50);
    Arbitrary<Trajectory> motion =
        Combinators.combine(any, any, any, any, any, any, any, time).as(Motion::new);
    Arbitrary<Trajectory> route =
        Combinators.combine(
                Arbitraries.integers()
                    .between(-9999, 9999)
                    .map(x -> new Point(x, 0, -x / 3.0))
                    .list()
                    .ofMinSize(1)
                    .ofMaxSize(5),
                time)
            .as((points, startMs) -> Route.of(points, 3, startMs));
    return Arbitraries.oneOf(motion, motion, route).list().ofMinSize(1).ofMaxSize(10);
  }

  @Property(seed = "1", tries = 500)
  void anySeriesOfChangesArrivesExactly(
      @ForAll("trajectories") List<Trajectory> series,
      @ForAll @IntRange(max = 1_000_000) int handle) {
    ByteBuf records = Unpooled.buffer();
    PerceptionRecords.writeEnter(records, handle, Appearance.getDefaultInstance());
    PerceptionRecords.writeTrajectory(records, handle, series.get(0));
    for (int i = 1; i < series.size(); i++) {
      PerceptionRecords.writeChange(records, handle, series.get(i - 1), series.get(i));
    }
    Recorder recorder = new Recorder();
    new PerceptionReader(recorder).read(records.duplicate());
    assertThat(recorder.seen).isEqualTo(series);
    assertThat(PerceptionReader.skip(records.duplicate())).isFalse();
    PerceptionRecords.writeSettled(records);
    assertThat(PerceptionReader.skip(records)).isTrue();
  }

  @Property(seed = "1", tries = 2000)
  void garbageIsReadOrRefusedAsAWireError(@ForAll @Size(max = 40) byte[] garbage) {
    ByteBuf records = Unpooled.buffer();
    PerceptionRecords.writeEnter(records, 0, Appearance.getDefaultInstance());
    PerceptionRecords.writeTrajectory(records, 0, Motion.standing(Point.ORIGIN, 0, 0));
    Throwable thrown =
        catchThrowable(
            () -> new PerceptionReader(new Recorder()).read(records.writeBytes(garbage)));
    assertThat(thrown == null ? !records.isReadable() : thrown instanceof WireException)
        .as("%s", thrown)
        .isTrue();
  }

  @Property(seed = "1", tries = 200)
  void fieldsAreMeasuredAsProtobufEncodesThem(@ForAll @Size(max = 5) Map<String, String> texts) {
    Map<String, Datum> fields = Data.encodeFields(texts);
    fields.put("", Datum.getDefaultInstance());
    assertThat(Data.bytesOf(fields))
        .isEqualTo(DatumMap.newBuilder().putAllFields(fields).build().toByteArray().length);
  }

  @Property(seed = "1", tries = 200)
  void framesSurviveAnySplit(
      @ForAll @Size(max = 5) List<@StringLength(max = 300) @AlphaChars String> lines,
      @ForAll @IntRange(min = 1, max = 200) int chunkBytes) {
    ByteBuf stream = Unpooled.buffer();
    lines.forEach(line -> Frames.write(stream, Chat.newBuilder().setText(line).build()));
    List<String> decoded = new ArrayList<>();
    EmbeddedChannel channel =
        new EmbeddedChannel(
            new FrameDecoder(
                1000,
                (type, payload, bytes) ->
                    decoded.add(((Chat) MessageType.withNumber(type).parse(payload)).getText())));
    while (stream.isReadable()) {
      channel.writeInbound(stream.readRetainedSlice(Math.min(chunkBytes, stream.readableBytes())));
    }
    assertThat(decoded).isEqualTo(lines);
  }

  @Test
  void nothingIsReadFromTheMiddleOfAFrameAfterAReceiverHasFailed() {
    List<Integer> types = new ArrayList<>();
    EmbeddedChannel channel =
        new EmbeddedChannel(
            new FrameDecoder(
                1000,
                (type, payload, bytes) -> {
                  types.add(type);
                  if (type == 1) {
                    throw new IllegalStateException();
                  }
                }));
    ByteBuf first = Unpooled.wrappedBuffer(HexFormat.of().parseHex("0101" + "0303"));

    assertThatThrownBy(() -> channel.writeInbound(first)).isInstanceOf(DecoderException.class);
    channel.writeInbound(Unpooled.wrappedBuffer(HexFormat.of().parseHex("014d")));

    assertThat(types).containsExactly(1);
    assertThat(first.refCnt()).isZero();
  }

  @Test
  void anOversizedLengthIsRefusedBeforeItsBodyArrives() {
    for (String header : List.of("e907", "ffffffff", "00")) {
      assertThatThrownBy(
              () ->
                  Frames.read(
                      Unpooled.wrappedBuffer(HexFormat.of().parseHex(header + "03")),
                      1000,
                      (type, payload, bytes) -> {}))
          .isInstanceOf(WireException.class)
          .hasMessageContaining("1000");
    }
  }

  @Test
  void unknownFieldsAreDroppedAtEveryDepth() {
    UnknownFieldSet padding =
        UnknownFieldSet.newBuilder()
            .addField(900, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
            .build();
    MotionData motion = MotionData.newBuilder().setXMm(5).build();
    Move padded =
        Move.newBuilder()
            .setMotion(motion.toBuilder().setUnknownFields(padding))
            .setUnknownFields(padding)
            .build();
    assertThat(MessageType.MOVE.parse(Unpooled.wrappedBuffer(padded.toByteArray())))
        .isEqualTo(Move.newBuilder().setMotion(motion).build());
  }

  @Test
  void theManualsExampleIsWhatIsSent() {
    Motion standing = Motion.standing(new Point(1, 0, 2), 0, 1000);
    ByteBuf records = Unpooled.buffer();
    PerceptionRecords.writeChange(records, 5, standing, standing.headed(new Point(7, 0, 0), 1300));
    ByteBuf frame = Unpooled.buffer();
    Frames.writeHeader(frame, MessageType.PERCEPTION, records.readableBytes());
    assertThat(ByteBufUtil.hexDump(frame.writeBytes(records))).isEqualTo("08642b02d804b06d00");
  }
}
