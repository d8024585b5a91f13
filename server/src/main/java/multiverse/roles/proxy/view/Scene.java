package multiverse.roles.proxy.view;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.Emission;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.cluster.messages.ScriptStates;
import multiverse.cluster.messages.Speech;
import multiverse.cluster.replication.BlockSource;
import multiverse.cluster.replication.FeedListener;
import multiverse.geometry.Motion;
import multiverse.geometry.Trajectory;
import multiverse.protocol.Appearance;
import multiverse.protocol.Audience;
import multiverse.protocol.Datum;
import multiverse.time.Clock;
import multiverse.wire.Audiences;
import org.jspecify.annotations.Nullable;

/**
 * A shard's copy of the world near its viewers. Each change raises the scene's version, and is
 * listed in the block where it happens. A viewer then reads its own blocks' lists from the version
 * that it last had, at any time.
 */
public final class Scene implements FeedListener {
  /** A block's index is built again once it may be this wrong. */
  static final double MAX_INDEX_ERROR_M = 5;

  /** A change of position by more than this is a teleport, which viewers see at their next turn. */
  static final double TELEPORT_M = 8;

  record Departure(int handle, long version) {}

  final Clock clock;
  final SceneBlocks blocks;
  long version;

  /** The last version at which something happened in a block for the first time. */
  long firstUseVersion;

  private long updateCount;

  public final ChatLog chat = new ChatLog();
  public final NearChanges near = new NearChanges(this);

  private final Long2ObjectMap<ReplicatedEntity> byOid = new Long2ObjectOpenHashMap<>();
  private final Long2ObjectMap<Viewer> viewersByOid = new Long2ObjectOpenHashMap<>();
  private final List<@Nullable ReplicatedEntity> byHandle = new ArrayList<>();
  private final BitSet handlesInUse = new BitSet();
  final ArrayDeque<Departure> departures = new ArrayDeque<>();
  final HidingLog hidings = new HidingLog();

  /** Shared by all its viewers, so that it stays in the CPU's cache. */
  final Selection selection = new Selection();

  public Scene(BlockSource source, Clock clock) {
    this.clock = clock;
    blocks = new SceneBlocks(source);
  }

  @Override
  public void onAppear(Appearance appearance, Placement placement, Audience audience) {
    int handle = handlesInUse.nextClearBit(0);
    handlesInUse.set(handle);
    long nowMs = clock.nowMs();
    ReplicatedEntity entity = new ReplicatedEntity(handle, appearance, placement, blocks, nowMs);
    if (handle == byHandle.size()) {
      byHandle.add(null);
    }
    entity.audience = audience;
    byHandle.set(handle, entity);
    byOid.put(appearance.getOid(), entity);
    entity.viewer = viewersByOid.get(appearance.getOid());
    entity.block.add(entity, nowMs);
    entity.movedVersion = changeAbruptly(entity.block);
    entity.noteArrival(version);
    near.add(entity);
  }

  @Override
  public void onAudience(long oid, Audience audience) {
    ReplicatedEntity entity = byOid.get(oid);
    changeAbruptly(entity.block);
    if (Audiences.isWithin(entity.audience, audience)) {
      // Those who see it from now on get nothing from before.
      entity.noteArrival(version);
    } else {
      hidings.add(entity, audience, version);
    }
    entity.audience = audience;
    near.add(entity);
  }

  @Override
  public void onMove(long oid, Placement placement) {
    long nowMs = clock.nowMs();
    ReplicatedEntity entity = byOid.get(oid);
    Trajectory next = Placements.trajectory(placement);
    if (entity.follows(placement.getInstance(), next)) {
      return;
    }
    Motion leg = next.legAt(nowMs);
    double jumpM = Math.sqrt(entity.distanceSquared(leg.xAt(nowMs), leg.zAt(nowMs), nowMs));
    boolean teleported = jumpM > TELEPORT_M || placement.getInstance() != entity.instance;
    entity.block.motions.addChange(entity, next, change(entity.block));
    if (teleported) {
      near.add(entity);
    }
    entity.movedVersion = version;
    entity.follow(placement.getInstance(), next);
    if (teleported) {
      changeAbruptly(entity.block);
      if (!refile(entity, nowMs)) {
        entity.block.reindex(entity, nowMs);
      }
      entity.noteArrival(changeAbruptly(entity.block));
      entity.noteRefiling(version);
    } else if (entity.block.indexed) {
      entity.jumpedM += jumpM;
      entity.block.cells.update(entity, nowMs);
    }
    near.add(entity);
  }

  @Override
  public void onProperties(Appearance appearance) {
    ReplicatedEntity entity = byOid.get(appearance.getOid());
    Map<String, Datum> changes =
        ScriptStates.changes(entity.appearance.getPropertiesMap(), appearance.getPropertiesMap());
    if (!changes.isEmpty()) {
      list(entity, entity.changeProperties(appearance, changes, change(entity.block)));
    }
  }

