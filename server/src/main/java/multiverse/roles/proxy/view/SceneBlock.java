package multiverse.roles.proxy.view;

import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import multiverse.cluster.messages.BlockKey;

/** One block of a scene: the entities that are in it, and what has happened there lately. */
final class SceneBlock {
  final BlockKey key;
  final boolean holdsLandmarks;
  final List<ReplicatedEntity> entities = new ArrayList<>();
  final CellIndex cells;

  /** False from when {@link #cells} has no room for a newcomer until it is built again. */
  boolean indexed;

  final MotionLog motions = new MotionLog();

  final UpdateLog updates = new UpdateLog();

  /** The handles of entities that have left for another block, and those blocks. */
  final ChangeList exits = new ChangeList();

  final List<BlockKey> exitsTo = new ArrayList<>(0);

  /** The numbers of the lines that were said here. */
  final ChangeList lines = new ChangeList();

  /** The last version at which anything happened here. */
  long changedVersion;

  /** The last version in {@link #updates} or {@link #exits}, which most flushes need not read. */
  long listedVersion;

  /** The last version at which an entity here appeared, vanished or was teleported. */
  long abruptVersion;

  /** How many {@link WatchedArea}s it is part of. */
  int areaCount;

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

  void list(ReplicatedEntity entity, Update update) {
    updates.add(entity, update);
    listedVersion = update.version();
  }

  void listRefiling(long version, ReplicatedEntity entity) {
    updates.addRefiling(entity, version);
    listedVersion = version;
  }

  void listExit(long version, ReplicatedEntity entity, BlockKey to) {
    exits.add(version, entity.handle);
    exitsTo.add(to);
    listedVersion = version;
  }

  /** Of what the viewer has not had from here, or the largest long if there is nothing. */
  long oldestVersionFor(Viewer viewer) {
    long oldest = motions.oldestVersionFor(viewer);
    if (listedVersion > viewer.servedVersion) {
      oldest = Math.min(oldest, updates.oldestVersionFor(viewer));
    }
    int line = lines.firstUnread(viewer.heardVersion);
    return line < lines.size() ? Math.min(oldest, lines.versionAt(line)) : oldest;
  }

  boolean isUnused() {
    return areaCount == 0
        && entities.isEmpty()
        && updates.handles.size() + exits.size() + lines.size() == 0;
  }
}
