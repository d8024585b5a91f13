package multiverse.tests.fuzz;

import com.google.common.base.Verify;
import com.google.common.primitives.Bytes;
import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import multiverse.edge.link.Link;
import multiverse.edge.link.LinkAcceptor;
import multiverse.edge.link.LinkHandler;
import multiverse.edge.transport.ChannelLink;
import multiverse.edge.transport.NettyLoop;
import multiverse.geometry.Motion;
import multiverse.platform.role.Loop;
import multiverse.protocol.Chat;
import multiverse.protocol.Command;
import multiverse.protocol.CreateCharacter;
import multiverse.protocol.Extension;
import multiverse.protocol.Move;
import multiverse.protocol.Ping;
import multiverse.wire.Data;
import multiverse.wire.Frames;

/** A client's bytes, through the pipeline of a native port. */
final class NativeFrames implements Decoder {
  @Override
  public void decode(byte[] input) {
    feed(new EmbeddedChannel(), input);
  }

  /** The role must get messages, then at most one refusal, and be left to close the link itself. */
  static void feed(EmbeddedChannel channel, byte[] input) {
    ChannelLink.attach(channel, new Role(new NettyLoop(channel.eventLoop())));
    int half = input.length / 2;
    ByteBuf first = Unpooled.buffer().writeBytes(input, 0, half);
    ByteBuf second = Unpooled.buffer().writeBytes(input, half, input.length - half);
    channel.writeInbound(first, second);
    Verify.verify(channel.isOpen(), "closed without a reason for the client");
    channel.finishAndReleaseAll();
    Verify.verify(first.refCnt() + second.refCnt() == 0, "a buffer has leaked");
  }

  @Override
  public List<byte[]> seeds() {
    Map<String, ?> fields = Map.of("list", List.of(1, 2.5, true, Map.of("text", "é")));
    return Stream.of(
            Chat.newBuilder().setText("hello").build(),
            Command.newBuilder().setId(1).setText("/setloc 1000 0 -2000").build(),
            Command.newBuilder().setText("/getregion -pxz field").build(),
            Command.newBuilder().setText("/instance cave").build(),
            Command.newBuilder().setText("/goto far").build(),
            Move.newBuilder().setMotion(new Motion(1, 2, 3, 4000, 0, -500, 9, 1).toWire()).build(),
            Extension.newBuilder().setType("t").putAllFields(Data.encodeFields(fields)).build(),
            CreateCharacter.newBuilder().setName("Ada").putProperties("class", "10").build())
        .map(
            message ->
                Bytes.concat(Frames.toBytes(message), Frames.toBytes(Ping.getDefaultInstance())))
        .toList();
  }

  private static final class Role implements LinkAcceptor, LinkHandler {
    private final Loop loop;
    private boolean refused;

    Role(Loop loop) {
      this.loop = loop;
    }

    @Override
    public Loop loop() {
      return loop;
    }

    @Override
    public LinkHandler accept(Link link) {
      return this;
    }

    @Override
    public void onMessage(MessageLite message, int frameBytes) {
      Verify.verify(!refused, "a message followed a bad frame");
      Verify.verify(frameBytes <= Frames.MAX_CLIENT_FRAME_BYTES + Frames.MAX_HEADER_BYTES);
    }

    @Override
    public void onBadFrame(String cause) {
      Verify.verify(!refused && !cause.endsWith("null"), "a refusal must be one, and say why");
      refused = true;
    }

    @Override
    public void onClosed() {}
  }
}
