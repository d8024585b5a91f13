package multiverse.game.definition;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import multiverse.protocol.EntityKind;
import multiverse.protocol.WorldMap;
import multiverse.terrain.Area;
import multiverse.terrain.Footprints;
import multiverse.terrain.Ground;
import multiverse.terrain.Terrain;
import org.jspecify.annotations.Nullable;

/**
 * Collects what a script and its world files declare. What breaks a rule or a limit throws
 * IllegalArgumentException. Names of markers and regions ignore case.
 */
public final class WorldBuilder {
  public static final int MAX_ENTITIES = 200_000;
  public static final double MAX_PERCEPTION_RADIUS_M = 100_000;

  /** Each is tested for each viewer at each flush. */
  private static final int MAX_LANDMARKS = 1000;

  /** The map travels in one message on the bus. Footprints that it has no room for go in tiles. */
  private static final int MAX_MAP_BYTES = 900_000;

  private static final int MAX_NAME_CHARACTERS = 100;

  private final WorldMap.Builder map = WorldMap.newBuilder();
  private final Map<String, Point> markers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Area> regions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Template> templates = new LinkedHashMap<>();
  private final Map<String, Spawner> spawners = new LinkedHashMap<>();
  private final Multiset<String> objectNames = HashMultiset.create();
  private final List<WorldMap.Outline> structures = new ArrayList<>();
  private @Nullable Terrain terrain;
  private int entities;
  private int landmarks;

  public Optional<Point> marker(String name) {
    return Optional.ofNullable(markers.get(name));
  }

  public Optional<Area> region(String name) {
    return Optional.ofNullable(regions.get(name));
  }

  public Optional<Template> template(String name) {
    return Optional.ofNullable(templates.get(name));
  }

  public void addMarker(String name, Point at) {
    add(markers, "marker", name, at.requireInWorld());
    map.addMarkersBuilder().setName(name).setX(at.x()).setY(at.y()).setZ(at.z());
  }

  public void addRegion(String name, List<Point> corners) {
    WorldMap.Outline.Builder outline = outline(name, corners);
    add(regions, "region", name, Area.polygon(outline.getCornersList()));
    map.addRegions(outline);
  }

  public @Nullable Terrain terrain() {
    return terrain;
  }

  /** Without samples the ground is flat. */
  public void setTerrain(
      WorldMap.Terrain.Builder description,
      HeightMapFile.@Nullable Samples samples,
      double maxSlopeDegrees) {
    if (terrain != null) {
      throw new IllegalArgumentException("there is a terrain already");
    }
    if (samples != null) {
      description.setSamples(samples.side);
      description.setSteepAbove(Terrain.steepAbove(description, maxSlopeDegrees));
    }
    terrain = new Terrain(description.build(), samples == null ? new short[0] : samples.values);
    map.setTerrain(terrain.description());
  }

  public static WorldMap.Outline footprint(String name, List<Point> corners, double heightM) {
    WorldMap.Outline.Builder outline = outline(name, corners).setHeight(heightM);
    if (!Footprints.isSolid(Area.polygon(outline.getCornersList()))) {
      throw new IllegalArgumentException("a footprint must be at least 5 cm thick");
    }
    return outline.build();
  }

  /** Objects may share a name. A perception radius of zero means the perceiver range. */
  public void addObject(
      String name,
      String template,
      Point at,
      double yawRadians,
      double perceptionRadiusM,
      Map<String, Datum> properties,
      WorldMap.@Nullable Outline footprint) {
    if (perceptionRadiusM > 0 && ++landmarks > MAX_LANDMARKS) {
      throw new IllegalArgumentException(
          "at most " + MAX_LANDMARKS + " objects can have a perception radius");
    }
    Appearance appearance =
        appearance(EntityKind.STRUCTURE, name, template)
            .setPerceptionRadiusM((int) Math.ceil(perceptionRadiusM))
            .build();
    String key = "object " + name + " " + objectNames.add(name, 1);
    count(1);
    if (footprint != null) {
      structures.add(footprint);
    }
    spawners.put(
        key,
        new Spawner(
            key,
            new Template(
                appearance,
                Behaviour.STAND,
                properties,
                true,
                footprint == null ? null : new ObjectFootprint(footprint, at)),
            at.requireInWorld(),
            yawRadians,
            Extent.POINT,
            1,
            Spawner.NEVER));
  }

