package multiverse.scripting.mvw;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import multiverse.game.definition.Extent;
import multiverse.game.definition.Spawner;
import multiverse.game.definition.Template;
import multiverse.game.definition.WorldBuilder;
import multiverse.geometry.Point;
import multiverse.protocol.Datum;
import multiverse.wire.Data;

/**
 * Adds world files' markers, regions, static objects and spawn points to a world. A malformed file
 * throws SettingException, with file and line; what is merely missing or doubled is a warning.
 */
public final class WorldFiles {
  private static final double MM_PER_M = 1000;
  private static final double MAX_RESPAWN_MS = Integer.MAX_VALUE;

  private final WorldBuilder world;
  private final Consumer<String> warn;
  private final Set<Path> read = new HashSet<>();
  private final Set<String> declared = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Map<String, Datum>> properties =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<Tag> spawnPoints = new ArrayList<>();

  public WorldFiles(WorldBuilder world, Consumer<String> warn) {
    this.world = world;
    this.warn = warn;
  }

  public void load(Path worldFile) {
    load(worldFile, "World");
  }

  /** Spawn points wait for this call, since a script declares their templates later. */
  public void addSpawners() {
    Multiset<String> names = HashMultiset.create();
    for (Tag waypoint : spawnPoints) {
      Tag spawn = waypoint.child("SpawnGen");
      String name = waypoint.text("Name");
      Template template = world.template(spawn.text("TemplateName")).orElse(null);
      if (template == null) {
        warn.accept(
            "%s: the world has no template %s, so nothing spawns at %s"
                .formatted(spawn.place(), spawn.text("TemplateName"), name));
        continue;
      }
      Spawner spawner =
          new Spawner(
              name + " #" + names.add(name, 1),
              template.with("", propertiesOf(waypoint)),
              point(waypoint.child("Position")),
              yawRadians(waypoint),
              new Extent(
                  spawn.amount("SpawnRadius", 0, Point.WORLD_EDGE_M * MM_PER_M) / MM_PER_M, null),
              (int) spawn.amount("NumSpawns", 1, WorldBuilder.MAX_ENTITIES),
              (long) spawn.amount("RespawnTime", 0, MAX_RESPAWN_MS));
      within(spawn, () -> world.addSpawner(spawner));
    }
    spawnPoints.clear();
  }

  /** True, with a warning, if a file has declared what a script now declares again. */
  public boolean overrides(String kind, String name) {
    boolean overrides = declared.contains(kind + " " + name);
    if (overrides) {
      warn.accept("The world file's " + kind + " " + name + " replaces the script's");
    }
    return overrides;
  }

  public Map<String, Datum> propertiesOf(String name) {
    return properties.getOrDefault(name, Map.of());
  }

  private void load(Path file, String rootName) {
    Tag root = Tag.read(file);
    if (!root.name().equals(rootName)) {
      throw root.fault("the file must hold a " + rootName + ", not a " + root.name());
    }
    if (!root.attributes().getOrDefault("Version", "").strip().equals("2")) {
      throw root.fault("only files with Version=\"2\" can be read");
    }
    read.add(file.toAbsolutePath().normalize());
    for (Tag tag : root.children()) {
      switch (tag.name()) {
        case "WorldCollection" -> loadCollection(file, tag);
        case "Waypoint" -> within(tag, () -> addWaypoint(tag));
        case "Boundary" -> addBoundary(tag);
        case "StaticObject" -> within(tag, () -> addObject(tag));
        default -> {
          // The rest is for a renderer.
        }
      }
    }
  }

  /** The files come from Windows, with its separators and its disregard of case. */
  private void loadCollection(Path from, Tag reference) {
    Path named =
        from.toAbsolutePath().resolveSibling(reference.text("Filename").replace('\\', '/'));
    Path file = inAnyCase(named.normalize()).orElse(null);
    if (file == null) {
      warn.accept(reference.place() + ": the collection " + named + " is missing");
    } else if (!read.contains(file)) {
      load(file, "WorldObjectCollection");
    }
  }

