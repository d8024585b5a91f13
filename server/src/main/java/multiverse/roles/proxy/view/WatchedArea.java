package multiverse.roles.proxy.view;

import java.util.List;
import java.util.stream.Stream;
import multiverse.cluster.messages.BlockKey;

/** A rectangle of blocks. All viewers that need the same rectangle share one. */
final class WatchedArea {
  /** The blocks at its south-west and north-east corners. */
  record Corners(BlockKey first, BlockKey last) {
    static Corners around(long instance, double xM, double zM, double reachM) {
      return new Corners(
          BlockKey.at(instance, xM - reachM, zM - reachM),
          BlockKey.at(instance, xM + reachM, zM + reachM));
    }
  }

  /** For a viewer that has yet to look, or has closed. No place has its corners. */
  static WatchedArea none() {
    return new WatchedArea(new Corners(BlockKey.landmarks(0), BlockKey.landmarks(0)), List.of());
  }

  final Corners corners;

  /** Row by row, and then the landmarks. */
  final SceneBlock[] blocks;

  int viewerCount;

  private SceneBlock[] usedBlocks;
  private long usedAsOfVersion = -1;

  WatchedArea(Corners corners, List<SceneBlock> blocks) {
    this.corners = corners;
    this.blocks = blocks.toArray(SceneBlock[]::new);
    usedBlocks = this.blocks;
  }

  /** Those in which anything has ever happened. A long range has many others. */
  SceneBlock[] usedBlocks(Scene scene) {
    if (usedAsOfVersion != scene.firstUseVersion) {
      usedAsOfVersion = scene.firstUseVersion;
      usedBlocks =
          Stream.of(blocks).filter(block -> block.changedVersion > 0).toArray(SceneBlock[]::new);
    }
    return usedBlocks;
  }

  boolean contains(BlockKey key) {
    return (key.instance() == corners.first.instance()
            && key.x() >= corners.first.x()
            && key.x() <= corners.last.x()
            && key.z() >= corners.first.z()
            && key.z() <= corners.last.z())
        || key.equals(blocks[blocks.length - 1].key);
  }
}
