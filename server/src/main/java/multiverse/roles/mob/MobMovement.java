package multiverse.roles.mob;

import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import multiverse.cluster.messages.Input;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.TopSpeed;
import multiverse.game.definition.WorldDefinition;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Route;
import multiverse.geometry.Trajectory;
import multiverse.protocol.Appearance;
import multiverse.terrain.Footprints;
import org.jspecify.annotations.Nullable;

/** Where a mob is by its own paths, which the world hears of a moment later. */
public final class MobMovement {
  private final Consumer<Input.Builder> toWorld;
  private final Consumer<Motion> onNewHome;
  private final LongAdder paths;

  public final Appearance appearance;
  long instance;
  public WorldDefinition world;
  public Motion home;
  Trajectory trajectory;

  /** As its world manager last reported it. */
  private ScriptState scriptState = ScriptState.getDefaultInstance();

  private final Runnable wake;

  /** Null until it makes its first. */
  private @Nullable MobCalls calls;

  MobMovement(
      SpawnSlot slot,
      Consumer<Input.Builder> toWorld,
      Consumer<Motion> onNewHome,
      Runnable wake,
      LongAdder paths) {
    this.wake = wake;
    this.onNewHome = onNewHome;
    this.toWorld = toWorld;
    this.paths = paths;
    appearance = slot.spawner().template().appearance().toBuilder().setOid(slot.oid()).build();
    instance = slot.instance();
    world = slot.world();
    home = slot.home();
    trajectory = home;
  }

  public MobCalls calls() {
    if (calls == null) {
      calls = new MobCalls(this, wake);
    }
    return calls;
  }

  public ScriptState scriptState() {
    return scriptState;
  }

  /** Returns true if its top speed has changed. */
  boolean adopt(ScriptState latest) {
    double beforeMPerS = maxSpeedMPerS();
    scriptState = latest;
    return maxSpeedMPerS() != beforeMPerS;
  }

  private double maxSpeedMPerS() {
    TopSpeed topSpeed = scriptState.getTopSpeed();
    return topSpeed.hasMPerS() ? topSpeed.getMPerS() : Double.POSITIVE_INFINITY;
  }

  public Footprints footprints() {
    return world.footprints();
  }

  public Point at(long nowMs) {
    return trajectory.positionAt(nowMs);
  }

  boolean isWalking(long nowMs) {
    return trajectory instanceof Route route && route.endMs() > nowMs;
  }

  /** Sets out along as much of the way as one path holds. A rooted mob only plans the route. */
  Route walk(List<Point> way, double speedMPerS, long nowMs) {
    boolean rooted = maxSpeedMPerS() == 0;
    Route route =
        Route.of(
            way.stream().takeWhile(Point::isInWorld).limit(Route.MAX_POINTS).toList(),
            rooted ? speedMPerS : Math.min(speedMPerS, maxSpeedMPerS()),
            nowMs);
    if (rooted && route.endMs() > nowMs) {
      return route;
    }
    trajectory = route;
    paths.increment();
    send(Input.newBuilder().setPath(route.toWire()));
    return route;
  }

  public void moveHome(Motion standing) {
    home = standing;
    onNewHome.accept(standing);
  }

  public void stand(Motion standing) {
    trajectory = standing;
    send(Input.newBuilder().setStand(standing.toWire()));
  }

  public void halt(long nowMs) {
    if (isWalking(nowMs)) {
      stand(trajectory.legAt(nowMs).stoppedAt(nowMs));
    }
  }

  public void send(Input.Builder input) {
    toWorld.accept(input);
  }
}
