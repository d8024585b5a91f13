package multiverse.proxy;

import com.google.protobuf.MessageLite;
import multiverse.messages.Placement;
import multiverse.protocol.MotionData;
import multiverse.protocol.Move;
import multiverse.protocol.Reason;

/** A camera that nobody sees. The world managers know nothing of it. */
final class Spectator implements Stage {
  static final int LIMIT = 100;

  private final Shard shard;
  private final Flusher.Seat seat;

  Spectator(Shard shard, Connection connection, MotionData camera) {
    this.shard = shard;
    shard.proxyFigures.spectators.incrementAndGet();
    connection.client.send(
        shard.rules.greeting().toBuilder()
            .setWorldTimeMs(shard.context.clock().nowMs())
            .setMotion(camera)
            .build());
    seat = shard.flusher.seat(connection, Placement.newBuilder().setMotion(camera).build());
  }

  @Override
  public boolean handle(MessageLite message) {
    if (message instanceof Move move) {
      seat.viewer.place(Placement.newBuilder().setMotion(move.getMotion()).build());
    }
    return message instanceof Move;
  }

  @Override
  public boolean isAdmitted() {
    return true;
  }

  @Override
  public void onEnd(Reason reason) {
    shard.proxyFigures.spectators.decrementAndGet();
    shard.flusher.unseat(seat);
  }

  @Override
  public String toString() {
    return "A spectator";
  }
}
