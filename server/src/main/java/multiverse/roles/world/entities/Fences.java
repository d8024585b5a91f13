package multiverse.roles.world.entities;

import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import java.util.function.LongPredicate;
import multiverse.cluster.messages.EntityState;
import multiverse.cluster.messages.Epoch;
import multiverse.cluster.messages.Epochs;
import org.jspecify.annotations.Nullable;

/**
 * The highest epoch that each recent entity was claimed or admitted under, and the last state of
 * those that have gone. A login that races a logout's save gets its position from here.
 */
public final class Fences {
  /** An admission that was decided longer ago than this is refused, so a fence can then go. */
  public static final long LIFETIME_MS = 30_000;

  private record Fence(Epoch epoch, @Nullable EntityState lastState, long sinceMs) {}

  private final Long2ObjectLinkedOpenHashMap<Fence> byOid = new Long2ObjectLinkedOpenHashMap<>();

  public Epoch highest(long oid) {
    Fence fence = byOid.get(oid);
    return fence == null ? Epoch.getDefaultInstance() : fence.epoch;
  }

  public @Nullable EntityState lastState(long oid) {
    Fence fence = byOid.get(oid);
    return fence == null ? null : fence.lastState;
  }

  public void raise(long oid, Epoch epoch, @Nullable EntityState lastState, long nowMs) {
    Epoch highest = highest(oid);
    byOid.putAndMoveToLast(
        oid, new Fence(Epochs.compare(epoch, highest) > 0 ? epoch : highest, lastState, nowMs));
  }

  /** A last state is kept for as long as the store has an older one. */
  public void expire(long nowMs, LongPredicate isUnsaved) {
    while (!byOid.isEmpty() && nowMs - byOid.get(byOid.firstLongKey()).sinceMs > 2 * LIFETIME_MS) {
      long oid = byOid.firstLongKey();
      Fence fence = byOid.removeFirst();
      if (isUnsaved.test(oid)) {
        raise(oid, fence.epoch, fence.lastState, nowMs);
      }
    }
  }

  /** Starts a fence's time again, for logins that read the store just before a late save. */
  public void renew(long oid, long nowMs) {
    Fence fence = byOid.get(oid);
    if (fence != null) {
      raise(oid, fence.epoch, fence.lastState, nowMs);
    }
  }

  public int size() {
    return byOid.size();
  }
}
