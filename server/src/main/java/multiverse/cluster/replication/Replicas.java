package multiverse.cluster.replication;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import multiverse.cluster.messages.Emission;
import multiverse.cluster.messages.EntityUpdate;
import multiverse.cluster.messages.Epoch;
import multiverse.cluster.messages.Epochs;
import multiverse.protocol.Audience;
import multiverse.time.Clock;
import multiverse.wire.Audiences;
import org.jspecify.annotations.Nullable;

/**
 * Merges the streams into one state for each entity, by epoch and version. An entity that has left
 * one stream is held for a while, since its arrival in another may come later.
 */
final class Replicas {
  /** Long enough to notice a lost batch and fetch a snapshot. */
  private static final long HOLD_MS = 3000;

  /** Long enough for a client to resume, should its proxy have died with the world manager. */
  private static final long ORPHAN_HOLD_MS = 10_000;

  /** How much longer a hold may last while the feed itself is behind. */
  private static final long MAX_EXTENSION_MS = 30_000;

  private static final class Replica {
    BlockStream stream;
    Epoch epoch;
    long version;
    Audience audience;

    Replica(BlockStream stream, EntityUpdate first) {
      this.stream = stream;
      epoch = first.getEpoch();
      version = first.getVersion();
      audience = first.getAudience();
    }
  }

  private final Clock clock;
  private @Nullable FeedListener listener;
  private final Long2ObjectMap<Replica> byOid = new Long2ObjectOpenHashMap<>();
  private final Long2LongOpenHashMap heldUntilMs = new Long2LongOpenHashMap();

  Replicas(Clock clock) {
    this.clock = clock;
  }

  void reportTo(FeedListener listener) {
    this.listener = listener;
  }

  FeedListener listener() {
    return Objects.requireNonNull(listener);
  }

  /** Returns false for a change to an entity that is not known, which only a snapshot can mend. */
  boolean update(BlockStream stream, EntityUpdate update) {
    long oid = update.getOid();
    Replica replica = byOid.get(oid);
    if (replica == null) {
      if (update.hasAppearance()) {
        byOid.put(oid, new Replica(stream, update));
        stream.oids.add(oid);
        listener().onAppear(update.getAppearance(), update.getPlacement(), update.getAudience());
      }
      return update.hasAppearance();
    }
    int order = Epochs.compare(update.getEpoch(), replica.epoch);
    if (order < 0 || (order == 0 && update.getVersion() < replica.version)) {
      return true;
    }
    heldUntilMs.remove(oid);
    if (replica.stream != stream) {
      replica.stream.oids.remove(oid);
      replica.stream = stream;
      stream.oids.add(oid);
    }
    // Writing an equal epoch would give the next collection this replica to scan.
    if (order != 0) {
      replica.epoch = update.getEpoch();
    }
    replica.version = update.getVersion();
    if (update.hasAudience()) {
      setAudience(oid, replica, Audiences.intersection(replica.audience, update.getAudience()));
    }
    if (update.hasAppearance()) {
      listener().onProperties(update.getAppearance());
    }
    listener().onMove(oid, update.getPlacement());
    if (update.hasAppearance()) {
      setAudience(oid, replica, update.getAudience());
    }
    return true;
  }

  /** Drops the event if the update that hid its entity was lost. */
  void emit(Emission emission) {
    Replica replica = emission.hasAudience() ? byOid.get(emission.getEvent().getSubject()) : null;
    if (replica == null || Audiences.isWithin(replica.audience, emission.getAudience())) {
      listener().onEvent(emission);
    }
  }

  private void setAudience(long oid, Replica replica, Audience audience) {
    if (!audience.equals(replica.audience)) {
      replica.audience = audience;
      listener().onAudience(oid, audience);
    }
  }

  void delist(BlockStream stream, long oid, boolean arrivalExpected) {
    if (!stream.oids.contains(oid)) {
      return;
    }
    if (arrivalExpected) {
      heldUntilMs.put(oid, clock.nowMs() + HOLD_MS);
    } else {
      remove(oid);
    }
  }

  void holdAllBut(BlockStream stream, LongSet listed) {
    for (long oid : stream.oids.toLongArray()) {
      if (!listed.contains(oid)) {
        heldUntilMs.putIfAbsent(oid, clock.nowMs() + HOLD_MS);
      }
    }
  }

  void holdOrphans(BlockStream stream) {
    for (long oid : stream.oids.toLongArray()) {
      heldUntilMs.put(oid, clock.nowMs() + ORPHAN_HOLD_MS);
    }
  }

  void removeAll(BlockStream stream) {
    for (long oid : stream.oids.toLongArray()) {
      remove(oid);
    }
  }

  void expireHeld(BooleanSupplier feedIsUpToDate) {
    if (heldUntilMs.isEmpty()) {
      return;
    }
    long cutOffMs = clock.nowMs() - (feedIsUpToDate.getAsBoolean() ? 0 : MAX_EXTENSION_MS);
    for (long oid : heldUntilMs.keySet().toLongArray()) {
      if (heldUntilMs.get(oid) <= cutOffMs) {
        remove(oid);
      }
    }
  }

  private void remove(long oid) {
    byOid.remove(oid).stream.oids.remove(oid);
    heldUntilMs.remove(oid);
    listener().onVanish(oid);
  }
}
