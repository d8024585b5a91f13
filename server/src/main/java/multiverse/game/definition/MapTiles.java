package multiverse.game.definition;

import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import multiverse.protocol.MapTile;
import multiverse.protocol.WorldMap;
import multiverse.terrain.Footprints;
import multiverse.terrain.Terrain;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/** The parts of a map that are too large for its one message, by their digests. Immutable. */
public final class MapTiles {
  public static final MapTiles NONE = new MapTiles(null, List.of());

  /** Unless one footprint alone has more. */
  private static final int MAX_STRUCTURE_BYTES = 64_000;

  private record Structure(WorldMap.Outline outline, Envelope bounds) {}

  private final List<WorldMap.Tile> listed = new ArrayList<>();
  private final Map<Long, Supplier<MapTile>> byDigest = new HashMap<>();

  MapTiles(@Nullable Terrain terrain, List<WorldMap.Outline> structures) {
    if (terrain != null) {
      addHeights(terrain);
    }
    if (!structures.isEmpty()) {
      addStructures(
          structures.stream()
              .map(outline -> new Structure(outline, Footprints.boundsOf(outline)))
              .collect(Collectors.toCollection(ArrayList::new)));
    }
  }

  List<WorldMap.Tile> listed() {
    return listed;
  }

  public @Nullable MapTile withDigest(long digest) {
    Supplier<MapTile> tile = byDigest.get(digest);
    return tile == null ? null : tile.get().toBuilder().setDigest(digest).build();
  }

  /** These are cut out anew when they are asked for, so that the heights are held only once. */
  private void addHeights(Terrain terrain) {
    int last = terrain.description().getSamples() - 1;
    for (int row = 0; row < last; row += Terrain.TILE_CELLS) {
      for (int column = 0; column < last; column += Terrain.TILE_CELLS) {
        int firstColumn = column;
        int firstRow = row;
        add(
            () -> terrain.tile(firstColumn, firstRow),
            new Envelope(
                terrain.placeOf(column),
                terrain.placeOf(Math.min(last, column + Terrain.TILE_CELLS)),
                terrain.placeOf(row),
                terrain.placeOf(Math.min(last, row + Terrain.TILE_CELLS))));
      }
    }
  }

  /** Halves them across their longer side until each part fits a tile. */
  private void addStructures(List<Structure> structures) {
    Envelope bounds = new Envelope();
    long bytes = 0;
    for (Structure structure : structures) {
      bounds.expandToInclude(structure.bounds);
      bytes += structure.outline.getSerializedSize();
    }
    if (bytes <= MAX_STRUCTURE_BYTES || structures.size() == 1) {
      MapTile tile =
          MapTile.newBuilder()
              .addAllStructures(structures.stream().map(Structure::outline).toList())
              .build();
      add(() -> tile, bounds);
      return;
    }
    boolean byX = bounds.getWidth() > bounds.getHeight();
    structures.sort(
        Comparator.comparingDouble(each -> byX ? each.bounds.getMinX() : each.bounds.getMinY()));
    addStructures(structures.subList(0, structures.size() / 2));
    addStructures(structures.subList(structures.size() / 2, structures.size()));
  }

  private void add(Supplier<MapTile> content, Envelope bounds) {
    MapTile tile = content.get();
    long digest = Hashing.farmHashFingerprint64().hashBytes(tile.toByteArray()).asLong();
    byDigest.put(digest, content);
    listed.add(
        WorldMap.Tile.newBuilder()
            .setDigest(digest)
            .setHasHeights(tile.getColumns() > 0)
            .setMinX((int) Math.floor(bounds.getMinX()))
            .setMinZ((int) Math.floor(bounds.getMinY()))
            .setMaxX((int) Math.ceil(bounds.getMaxX()))
            .setMaxZ((int) Math.ceil(bounds.getMaxY()))
            .build());
  }
}
