package multiverse.roles.mob;

import multiverse.cluster.messages.Input;
import multiverse.cluster.messages.MobOrder;
import multiverse.game.definition.Behaviour;
import multiverse.geometry.Motion;

/** Carries out a hook's order, says so, and then stands until the world manager takes it back. */
final class OrderRun implements Activity {
  private static final long REPEAT_MS = 1000;

  private final MobMovement movement;
  private final MobPerception perception;
  private final MobOrder order;
  private final Activity activity;
  private boolean ended;
  private boolean acknowledged;

  OrderRun(MobMovement movement, MobPerception perception, MobOrder order) {
    this.movement = movement;
    this.perception = perception;
    this.order = order;
    MobOrder.Chase chase = order.getChase();
    activity =
        order.hasWalk()
            ? new Walk(
                movement,
                Motion.fromWire(order.getWalk().getGoal()).position(),
                order.getSpeedMPerS())
            : new Chase(
                movement,
                perception,
                chase.getOid(),
                new Behaviour.Follow(
                    chase.getDistanceM(),
                    order.getSpeedMPerS(),
                    chase.getLeashM(),
                    chase.getPatienceMs()),
                chase.getWithinM(),
                order.getGivenMs());
  }

  boolean isOf(MobOrder other) {
    return other.getBodyCase() == order.getBodyCase()
        && other.getNumber() == order.getNumber()
        && other.getGivenMs() == order.getGivenMs();
  }

  /**
   * An order to stay remains after its end, with a note that the world manager has heard of that.
   */
  void follow(MobOrder latest) {
    acknowledged = latest.getArrived();
  }

  boolean hasEnded() {
    return acknowledged;
  }

  @Override
  public long step(long nowMs) {
    if (acknowledged) {
      return NEVER;
    }
    if (ended) {
      return reportEnd(nowMs);
    }
    // Until the blocks around have come, the other would seem to be gone.
    if (order.hasChase() && !perception.prepare(movement, nowMs)) {
      return nowMs;
    }
    long dueMs = activity.step(nowMs);
    if (dueMs != DONE) {
      return dueMs;
    }
    ended = true;
    return reportEnd(nowMs);
  }

  private long reportEnd(long nowMs) {
    movement.send(Input.newBuilder().setOrderEnded(order.getNumber()));
    return nowMs + REPEAT_MS;
  }
}
