package multiverse.simpleclient.bot.map;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import multiverse.geometry.Point;
import multiverse.protocol.WorldMap;
import multiverse.terrain.Area;
import multiverse.terrain.Footprints;

/** The world's map, by name. An unknown name throws IllegalArgumentException. */
public final class MapIndex {
  private static final int MAX_NAMES_LISTED = 12;

  private final Map<String, Point> markers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, List<Double>> regions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Footprints footprints;

  public MapIndex(WorldMap map, Footprints footprints) {
    map.getMarkersList()
        .forEach(
            marker ->
                markers.put(
                    marker.getName(), new Point(marker.getX(), marker.getY(), marker.getZ())));
    map.getRegionsList().forEach(region -> regions.put(region.getName(), region.getCornersList()));
    this.footprints = footprints;
  }

  public Point marker(String name) {
    return find("marker", name, markers);
  }

  public Area region(String name) {
    return Area.polygon(find("region", name, regions));
  }

  public Footprints footprints() {
    return footprints;
  }

  /** A point that is clear of footprints. */
  public Point randomPoint(Area area, RandomGenerator random, double y) {
    return area.randomPoint(random, y, footprints::isOpen)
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
