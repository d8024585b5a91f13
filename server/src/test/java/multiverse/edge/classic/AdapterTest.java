package multiverse.edge.classic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Route;
import multiverse.protocol.Appearance;
import multiverse.protocol.CharacterList;
import multiverse.protocol.Extension;
import multiverse.protocol.SignIn;
import multiverse.settings.Settings;
import multiverse.wire.Data;
import multiverse.wire.FrameDecoder;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import multiverse.wire.PerceptionRecords;
import multiverse.wire.WireException;
import org.junit.jupiter.api.Test;

class AdapterTest {
  private static final String LIST = "00000007 00000003 312e35 00000004 ffffffd5";
  private static final String HEADER = "0000000000000009 ";
  private static final String EXTENSION =
      HEADER
          + "00000053 00 00000002 0000000f 6578745f6d73675f73756274797065 01 00000001 74 00000001 76 ";

  /** A list of one byte, short, int, float, point, colour, set and sorted map. */
  private static final String VALUES =
      "14 00000008 0cff 0d0102 0300000007 063fc00000 08000000010000000200000003 0b000000ff 150000000105 1800000000";

  private final ClassicGateway gateway =
      new ClassicGateway(Settings.DEFAULTS, "", InetAddress.getLoopbackAddress(), () -> 1000);
  private final List<MessageLite> passed = new ArrayList<>();

  @Test
  void aRequestMayComeAByteAtATime() {
    EmbeddedChannel channel = channel(true);
    for (byte next : frame(LIST)) {
      channel.writeInbound(Unpooled.wrappedBuffer(new byte[] {next}));
    }
    channel.writeOutbound(
        Unpooled.wrappedBuffer(Frames.toBytes(CharacterList.getDefaultInstance())));

    assertThat(((SignIn) passed.get(0)).getAccountId()).isEqualTo(42);
    assertThat(written(channel))
        .isEqualTo(frame("00000002 00000003 312e35 00000000 00000000 00000000"));
  }

  @Test
  void everyKindOfValueIsRead() {
    channel(false).writeInbound(Unpooled.wrappedBuffer(frame(EXTENSION + VALUES)));

    assertThat(Data.decodeFields(((Extension) passed.get(0)).getFieldsMap()))
        .isEqualTo(
            Map.of(
                "v",
                List.of(-1L, 258L, 7L, 1.5, List.of(1L, 2L, 3L), 255L, List.of(true), Map.of())));
  }

  @Test
  void aMobThatLeavesItsPathHasItCancelled() {
    ByteBuf records = Unpooled.buffer();
    PerceptionRecords.writeEnter(records, 1, Appearance.newBuilder().setOid(5).build());
    PerceptionRecords.writeTrajectory(
        records, 1, Route.of(List.of(Point.ORIGIN, new Point(9, 0, 0)), 1, 0));
    PerceptionRecords.writeTrajectory(records, 1, Motion.standing(Point.ORIGIN, 0, 1000));
    ByteBuf perception = Unpooled.buffer();
    Frames.writeHeader(perception, MessageType.PERCEPTION, records.readableBytes());
    EmbeddedChannel channel = channel(false);

    channel.writeOutbound(perception.writeBytes(records));

    assertThat(written(channel))
        .containsSequence(
            frame(
                "0000000000000005 00000049 00000000000003e8 00000006 6c696e656172 00000000 00000000 00000000"));
  }

  @Test
  void limitsAreNamed() {
    assertThatThrownBy(
            () ->
                channel(false)
                    .writeInbound(
                        Unpooled.wrappedBuffer(frame(EXTENSION + "1400000001".repeat(3000)))))
        .hasMessageContaining("nested more than 16 deep");
    assertThatThrownBy(() -> channel(true).writeInbound(Unpooled.buffer().writeInt(16_385)))
        .isInstanceOf(WireException.class)
        .hasMessageContaining("at most 16384 bytes");
  }

  @Test
  void offLoopbackItNeedsTheBotKey() {
    assertThatThrownBy(
            () ->
                new ClassicGateway(
                    Settings.DEFAULTS, "", InetAddress.getByAddress(new byte[4]), () -> 0))
        .hasMessageContaining("multiverse.bot_key");
  }

  @Test
  void damagedFramesAreTranslatedOrRefusedAndLeakNothing() {
    List<String> samples =
        List.of(
            LIST,
            "00000008 00000001 0000000b 6368617261637465724964 00000001 4c 00000001 39",
            EXTENSION + VALUES,
            HEADER + "0000004f" + "3f".repeat(48),
            HEADER + "00000050" + HEADER + "00000001 31 00000002 abcd");
    SplittableRandom random = new SplittableRandom(1);
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
      int sample = round % samples.size();
      byte[] bytes = frame(samples.get(sample));
      for (int damage = random.nextInt(1, 4); damage > 0; damage--) {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
      }
      ByteBuf input = Unpooled.wrappedBuffer(bytes);
      EmbeddedChannel channel = channel(sample < 2);
      try {
        channel.writeInbound(input);
      } catch (WireException expected) {
        refused++;
      }
      channel.finishAndReleaseAll();
      assertThat(input.refCnt()).isZero();
    }
    assertThat(refused).isBetween(1000, 2900);
  }

  private EmbeddedChannel channel(boolean ofLogin) {
    EmbeddedChannel channel = new EmbeddedChannel();
    (ofLogin ? gateway.adaptLogin(channel) : gateway.adaptProxy(channel))
        .pipeline()
        .addLast(
            new FrameDecoder(
                Frames.MAX_CLIENT_FRAME_BYTES,
                (type, payload, size) -> passed.add(MessageType.withNumber(type).parse(payload))));
    return channel;
  }

  private static byte[] written(EmbeddedChannel channel) {
    ByteBuf frames = channel.readOutbound();
    byte[] bytes = ByteBufUtil.getBytes(frames);
    frames.release();
    return bytes;
  }

  private static byte[] frame(String hex) {
    String body = hex.replace(" ", "");
    return HexFormat.of().parseHex("%08x".formatted(body.length() / 2) + body);
  }
}
