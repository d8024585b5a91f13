package multiverse.spawning;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.messages.SpawnOrder;
import multiverse.messages.Topics;
import multiverse.protocol.Datum;
import multiverse.runtime.RoleContext;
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
  private final Map<Long, SpawnOrder> pending = new LinkedHashMap<>();
  private final LongAdder failures = new LongAdder();

  public SpawnOrders(RoleContext context) {
    this.context = context;
  }

  public void start() {
    context.bus().subscribe(Topics.SPAWN_RECEIPTS, receipt -> pending.remove(receipt.getOid()));
    context.loop().every(RETRY_MS, this::retry);
  }

  /**
   * Returns the OID that the mob will have. An empty name stands for the template's. Throws
   * IllegalStateException if too many orders are waiting.
   */
  public long spawn(
      long instance, String template, Point at, String name, Map<String, Datum> properties) {
    if (pending.size() >= MAX_PENDING) {
      failures.increment();
      throw new IllegalStateException(MAX_PENDING + " spawns are waiting for a mob role already");
    }
    long oid = MobOids.fresh(context.random());
    place(
        SpawnOrder.newBuilder()
            .setOid(oid)
            .setInstance(instance)
            .setTemplate(template)
            .setHome(Motion.standing(at, 0, 0).toWire())
            .setName(name)
            .putAllProperties(properties)
            .setDeadlineMs(context.clock().nowMs() + LIFETIME_MS)
            .build());
    return oid;
  }

  /** Places an order unless it is waiting already. */
  public void place(SpawnOrder order) {
    if (pending.putIfAbsent(order.getOid(), order) == null) {
      context.bus().publish(Topics.SPAWN_ORDERS, order);
    }
  }

  /** Orders that were refused or given up. Thread-safe. */
  public long failureCount() {
    return failures.sum();
  }

  private void retry() {
    long nowMs = context.clock().nowMs();
    int before = pending.size();
    if (pending.values().removeIf(order -> nowMs > order.getDeadlineMs())) {
      failures.add(before - pending.size());
      LOG.warn(
          "{} spawned mobs may be lost: for {} s no mob role had their template, their instance, room and the database",
          before - pending.size(),
          LIFETIME_MS / 1000);
    }
    pending.values().forEach(order -> context.bus().publish(Topics.SPAWN_ORDERS, order));
  }
}
