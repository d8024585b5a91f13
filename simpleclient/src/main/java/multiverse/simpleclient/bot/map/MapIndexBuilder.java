package multiverse.simpleclient.bot.map;

import io.netty.util.concurrent.DefaultThreadFactory;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import multiverse.protocol.MapTile;
import multiverse.protocol.WorldMap;
import multiverse.terrain.Ground;
import multiverse.terrain.Terrain;

/**
 * Turns maps into map indexes on a thread of its own, since a large one takes a while. All threads
 * of bots, and all instances with the same ground, share the result, so each tile is fetched once.
 * Thread-safe.
 */
public final class MapIndexBuilder implements AutoCloseable {
  private static final int MAX_KEPT = 100;

  /** Each reload of a large terrain would otherwise leave a copy behind. */
  private static final int MAX_KEPT_TILES = 8192;

  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("map-builder", true));

  /** By the part of a map that describes its ground. Only the builder's thread touches it. */
  private final Object2ObjectLinkedOpenHashMap<WorldMap, CompletableFuture<Ground>> built =
      new Object2ObjectLinkedOpenHashMap<>();

  /** The source is called on {@code sourceThread}. */
  CompletableFuture<MapIndex> build(WorldMap map, MapSource source, Executor sourceThread) {
    WorldMap key =
        map.toBuilder().clearName().clearInstance().clearMarkers().clearRegions().build();
    return CompletableFuture.completedFuture(key)
        .thenComposeAsync(unused -> groundOf(key, source, sourceThread), thread)
        .thenApplyAsync(ground -> new MapIndex(map, ground), thread);
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private CompletableFuture<Ground> groundOf(
      WorldMap map, MapSource source, Executor sourceThread) {
    CompletableFuture<Ground> shared = built.getAndMoveToLast(map);
    if (shared != null && !shared.isCompletedExceptionally()) {
      return shared.exceptionallyComposeAsync(
          anothersFailure -> groundOf(map, source, sourceThread), thread);
    }
    List<Long> digests = map.getTilesList().stream().map(WorldMap.Tile::getDigest).toList();
    CompletableFuture<List<MapTile>> tiles =
        digests.isEmpty()
            ? CompletableFuture.completedFuture(List.of())
            : CompletableFuture.completedFuture(digests)
                .thenComposeAsync(source::fetchTiles, sourceThread);
    CompletableFuture<Ground> ground = tiles.thenApplyAsync(all -> assemble(map, all), thread);
    built.put(map, ground);
    while (built.size() > MAX_KEPT || (built.size() > 1 && keptTiles() > MAX_KEPT_TILES)) {
      var unused = built.removeFirst();
    }
    return ground;
  }

  private int keptTiles() {
    return built.keySet().stream().mapToInt(WorldMap::getTilesCount).sum();
  }

  private static Ground assemble(WorldMap map, List<MapTile> tiles) {
    List<WorldMap.Outline> structures = new ArrayList<>(map.getStructuresList());
    tiles.forEach(tile -> structures.addAll(tile.getStructuresList()));
    return Ground.of(
        map.hasTerrain() ? Terrain.fromTiles(map.getTerrain(), tiles) : null, structures);
  }
}
