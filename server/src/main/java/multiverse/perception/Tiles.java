package multiverse.perception;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import multiverse.messages.BlockKey;
import multiverse.replica.BlockSource;
import org.jspecify.annotations.Nullable;

/** The blocks that a shard watches: those near its viewers. */
final class Tiles {
  private final BlockSource source;
  private final Map<BlockKey, Tile> byKey = new LinkedHashMap<>();

  /** Rises whenever a tile is added or dropped. */
  long version;

  Tiles(BlockSource source) {
    this.source = source;
  }

  @Nullable Tile get(BlockKey key) {
    return byKey.get(key);
  }

  Tile[] acquire(long instance, double xM, double zM, double reachM) {
    List<Tile> near = new ArrayList<>();
    for (int z = BlockKey.index(zM - reachM); z <= BlockKey.index(zM + reachM); z++) {
      for (int x = BlockKey.index(xM - reachM); x <= BlockKey.index(xM + reachM); x++) {
        near.add(acquire(new BlockKey(instance, x, z)));
      }
    }
    near.add(acquire(BlockKey.landmarks(instance)));
    return near.toArray(Tile[]::new);
  }

  private Tile acquire(BlockKey block) {
    Tile tile =
        byKey.computeIfAbsent(
            block,
            key -> {
              version++;
              source.watch(key);
              return new Tile(key);
            });
    tile.viewers++;
    return tile;
  }

  static void release(Tile[] tiles) {
    for (Tile tile : tiles) {
      tile.viewers--;
    }
  }

  boolean areComplete(Tile[] tiles) {
    return Stream.of(tiles).allMatch(tile -> source.isComplete(tile.key));
  }

  void dropUnused() {
    for (Tile tile : List.copyOf(byKey.values())) {
      if (tile.viewers == 0) {
        version++;
        tile.dropped = true;
        byKey.remove(tile.key);
        source.unwatch(tile.key);
      }
    }
  }
}
