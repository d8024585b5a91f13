package multiverse.roles.proxy.view;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.replication.BlockSource;
import org.jspecify.annotations.Nullable;

/** The blocks that a shard watches: those near its viewers. */
final class WatchedBlocks {
  private final BlockSource source;
  private final Map<BlockKey, WatchedBlock> byKey = new LinkedHashMap<>();

  /** Rises whenever a block is added or dropped. */
  long version;

  WatchedBlocks(BlockSource source) {
    this.source = source;
  }

  @Nullable WatchedBlock get(BlockKey key) {
    return byKey.get(key);
  }

  WatchedBlock[] acquire(long instance, double xM, double zM, double reachM) {
    List<WatchedBlock> near = new ArrayList<>();
    for (int z = BlockKey.index(zM - reachM); z <= BlockKey.index(zM + reachM); z++) {
      for (int x = BlockKey.index(xM - reachM); x <= BlockKey.index(xM + reachM); x++) {
        near.add(acquire(new BlockKey(instance, x, z)));
      }
    }
    near.add(acquire(BlockKey.landmarks(instance)));
    return near.toArray(WatchedBlock[]::new);
  }

  private WatchedBlock acquire(BlockKey block) {
    WatchedBlock watched =
        byKey.computeIfAbsent(
            block,
            key -> {
              version++;
              source.watch(key);
              return new WatchedBlock(key);
            });
    watched.viewers++;
    return watched;
  }

  static void release(WatchedBlock[] blocks) {
    for (WatchedBlock block : blocks) {
      block.viewers--;
    }
  }

  boolean areComplete(WatchedBlock[] blocks) {
    return Stream.of(blocks).allMatch(block -> source.isComplete(block.key));
  }

  void dropUnused() {
    for (WatchedBlock block : List.copyOf(byKey.values())) {
      if (block.viewers == 0) {
        version++;
        block.dropped = true;
        byKey.remove(block.key);
        source.unwatch(block.key);
      }
    }
  }
}
