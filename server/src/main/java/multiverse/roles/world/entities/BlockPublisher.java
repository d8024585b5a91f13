package multiverse.roles.world.entities;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjDoubleConsumer;
import multiverse.cluster.messages.BlockAnnouncements;
import multiverse.cluster.messages.BlockBatch;
import multiverse.cluster.messages.BlockEvent;
import multiverse.cluster.messages.BlockId;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.BlockNumbers;
import multiverse.cluster.messages.Delisting;
import multiverse.cluster.messages.Emission;
import multiverse.cluster.messages.SnapshotChunk;
import multiverse.cluster.messages.SnapshotRequest;
import multiverse.cluster.messages.Speech;
import multiverse.cluster.messages.Topics;
import multiverse.geometry.Point;
import multiverse.platform.bus.Bus;
import multiverse.platform.bus.Topic;
import org.jspecify.annotations.Nullable;

/** Files entities by block, and publishes each block's changes as numbered batches. */
public final class BlockPublisher {
  /** With the longest paths and lines of chat, a message stays below the bus's 1 MB. */
  private static final int MAX_ITEMS_PER_MESSAGE = 200;

  private static final class Block {
    final BlockKey key;
    final Topic<BlockBatch> topic;
    final BlockEntities listed = new BlockEntities();
    final List<BlockEvent> events = new ArrayList<>();
    long number;

    Block(BlockKey key) {
      this.key = key;
      topic = Topics.block(key);
    }
  }

  private final Bus bus;
  private final String managerId;
  private final Runnable requestTick;
  private final Map<BlockKey, Block> blocks = new LinkedHashMap<>();
  private final List<Block> changed = new ArrayList<>();

  /** By entity, the block that holds its unpublished lines and events. */
  private final Map<Long, BlockKey> spokenIn = new HashMap<>();

  private long lastNumber;

  /** The last announcement, or empty if a block has changed since. */
  private List<BlockNumbers> announcement = List.of();

  public BlockPublisher(Bus bus, String managerId, Runnable requestTick) {
    this.bus = bus;
    this.managerId = managerId;
    this.requestTick = requestTick;
  }

  public int blockCount() {
    return blocks.size();
  }

  Collection<Entity> listedIn(BlockKey key) {
    Block block = blocks.get(key);
    return block == null ? List.of() : block.listed.all;
  }

  void visitNear(
      BlockKey key, Point centre, double rangeM, long nowMs, ObjDoubleConsumer<Entity> visitor) {
    Block block = blocks.get(key);
    if (block != null) {
      block.listed.visitNear(centre, rangeM, nowMs, visitor);
    }
  }

  Set<BlockKey> keys() {
    return blocks.keySet();
  }

  void list(Entity entity) {
    record(entity.body.block, BlockEvent.newBuilder().setUpdate(entity.update(true)))
        .listed
        .put(entity);
  }

  void change(Entity entity) {
    record(entity.body.block, BlockEvent.newBuilder().setUpdate(entity.update(false)))
        .listed
        .put(entity);
  }

  /** {@code destination} is null if the entity has left the world. */
  void delist(Entity entity, @Nullable BlockKey destination) {
    Delisting.Builder delisting = Delisting.newBuilder().setOid(entity.oid());
    if (destination != null) {
      delisting.setDestination(destination.toWire());
    }
    record(entity.body.block, BlockEvent.newBuilder().setDelisting(delisting))
        .listed
        .remove(entity);
    if (spokenIn.containsKey(entity.oid())) {
      // Its properties in its next block could overtake its events in this one.
      publishChanges();
    }
  }

  void emit(Entity entity, Emission event) {
    recordInOrder(entity.oid(), entity.body.block, BlockEvent.newBuilder().setEmitted(event));
  }

  void say(long speakerOid, BlockKey block, Speech speech) {
    recordInOrder(speakerOid, block, BlockEvent.newBuilder().setSpeech(speech));
  }

  private void recordInOrder(long oid, BlockKey block, BlockEvent.Builder event) {
    if (!spokenIn.getOrDefault(oid, block).equals(block)) {
      // Blocks go out one after another, so this could overtake the entity's last.
      publishChanges();
    }
    spokenIn.put(oid, block);
    record(block, event);
  }

  public void publishChanges() {
    for (Block block : changed) {
      List<List<BlockEvent>> parts = Lists.partition(block.events, MAX_ITEMS_PER_MESSAGE);
      for (int i = 0; i < parts.size(); i++) {
        long previous = block.number;
        block.number = block.listed.all.isEmpty() && i == parts.size() - 1 ? 0 : ++lastNumber;
        bus.publish(
            block.topic,
            BlockBatch.newBuilder()
                .setManager(managerId)
                .setPrevious(previous)
                .setNumber(block.number)
                .addAllEvents(parts.get(i))
                .build());
      }
      block.events.clear();
      announcement = List.of();
      if (block.listed.all.isEmpty()) {
        blocks.remove(block.key);
      }
    }
    changed.clear();
    spokenIn.clear();
  }

  public void announceNumbers() {
    publishChanges();
    if (announcement.isEmpty()) {
      announcement =
          BlockAnnouncements.of(managerId, Maps.transformValues(blocks, block -> block.number));
    }
    announcement.forEach(part -> bus.publish(Topics.BLOCK_NUMBERS, part));
  }

  public void sendSnapshots(SnapshotRequest request) {
    publishChanges();
    Topic<SnapshotChunk> replies = Topics.snapshots(request.getReplyTo());
    for (BlockId id : request.getBlocksList()) {
      Block block = blocks.get(BlockKey.fromWire(id));
      Iterator<List<Entity>> parts =
          Iterables.partition(
                  block == null ? List.<Entity>of() : block.listed.all, MAX_ITEMS_PER_MESSAGE)
              .iterator();
      int index = 0;
      do {
        SnapshotChunk.Builder chunk =
            SnapshotChunk.newBuilder()
                .setManager(managerId)
                .setBlock(id)
                .setNumber(block == null ? 0 : block.number)
                .setIndex(index++);
        if (parts.hasNext()) {
          parts.next().forEach(entity -> chunk.addEntities(entity.update(true)));
        }
        bus.publish(replies, chunk.setLast(!parts.hasNext()).build());
      } while (parts.hasNext());
    }
  }

  private Block record(BlockKey key, BlockEvent.Builder event) {
    Block block = blocks.computeIfAbsent(key, Block::new);
    if (block.events.isEmpty()) {
      changed.add(block);
      requestTick.run();
    }
    block.events.add(event.build());
    return block;
  }
}
