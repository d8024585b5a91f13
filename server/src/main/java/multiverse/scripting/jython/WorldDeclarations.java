package multiverse.scripting.jython;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import multiverse.game.definition.Behaviour;
import multiverse.game.definition.Extent;
import multiverse.game.definition.Spawner;
import multiverse.game.definition.Template;
import multiverse.game.definition.WorldBuilder;
import multiverse.game.definition.WorldDefinition;
import multiverse.geometry.Point;
import multiverse.protocol.EntityKind;
import multiverse.protocol.WorldMap;
import multiverse.scripting.mvw.WorldFiles;
import multiverse.terrain.Area;
import org.apache.logging.log4j.LogManager;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyBoolean;
import org.python.core.PyObject;
import org.python.core.PySequenceList;

/** The main world or an instance template, with the verbs that say what is in it. */
public class WorldDeclarations {
  private static final int MAX_CORNERS = 1000;
  private static final double HEIGHT_M = 3;
  private static final long RESPAWN_MS = 30_000;

  final WorldBuilder world = new WorldBuilder();
  final Path folder;
  private final WorldFiles files =
      new WorldFiles(world, warning -> LogManager.getLogger(WorldFiles.class).warn(warning));
  private boolean built;

  /** World files are looked for in {@code folder}. */
  WorldDeclarations(Path folder) {
    this.folder = folder;
  }

  /** Throws SettingException for a file that is missing or malformed. */
  @Verb(declares = true)
  void load(String worldFile) {
    files.load(folder.resolve(worldFile));
  }

  /** The properties that world files give the marker or region of that name. */
  @Verb
  PyObject properties_of(String name) {
    return Arguments.dict(files.propertiesOf(name));
  }

  @Verb(
      value = {"name", "at"},
      declares = true)
  void marker(Arguments given) {
    Point at = given.point("at", world::marker, 0);
    if (!files.overrides("marker", given.text("name"))) {
      world.addMarker(given.text("name"), at);
    }
  }

  @Verb(
      value = {"name", "corners"},
      declares = true)
  void region(Arguments given) {
    List<Point> corners = given.points("corners", world::marker, 3, MAX_CORNERS);
    if (!files.overrides("region", given.text("name"))) {
      world.addRegion(given.text("name"), corners);
    }
  }

  @Verb(
      value = {
        "name",
        "at",
        "size",
        "height",
        "facing",
        "footprint",
        "template",
        "perception_radius",
        "properties"
      },
      declares = true)
  void object(Arguments given) {
    String name = given.text("name");
    List<Point> corners = corners(given, () -> given.point("at", world::marker, 0), facing(given));
    world.addObject(
        name,
        given.text("template", name),
        given.has("at") || corners.isEmpty()
            ? given.point("at", world::marker, 0)
            : Area.around(corners).centre(0),
        facing(given),
        given.number("perception_radius", 0, WorldBuilder.MAX_PERCEPTION_RADIUS_M, 0),
        given.properties(),
        footprint(name, corners, given));
  }

  @Verb(
      value = {
        "name",
        "behaviour",
        "shown_as",
        "properties",
        "sleeps",
        "kind",
        "size",
        "height",
        "footprint"
      },
      declares = true)
  void template(Arguments given) {
    String name = given.text("name");
    String kind = given.text("kind", "mob");
    if (!kind.equals("mob") && !kind.equals("object")) {
      throw given.wrong("kind", "mob or object");
    }
    List<Point> corners = corners(given, () -> Point.ORIGIN, 0);
    if (!corners.isEmpty() && kind.equals("mob")) {
      throw Py.ValueError("template(): only kind=\"object\" can have a size or a footprint");
    }
    world.addTemplate(
        name,
        kind.equals("mob") ? EntityKind.MOB : EntityKind.STRUCTURE,
        given.text("shown_as", name),
        given.has("behaviour") ? BehaviourDeclarations.behaviour(given) : Behaviour.STAND,
        given.properties(),
        !given.has("sleeps") || given.get("sleeps").__nonzero__(),
        footprint(name, corners, given));
  }

  @Verb(
      value = {
        "name",
        "template",
        "at",
        "count",
        "radius",
        "respawn",
        "region",
        "facing",
        "behaviour",
        "shown_as",
        "properties"
      },
      declares = true)
  void spawner(Arguments given) {
    Template template =
        world
            .template(given.text("template"))
            .orElseThrow(() -> given.wrong("template", "a template that is declared already"))
            .with(given.text("shown_as", ""), given.properties());
    Extent extent = BehaviourDeclarations.extent(world, given, 0);
    Area region = extent.region();
    int count = given.has("count") ? given.wholeNumber("count", 0, WorldBuilder.MAX_ENTITIES) : 1;
    world.addSpawner(
        new Spawner(
            given.text("name"),
            given.has("behaviour")
                ? template.with(BehaviourDeclarations.behaviour(given))
                : template,
            region == null || given.has("at")
                ? given.point("at", world::marker, 0)
                : region.centre(0),
            facing(given),
            extent,
            count,
            respawnMs(given)));
  }

  /** Throws IllegalArgumentException if the parts do not fit together. */
  WorldDefinition build() {
    built = true;
    files.addSpawners();
    return world.build();
  }

  boolean isLoading() {
    return !built;
  }

  void requireLoading() {
    if (built) {
      throw Py.RuntimeError("only a script's top-level code can declare things");
    }
  }

  /** {@code respawn=False} is for mobs that stay away. */
  private static long respawnMs(Arguments given) {
    return given.has("respawn") && given.get("respawn") instanceof PyBoolean wanted
        ? (wanted.getBooleanValue() ? RESPAWN_MS : Spawner.NEVER)
        : given.durationMs("respawn", RESPAWN_MS);
  }

  static double facing(Arguments given) {
    return Math.toRadians(given.number("facing", -360, 360, 0));
  }

  /** Empty for an object without a footprint. */
  private List<Point> corners(Arguments given, Supplier<Point> centre, double yawRadians) {
    if (given.has("size") && given.has("footprint")) {
      throw given.wrong("size", "left out when there is a footprint");
    }
    return given.has("footprint")
        ? given.points("footprint", world::marker, 3, MAX_CORNERS)
        : given.has("size") ? rectangle(given, centre.get(), yawRadians) : List.of();
  }

  private static WorldMap.@Nullable Outline footprint(
      String name, List<Point> corners, Arguments given) {
    return corners.isEmpty()
        ? null
        : WorldBuilder.footprint(name, corners, given.number("height", 0.01, 1000, HEIGHT_M));
  }

  private List<Point> rectangle(Arguments given, Point centre, double yawRadians) {
    if (!(given.get("size") instanceof PySequenceList size && size.size() == 2)) {
      throw given.wrong("size", "(width, depth)");
    }
    Point sides = given.point("size", world::marker, 0);
    List<Point> corners = new ArrayList<>();
    for (int[] signs : new int[][] {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}) {
      corners.add(
          centre
              .ahead(yawRadians + Math.PI / 2, signs[0] * sides.x() / 2)
              .ahead(yawRadians, signs[1] * sides.z() / 2));
    }
    return corners;
  }
}
