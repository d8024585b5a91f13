package multiverse.scripting.jython;

import multiverse.cluster.messages.ScriptState;
import multiverse.game.definition.HeightMapFile;
import multiverse.geometry.Point;
import multiverse.protocol.EntityKind;
import multiverse.protocol.WorldMap;
import multiverse.roles.world.hooks.HookContext;
import multiverse.terrain.Terrain;
import org.python.core.Py;
import org.python.core.PyObject;

/** The verbs about terrain, sight, flight and footprints that change. */
final class GroundVerbs {
  private static final double MAX_HEIGHT_M = 100_000;
  private static final double MAX_SLOPE_DEGREES = 45;
  private static final double JUMP_M = 1.5;

  /** Finer cells would be lost in the millimetres of the wire. */
  private static final double MIN_CELL_M = 0.1;

  private GroundVerbs() {}

  @Verb(
      value = {"file", "size", "height", "base", "max_slope", "jump", "mirror_x"},
      declares = true)
  static void terrain(WorldDeclarations declared, Arguments given) {
    WorldMap.Terrain.Builder terrain =
        WorldMap.Terrain.newBuilder()
            .setBase(given.number("base", -MAX_HEIGHT_M, MAX_HEIGHT_M, 0))
            .setJump(given.number("jump", 0, 20, JUMP_M));
    double maxSlopeDegrees = given.number("max_slope", 1, 90, MAX_SLOPE_DEGREES);
    HeightMapFile.Samples samples = null;
    if (given.has("file")) {
      terrain.setHeight(given.number("height", 0.01, MAX_HEIGHT_M));
      samples = HeightMapFile.read(declared.folder.resolve(given.text("file")));
      if (given.flag("mirror_x")) {
        samples.mirrorX();
      }
      terrain.setSize(
          given.number("size", Math.ceil(MIN_CELL_M * (samples.side - 1)), 2 * Point.WORLD_EDGE_M));
    }
    declared.world.setTerrain(terrain, samples, maxSlopeDegrees);
  }

  @Verb("place")
  static double height_at(ScriptWorld world, Arguments given) {
    ScriptedMob mob = ScriptedMob.acting();
    if (mob != null) {
      return mob.ground().heightAt(mob.point(given, "place"));
    } else if (world.isLoading()) {
      Point place = given.point("place", world.world::marker, 0);
      Terrain terrain = world.world.terrain();
      if (terrain == null) {
        throw Py.RuntimeError("height_at(): declare world.terrain() first");
      }
      return terrain.heightAt(place.x(), place.z());
    }
    HookContext hook = CurrentHook.get();
    return hook.ground().heightAt(given.point("place", hook));
  }

  @Verb({"a", "b"})
  static boolean line_of_sight(ScriptWorld world, Arguments given) {
    ScriptedMob mob = ScriptedMob.acting();
    if (mob != null) {
      return mob.ground().hasLineOfSight(mob.point(given, "a"), mob.point(given, "b"));
    }
    HookContext hook = CurrentHook.get();
    return isInInstanceOf(hook, given.get("a"))
        && isInInstanceOf(hook, given.get("b"))
        && hook.ground().hasLineOfSight(given.point("a", hook), given.point("b", hook));
  }

  @Verb(attribute = true)
  static boolean solid(ScriptEntity object) {
    return !object.attributes().getPassable();
  }

  @Verb(attribute = true)
  static void solid(ScriptEntity object, PyObject value) {
    HookContext hook = OwnEntity.toSet(object, "solid");
    if (object.appearance().getKind() != EntityKind.STRUCTURE) {
      throw Py.TypeError("only an object can be solid, and " + object.getName() + " is not one");
    }
    ScriptState scriptState = hook.present().script.state();
    if (scriptState.getPassable() == value.__nonzero__()) {
      hook.countEffect();
      hook.registry()
          .amend(hook.present(), scriptState.toBuilder().setPassable(!value.__nonzero__()).build());
    }
  }

  @Verb(attribute = true)
  static boolean can_fly(ScriptEntity player) {
    return player.attributes().getTopSpeed().getMayFly();
  }

  @Verb(attribute = true)
  static void can_fly(ScriptEntity player, PyObject value) {
    HookContext hook = OwnEntity.toSet(player, "can_fly");
    if (!hook.present().isPlayer()) {
      throw Py.TypeError("only a player can fly, and " + player.getName() + " is not one");
    }
    hook.countEffect();
    hook.services().movement().allowFlight(hook.present(), value.__nonzero__());
  }

  private static boolean isInInstanceOf(HookContext hook, PyObject place) {
    return !(place.__tojava__(ScriptEntity.class) instanceof ScriptEntity entity)
        || entity.getInstance().equals(hook.instance());
  }
}
