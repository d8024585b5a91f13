package multiverse.cluster.replication;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.messages.Attention;
import multiverse.cluster.messages.BlockAnnouncements;
import multiverse.cluster.messages.BlockBatch;
import multiverse.cluster.messages.BlockEvent;
import multiverse.cluster.messages.BlockId;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.BlockNumbers;
import multiverse.cluster.messages.Delisting;
import multiverse.cluster.messages.SnapshotChunk;
import multiverse.cluster.messages.SnapshotRequest;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.platform.bus.Bus;
import multiverse.platform.role.RoleContext;
import org.jspecify.annotations.Nullable;

/**
 * Subscribes to blocks and follows each world manager's stream of batches for them. Any world
 * manager may list entities in any block, so a change of territory needs no step of its own here.
 */
public final class BlockFeed implements BlockSource {
  private static final long SWEEP_MS = 250;
  private static final long SNAPSHOT_RETRY_MS = 1000;
  private static final int MAX_BLOCKS_PER_MESSAGE = 10_000;

  /** Announcements come each second; after this long without one, the copy may be stale. */
  private static final long STALE_AFTER_MS = 2500;

  private record Watched(Bus.Subscription subscription, Map<String, BlockStream> streams) {}

  private final RoleContext context;
  private final String id;
  private final TerritoryWatch territory;
  private final Replicas replicas;
  private final Map<BlockKey, Watched> watched = new LinkedHashMap<>();
  private final Set<BlockStream> behind = new LinkedHashSet<>();
  private final Map<String, Long> announcedMs = new HashMap<>();
  private boolean requestsDue;
  private long gaps;

  public BlockFeed(RoleContext context, TerritoryWatch territory) {
    this.context = context;
    this.territory = territory;
    id = MemberIds.fresh(context);
    replicas = new Replicas(context.clock());
  }

  public void start(FeedListener listener) {
    replicas.reportTo(listener);
    context.bus().subscribe(Topics.snapshots(id), this::onChunk);
    context.bus().subscribe(Topics.BLOCK_NUMBERS, this::onNumbers);
    territory.onChange(
        () -> {
          announcedMs.keySet().retainAll(territory.current().managers());
          watched.forEach(this::matchStreamsToTerritory);
        });
    context
        .loop()
        .every(
            SWEEP_MS,
            () -> {
              requestSnapshots();
              replicas.expireHeld(this::isUpToDate);
            });
  }

  @Override
  public void watch(BlockKey block) {
    Watched entry =
        new Watched(
            context.bus().subscribe(Topics.block(block), batch -> onBatch(block, batch)),
            new TreeMap<>());
    watched.put(block, entry);
    matchStreamsToTerritory(block, entry);
  }

  @Override
  public void unwatch(BlockKey block) {
    Watched entry = Objects.requireNonNull(watched.remove(block));
    entry.subscription.cancel();
    for (BlockStream stream : entry.streams.values()) {
      behind.remove(stream);
      replicas.removeAll(stream);
    }
  }

  @Override
  public boolean isComplete(BlockKey block) {
    Watched entry = watched.get(block);
    return entry != null && entry.streams.values().stream().noneMatch(behind::contains);
  }

  /** Keeps the mobs in the watched blocks awake, for a few seconds. */
  public void announceAttention() {
    for (List<BlockKey> part : Iterables.partition(watched.keySet(), MAX_BLOCKS_PER_MESSAGE)) {
      context
          .bus()
          .publish(
              Topics.ATTENTION,
              Attention.newBuilder().addAllBlocks(Lists.transform(part, BlockKey::toWire)).build());
    }
  }

  public int watchedCount() {
    return watched.size();
  }

  /** How often a lost batch has been noticed. */
  public long gaps() {
    return gaps;
  }

  private void matchStreamsToTerritory(BlockKey block, Watched entry) {
    for (BlockStream stream : List.copyOf(entry.streams.values())) {
      if (!territory.current().includes(stream.manager)) {
        entry.streams.remove(stream.manager);
        behind.remove(stream);
        replicas.holdOrphans(stream);
      }
    }
    for (String manager : territory.current().managers()) {
      if (!entry.streams.containsKey(manager)) {
        BlockStream stream = new BlockStream(block, manager);
        entry.streams.put(manager, stream);
        fetch(stream);
      }
    }
  }

