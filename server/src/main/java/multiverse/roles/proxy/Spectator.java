package multiverse.roles.proxy;

import com.google.protobuf.MessageLite;
import multiverse.cluster.messages.Placement;
import multiverse.geometry.Motion;
import multiverse.protocol.MotionData;
import multiverse.protocol.Move;
import multiverse.protocol.Reason;
import org.jspecify.annotations.Nullable;

/** A camera that nobody sees. The world managers know nothing of it. */
final class Spectator implements ConnectionState {
  static final int LIMIT = 100;

  private static final int MAX_SPEED_M_PER_S = 1000;

  private final Shard shard;
  private final Connection connection;
  private final long instance;
  private final Flusher.Recipient recipient;

  Spectator(Shard shard, Connection connection, long instance, MotionData camera) {
    this.shard = shard;
    this.connection = connection;
    this.instance = instance;
    shard.proxyMetrics.spectators.incrementAndGet();
    connection.client.send(
        shard.config.greeting().toBuilder()
            .setWorldTimeMs(shard.context.clock().nowMs())
            .setMotion(camera)
            .build());
    recipient = shard.flusher.addRecipient(connection, placementOf(camera));
  }

  /** Why nobody may look through that camera, or null. */
  static @Nullable String objection(MotionData camera, long nowMs) {
    Motion motion = Motion.fromWire(camera);
    if (motion.speedMPerS() > MAX_SPEED_M_PER_S) {
      return "a camera moves at " + MAX_SPEED_M_PER_S + " m/s at most";
    }
    if (!motion.position().isInWorld()) {
      return "the camera is outside the world";
    }
    return motion.positionAt(nowMs).isInWorld()
        ? null
        : "the camera's start_ms and velocity put it outside the world";
  }

  @Override
  public boolean handle(MessageLite message) {
    if (message instanceof Move move) {
      String objection = objection(move.getMotion(), shard.context.clock().nowMs());
      if (objection == null) {
        recipient.viewer.place(placementOf(move.getMotion()));
      } else {
        connection.refuse(Reason.BAD_REQUEST, objection);
      }
    }
    return message instanceof Move;
  }

  @Override
  public boolean isAdmitted() {
    return true;
  }

  @Override
  public long instance() {
    return instance;
  }

  @Override
  public void onEnd(Reason reason) {
    shard.proxyMetrics.spectators.decrementAndGet();
    shard.flusher.removeRecipient(recipient);
  }

  @Override
  public String toString() {
    return "A spectator";
  }

  private Placement placementOf(MotionData camera) {
    return Placement.newBuilder().setInstance(instance).setMotion(camera).build();
  }
}
