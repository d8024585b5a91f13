package multiverse.edge.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import multiverse.geometry.Motion;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import multiverse.wire.PerceptionReader;
import org.junit.jupiter.api.Test;

/** src/test/js/wire.test.js holds the browser's codec to the same bytes. */
class WireSamplesTest {
  record MessageSample(String type, JsonObject fields, String hex) {}

  record PerceptionSample(String about, String hex, long atMs, List<String> view) {}

  record Samples(List<MessageSample> messages, List<PerceptionSample> perception) {}

  private final Samples samples =
      new Gson()
          .fromJson(
              Resources.toString(Resources.getResource("wire-samples.json"), UTF_8), Samples.class);

  WireSamplesTest() throws IOException {}

  @Test
  void messagesAreReadAndWrittenAsInTheSamples() throws IOException {
    for (MessageSample sample : samples.messages()) {
      List<Message> read = new ArrayList<>();
      Frames.read(
          bytes(sample.hex()),
          Frames.MAX_SERVER_FRAME_BYTES,
          (type, payload, size) -> read.add((Message) MessageType.withNumber(type).parse(payload)));
      Message.Builder expected = read.get(0).newBuilderForType();
      JsonFormat.parser().merge(sample.fields().toString(), expected);

      assertThat(expected.getDescriptorForType().getName()).isEqualTo(sample.type());
      assertThat(read).containsExactly(expected.build());
      assertThat(HexFormat.of().formatHex(Frames.toBytes(expected.build())))
          .isEqualTo(sample.hex());
    }
  }

  @Test
  void perceptionFramesGiveTheViewsInTheSamples() {
    PerceptionReader reader = new PerceptionReader(new Deaf());
    for (PerceptionSample sample : samples.perception()) {
      Frames.read(
          bytes(sample.hex()),
          Frames.MAX_SERVER_FRAME_BYTES,
          (type, payload, size) -> reader.read(payload));

      assertThat(reader.entities().stream().map(entity -> describe(entity, sample.atMs())).sorted())
          .as(sample.about())
          .isEqualTo(sample.view());
    }
  }

  private static String describe(PerceptionReader.Seen entity, long atMs) {
    Motion leg = entity.trajectory().legAt(atMs).restartedAt(atMs);
    return "%s %s %s,%s,%s %s"
        .formatted(
            entity.oid(),
            entity.appearance().getName(),
            leg.xMm(),
            leg.yMm(),
            leg.zMm(),
            leg.facing());
  }

  private static ByteBuf bytes(String hex) {
    return Unpooled.wrappedBuffer(HexFormat.of().parseHex(hex));
  }

  private static final class Deaf implements PerceptionReader.Listener {
    @Override
    public void onEnter(PerceptionReader.Seen entity) {}

    @Override
    public void onChange(PerceptionReader.Seen entity) {}

    @Override
    public void onLeave(PerceptionReader.Seen entity) {}

    @Override
    public void onSettled() {}
  }
}
