package multiverse.simpleclient.bot.map;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import multiverse.geometry.Point;
import multiverse.protocol.MapTile;
import multiverse.protocol.WorldMap;
import multiverse.terrain.Ground;
import org.junit.jupiter.api.Test;

class MapIndexesTest {
  private static WorldMap map(long instance, double x) {
    return WorldMap.newBuilder()
        .setInstance(instance)
        .addStructures(
            WorldMap.Outline.newBuilder()
                .addAllCorners(List.of(x, 0.0, x + 5, 0.0, x + 5, 5.0, x, 5.0)))
        .build();
  }

  /** This thread plays the bots' thread. */
  private static MapIndex fetch(MapIndexBuilder builder, WorldMap map) throws InterruptedException {
    BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    CompletableFuture<MapIndex> mapIndex =
        new MapIndexes(builder, tasks::add)
            .of(
                map.getInstance(),
                new MapSource() {
                  @Override
                  public CompletableFuture<WorldMap> fetchMap() {
                    return CompletableFuture.completedFuture(map);
                  }

                  @Override
                  public CompletableFuture<List<MapTile>> fetchTiles(List<Long> digests) {
                    throw new AssertionError("the map has no tiles");
                  }
                });
    assertThat(mapIndex).as("built on the bots' thread").isNotDone();
    tasks.take().run();
    return mapIndex.getNow(null);
  }

  @Test
  void footprintsAreBuiltElsewhereAndOnceForAllThreadsAndInstances() throws InterruptedException {
    try (MapIndexBuilder builder = new MapIndexBuilder()) {
      Ground first = fetch(builder, map(0, 10)).ground();

      assertThat(first.isOpen(new Point(12, 0, 2))).isFalse();
      assertThat(fetch(builder, map(0, 10)).ground()).isSameAs(first);
      assertThat(fetch(builder, map(7, 10)).ground()).isSameAs(first);
      assertThat(fetch(builder, map(0, 50)).ground().isOpen(new Point(12, 0, 2))).isTrue();
    }
  }
}
