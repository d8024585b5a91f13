package multiverse.simulation.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.net.InetAddress;
import java.util.ArrayDeque;
import multiverse.edge.link.Link;
import multiverse.edge.link.LinkAcceptor;
import multiverse.edge.link.LinkHandler;
import multiverse.edge.link.Transport;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;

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
  private LinkHandler handler;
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
            handler.onMessage(message, Frames.toBytes(message).length);
          }
        });
  }

  /** The client closes. */
  public void hangUp() {
    clientOpen = false;
    toServer(this::closeServerSide);
  }

  /** The client goes, and the server is not told. */
  void vanish() {
    clientOpen = false;
  }

  public void setReading(boolean nowReading) {
    reading = nowReading;
    while (reading && !unread.isEmpty()) {
      backlogBytes -= unread.peek().readableBytes();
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
            assertThat(
                    Frames.read(
                        frames,
                        Frames.MAX_SERVER_FRAME_BYTES,
                        (type, payload, bytes) ->
                            peer.onFrame(MessageType.withNumber(type), payload)))
                .isTrue();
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
      handler.onClosed();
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
