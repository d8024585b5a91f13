package multiverse.simpleclient.bot.map;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import multiverse.geometry.Point;
import multiverse.protocol.FootprintChange;
import multiverse.protocol.WorldMap;
import multiverse.terrain.Area;
import multiverse.terrain.Ground;

/** The world's map, by name. An unknown name throws IllegalArgumentException. */
public final class MapIndex {
  private static final int MAX_NAMES_LISTED = 12;

  private final Map<String, Point> markers;
  private final Map<String, List<Double>> regions;
  private final Ground ground;

  public MapIndex(WorldMap map, Ground ground) {
    markers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    regions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    map.getMarkersList()
        .forEach(
            marker ->
                markers.put(
                    marker.getName(), new Point(marker.getX(), marker.getY(), marker.getZ())));
    map.getRegionsList().forEach(region -> regions.put(region.getName(), region.getCornersList()));
    this.ground = ground;
  }

  private MapIndex(MapIndex other, Ground ground) {
    markers = other.markers;
    regions = other.regions;
    this.ground = ground;
  }

  /** The same map, with these changes to its footprints. */
  MapIndex with(Collection<FootprintChange> changes) {
    return changes.isEmpty() ? this : new MapIndex(this, ground.with(changes));
  }

  public Point marker(String name) {
    return find("marker", name, markers);
  }

  public Area region(String name) {
    return Area.polygon(find("region", name, regions));
  }

  public Ground ground() {
    return ground;
  }

  /** A point that is clear of footprints and steep ground. */
  public Point randomPoint(Area area, RandomGenerator random, double y) {
    return area.randomPoint(random, y, ground::isOpen)
        .map(ground::landed)
        .orElseThrow(() -> new IllegalArgumentException("the area has next to no open ground"));
  }

  private static <V> V find(String kind, String name, Map<String, V> all) {
    V found = all.get(name);
    if (found == null) {
      throw new IllegalArgumentException(
          "the world has no %s \"%s\"; it has %s"
              .formatted(kind, name, all.keySet().stream().limit(MAX_NAMES_LISTED).toList()));
    }
    return found;
  }
}
