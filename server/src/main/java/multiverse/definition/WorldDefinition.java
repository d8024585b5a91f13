package multiverse.definition;

import java.util.List;
import java.util.Optional;
import multiverse.geometry.Point;
import multiverse.protocol.WorldMap;

/** A world's fixed features and its spawners. Immutable, and the same in every process. */
public record WorldDefinition(WorldMap map, List<Spawner> spawners) {
  /** Where new characters start. Every world has this marker. */
  public static final String SPAWN_MARKER = "spawn";

  public WorldDefinition {
    spawners = List.copyOf(spawners);
  }

  public Optional<Point> marker(String name) {
    return map.getMarkersList().stream()
        .filter(marker -> marker.getName().equalsIgnoreCase(name))
        .map(marker -> new Point(marker.getX(), marker.getY(), marker.getZ()))
        .findFirst();
  }

  public Optional<WorldMap.Outline> region(String name) {
    return map.getRegionsList().stream()
        .filter(region -> region.getName().equalsIgnoreCase(name))
        .findFirst();
  }

  public Point spawnPoint() {
    return marker(SPAWN_MARKER).orElseThrow();
  }
}
