package multiverse.roles.proxy.view;

import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import multiverse.cluster.messages.BlockKey;
import org.jspecify.annotations.Nullable;

/** One block of a scene: the entities that are in it, and what has happened there lately. */
final class SceneBlock {
  final BlockKey key;
  final boolean holdsLandmarks;
  final List<ReplicatedEntity> entities = new ArrayList<>();
  final CellIndex cells;

  /** False from when {@link #cells} has no room for a newcomer until it is built again. */
  boolean indexed;

  final MotionLog motions = new MotionLog();

  /**
   * The handles of entities that have had a property change or an event here, or came or left with
   * one.
   */
  final ChangeList updated = new ChangeList();

  /** For each entry of {@link #updated}, its update, or null if the entity came or left. */
  final List<@Nullable Update> updates = new ArrayList<>(0);

  /** The handles of entities that have left for another block, and those blocks. */
  final ChangeList exits = new ChangeList();

  final List<BlockKey> exitsTo = new ArrayList<>(0);

  /** The numbers of the lines that were said here. */
  final ChangeList lines = new ChangeList();

  /** The last version at which anything happened here. */
  long changedVersion;

  /** The last version in {@link #updated} or {@link #exits}, which most flushes need not read. */
  long listedVersion;

  /** The last version at which an entity here appeared, vanished or was teleported. */
  long abruptVersion;

  int viewerCount;

  /** Viewers that are not served until something happens here. */
  final Set<Viewer> sleepers = new ObjectLinkedOpenHashSet<>(0);

  SceneBlock(BlockKey key) {
    this.key = key;
    holdsLandmarks = key.equals(BlockKey.landmarks(key.instance()));
    cells = new CellIndex(key);
  }

  /** The entity must have been located at that time. */
  void add(ReplicatedEntity entity, long nowMs) {
    entity.block = this;
    entity.indexInBlock = entities.size();
    entities.add(entity);
    indexed = indexed && cells.tryAdd(entity, nowMs);
  }

  /** For an entity that has been teleported within the block, and located. */
  void reindex(ReplicatedEntity entity, long nowMs) {
    if (indexed) {
      cells.remove(entity);
      indexed = cells.tryAdd(entity, nowMs);
    }
  }

  /** The last entity takes its place in {@link #entities}. */
  void remove(ReplicatedEntity entity) {
    ReplicatedEntity last = entities.get(entities.size() - 1);
    last.indexInBlock = entity.indexInBlock;
    entities.set(entity.indexInBlock, last);
    entities.remove(entities.size() - 1);
    motions.remove(entity);
    if (indexed) {
      cells.remove(entity);
    }
  }

  void list(long version, ReplicatedEntity entity, @Nullable Update update) {
    updated.add(version, entity.handle);
    updates.add(update);
    listedVersion = version;
  }

  void listExit(long version, ReplicatedEntity entity, BlockKey to) {
    exits.add(version, entity.handle);
    exitsTo.add(to);
    listedVersion = version;
  }

  boolean isUnused() {
    return viewerCount == 0
        && entities.isEmpty()
        && updated.size() + exits.size() + lines.size() == 0;
  }
}
