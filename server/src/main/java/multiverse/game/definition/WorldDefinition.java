package multiverse.game.definition;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import multiverse.geometry.Point;
import multiverse.protocol.WorldMap;
import multiverse.terrain.Ground;

/**
 * A world's fixed features and its spawners. Immutable, and the same in every process.
 *
 * @param ground as it is declared, without the changes that footprints have had since
 */
public record WorldDefinition(
    WorldMap map,
    List<Spawner> spawners,
    Map<String, Template> templates,
    Ground ground,
    MapTiles tiles) {
  /** Where new characters start. Every world has this marker. */
  public static final String SPAWN_MARKER = "spawn";

  static final List<String> KINDS = List.of("player", "mob", "object");

  public WorldDefinition {
    spawners = List.copyOf(spawners);
    templates = Map.copyOf(templates);
  }

  public WorldDefinition(WorldMap map, List<Spawner> spawners, Map<String, Template> templates) {
    this(map, spawners, templates, Ground.of(null, map.getStructuresList()), MapTiles.NONE);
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

  /** True for a kind of entity, or the template of some mob or object. */
  public boolean knows(String whom) {
    return KINDS.contains(whom)
        || templates.containsKey(whom)
        || spawners.stream()
            .anyMatch(spawner -> spawner.template().appearance().getTemplate().equals(whom));
  }

  /** True if any of its objects has a footprint, or one that a script could spawn. */
  public boolean hasFootprints() {
    return !ground.footprints().isEmpty()
        || templates.values().stream().anyMatch(template -> template.footprint() != null);
  }

  public Point spawnPoint() {
    return marker(SPAWN_MARKER).orElseThrow();
  }
}
