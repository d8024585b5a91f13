package multiverse.scripting.jython;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import multiverse.game.definition.Behaviour;
import multiverse.game.definition.Behaviour.Reaction;
import multiverse.game.definition.Behaviour.Routine;
import multiverse.game.definition.Extent;
import multiverse.game.definition.WorldBuilder;
import multiverse.geometry.Route;
import org.python.core.PyMethod;
import org.python.core.PyObject;
import org.python.core.PyReflectedFunction;
import org.python.core.PySequenceList;

/** The calls of a script's {@code world} that describe what mobs do. */
final class BehaviourDeclarations {
  static final double WALK_M_PER_S = 1.5;
  static final double RUN_M_PER_S = 5;

  private static final double WANDER_RADIUS_M = 10;
  private static final long REST_MS = 5000;
  private static final double FOLLOW_DISTANCE_M = 2;

  private BehaviourDeclarations() {}

  static Behaviour.Follow following(Arguments given) {
    return new Behaviour.Follow(
        given.distance("distance", FOLLOW_DISTANCE_M),
        given.speed(RUN_M_PER_S),
        given.distance("leash", Double.POSITIVE_INFINITY),
        given.durationMs("give_up", Arguments.FOR_EVER_MS));
  }

  @Verb({"radius", "speed", "rest", "region", "stride"})
  static Routine wander(WorldDeclarations declared, Arguments given) {
    return new Behaviour.Wander(
        extent(declared.world, given, WANDER_RADIUS_M),
        given.distance("stride", 0),
        given.speed(WALK_M_PER_S),
        given.durationMs("rest", REST_MS));
  }

  @Verb({"points", "speed", "rest"})
  static Routine patrol(WorldDeclarations declared, Arguments given) {
    return new Behaviour.Patrol(
        given.points("points", declared.world::marker, 2, Route.MAX_POINTS - 2),
        given.speed(WALK_M_PER_S),
        given.durationMs("rest", 0));
  }

  @Verb({"whom", "within", "distance", "speed", "leash", "give_up", "sight"})
  static Reaction follow(WorldDeclarations declared, Arguments given) {
    return reaction(given, following(given));
  }

  @Verb({"whom", "within", "speed", "sight"})
  static Reaction flee(WorldDeclarations declared, Arguments given) {
    return reaction(given, new Behaviour.Flee(given.speed(RUN_M_PER_S)));
  }

  @Verb({"whom", "within", "run", "sight"})
  static Reaction react(WorldDeclarations declared, Arguments given) {
    if (!given.get("run").isCallable()) {
      throw given.wrong("run", "a function of the mob and the other");
    }
    return reaction(given, new PythonBehaviour(given.get("run")));
  }

  static Extent extent(WorldBuilder world, Arguments given, double fallbackRadiusM) {
    if (!given.has("region")) {
      return new Extent(given.distance("radius", fallbackRadiusM), null);
    }
    if (given.has("radius")) {
      throw given.wrong("radius", "left out when there is a region");
    }
    return new Extent(
        0,
        world
            .region(given.text("region"))
            .orElseThrow(() -> given.wrong("region", "a region that is declared already")));
  }

  /** One routine or reaction, or a list of reactions that may end in a routine. */
  static Behaviour behaviour(Arguments given) {
    PyObject value = given.get("behaviour");
    PyObject[] parts =
        value instanceof PySequenceList list
            ? Iterables.toArray(list.asIterable(), PyObject.class)
            : new PyObject[] {value};
    List<Reaction> reactions = new ArrayList<>();
    Routine routine = new Behaviour.Stand();
    for (int i = 0; i < parts.length; i++) {
      boolean last = i == parts.length - 1;
      Object part = parts[i].__tojava__(Object.class);
      if (part instanceof Reaction reaction) {
        reactions.add(reaction);
      } else if (last && part instanceof Routine chosen) {
        routine = chosen;
      } else if (last && isPythonFunction(parts[i])) {
        routine = new PythonBehaviour(parts[i]);
      } else {
        throw given.wrong(
            "behaviour",
            "any of follow(), flee() and react(), and last of all wander(), patrol() or a function");
      }
    }
    return new Behaviour(reactions, routine);
  }

  /** Not {@code world.wander} with its parentheses forgotten. */
  private static boolean isPythonFunction(PyObject value) {
    return value.isCallable()
        && !(value instanceof PyMethod method && method.__func__ instanceof PyReflectedFunction);
  }

  private static Reaction reaction(Arguments given, Behaviour.Response response) {
    return new Reaction(given.text("whom"), given.sight(), given.flag("sight"), response);
  }
}
