package multiverse.roles.proxy.relay;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import multiverse.game.chat.Mute;
import multiverse.game.chat.MuteTable;
import multiverse.platform.role.RoleContext;

/**
 * A shard's copy of all mutes that are in force, so that a login need not read any. An operator's
 * command has it read the changes at once. It also polls, in case it was cut off from that command.
 */
public final class MuteWatch {
  private static final long POLL_MS = 2000;

  /** Completes at the first read. Before that, a muted player could speak. */
  public final CompletableFuture<Void> loaded = new CompletableFuture<>();

  private final RoleContext context;
  private final Runnable onChange;
  private final Long2ObjectMap<Mute> byAccount = new Long2ObjectOpenHashMap<>();
  private long seenNumber;

  public MuteWatch(RoleContext context, Runnable onChange) {
    this.context = context;
    this.onChange = onChange;
  }

  public void start() {
    var unused =
        refresh().whenComplete((done, failure) -> context.loop().schedule(POLL_MS, this::start));
  }

  /** {@link Mute#NONE} unless one is in force. */
  public Mute of(long accountId) {
    Mute mute = byAccount.get(accountId);
    return mute != null && mute.holdsAt(context.clock().nowMs()) ? mute : Mute.NONE;
  }

  /** Completes once the changes that were committed before the call apply here. */
  public CompletableFuture<Void> refresh() {
    CompletableFuture<Void> done = new CompletableFuture<>();
    long fromNumber = seenNumber;
    context.readStore(
        "read mutes",
        db -> MuteTable.since(db, fromNumber),
        changes -> {
          adopt(changes);
          loaded.complete(null);
          done.complete(null);
        },
        done::completeExceptionally);
    return done;
  }

  private void adopt(List<MuteTable.Change> changes) {
    long numberBefore = seenNumber;
    for (MuteTable.Change change : changes) {
      // Two reads may overlap.
      if (change.number() > seenNumber) {
        seenNumber = change.number();
        byAccount.put(change.accountId(), change.mute());
      }
    }
    if (seenNumber != numberBefore) {
      long nowMs = context.clock().nowMs();
      byAccount.values().removeIf(mute -> !mute.holdsAt(nowMs));
      onChange.run();
    }
  }
}
