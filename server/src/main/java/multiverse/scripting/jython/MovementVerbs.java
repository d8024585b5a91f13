package multiverse.scripting.jython;

import multiverse.cluster.messages.MobOrder;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.TopSpeed;
import multiverse.game.definition.Behaviour;
import multiverse.game.hooks.Trigger;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.EntityKind;
import multiverse.roles.world.hooks.HookContext;
import multiverse.roles.world.movement.PlayerMovement;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyObject;

/** The verbs by which a hook slows or pushes an entity, or gives a mob an order. */
final class MovementVerbs {
  private static final double PUSH_M_PER_S = 15;
  private static final double CHASE_WITHIN_M = 50;

  private MovementVerbs() {}

  @Verb(attribute = true)
  static @Nullable Double max_speed(ScriptEntity entity) {
    TopSpeed topSpeed = entity.attributes().getTopSpeed();
    return topSpeed.hasMPerS() ? topSpeed.getMPerS() : null;
  }

  @Verb(attribute = true)
  static void max_speed(ScriptEntity entity, PyObject value) {
    HookContext hook = OwnEntity.toSet(entity, "max_speed");
    Double mPerS = null;
    if (!Py.None.equals(value)) {
      if (!(value.__tojava__(Double.class) instanceof Double given
          && given >= 0
          && given <= Arguments.MAX_SPEED_M_PER_S)) {
        throw Py.ValueError(
            "max_speed must be None or a number from 0 to %.0f, not %.80s"
                .formatted(Arguments.MAX_SPEED_M_PER_S, value.__repr__()));
      }
      // Speeds travel as whole millimetres a second.
      mPerS = Math.round(given * 1000) / 1000.0;
    }
    hook.countEffect();
    hook.services().movement().limitSpeed(hook.present(), mPerS);
  }

  @Verb(
      value = {"distance", "away_from", "towards", "speed"},
      relayed = true)
  static void push(OwnEntity own, Arguments given) {
    HookContext hook = own.hook();
    if (given.has("away_from") == given.has("towards")) {
      throw Py.TypeError("push() needs either away_from or towards");
    }
    double speedMPerS = given.speed(PUSH_M_PER_S);
    double distanceM = given.distance("distance");
    if (distanceM / speedMPerS * 1000 > PlayerMovement.MAX_PUSH_MS) {
      throw given.wrong(
          "distance",
          "no more than its speed covers in " + PlayerMovement.MAX_PUSH_MS / 1000 + " s");
    }
    Point here = hook.position();
    double yawRadians;
    if (given.has("towards")) {
      Point goal = given.point("towards", hook);
      yawRadians = here.yawTowards(goal);
      distanceM = Math.min(distanceM, here.groundDistanceTo(goal));
    } else {
      Point source = given.point("away_from", hook);
      yawRadians =
          source.groundDistanceTo(here) > 0
              ? source.yawTowards(here)
              : hook.entity().stoppedAt(hook.nowMs()).yawRadians() + Math.PI;
    }
    long durationMs = Math.round(distanceM / speedMPerS * 1000);
    if (durationMs > 0 && own.appearance().getKind() != EntityKind.STRUCTURE) {
      hook.services()
          .movement()
          .push(
              hook.withRoomForNotice(),
              Point.ORIGIN.ahead(yawRadians, distanceM * 1000 / durationMs),
              durationMs);
    }
  }

  @Verb(
      value = {"other", "within", "distance", "speed", "leash", "give_up", "then"},
      relayed = true,
      byOid = true)
  static void chase(OwnEntity mob, Arguments given) {
    Behaviour.Follow follow = BehaviourDeclarations.following(given);
    MobOrder.Chase.Builder chase =
        MobOrder.Chase.newBuilder()
            .setOid(given.oid("other"))
            .setWithinM(given.has("within") ? given.sight() : CHASE_WITHIN_M)
            .setDistanceM(follow.distanceM())
            .setLeashM(follow.leashM())
            .setPatienceMs(follow.patienceMs());
    give(mob, withThen(mob, given).setChase(chase).setSpeedMPerS(follow.speedMPerS()));
  }

  @Verb(
      value = {"place", "speed", "stay", "then"},
      relayed = true)
  static void walk_to(OwnEntity mob, Arguments given) {
    MobOrder.Walk.Builder walk =
        MobOrder.Walk.newBuilder()
            .setGoal(Motion.standing(given.point("place", mob.hook()), 0, 0).toWire())
            .setStay(given.flag("stay"));
    give(
        mob,
        withThen(mob, given)
            .setWalk(walk)
            .setSpeedMPerS(given.speed(BehaviourDeclarations.WALK_M_PER_S)));
  }

  @Verb(relayed = true)
  static void stop(OwnEntity mob) {
    give(mob, MobOrder.newBuilder());
  }

  @Verb(attribute = true)
  static @Nullable String order(ScriptEntity mob) {
    MobOrder order = mob.attributes().getOrder();
    return order.hasChase() ? "chase" : order.hasWalk() ? "walk_to" : null;
  }

  @Verb(attribute = true)
  static PyObject target(ScriptEntity mob) {
    MobOrder order = mob.attributes().getOrder();
    return order.hasChase() ? Py.newInteger(order.getChase().getOid()) : Py.None;
  }

  private static MobOrder.Builder withThen(OwnEntity mob, Arguments given) {
    if (given.has("then")) {
      mob.hook().requireHook(Trigger.Kind.CALL, given.text("then"));
    }
    return MobOrder.newBuilder().setThen(given.text("then", ""));
  }

  private static void give(OwnEntity mob, MobOrder.Builder order) {
    if (mob.appearance().getKind() != EntityKind.MOB) {
      throw Py.TypeError("only a mob takes orders, and " + mob.getName() + " is not one");
    }
    HookContext hook = mob.hook();
    ScriptState scriptState = hook.present().script.state();
    MobOrder last = scriptState.getOrder();
    if (!order.setNumber(last.getNumber()).setGivenMs(last.getGivenMs()).build().equals(last)) {
      order.setNumber(last.getNumber() + 1).setGivenMs(hook.nowMs());
      hook.registry().amend(hook.present(), scriptState.toBuilder().setOrder(order).build());
    }
  }
}
