package multiverse.roles.mob;

import java.util.Arrays;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import multiverse.cluster.messages.Input;
import multiverse.game.definition.Behaviour;
import multiverse.game.definition.Extent;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Extension;
import multiverse.scripting.jython.Arguments;
import multiverse.scripting.jython.BehaviourDeclarations;
import multiverse.wire.Data;
import multiverse.wire.Frames;
import org.python.core.Py;
import org.python.core.PyDictionary;
import org.python.core.PyList;
import org.python.core.PyObject;

/** The {@code mob} that a behaviour is handed. Its public methods are what docs/mobs.md lists. */
public final class ScriptedMob {
  private static final int MAX_ACTS_PER_TURN = 20;
  private static final int MAX_TEXT_CHARACTERS = 1000;

  /** Something that takes time, and begins when it is yielded. */
  public static final class Order {
    private final LongFunction<Activity> begin;

    private Order(LongFunction<Activity> begin) {
      this.begin = begin;
    }

    Activity begin(long nowMs) {
      return begin.apply(nowMs);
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
    try {
      return script.get();
    } finally {
      acting = false;
    }
  }

  ScriptedEntity describe(PerceivedEntity other) {
    return new ScriptedEntity(other, mobContext.context().clock());
  }

  public long getOid() {
    return movement.appearance.getOid();
  }

  public String getName() {
    return movement.appearance.getName();
  }

  public PyObject getPosition() {
    return Arguments.tuple(here());
  }

  public PyObject getHome() {
    return Arguments.tuple(movement.home.position());
  }

  public double distance_to(PyObject[] values, String[] keywords) {
    return here().groundDistanceTo(place(parse("distance_to", values, keywords, "place")));
  }

  public PyObject random_point(PyObject[] values, String[] keywords) {
    Arguments given = parse("random_point", values, keywords, "radius");
    return Arguments.tuple(
        new Extent(given.distance("radius"), null)
            .randomPoint(
                movement.home.position(), movement.footprints(), mobContext.context().random()));
  }

  public PyObject near(PyObject[] values, String[] keywords) {
    Arguments given = parse("near", values, keywords, "whom", "within");
    return new PyList(near(whom(given), given.sight(), mobContext.nowMs()));
  }

  public Order notice(PyObject[] values, String[] keywords) {
    Arguments given = parse("notice", values, keywords, "whom", "within", "timeout");
    String whom = whom(given);
    double withinM = given.sight();
    long timeoutMs = given.durationMs("timeout", Arguments.FOR_EVER_MS);
    return new Order(
        startMs ->
            new LookFor(
                movement,
                nowMs -> near(whom, withinM, nowMs).stream().findFirst().orElse(null),
                startMs + timeoutMs));
  }

  public Order walk_to(PyObject[] values, String[] keywords) {
    Arguments given = parse("walk_to", values, keywords, "place", "speed");
    Point goal = place(given);
    double speedMPerS = given.speed(BehaviourDeclarations.WALK_M_PER_S);
    return new Order(nowMs -> new Walk(movement, goal, speedMPerS));
  }

  public Order follow(PyObject[] values, String[] keywords) {
    Arguments given =
        parse(
            "follow", values, keywords, "other", "within", "distance", "speed", "leash", "give_up");
    long oid = other(given);
    double sightM = given.sight();
    Behaviour.Follow follow = BehaviourDeclarations.following(given);
    return new Order(
        nowMs -> new Chase(movement, mobContext.perception(), oid, follow, sightM, nowMs));
  }

  public Order flee(PyObject[] values, String[] keywords) {
    Arguments given = parse("flee", values, keywords, "other", "within", "speed");
    long oid = other(given);
    double safeM = given.sight();
    double speedMPerS = given.speed(BehaviourDeclarations.RUN_M_PER_S);
    return new Order(nowMs -> new Flee(movement, mobContext.perception(), oid, speedMPerS, safeM));
  }

  public void say(PyObject[] values, String[] keywords) {
    String text = parse("say", values, keywords, "text").text("text");
    if (text.codePointCount(0, text.length()) > MAX_TEXT_CHARACTERS) {
      throw Py.ValueError("a line of chat has at most " + MAX_TEXT_CHARACTERS + " characters");
    }
    act();
    movement.send(Input.newBuilder().setSay(text));
  }

  public void face(PyObject[] values, String[] keywords) {
    Point place = place(parse("face", values, keywords, "place"));
    act();
    movement.stand(Motion.standing(here(), here().yawTowards(place), mobContext.nowMs()));
  }

  public void teleport(PyObject[] values, String[] keywords) {
    Point place = place(parse("teleport", values, keywords, "place"));
    act();
    movement.moveHome(Motion.standing(place, movement.home.yawRadians(), mobContext.nowMs()));
    movement.stand(movement.home);
  }

  public void despawn() {
    act();
    movement.send(Input.newBuilder().setSignal(Input.Signal.LEAVE));
  }

  public void call(PyObject[] values, String[] keywords) {
    int unnamed = values.length - keywords.length;
    String name = parse("call", Arrays.copyOf(values, unnamed), Py.NoKeywords, "name").text("name");
    PyDictionary data = new PyDictionary();
    for (int i = 0; i < keywords.length; i++) {
      data.__setitem__(keywords[i], values[unnamed + i]);
    }
    Extension call =
        Extension.newBuilder().setType(name).putAllFields(Data.encodeFields(data)).build();
    if (call.getSerializedSize() > Frames.MAX_CLIENT_FRAME_BYTES) {
      throw Py.ValueError("a call has at most " + Frames.MAX_CLIENT_FRAME_BYTES + " bytes");
    }
    act();
    movement.send(Input.newBuilder().setExtension(call));
  }

  private List<ScriptedEntity> near(String whom, double withinM, long nowMs) {
    return mobContext.perception().near(movement, whom, withinM, nowMs).stream()
        .map(this::describe)
        .toList();
  }

  private Point here() {
    return movement.at(mobContext.nowMs());
  }

  private Point place(Arguments given) {
    return given.point("place", movement.world::marker, here().y());
  }

  private String whom(Arguments given) {
    String whom = given.text("whom");
    if (!movement.world.knows(whom)) {
      throw Py.ValueError(whom + " is not player, mob, object or a template");
    }
    return whom;
  }

  private static long other(Arguments given) {
    return given.object("other", ScriptedEntity.class, "someone whom the mob has noticed").getOid();
  }

  private Arguments parse(String call, PyObject[] values, String[] keywords, String... names) {
    requireTurn();
    return new Arguments(call, values, keywords, names);
  }

  private void act() {
    requireTurn();
    if (++acts > MAX_ACTS_PER_TURN) {
      throw Py.RuntimeError("a mob does at most " + MAX_ACTS_PER_TURN + " things between yields");
    }
  }

  private void requireTurn() {
    if (!acting) {
      throw Py.RuntimeError("only its own behaviour can use a mob");
    }
  }
}
