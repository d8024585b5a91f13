package multiverse.simpleclient.bot;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import multiverse.protocol.MapTile;
import multiverse.protocol.TileRequest;

/** Fetches tiles over one link, a few at a time, so that the proxy refuses none. */
final class TileFetch {
  private static final int BATCH_SIZE = 24;

  final CompletableFuture<List<MapTile>> result = new CompletableFuture<>();

  private final BotLoop loop;
  private final Consumer<TileRequest> send;
  private final Deque<Long> unasked;
  private final Set<Long> asked = new HashSet<>();
  private final List<MapTile> tiles = new ArrayList<>();
  private CompletableFuture<Boolean> batch = new CompletableFuture<>();

  TileFetch(BotLoop loop, List<Long> digests, Consumer<TileRequest> send) {
    this.loop = loop;
    this.send = send;
    unasked = new ArrayDeque<>(new LinkedHashSet<>(digests));
  }

  /** Asks for the next batch, or completes the result. */
  void advance() {
    if (unasked.isEmpty()) {
      result.complete(tiles);
      return;
    }
    while (asked.size() < BATCH_SIZE && !unasked.isEmpty()) {
      asked.add(unasked.remove());
    }
    batch = new CompletableFuture<>();
    var unused =
        loop.within(loop.options.timeoutMs, "no tile of the map came", batch)
            .exceptionally(result::completeExceptionally);
    send.accept(TileRequest.newBuilder().addAllDigests(asked).build());
  }

  void onTile(MapTile tile) {
    if (!asked.remove(tile.getDigest())) {
      return;
    }
    if (tile.getMissing()) {
      batch.completeExceptionally(new BotException("the map changed while it was being fetched"));
      return;
    }
    tiles.add(tile);
    if (asked.isEmpty() && batch.complete(true)) {
      advance();
    }
  }
}
