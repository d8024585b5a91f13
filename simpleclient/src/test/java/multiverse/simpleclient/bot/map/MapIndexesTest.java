package multiverse.simpleclient.bot.map;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import multiverse.geometry.Point;
import multiverse.protocol.WorldMap;
import multiverse.terrain.Footprints;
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
            .of(map.getInstance(), () -> CompletableFuture.completedFuture(map));
    assertThat(mapIndex).as("built on the bots' thread").isNotDone();
    tasks.take().run();
    return mapIndex.getNow(null);
  }

  @Test
  void footprintsAreBuiltElsewhereAndOnceForAllThreadsAndInstances() throws InterruptedException {
    try (MapIndexBuilder builder = new MapIndexBuilder()) {
      Footprints first = fetch(builder, map(0, 10)).footprints();

      assertThat(first.isOpen(new Point(12, 0, 2))).isFalse();
      assertThat(fetch(builder, map(0, 10)).footprints()).isSameAs(first);
      assertThat(fetch(builder, map(7, 10)).footprints()).isSameAs(first);
      assertThat(fetch(builder, map(0, 50)).footprints().isOpen(new Point(12, 0, 2))).isTrue();
    }
  }
}
