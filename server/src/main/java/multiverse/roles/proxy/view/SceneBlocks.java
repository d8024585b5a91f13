package multiverse.roles.proxy.view;

import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.replication.BlockSource;

/** A scene's blocks. Those near its viewers are watched, so that the shard gets their changes. */
final class SceneBlocks {
  private final BlockSource source;
  private final Map<BlockKey, SceneBlock> byKey = new LinkedHashMap<>();
  private final Map<WatchedArea.Corners, WatchedArea> areas = new HashMap<>();
  private final Set<SceneBlock> watched = new ObjectLinkedOpenHashSet<>();

  SceneBlocks(BlockSource source) {
    this.source = source;
  }

  SceneBlock get(BlockKey key) {
    return byKey.computeIfAbsent(key, SceneBlock::new);
  }

  List<SceneBlock> all() {
    return List.copyOf(byKey.values());
  }

  /** Those that touch a square around the place. */
  List<SceneBlock> around(long instance, double xM, double zM, double reachM) {
    List<SceneBlock> near = new ArrayList<>();
    for (BlockKey key : BlockKey.around(instance, xM, zM, reachM)) {
      near.add(get(key));
    }
    return near;
  }

  /** Watches the blocks around a place, and the instance's landmarks. */
  WatchedArea acquire(long instance, double xM, double zM, double reachM) {
    WatchedArea area =
        areas.computeIfAbsent(
            WatchedArea.Corners.around(instance, xM, zM, reachM),
            corners -> {
              List<SceneBlock> near = around(instance, xM, zM, reachM);
              near.add(get(BlockKey.landmarks(instance)));
              near.forEach(this::watch);
              return new WatchedArea(corners, near);
            });
    area.viewerCount++;
    return area;
  }

  void release(WatchedArea area) {
    if (--area.viewerCount == 0) {
      areas.remove(area.corners);
      for (SceneBlock block : area.blocks) {
        block.areaCount--;
      }
    }
  }

  boolean areComplete(WatchedArea area) {
    return Stream.of(area.blocks).allMatch(block -> source.isComplete(block.key));
  }

  void dropIfUnused(SceneBlock block) {
    if (block.areaCount == 0 && watched.remove(block)) {
      source.unwatch(block.key);
    }
    if (block.isUnused()) {
      byKey.remove(block.key);
    }
  }

  private void watch(SceneBlock block) {
    if (block.areaCount++ == 0 && watched.add(block)) {
      source.watch(block.key);
    }
  }
}
