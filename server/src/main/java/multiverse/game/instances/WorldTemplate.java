package multiverse.game.instances;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import multiverse.game.definition.WorldDefinition;
import multiverse.game.hooks.Declined;
import multiverse.geometry.Point;
import multiverse.protocol.WorldMap;
import multiverse.terrain.Area;

/**
 * The main world, or the template of an instance.
 *
 * @param regions by name, in any case
 * @param keepEmptyMs how long an instance of it lasts without players
 */
public record WorldTemplate(
    WorldDefinition definition, Map<String, Area> regions, long keepEmptyMs) {
  public static final long DEFAULT_KEEP_EMPTY_MS = 60_000;

  public static WorldTemplate of(WorldDefinition definition, long keepEmptyMs) {
    Map<String, Area> regions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (WorldMap.Outline region : definition.map().getRegionsList()) {
      regions.put(region.getName(), Area.polygon(region.getCornersList()));
    }
    return new WorldTemplate(definition, Collections.unmodifiableMap(regions), keepEmptyMs);
  }

  /** Throws Declined. */
  public Point marker(String name) {
    return definition
        .marker(name)
        .orElseThrow(
            () ->
                Declined.unknown(
                    "marker",
                    name,
                    definition.map().getMarkersList().stream().map(WorldMap.Marker::getName)));
  }

  /** Throws Declined. */
  public WorldMap.Outline outline(String region) {
    return definition
        .region(region)
        .orElseThrow(() -> Declined.unknown("region", region, regions.keySet().stream()));
  }

  public boolean isIn(String region, Point point) {
    Area area = regions.get(region);
    return area != null && area.contains(point);
  }
}
