package multiverse.roles.mob;

import com.google.common.collect.Lists;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import multiverse.cluster.messages.FootprintBatch;
import multiverse.cluster.messages.MessageParts;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.replication.FootprintFeed;
import multiverse.game.definition.WorldDefinition;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.Ticker;
import org.jspecify.annotations.Nullable;

/** Tells every role how the footprints of this role's objects differ from the maps. */
public final class FootprintPublisher {
  /** Knows the objects. */
  interface Source {
    /** Null while this role cannot tell, or the object is another's. */
    FootprintBatch.@Nullable Entry footprintOf(long instance, long oid);
  }

  private static final long TICK_MS = 20;
  private static final long ANNOUNCE_MS = 1000;
  private static final long SNAPSHOT_MS = 100;
  private static final int MAX_DROPPED_PER_BATCH = 50_000;

  /** An entry outlasts the passing of its object to another role, so that nothing flickers. */
  private static final long LINGER_MS = 10_000;

  private static final class Published {
    final FootprintBatch.Entry entry;
    long expiresMs = Long.MAX_VALUE;

    Published(FootprintBatch.Entry entry) {
      this.entry = entry;
    }
  }

  private final RoleContext context;
  private final String id;
  private final FootprintFeed feed;
  private final Ticker changes;
  private final Ticker snapshots;
  private final Map<Long, Published> published = new LinkedHashMap<>();

  /** The instances of the objects to look at, by OID. */
  private final Map<Long, Long> due = new LinkedHashMap<>();

  /** Objects that this role has claimed, and whose state has yet to come. */
  private final LongSet awaited = new LongOpenHashSet();

  private Source source = (instance, oid) -> null;
  private List<String> sharers = List.of();
  private long number;
  private boolean announcing;

  FootprintPublisher(RoleContext context, String id, FootprintFeed feed) {
    this.context = context;
    this.id = id;
    this.feed = feed;
    changes = new Ticker(context.loop(), context.clock(), TICK_MS, this::publishChanges);
    snapshots = new Ticker(context.loop(), context.clock(), SNAPSHOT_MS, this::publishAll);
  }

  void start(Source objects) {
    source = objects;
    context
        .bus()
        .subscribe(
            Topics.FOOTPRINT_REQUESTS,
            query -> {
              if (number > 0
                  && (query.getPublisher().isEmpty() || query.getPublisher().equals(id))) {
                snapshots.request();
              }
            });
  }

  /** A world that has no footprints is spared the announcements. */
  void onOpened(WorldDefinition world) {
    if (!announcing && world.hasFootprints()) {
      announcing = true;
      context.loop().every(ANNOUNCE_MS, this::announce);
    }
  }

  /** This role has claimed its share among these. */
  void setSharers(List<String> ids) {
    sharers = ids;
  }

  void await(SpawnSlot slot) {
    if (slot.footprint() != null) {
      awaited.add(slot.oid());
    }
  }

  /** The state of its object has come or changed, or the object has gone. */
  void review(SpawnSlot slot) {
    if (slot.footprint() != null || published.containsKey(slot.oid())) {
      awaited.remove(slot.oid());
      due.put(slot.oid(), slot.instance());
      changes.request();
    }
  }

  private void announce() {
    published.forEach((oid, own) -> due.put(oid, own.entry.getInstance()));
    publishChanges();
    send(FootprintBatch.newBuilder(), true);
  }

  private void publishChanges() {
    List<FootprintBatch.Entry> changed = new ArrayList<>();
    List<Long> dropped = new ArrayList<>();
    due.forEach((oid, instance) -> update(instance, oid, changed, dropped));
    due.clear();
    for (List<FootprintBatch.Entry> part : split(changed)) {
      number++;
      send(FootprintBatch.newBuilder().addAllEntries(part), false);
    }
    for (List<Long> part : Lists.partition(dropped, MAX_DROPPED_PER_BATCH)) {
      number++;
      send(FootprintBatch.newBuilder().addAllDroppedOids(part), false);
    }
  }

  private void update(
      long instance, long oid, List<FootprintBatch.Entry> changed, List<Long> dropped) {
    FootprintBatch.Entry entry = source.footprintOf(instance, oid);
    // That an object is as the map has it needs saying only while another role says otherwise.
    boolean needed =
        entry != null
            && (FootprintFeed.differs(entry.getChange()) || feed.hasChangeByOthers(oid, id));
    Published own = published.get(oid);
    if (entry != null && (own == null ? needed : !own.entry.equals(entry))) {
      own = new Published(entry);
      published.put(oid, own);
      changed.add(entry);
    }
    if (own != null) {
      long nowMs = context.clock().nowMs();
      own.expiresMs = needed ? Long.MAX_VALUE : Math.min(own.expiresMs, nowMs + LINGER_MS);
      if (nowMs >= own.expiresMs && !awaited.contains(oid)) {
        published.remove(oid);
        dropped.add(oid);
      }
    }
  }

  private void publishAll() {
    List<List<FootprintBatch.Entry>> parts =
        split(published.values().stream().map(own -> own.entry).toList());
    if (parts.isEmpty()) {
      parts.add(List.of());
    }
    for (int i = 0; i < parts.size(); i++) {
      send(
          FootprintBatch.newBuilder().addAllEntries(parts.get(i)).setParts(parts.size()).setPart(i),
          false);
    }
  }

  /** Only an announcement comes after all that the role has to say. */
  private void send(FootprintBatch.Builder batch, boolean announces) {
    if (announces && awaited.isEmpty()) {
      batch.addAllSharers(sharers);
    }
    context.bus().publish(Topics.FOOTPRINTS, batch.setPublisher(id).setNumber(number).build());
  }

  private static List<List<FootprintBatch.Entry>> split(List<FootprintBatch.Entry> entries) {
    return MessageParts.of(entries, FootprintBatch.Entry::getSerializedSize);
  }
}
