package multiverse.simpleclient.bot.map;

import io.netty.util.concurrent.DefaultThreadFactory;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import multiverse.protocol.WorldMap;
import multiverse.terrain.Footprints;

/**
 * Turns maps into map indexes on a thread of its own, since thousands of footprints take seconds.
 * All threads of bots, and all instances with the same footprints, share the result. Thread-safe.
 */
public final class MapIndexBuilder implements AutoCloseable {
  private static final int MAX_KEPT = 100;

  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("atlases", true));
  private final Object2ObjectLinkedOpenHashMap<List<WorldMap.Outline>, Footprints> built =
      new Object2ObjectLinkedOpenHashMap<>();

  CompletableFuture<MapIndex> build(WorldMap map) {
    return CompletableFuture.supplyAsync(
        () -> new MapIndex(map, footprints(map.getStructuresList())), thread);
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private Footprints footprints(List<WorldMap.Outline> structures) {
    Footprints footprints = built.getAndMoveToLast(structures);
    if (footprints == null) {
      footprints = Footprints.of(structures);
      built.put(structures, footprints);
      if (built.size() > MAX_KEPT) {
        built.removeFirst();
      }
    }
    return footprints;
  }
}
