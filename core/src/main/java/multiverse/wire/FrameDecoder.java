package multiverse.wire;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.DecoderException;
import java.util.List;

/**
 * Cuts a channel's bytes into frames for a receiver. The first bad frame goes down the pipeline as
 * a WireException, and everything after it is discarded.
 */
public final class FrameDecoder extends ByteToMessageDecoder {
  private final int maxFrameBytes;
  private final Frames.Receiver receiver;
  private boolean broken;

  public FrameDecoder(int maxFrameBytes, Frames.Receiver receiver) {
    this.maxFrameBytes = maxFrameBytes;
    this.receiver = receiver;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) throws Exception {
    if (message instanceof Datagram datagram) {
      readDatagram(context, datagram);
    } else if (message instanceof ByteBuf bytes
        && actualReadableBytes() == 0
        && context.equals(context.pipeline().firstContext())) {
      readWholeFrames(context, bytes);
    } else {
      super.channelRead(context, message);
    }
  }

  /**
   * The superclass notes every buffer, which gives the next garbage collection this decoder to
   * scan. It also orders reads that begin inside one another, which those of a socket never do.
   */
  private void readWholeFrames(ChannelHandlerContext context, ByteBuf bytes) throws Exception {
    try {
      decode(context, bytes, List.of());
      if (bytes.isReadable()) {
        super.channelRead(context, bytes.retain());
      }
    } catch (RuntimeException e) {
      // The rest of the buffer is lost, so what follows would be read from the middle of a frame.
      broken = true;
      throw e instanceof DecoderException ? e : new DecoderException(e);
    } finally {
      bytes.release();
    }
  }

  private void readDatagram(ChannelHandlerContext context, Datagram datagram) {
    try {
      ByteBuf frame = datagram.content();
      if (!broken && (!Frames.read(frame, maxFrameBytes, receiver) || frame.isReadable())) {
        throw new WireException("a datagram must hold one whole frame");
      }
    } catch (WireException e) {
      broken = true;
      context.fireExceptionCaught(e);
    } finally {
      datagram.release();
    }
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
    try {
      while (!broken && Frames.read(in, maxFrameBytes, receiver)) {}
    } catch (WireException e) {
      broken = true;
      context.fireExceptionCaught(e);
    }
    if (broken) {
      in.skipBytes(in.readableBytes());
    }
  }
}
