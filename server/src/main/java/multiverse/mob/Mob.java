package multiverse.mob;

import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import multiverse.control.Controlled;
import multiverse.control.Controller;
import multiverse.definition.Behaviour;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Route;
import multiverse.messages.EntityState;
import multiverse.messages.Input;
import multiverse.messages.Notice;
import multiverse.messages.Placements;
import multiverse.messages.Status;
import multiverse.protocol.Appearance;
import multiverse.protocol.Reason;
import multiverse.runtime.Loop;
import multiverse.runtime.RoleContext;
import org.jspecify.annotations.Nullable;

/** One mob: it sends a whole route, and thinks again only when that is walked. */
final class Mob implements Controlled.Listener {
  /** Keeps a route of no length from spinning. */
  private static final long MIN_REST_MS = 100;

  private final RoleContext context;
  private final Behaviour behaviour;
  private final LongAdder paths;
  private final Runnable onLost;
  private @Nullable Controlled entity;
  private Loop.@Nullable Timer nextThought;

  Mob(RoleContext context, Behaviour behaviour, LongAdder paths, Runnable onLost) {
    this.context = context;
    this.behaviour = behaviour;
    this.paths = paths;
    this.onLost = onLost;
  }

  void spawn(Controller controller, Appearance appearance) {
    long nowMs = context.clock().nowMs();
    Motion start = Motion.standing(behaviour.startingPoint(context.random()), 0, nowMs);
    EntityState state =
        EntityState.newBuilder()
            .setAppearance(appearance)
            .setStatus(Status.newBuilder().setPlacement(Placements.of(0, start)))
            .build();
    // The clock serves as a session number: whoever takes the mob later wins.
    entity = controller.take(state, nowMs, this);
  }

  void stopThinking() {
    if (nextThought != null) {
      nextThought.cancel();
    }
  }

  @Override
  public void onStatus(Status status) {
    if (nextThought == null) {
      restAt(Placements.trajectory(status.getPlacement()).positionAt(context.clock().nowMs()), 0);
    }
  }

  @Override
  public void onNotice(Notice notice) {
    // A correction says that the world manager stopped the mob while this role was silent.
    stopThinking();
    nextThought = null;
  }

  @Override
  public void onInDoubt(Input input) {
    // Mobs send only paths, which are simply sent again.
  }

  @Override
  public void onEnded(Reason reason) {
    stopThinking();
    onLost.run();
  }

  private void restAt(Point place, long afterMs) {
    long restMs =
        MIN_REST_MS + Math.round(context.random().nextDouble() * behaviour.maxRestS() * 1000);
    nextThought = context.loop().schedule(afterMs + restMs, () -> walkFrom(place));
  }

  private void walkFrom(Point place) {
    Route route =
        Route.of(
            behaviour.nextRoute(place, context.random()),
            behaviour.speedMPerS(),
            context.clock().nowMs());
    if (Objects.requireNonNull(entity).offer(Input.newBuilder().setPath(route.toWire()))) {
      paths.increment();
      restAt(route.positionAt(route.endMs()), route.endMs() - route.startMs());
    } else {
      restAt(place, 0);
    }
  }
}
