package multiverse.game.spawning;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import multiverse.cluster.messages.SpawnOrder;
import multiverse.cluster.messages.SpawnReceipt;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.reliable.GroupRequest;
import multiverse.geometry.Motion;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Audience;
import multiverse.protocol.Datum;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Orders mobs that belong to no spawner, and repeats each order until a mob role has stored it. */
public final class SpawnOrders {
  /** An order is given up after this long, which outlasts a restart or the database's failover. */
  public static final long LIFETIME_MS = 300_000;

  private static final Logger LOG = LogManager.getLogger();
  private static final long RETRY_MS = 1000;
  private static final int MAX_PENDING = 10_000;

  private final RoleContext context;
  private final Map<Long, GroupRequest<SpawnReceipt>> pending = new HashMap<>();
  private final LongAdder failures = new LongAdder();
  private int unloggedLosses;

  public SpawnOrders(RoleContext context) {
    this.context = context;
  }

  public void start() {
    context.bus().subscribe(Topics.SPAWN_RECEIPTS, this::onReceipt);
  }

  /**
   * An order that has yet to be placed, with the OID that the mob will have. An empty name stands
   * for the template's. Throws IllegalStateException if too many orders are waiting.
   */
  public SpawnOrder prepare(
      long instance,
      String template,
      Motion home,
      String name,
      Map<String, Datum> properties,
      Audience audience) {
    if (pending.size() >= MAX_PENDING) {
      failures.increment();
      throw new IllegalStateException(MAX_PENDING + " spawns are waiting for a mob role already");
    }
    return SpawnOrder.newBuilder()
        .setOid(MobOids.fresh(context.random()))
        .setInstance(instance)
        .setTemplate(template)
        .setHome(home.toWire())
        .setName(name)
        .putAllProperties(properties)
        .setAudience(audience)
        .setDeadlineMs(context.clock().nowMs() + LIFETIME_MS)
        .build();
  }

  /** Completes once the mob is stored, and fails if the order is given up. */
  public CompletableFuture<Void> place(SpawnOrder order) {
    CompletableFuture<Void> stored = new CompletableFuture<>();
    GroupRequest<SpawnReceipt> request = new GroupRequest<>(context.loop(), List::of);
    pending.put(order.getOid(), request);
    request.start(
        order.getDeadlineMs() - context.clock().nowMs(),
        RETRY_MS,
        () -> context.bus().publish(Topics.SPAWN_ORDERS, order),
        () -> {
          pending.remove(order.getOid());
          if (request.hasTimedOut()) {
            noteLoss();
            stored.completeExceptionally(new TimeoutException());
          } else {
            stored.complete(null);
          }
        });
    return stored;
  }

  public boolean isPending(long oid) {
    return pending.containsKey(oid);
  }

  /** Orders that were refused or given up. Thread-safe. */
  public long failureCount() {
    return failures.sum();
  }

  private void onReceipt(SpawnReceipt receipt) {
    GroupRequest<SpawnReceipt> request = pending.get(receipt.getOid());
    if (request != null) {
      request.end();
    }
  }

  /** Orders tend to be lost together, so one line in the log covers a second of them. */
  private void noteLoss() {
    failures.increment();
    if (unloggedLosses++ == 0) {
      context.loop().schedule(1000, this::logLosses);
    }
  }

  private void logLosses() {
    LOG.warn(
        "{} spawned mobs may be lost: for {} s no mob role had their template, their instance, room"
            + " and the database",
        unloggedLosses,
        LIFETIME_MS / 1000);
    unloggedLosses = 0;
  }
}
