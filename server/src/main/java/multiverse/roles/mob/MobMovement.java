package multiverse.roles.mob;

import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import multiverse.cluster.messages.Input;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.TopSpeed;
import multiverse.game.definition.WorldDefinition;
import multiverse.game.instances.Grounds;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Route;
import multiverse.geometry.Trajectory;
import multiverse.protocol.Appearance;
import multiverse.terrain.Ground;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/** Where a mob is by its own paths, which the world hears of a moment later. */
public final class MobMovement {
  private final Consumer<Input.Builder> toWorld;
  private final Consumer<Motion> onNewHome;
  private final LongAdder paths;
  private final Grounds grounds;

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
      Grounds grounds,
      LongAdder paths) {
    this.grounds = grounds;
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

  public Ground ground() {
    return grounds.of(instance);
  }

  /** True if nothing stands between it and a place whose y is true. */
  public boolean sees(Point place, long nowMs) {
    return ground().hasLineOfSight(ground().toTrue(at(nowMs)), place);
  }

  /** True if the rest of its route leads into a footprint within these bounds. */
  boolean isBlockedWithin(Envelope bounds, long nowMs) {
    for (long fromMs = nowMs; isWalking(fromMs); fromMs = trajectory.legEndMs(fromMs)) {
      Point from = at(fromMs);
      Point to = at(trajectory.legEndMs(fromMs));
      if (bounds.intersects(new Envelope(from.x(), to.x(), from.z(), to.z()))
          && ground().footprints().contact(from, to).isPresent()) {
        return true;
      }
    }
    return false;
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
    home = ground().landed(standing);
    onNewHome.accept(home);
  }

  public void stand(Motion standing) {
    Motion landed = ground().landed(standing);
    trajectory = landed;
    send(Input.newBuilder().setStand(landed.toWire()));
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
