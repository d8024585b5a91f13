package multiverse.cluster.replication;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import multiverse.cluster.messages.FootprintBatch;
import multiverse.cluster.messages.FootprintQuery;
import multiverse.cluster.messages.Topics;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.FootprintChange;
import multiverse.terrain.Footprints;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/**
 * One role's copy of how footprints differ from the maps, merged from what each mob role publishes.
 * The word of a mob role that has died stands until the others have taken over all of its objects.
 */
public final class FootprintFeed {
  /** A change, and the ground that it concerns. */
  public record Located(FootprintChange change, Envelope bounds) {}

  /** Gets both the earlier and the new state of what has changed in an instance. */
  public interface Listener {
    void onChange(long instance, List<Located> touched);
  }

  private static final long QUERY_PAUSE_MS = 200;

  /** A mob role that is draining has no share, but still has objects. */
  private static final long SILENT_MS = 3000;

  /** What one mob role has said. */
  private static final class Source {
    Map<Long, FootprintBatch.Entry> entries = new LinkedHashMap<>();
    long number;
    long heardMs;
    long askedMs;
    List<String> sharers = List.of();
    final List<FootprintBatch> parts = new ArrayList<>();
  }

  private final RoleContext context;
  private final Map<String, Source> sources = new LinkedHashMap<>();
  private final Long2ObjectMap<Map<Long, Located>> byInstance = new Long2ObjectOpenHashMap<>();
  private Listener listener = (instance, touched) -> {};

  public FootprintFeed(RoleContext context) {
    this.context = context;
  }

  /** False for an entry which says that its object is as the map has it. */
  public static boolean differs(FootprintChange change) {
    return change.hasDeclared() || change.hasCurrent();
  }

  public void start(Listener listener) {
    this.listener = listener;
    context.bus().subscribe(Topics.FOOTPRINTS, this::onBatch);
    context.bus().publish(Topics.FOOTPRINT_REQUESTS, FootprintQuery.getDefaultInstance());
  }

  public boolean isEmpty() {
    return byInstance.isEmpty();
  }

  /** By OID. The caller must not change it. */
  public Map<Long, Located> in(long instance) {
    return byInstance.getOrDefault(instance, Map.of());
  }

  /** True if a mob role other than this one says that the object differs from the map. */
  public boolean hasChangeByOthers(long oid, String publisher) {
    for (Map.Entry<String, Source> source : sources.entrySet()) {
      FootprintBatch.Entry entry = source.getValue().entries.get(oid);
      if (entry != null && differs(entry.getChange()) && !source.getKey().equals(publisher)) {
        return true;
      }
    }
    return false;
  }

  private void onBatch(FootprintBatch batch) {
    Source source = sources.computeIfAbsent(batch.getPublisher(), unused -> new Source());
    source.heardMs = context.clock().nowMs();
    List<FootprintBatch.Entry> touched = new ArrayList<>();
    if (batch.getNumber() > source.number && batch.getParts() > 0) {
      collect(source, batch, touched);
    } else if (batch.getNumber() == source.number + 1
        && batch.getEntriesCount() + batch.getDroppedOidsCount() > 0) {
      apply(source, batch, touched);
    } else if (batch.getNumber() > source.number
        && source.heardMs - source.askedMs >= QUERY_PAUSE_MS) {
      source.askedMs = source.heardMs;
      context
          .bus()
          .publish(
              Topics.FOOTPRINT_REQUESTS,
              FootprintQuery.newBuilder().setPublisher(batch.getPublisher()).build());
    }
    if (batch.getParts() + batch.getEntriesCount() + batch.getDroppedOidsCount() == 0) {
      source.sharers = batch.getNumber() == source.number ? batch.getSharersList() : List.of();
    }
    dropReplacedBy(source.sharers, touched);
    merge(touched);
  }

  private static void collect(
      Source source, FootprintBatch part, List<FootprintBatch.Entry> touched) {
    if (part.getPart() == 0
        || (!source.parts.isEmpty() && source.parts.get(0).getNumber() != part.getNumber())) {
      source.parts.clear();
    }
    if (part.getPart() == source.parts.size()) {
      source.parts.add(part);
    }
    if (source.parts.size() == part.getParts()) {
      touched.addAll(source.entries.values());
      source.entries = new LinkedHashMap<>();
      source.parts.forEach(each -> apply(source, each, touched));
      source.parts.clear();
    }
  }

  private static void apply(
      Source source, FootprintBatch batch, List<FootprintBatch.Entry> touched) {
    source.number = batch.getNumber();
    batch.getEntriesList().forEach(entry -> source.entries.put(entry.getChange().getOid(), entry));
    touched.addAll(batch.getEntriesList());
    for (long oid : batch.getDroppedOidsList()) {
      FootprintBatch.Entry dropped = source.entries.remove(oid);
      if (dropped != null) {
        touched.add(dropped);
      }
    }
  }

  /** Once all of those who share the objects agree that they do, the silent have no say. */
  private void dropReplacedBy(List<String> sharers, List<FootprintBatch.Entry> touched) {
    if (sharers.isEmpty()) {
      return;
    }
    for (String id : sharers) {
      Source sharer = sources.get(id);
      if (sharer == null || !sharer.sharers.equals(sharers)) {
        return;
      }
    }
    for (String publisher : List.copyOf(sources.keySet())) {
      Source source = Objects.requireNonNull(sources.get(publisher));
      if (!sharers.contains(publisher) && context.clock().nowMs() - source.heardMs > SILENT_MS) {
        sources.remove(publisher);
        touched.addAll(source.entries.values());
      }
    }
  }

  private void merge(List<FootprintBatch.Entry> touched) {
    Map<Long, List<Located>> news = new LinkedHashMap<>();
    for (FootprintBatch.Entry entry : touched) {
      long oid = entry.getChange().getOid();
      FootprintChange next = highestRanked(oid);
      Located last = in(entry.getInstance()).get(oid);
      if (!Objects.equals(next, last == null ? null : last.change)) {
        Located located = next == null ? null : locate(next);
        put(entry.getInstance(), oid, located);
        List<Located> both = news.computeIfAbsent(entry.getInstance(), unused -> new ArrayList<>());
        Stream.concat(Stream.ofNullable(last), Stream.ofNullable(located)).forEach(both::add);
      }
    }
    news.forEach(listener::onChange);
  }

  private void put(long instance, long oid, @Nullable Located located) {
    Map<Long, Located> changes =
        byInstance.computeIfAbsent(instance, unused -> new LinkedHashMap<>());
    if (located != null) {
      changes.put(oid, located);
    } else if (changes.remove(oid) != null && changes.isEmpty()) {
      byInstance.remove(instance);
    }
  }

  /** Null if the object is as the map has it. */
  private @Nullable FootprintChange highestRanked(long oid) {
    FootprintBatch.Entry highest = null;
    for (Source source : sources.values()) {
      FootprintBatch.Entry entry = source.entries.get(oid);
      if (entry != null && (highest == null || entry.getRank() >= highest.getRank())) {
        highest = entry;
      }
    }
    return highest != null && differs(highest.getChange()) ? highest.getChange() : null;
  }

  private static Located locate(FootprintChange change) {
    Envelope bounds = Footprints.boundsOf(change.getDeclared());
    bounds.expandToInclude(Footprints.boundsOf(change.getCurrent()));
    return new Located(change, bounds);
  }
}