  public void addTemplate(
      String name,
      EntityKind kind,
      String shownName,
      Behaviour behaviour,
      Map<String, Datum> properties,
      boolean sleeps,
      WorldMap.@Nullable Outline footprint) {
    if (WorldDefinition.KINDS.contains(name)) {
      throw new IllegalArgumentException(name + " is a kind of entity, and cannot name a template");
    }
    Appearance appearance = appearance(kind, shownName, name).build();
    add(
        templates,
        "template",
        name,
        new Template(
            appearance,
            behaviour,
            properties,
            sleeps,
            footprint == null ? null : new ObjectFootprint(footprint, null)));
  }

  public void inheritTemplates(WorldBuilder parent) {
    templates.putAll(parent.templates);
  }

  public void addSpawner(Spawner spawner) {
    checkName(spawner.template().appearance().getName());
    count(spawner.count());
    add(spawners, "spawner", spawner.key(), spawner);
  }

  public WorldDefinition build() {
    if (terrain != null) {
      map.getMarkersBuilderList().forEach(WorldMap.Marker.Builder::clearY);
    }
    MapTiles tiles = terrain == null ? MapTiles.NONE : new MapTiles(terrain, List.of());
    WorldMap built = map.clone().addAllStructures(structures).addAllTiles(tiles.listed()).build();
    if (built.getSerializedSize() > MAX_MAP_BYTES) {
      tiles = new MapTiles(terrain, structures);
      built = map.addAllTiles(tiles.listed()).build();
    }
    if (built.getSerializedSize() > MAX_MAP_BYTES) {
      throw new IllegalArgumentException(
          "markers, regions and the list of tiles take %d bytes, and the limit is %d"
              .formatted(built.getSerializedSize(), MAX_MAP_BYTES));
    }
    WorldDefinition world =
        new WorldDefinition(
            built,
            List.copyOf(spawners.values()),
            templates,
            Ground.of(terrain, structures),
            tiles);
    List<Template> used = new ArrayList<>(templates.values());
    spawners.values().forEach(spawner -> used.add(spawner.template()));
    for (Template template : used) {
      for (Behaviour.Reaction reaction : template.behaviour().reactions()) {
        if (!world.knows(reaction.whom())) {
          throw new IllegalArgumentException(
              "%s reacts to %s, which is not player, mob, object or a template"
                  .formatted(template.appearance().getTemplate(), reaction.whom()));
        }
      }
    }
    return world;
  }

  private void count(int more) {
    entities += more;
    if (entities > MAX_ENTITIES) {
      throw new IllegalArgumentException(
          "a world has at most " + MAX_ENTITIES + " mobs and objects");
    }
  }

  private static Appearance.Builder appearance(EntityKind kind, String name, String template) {
    return Appearance.newBuilder()
        .setKind(kind)
        .setName(checkName(name))
        .setTemplate(checkName(template));
  }

  private static WorldMap.Outline.Builder outline(String name, List<Point> corners) {
    WorldMap.Outline.Builder outline = WorldMap.Outline.newBuilder().setName(checkName(name));
    corners.forEach(corner -> outline.addCorners(corner.x()).addCorners(corner.z()));
    return outline;
  }

  private static <V> void add(Map<String, V> all, String kind, String name, V value) {
    if (all.putIfAbsent(checkName(name), value) != null) {
      throw new IllegalArgumentException("there is a " + kind + " named " + name + " already");
    }
  }

  private static String checkName(String name) {
    if (name.isBlank() || name.codePointCount(0, name.length()) > MAX_NAME_CHARACTERS) {
      throw new IllegalArgumentException("a name has 1 to " + MAX_NAME_CHARACTERS + " characters");
    }
    return name;
  }
}
