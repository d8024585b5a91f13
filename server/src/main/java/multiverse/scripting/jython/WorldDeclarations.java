package multiverse.scripting.jython;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import multiverse.game.definition.Behaviour;
import multiverse.game.definition.Extent;
import multiverse.game.definition.Spawner;
import multiverse.game.definition.Template;
import multiverse.game.definition.WorldBuilder;
import multiverse.game.definition.WorldDefinition;
import multiverse.geometry.Point;
import multiverse.scripting.mvw.WorldFiles;
import multiverse.terrain.Area;
import org.apache.logging.log4j.LogManager;
import org.python.core.Py;
import org.python.core.PyBoolean;
import org.python.core.PyObject;
import org.python.core.PySequenceList;

/** The calls of a script's {@code world} that say what is in it, as docs/mobs.md lists them. */
public class WorldDeclarations extends BehaviourDeclarations {
  private static final int MAX_CORNERS = 1000;
  private static final double HEIGHT_M = 3;
  private static final long RESPAWN_MS = 30_000;

  private final Path folder;
  private final WorldFiles files =
      new WorldFiles(world, warning -> LogManager.getLogger(WorldFiles.class).warn(warning));
  private boolean built;

  /** World files are looked for in {@code folder}. */
  public WorldDeclarations(Path folder) {
    this.folder = folder;
  }

  /** Throws SettingException for a file that is missing or malformed. */
  public void load(String worldFile) {
    requireLoading();
    files.load(folder.resolve(worldFile));
  }

  /** The properties that world files give the marker or region of that name. */
  public PyObject properties_of(String name) {
    return Arguments.dict(files.propertiesOf(name));
  }

  public void marker(PyObject[] values, String[] keywords) {
    Arguments given = parse("marker", values, keywords, "name", "at");
    Point at = given.point("at", world::marker, 0);
    if (!files.overrides("marker", given.text("name"))) {
      world.addMarker(given.text("name"), at);
    }
  }

  public void region(PyObject[] values, String[] keywords) {
    Arguments given = parse("region", values, keywords, "name", "corners");
    List<Point> corners = given.points("corners", world::marker, 3, MAX_CORNERS);
    if (!files.overrides("region", given.text("name"))) {
      world.addRegion(given.text("name"), corners);
    }
  }

  public void object(PyObject[] values, String[] keywords) {
    Arguments given =
        parse(
            "object",
            values,
            keywords,
            "name",
            "at",
            "size",
            "height",
            "facing",
            "footprint",
            "template",
            "perception_radius",
            "properties");
    String name = given.text("name");
    if (given.has("size") && given.has("footprint")) {
      throw given.wrong("size", "left out when there is a footprint");
    }
    List<Point> corners =
        given.has("footprint")
            ? given.points("footprint", world::marker, 3, MAX_CORNERS)
            : given.has("size") ? rectangle(given) : List.of();
    if (!corners.isEmpty()) {
      world.addFootprint(name, corners, given.number("height", 0.01, 1000, HEIGHT_M));
    }
    world.addObject(
        name,
        given.text("template", name),
        given.has("at") || corners.isEmpty()
            ? given.point("at", world::marker, 0)
            : Area.around(corners).centre(0),
        facing(given),
        given.number("perception_radius", 0, WorldBuilder.MAX_PERCEPTION_RADIUS_M, 0),
        given.properties());
  }

  public void template(PyObject[] values, String[] keywords) {
    Arguments given =
        parse(
            "template", values, keywords, "name", "behaviour", "shown_as", "properties", "sleeps");
    String name = given.text("name");
    world.addTemplate(
        name,
        given.text("shown_as", name),
        given.has("behaviour") ? behaviour(given) : Behaviour.STAND,
        given.properties(),
        !given.has("sleeps") || given.get("sleeps").__nonzero__());
  }

  public void spawner(PyObject[] values, String[] keywords) {
    Arguments given =
        parse(
            "spawner",
            values,
            keywords,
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
            "properties");
    Template template =
        world
            .template(given.text("template"))
            .orElseThrow(() -> given.wrong("template", "a template that is declared already"))
            .with(given.text("shown_as", ""), given.properties());
    Extent extent = extent(given, 0);
    Area region = extent.region();
    double count = given.number("count", 0, WorldBuilder.MAX_ENTITIES, 1);
    if (count != Math.rint(count)) {
      throw given.wrong("count", "a whole number");
    }
    world.addSpawner(
        new Spawner(
            given.text("name"),
            given.has("behaviour") ? template.with(behaviour(given)) : template,
            region == null || given.has("at")
                ? given.point("at", world::marker, 0)
                : region.centre(0),
            facing(given),
            extent,
            (int) count,
            respawnMs(given)));
  }

  /** Throws IllegalArgumentException if the parts do not fit together. */
  public WorldDefinition build() {
    built = true;
    files.addSpawners();
    return world.build();
  }

  Arguments parse(String call, PyObject[] values, String[] keywords, String... names) {
    requireLoading();
    return new Arguments(call, values, keywords, names);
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

  private static double facing(Arguments given) {
    return Math.toRadians(given.number("facing", -360, 360, 0));
  }

  private List<Point> rectangle(Arguments given) {
    if (!(given.get("size") instanceof PySequenceList size && size.size() == 2)) {
      throw given.wrong("size", "(width, depth)");
    }
    Point sides = given.point("size", world::marker, 0);
    Point centre = given.point("at", world::marker, 0);
    double yawRadians = facing(given);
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
