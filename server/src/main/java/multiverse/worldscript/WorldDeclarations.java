package multiverse.worldscript;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import multiverse.definition.Behaviour;
import multiverse.definition.Spawner;
import multiverse.definition.WorldDefinition;
import multiverse.geometry.Point;
import multiverse.geometry.Route;
import multiverse.protocol.WorldMap;

/** The {@code world} object of a world's script. A point is (x, z) or (x, y, z), in metres. */
public final class WorldDeclarations {
  private static final int MAX_MOBS_PER_SPAWNER = 50_000;
  private static final double MAX_SPEED_M_PER_S = 100;

  private final WorldMap.Builder map = WorldMap.newBuilder();
  private final List<Spawner> spawners = new ArrayList<>();
  private final Set<String> names = new HashSet<>();

  WorldDeclarations() {}

  public void marker(String name, double[] at) {
    Point point = point(at);
    map.addMarkersBuilder()
        .setName(unique("marker", name))
        .setX(point.x())
        .setY(point.y())
        .setZ(point.z());
  }

  public void region(String name, double[][] corners) {
    map.addRegions(outline(unique("region", name), corners));
  }

  public void structure(String name, double[][] corners, double heightM) {
    map.addStructures(outline(name, corners).setHeight(within("height", heightM, 0.01, 1000)));
  }

  public void spawner(String name, String template, int count, Behaviour behaviour) {
    within("count", count, 0, MAX_MOBS_PER_SPAWNER);
    spawners.add(new Spawner(unique("spawner", name), template, count, behaviour));
  }

  public Behaviour wander(double[] centre, double radiusM, double speedMPerS, double maxRestS) {
    Point middle = point(centre);
    double roomM = Point.WORLD_EDGE_M - Math.max(Math.abs(middle.x()), Math.abs(middle.z()));
    return new Behaviour.Wander(
        middle, within("radius", radiusM, 0, roomM), speed(speedMPerS), rest(maxRestS));
  }

  public Behaviour patrol(double[][] points, double speedMPerS, double maxRestS) {
    within("the number of points", points.length, 2, Route.MAX_POINTS - 2);
    return new Behaviour.Patrol(
        Stream.of(points).map(WorldDeclarations::point).toList(),
        speed(speedMPerS),
        rest(maxRestS));
  }

  WorldDefinition build() {
    return new WorldDefinition(map.build(), spawners);
  }

  private String unique(String kind, String name) {
    if (!names.add(kind + " " + name.toLowerCase(Locale.ROOT))) {
      throw new IllegalArgumentException("there is a " + kind + " named " + name + " already");
    }
    return name;
  }

  private static WorldMap.Outline.Builder outline(String name, double[][] corners) {
    within("the number of corners", corners.length, 3, 1000);
    WorldMap.Outline.Builder outline = WorldMap.Outline.newBuilder().setName(name);
    Stream.of(corners)
        .map(WorldDeclarations::point)
        .forEach(corner -> outline.addCorners(corner.x()).addCorners(corner.z()));
    return outline;
  }

  private static Point point(double[] at) {
    if (at.length != 2 && at.length != 3) {
      throw new IllegalArgumentException(
          "a point is (x, z) or (x, y, z), not " + Arrays.toString(at));
    }
    return new Point(at[0], at.length == 3 ? at[1] : 0, at[at.length - 1]).requireInWorld();
  }

  private static double speed(double metresPerS) {
    return within("speed", metresPerS, 0.01, MAX_SPEED_M_PER_S);
  }

  private static double rest(double seconds) {
    return within("rest", seconds, 0, 86_400);
  }

  private static double within(String what, double value, double min, double max) {
    if (!(value >= min && value <= max)) {
      throw new IllegalArgumentException(
          "%s is %s, but must be from %s to %s".formatted(what, value, min, max));
    }
    return value;
  }
}
