package multiverse.simpleclient.bot.map;

import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** The maps of one thread's bots, by instance. Each is fetched by whichever bot needs it first. */
public final class MapIndexes {
  private static final int MAX_KEPT = 1000;

  private final Long2ObjectLinkedOpenHashMap<CompletableFuture<MapIndex>> byInstance =
      new Long2ObjectLinkedOpenHashMap<>();

  private final MapIndexBuilder builder;
  private final Executor thread;

  /** Futures complete on {@code thread}, which alone may call the methods. */
  public MapIndexes(MapIndexBuilder builder, Executor thread) {
    this.builder = builder;
    this.thread = thread;
  }

  public CompletableFuture<MapIndex> of(long instance, MapSource source) {
    CompletableFuture<MapIndex> shared = byInstance.getAndMoveToLast(instance);
    if (shared != null && !shared.isCompletedExceptionally()) {
      return shared.exceptionallyCompose(anothersFailure -> of(instance, source));
    }
    CompletableFuture<MapIndex> fetched =
        source
            .fetchMap()
            .thenCompose(
                map -> {
                  if (map.getInstance() != instance) {
                    // The bot was moved while it asked, so the map serves nobody else.
                    byInstance.remove(instance);
                  }
                  return builder
                      .build(map, source, thread)
                      .whenCompleteAsync((mapIndex, failure) -> {}, thread);
                });
    byInstance.put(instance, fetched);
    if (byInstance.size() > MAX_KEPT) {
      byInstance.removeFirst();
    }
    return fetched.copy();
  }

  /** For when a reload may have changed it. */
  public void forget(long instance) {
    byInstance.remove(instance);
  }
}
