package multiverse.scripting.jython;

import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import multiverse.cluster.messages.Input;
import multiverse.cluster.messages.ScriptStates;
import multiverse.game.definition.Behaviour;
import multiverse.game.definition.Extent;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;
import multiverse.roles.mob.Activity;
import multiverse.roles.mob.Chase;
import multiverse.roles.mob.Flee;
import multiverse.roles.mob.LookFor;
import multiverse.roles.mob.MobContext;
import multiverse.roles.mob.MobMovement;
import multiverse.roles.mob.PerceivedEntity;
import multiverse.roles.mob.Walk;
import multiverse.terrain.Ground;
import multiverse.wire.Frames;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyList;
import org.python.core.PyObject;

/** The {@code mob} that a behaviour is handed. docs/mobs.md lists its attributes and verbs. */
public final class ScriptedMob extends PropertyHolder implements Arguments.Placed {
  private static final ThreadLocal<@Nullable ScriptedMob> ACTING = new ThreadLocal<>();
  private static final int MAX_ACTS_PER_TURN = 20;

  /** Something that takes time, and begins when it is yielded. */
  public static final class Order {
    final LongFunction<Activity> begin;

    private Order(LongFunction<Activity> begin) {
      this.begin = begin;
    }
  }

  private final MobMovement movement;
  private final MobContext mobContext;

  /** Keeps out a hook on another thread that has found this object in a global. */
  private volatile boolean acting;

  private int acts;

  ScriptedMob(MobMovement movement, MobContext mobContext) {
    this.movement = movement;
    this.mobContext = mobContext;
  }

  <T> T whileActing(Supplier<T> script) {
    acting = true;
    acts = 0;
    ACTING.set(this);
    try {
      return script.get();
    } finally {
      acting = false;
      ACTING.set(null);
    }
  }

  /** The one whose behaviour this thread is running. */
  static @Nullable ScriptedMob acting() {
    return ACTING.get();
  }

  Ground ground() {
    return movement.ground();
  }

  Point point(Arguments given, String name) {
    return given.point(name, movement.world::marker, ground(), here());
  }

  @Override
  public Point place() {
    // A hook on another thread may have found this object, so only what never changes is read.
    return movement.world.ground().toTrue(here());
  }

  NoticedEntity describe(PerceivedEntity other) {
    return new NoticedEntity(
        other, getOid(), mobContext.context().clock(), movement.world.ground());
  }

  @Override
  Map<String, Datum> values() {
    return ScriptStates.allValues(movement.scriptState());
  }

  public long getOid() {
    return movement.appearance.getOid();
  }

  public String getName() {
    return movement.appearance.getName();
  }

  public PyObject getPosition() {
    return Arguments.tuple(place());
  }

  public PyObject getHome() {
    return Arguments.tuple(movement.world.ground().toTrue(movement.home.position()));
  }

  @Verb("place")
  double distance_to(Arguments given) {
    return here().groundDistanceTo(place(given));
  }

  @Verb("radius")
  PyObject random_point(Arguments given) {
    Point point =
        new Extent(given.distance("radius"), null)
            .randomPoint(movement.home.position(), ground(), mobContext.context().random());
    return Arguments.tuple(ground().toTrue(point));
  }

  @Verb({"whom", "within", "sight"})
  PyObject near(Arguments given) {
    return new PyList(near(whom(given), given.sight(), given.flag("sight"), mobContext.nowMs()));
  }

  @Verb({"whom", "within", "timeout", "sight"})
  Order notice(Arguments given) {
    String whom = whom(given);
    double withinM = given.sight();
    boolean needsSight = given.flag("sight");
    long timeoutMs = given.durationMs("timeout", Arguments.FOR_EVER_MS);
    return new Order(
        startMs ->
            new LookFor(
                movement,
                nowMs -> near(whom, withinM, needsSight, nowMs).stream().findFirst().orElse(null),
                startMs + timeoutMs));
  }

  @Verb({"place", "speed"})
  Order walk_to(Arguments given) {
    Point goal = place(given);
    double speedMPerS = given.speed(BehaviourDeclarations.WALK_M_PER_S);
    return new Order(nowMs -> new Walk(movement, goal, speedMPerS));
  }

  @Verb({"other", "within", "distance", "speed", "leash", "give_up"})
  Order follow(Arguments given) {
    long oid = other(given);
    double sightM = given.sight();
    Behaviour.Follow follow = BehaviourDeclarations.following(given);
    return new Order(
        nowMs -> new Chase(movement, mobContext.perception(), oid, follow, sightM, nowMs));
  }

  @Verb({"other", "within", "speed"})
  Order flee(Arguments given) {
    long oid = other(given);
    double safeM = given.sight();
    double speedMPerS = given.speed(BehaviourDeclarations.RUN_M_PER_S);
    return new Order(nowMs -> new Flee(movement, mobContext.perception(), oid, speedMPerS, safeM));
  }

  @Verb("text")
  void say(Arguments given) {
    String text = given.text("text");
    if (text.codePointCount(0, text.length()) > MessageVerbs.MAX_TEXT_CHARACTERS) {
      throw Py.ValueError(
          "a line of chat has at most " + MessageVerbs.MAX_TEXT_CHARACTERS + " characters");
    }
    act();
    movement.send(Input.newBuilder().setSay(text));
  }

  @Verb("place")
  void face(Arguments given) {
    Point place = place(given);
    act();
    movement.stand(Motion.standing(here(), here().yawTowards(place), mobContext.nowMs()));
  }

  @Verb("place")
  void teleport(Arguments given) {
    Point place = place(given);
    act();
    movement.moveHome(Motion.standing(place, movement.home.yawRadians(), mobContext.nowMs()));
    movement.stand(movement.home);
  }

  @Verb
  void despawn() {
    act();
    movement.send(Input.newBuilder().setSignal(Input.Signal.LEAVE));
  }

  @Verb(value = "name", data = true)
  Order call(Arguments given) {
    Extension call =
        Extension.newBuilder().setType(given.text("name")).putAllFields(given.data()).build();
    if (call.getSerializedSize() > Frames.MAX_CLIENT_FRAME_BYTES) {
      throw Py.ValueError("a call has at most " + Frames.MAX_CLIENT_FRAME_BYTES + " bytes");
    }
    act();
    Activity answer = movement.calls().send(call, mobContext.nowMs());
    return new Order(nowMs -> answer);
  }

  private List<NoticedEntity> near(String whom, double withinM, boolean needsSight, long nowMs) {
    return mobContext.perception().near(movement, whom, withinM, nowMs).stream()
        .map(this::describe)
        .filter(other -> !needsSight || movement.sees(other.place(), nowMs))
        .toList();
  }

  private Point here() {
    return movement.at(mobContext.nowMs());
  }

  private Point place(Arguments given) {
    return point(given, "place");
  }

  private String whom(Arguments given) {
    String whom = given.text("whom");
    if (!movement.world.knows(whom)) {
      throw Py.ValueError(whom + " is not player, mob, object or a template");
    }
    return whom;
  }

  private static long other(Arguments given) {
    return given.object("other", NoticedEntity.class, "someone whom the mob has noticed").getOid();
  }

  private void act() {
    if (++acts > MAX_ACTS_PER_TURN) {
      throw Py.RuntimeError("a mob does at most " + MAX_ACTS_PER_TURN + " things between yields");
    }
  }

  void requireTurn() {
    if (!acting) {
      throw Py.RuntimeError("only its own behaviour can use a mob");
    }
  }
}