  private @Nullable BlockStream stream(BlockKey block, String manager) {
    Watched entry = watched.get(block);
    return entry == null ? null : entry.streams.get(manager);
  }

  private void onBatch(BlockKey block, BlockBatch batch) {
    BlockStream stream = stream(block, batch.getManager());
    if (stream == null) {
      return;
    }
    expect(stream, batch.getPrevious());
    stream.number = batch.getNumber();
    // Even after a gap, a batch is newer than what is held, and its chat comes only once.
    for (int i = 0; i < batch.getEventsCount(); i++) {
      BlockEvent event = batch.getEvents(i);
      if (event.hasUpdate()) {
        if (!replicas.update(stream, event.getUpdate())) {
          fetch(stream);
        }
      } else if (event.hasDelisting()) {
        Delisting delisting = event.getDelisting();
        boolean expected =
            delisting.hasDestination()
                && watched.containsKey(BlockKey.fromWire(delisting.getDestination()));
        replicas.delist(stream, delisting.getOid(), expected);
      } else if (event.hasEmitted()) {
        replicas.emit(event.getEmitted());
      } else {
        replicas.listener().onSpeech(block.instance(), event.getSpeech());
      }
    }
  }

  private void onNumbers(BlockNumbers announcement) {
    if (!territory.current().includes(announcement.getManager())) {
      return;
    }
    announcedMs.put(announcement.getManager(), context.clock().nowMs());
    if (watched.isEmpty()) {
      return;
    }
    Map<BlockKey, Long> numbers = new HashMap<>();
    for (int i = 0; i < announcement.getBlocksCount(); i++) {
      numbers.put(BlockKey.fromWire(announcement.getBlocks(i)), announcement.getNumbers(i));
    }
    watched.forEach(
        (block, entry) -> {
          BlockStream stream = entry.streams.get(announcement.getManager());
          if (stream != null && BlockAnnouncements.covers(announcement, block)) {
            expect(stream, numbers.getOrDefault(block, 0L));
          }
        });
  }

  private void expect(BlockStream stream, long number) {
    if (stream.number != number && !behind.contains(stream)) {
      gaps++;
      fetch(stream);
    }
  }

  private void onChunk(SnapshotChunk chunk) {
    BlockStream stream = stream(BlockKey.fromWire(chunk.getBlock()), chunk.getManager());
    if (stream == null) {
      return;
    }
    // Chunks are in order with the batches, so nothing needs to be buffered around them.
    chunk.getEntitiesList().forEach(entity -> replicas.update(stream, entity));
    LongSet listed = stream.collect(chunk);
    if (listed != null) {
      replicas.holdAllBut(stream, listed);
      stream.number = chunk.getNumber();
      behind.remove(stream);
    }
  }

  private void fetch(BlockStream stream) {
    if (behind.add(stream)) {
      stream.requestAtMs = context.clock().nowMs();
      if (!requestsDue) {
        requestsDue = true;
        context.loop().execute(this::requestSnapshots);
      }
    }
  }

  private void requestSnapshots() {
    requestsDue = false;
    long nowMs = context.clock().nowMs();
    Map<String, List<BlockId>> requests = new TreeMap<>();
    for (BlockStream stream : behind) {
      if (stream.requestAtMs <= nowMs) {
        stream.requestAtMs = nowMs + SNAPSHOT_RETRY_MS;
        requests
            .computeIfAbsent(stream.manager, unused -> new ArrayList<>())
            .add(stream.block.toWire());
      }
    }
    requests.forEach(
        (manager, blocks) -> {
          for (List<BlockId> part : Lists.partition(blocks, MAX_BLOCKS_PER_MESSAGE)) {
            context
                .bus()
                .publish(
                    Topics.snapshotRequests(manager),
                    SnapshotRequest.newBuilder().setReplyTo(id).addAllBlocks(part).build());
          }
        });
  }

  private boolean isUpToDate() {
    long freshMs = context.clock().nowMs() - STALE_AFTER_MS;
    return behind.isEmpty()
        && territory.current().managers().stream()
            .allMatch(manager -> announcedMs.getOrDefault(manager, Long.MIN_VALUE) > freshMs);
  }
}