  /** Every viewer that has the entity in view gets the event, in order with its properties. */
  @Override
  public void onEvent(Emission emission) {
    ReplicatedEntity entity = byOid.get(emission.getEvent().getSubject());
    if (entity != null) {
      Update update = entity.addEvent(emission, change(entity.block));
      list(entity, update);
    }
  }

  @Override
  public void onVanish(long oid) {
    ReplicatedEntity entity = byOid.remove(oid);
    entity.vanished = true;
    entity.block.remove(entity);
    departures.add(new Departure(entity.handle, changeAbruptly(entity.block)));
    near.add(entity);
  }

  @Override
  public void onSpeech(long instance, Speech speech) {
    SceneBlock block = blocks.get(BlockKey.at(instance, speech.getX(), speech.getZ()));
    long saidVersion = change(block);
    block.lines.add(saidVersion, chat.add(saidVersion, speech));
    updateCount++;
  }

  /** Frees what none of these viewers can still need. They are all that are not asleep. */
  public void tidy(Collection<Viewer> awake) {
    long nowMs = clock.nowMs();
    long served = awake.stream().mapToLong(viewer -> viewer.servedVersion).min().orElse(version);
    long heard = awake.stream().mapToLong(viewer -> viewer.heardVersion).min().orElse(version);
    for (SceneBlock block : blocks.all()) {
      // An entity may be walking out of a block that no viewer looks at.
      refresh(block, nowMs);
      block.motions.dropThrough(served);
      block.lines.dropFirst(block.lines.firstAfter(heard));
      int count = block.updates.handles.firstAfter(served);
      for (int i = 0; i < count; i++) {
        withHandle(block.updates.handles.ids.getInt(i))
            .updates
            .removeIf(update -> update.version() <= served);
      }
      block.updates.dropFirst(count);
      count = block.exits.firstAfter(served);
      block.exits.dropFirst(count);
      block.exitsTo.subList(0, count).clear();
      blocks.dropIfUnused(block);
    }
    while (!departures.isEmpty() && departures.getFirst().version <= served) {
      int handle = departures.removeFirst().handle;
      handlesInUse.clear(handle);
      byHandle.set(handle, null);
    }
    hidings.dropThrough(served);
    chat.dropThrough(heard);
  }

  public long version() {
    return version;
  }

  /** How many property changes, events and lines it has ever had. */
  public long updateCount() {
    return updateCount;
  }

  public int entityCount() {
    return byOid.size();
  }

  public int handleCount() {
    return handlesInUse.cardinality();
  }

  ReplicatedEntity withHandle(int handle) {
    return Objects.requireNonNull(byHandle.get(handle));
  }

  void addViewer(Viewer viewer) {
    if (viewer.oid != 0) {
      viewersByOid.put(viewer.oid, viewer);
      setViewer(viewer.oid, viewer);
    }
  }

  void removeViewer(Viewer viewer) {
    if (viewersByOid.remove(viewer.oid, viewer)) {
      setViewer(viewer.oid, null);
    }
  }

  /**
   * Builds the block's index if it is too wrong, and then returns true. That moves the entities
   * which have walked out to their new blocks, whose indexes may need building in turn.
   */
  boolean refresh(SceneBlock block, long nowMs) {
    if (block.indexed && block.cells.errorM(nowMs) <= MAX_INDEX_ERROR_M) {
      return false;
    }
    for (int i = block.entities.size() - 1; i >= 0; i--) {
      refile(block.entities.get(i), nowMs);
    }
    block.cells.build(block.entities, nowMs);
    block.indexed = true;
    return true;
  }

  private void list(ReplicatedEntity entity, Update update) {
    entity.block.list(entity, update);
    near.add(entity);
    updateCount++;
  }

  /** Returns true if it has changed blocks. */
  private boolean refile(ReplicatedEntity entity, long nowMs) {
    entity.locate(nowMs);
    BlockKey key = entity.blockKey();
    if (key.equals(entity.block.key)) {
      return false;
    }
    // A viewer may have only one of the two blocks, so both list what it could miss.
    entity.block.listExit(listRefiling(entity), entity, key);
    entity.block.remove(entity);
    blocks.get(key).add(entity, nowMs);
    entity.block.motions.addArrival(entity, listRefiling(entity));
    entity.noteRefiling(version);
    return true;
  }

  private void setViewer(long oid, @Nullable Viewer viewer) {
    ReplicatedEntity entity = byOid.get(oid);
    if (entity != null) {
      entity.viewer = viewer;
    }
  }

  private long listRefiling(ReplicatedEntity entity) {
    change(entity.block);
    if (!entity.updates.isEmpty()) {
      entity.block.listRefiling(version, entity);
    }
    return version;
  }

  private long changeAbruptly(SceneBlock block) {
    block.abruptVersion = change(block);
    return version;
  }

  /** Returns the version of a change that is about to be made in the block. */
  private long change(SceneBlock block) {
    if (!block.sleepers.isEmpty()) {
      List.copyOf(block.sleepers).forEach(Viewer::wake);
    }
    version++;
    if (block.changedVersion == 0) {
      firstUseVersion = version;
    }
    block.changedVersion = version;
    return version;
  }
}
