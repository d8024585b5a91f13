package multiverse.app.simulation;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.Objects;
import multiverse.edge.link.Link;
import multiverse.edge.link.LinkAcceptor;
import multiverse.edge.link.LinkHandler;
import multiverse.edge.link.Transport;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import multiverse.wire.WireException;
import org.jspecify.annotations.Nullable;

/** A connection from a simulated client to a role, carrying real frames with a fixed latency. */
public final class SimSocket implements Link {
  private static final int LATENCY_MS = 2;

  /** The client's end. */
  public interface Peer {
    void onFrame(MessageType type, ByteBuf payload);

    void onClosed();
  }

  private final Timeline time;
  private final SimLoop loop;
  private final Peer peer;
  private final boolean loopback;
  private final ArrayDeque<ByteBuf> unread = new ArrayDeque<>();
  private @Nullable LinkHandler handler;
  private boolean reading = true;
  private boolean clientOpen = true;
  private boolean serverOpen = true;
  private long backlogBytes;

  public SimSocket(
      Timeline time, SimProcess process, LinkAcceptor acceptor, boolean loopback, Peer peer) {
    this.time = time;
    loop = (SimLoop) acceptor.loop();
    this.peer = peer;
    this.loopback = loopback;
    if (process.isDead()) {
      tellClientOfClose();
    } else {
      process.onKill(this::tellClientOfClose);
      toServer(() -> handler = acceptor.accept(this));
    }
  }

  public void write(MessageLite message) {
    toServer(
        () -> {
          if (serverOpen) {
            Objects.requireNonNull(handler).onMessage(message, Frames.toBytes(message).length);
          }
        });
  }

  /** The client closes. */
  public void hangUp() {
    clientOpen = false;
    toServer(this::closeServerSide);
  }

  /** The client goes, and the server is not told. */
  public void vanish() {
    clientOpen = false;
  }

  public void setReading(boolean nowReading) {
    reading = nowReading;
    while (reading && !unread.isEmpty()) {
      backlogBytes -= unread.element().readableBytes();
      send(unread.remove());
    }
  }

  @Override
  public ByteBuf newBuffer(int capacityBytes) {
    return Unpooled.wrappedBuffer(new byte[capacityBytes]).clear();
  }

  @Override
  public void send(ByteBuf frames) {
    loop.assertCurrent();
    if (!reading) {
      unread.add(frames);
      backlogBytes += frames.readableBytes();
      return;
    }
    time.after(
        LATENCY_MS,
        () -> {
          while (clientOpen && frames.isReadable()) {
            if (!Frames.read(
                frames,
                Frames.MAX_SERVER_FRAME_BYTES,
                (type, payload, bytes) ->
                    peer.onFrame(Objects.requireNonNull(MessageType.withNumber(type)), payload))) {
              throw new WireException("the server wrote a part of a frame");
            }
          }
        });
  }

  @Override
  public long backlogBytes() {
    return backlogBytes;
  }

  @Override
  public void close() {
    loop.assertCurrent();
    loop.execute(this::closeServerSide);
    tellClientOfClose();
  }

  @Override
  public boolean isLoopback() {
    return loopback;
  }

  @Override
  public InetAddress peer() {
    return InetAddress.getLoopbackAddress();
  }

  @Override
  public Transport transport() {
    return Transport.TCP;
  }

  private void closeServerSide() {
    if (serverOpen) {
      serverOpen = false;
      Objects.requireNonNull(handler).onClosed();
    }
  }

  private void tellClientOfClose() {
    time.after(
        LATENCY_MS,
        () -> {
          if (clientOpen) {
            clientOpen = false;
            peer.onClosed();
          }
        });
  }

  private void toServer(Runnable action) {
    time.after(LATENCY_MS, () -> loop.run(action));
  }
}
