package multiverse.roles.proxy;

import com.google.protobuf.MessageLite;
import java.util.concurrent.atomic.AtomicInteger;
import multiverse.cluster.messages.Placement;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.MotionData;
import multiverse.protocol.Move;
import multiverse.protocol.Reason;
import multiverse.protocol.Spectate;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;

/** A camera that nobody sees. The world managers know nothing of it. */
final class Spectator implements ConnectionState {
  private static final int MAX_SPEED_M_PER_S = 1000;

  private final Clock clock;
  private final AtomicInteger count;
  private final Flusher flusher;
  private final Connection connection;
  private final long instance;
  private final Flusher.Recipient recipient;
  private MotionData camera;

  Spectator(
      Clock clock,
      ProxyConfig config,
      AtomicInteger count,
      Flusher flusher,
      Connection connection,
      Spectate request) {
    this.clock = clock;
    this.count = count;
    this.flusher = flusher;
    this.connection = connection;
    instance = request.getInstance();
    camera = request.getCamera();
    count.incrementAndGet();
    connection.client.send(config.greetingAt(clock.nowMs()).setMotion(request.getCamera()).build());
    recipient = flusher.addRecipient(connection, 0, placementOf(request.getCamera()));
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
      String objection = objection(move.getMotion(), clock.nowMs());
      if (objection == null) {
        camera = move.getMotion();
        recipient.viewer.place(placementOf(camera));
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
  public Point positionAt(long nowMs) {
    return Motion.fromWire(camera).positionAt(nowMs);
  }

  @Override
  public void onEnd(Reason reason) {
    count.decrementAndGet();
    flusher.removeRecipient(recipient);
  }

  @Override
  public String toString() {
    return "A spectator";
  }

  private Placement placementOf(MotionData motion) {
    return Placement.newBuilder().setInstance(instance).setMotion(motion).build();
  }
}