  private void addWaypoint(Tag waypoint) {
    String name = waypoint.text("Name");
    Point at = point(waypoint.child("Position"));
    addOnce("marker", waypoint, world.marker(name), () -> world.addMarker(name, at));
    if (waypoint.find("SpawnGen").isPresent()) {
      spawnPoints.add(waypoint);
    }
  }

  private void addBoundary(Tag boundary) {
    String name = boundary.text("Name");
    List<Point> corners =
        boundary.all("PointCollection").stream()
            .flatMap(points -> points.all("Point").stream())
            .map(WorldFiles::point)
            .toList();
    try {
      addOnce("region", boundary, world.region(name), () -> world.addRegion(name, corners));
    } catch (IllegalArgumentException e) {
      warn.accept(boundary.place() + ": the region " + name + " is left out: " + e.getMessage());
    }
  }

  private void addObject(Tag object) {
    String name = object.text("Name");
    String mesh = object.attributes().getOrDefault("Mesh", "");
    world.addObject(
        name,
        mesh.isBlank() ? name : mesh,
        point(object.child("Position")),
        yawRadians(object),
        object.amount("PerceptionRadius", 0, WorldBuilder.MAX_PERCEPTION_RADIUS_M * MM_PER_M)
            / MM_PER_M,
        propertiesOf(object),
        null);
  }

  private void addOnce(String kind, Tag tag, Optional<?> existing, Runnable add) {
    String name = tag.text("Name");
    if (existing.isPresent()) {
      warn.accept(
          "%s: there is a %s named %s already, which stays".formatted(tag.place(), kind, name));
    } else {
      add.run();
      declared.add(kind + " " + name);
      properties.computeIfAbsent(name, unused -> new LinkedHashMap<>()).putAll(propertiesOf(tag));
    }
  }

  private static Map<String, Datum> propertiesOf(Tag owner) {
    Map<String, Datum> values = new LinkedHashMap<>();
    for (Tag pairs : owner.all("NameValuePairs")) {
      pairs.all("NameValuePair").forEach(pair -> values.put(pair.text("Name"), value(pair)));
    }
    return values;
  }

  private static Datum value(Tag pair) {
    String text = pair.text("Value");
    String type = pair.attributes().getOrDefault("Type", "String");
    Object value =
        switch (type.toLowerCase(Locale.ROOT)) {
          case "boolean" ->
              Map.of("true", true, "false", false).get(text.strip().toLowerCase(Locale.ROOT));
          case "int", "uint" -> Longs.tryParse(text.strip());
          case "float" -> Double.valueOf(pair.number("Value"));
          default -> text;
        };
    if (value == null) {
      throw pair.fault("Value=\"" + text + "\" is not of the type " + type);
    }
    return Data.encode(value);
  }

  private static Point point(Tag tag) {
    return new Point(metres(tag, "x"), metres(tag, "y"), metres(tag, "z"));
  }

  private static double metres(Tag tag, String axis) {
    return Math.rint(tag.number(axis)) / MM_PER_M;
  }

  /** Where the quaternion turns +Z to. It need not be of unit length. */
  private static double yawRadians(Tag owner) {
    Tag turn = owner.find("Orientation").orElse(null);
    if (turn == null) {
      return Math.toRadians(owner.find("Rotation").map(tag -> tag.number("y")).orElse(0.0));
    }
    double x = turn.number("x");
    double y = turn.number("y");
    double z = turn.number("z");
    double w = turn.number("w");
    return Math.atan2(2 * (w * y + x * z), w * w + z * z - x * x - y * y);
  }

  private static void within(Tag tag, Runnable declaration) {
    try {
      declaration.run();
    } catch (IllegalArgumentException e) {
      throw tag.fault(e.getMessage());
    }
  }

  private static Optional<Path> inAnyCase(Path path) {
    Path parent = path.getParent();
    if (Files.exists(path) || parent == null) {
      return Optional.of(path);
    }
    String name = String.valueOf(path.getFileName());
    return inAnyCase(parent)
        .flatMap(
            folder -> {
              try (Stream<Path> entries = Files.list(folder)) {
                return entries
                    .filter(entry -> name.equalsIgnoreCase(String.valueOf(entry.getFileName())))
                    .min(Path::compareTo);
              } catch (IOException e) {
                return Optional.empty();
              }
            });
  }
}
