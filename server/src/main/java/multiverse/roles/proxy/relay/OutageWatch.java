package multiverse.roles.proxy.relay;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.territory.Territory;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Outage;

/** Notices that a world manager, or the bus, is silent, so that clients can be told. */
public final class OutageWatch {
  /** World managers announce their numbers each second. */
  private static final long SILENCE_MS = 2500;

  private static final long CHECK_MS = 500;

  /** The time that it takes to claim entities and fetch snapshots, once all are heard again. */
  private static final long RECOVERY_MS = 3000;

  private final RoleContext context;
  private final TerritoryWatch territory;
  private final Consumer<Outage> onOutage;
  private final Map<String, Long> heardMs = new TreeMap<>();
  private Territory known = Territory.NONE;
  private long echoMs;

  public OutageWatch(RoleContext context, TerritoryWatch territory, Consumer<Outage> onOutage) {
    this.context = context;
    this.territory = territory;
    this.onOutage = onOutage;
  }

  public void start() {
    context
        .bus()
        .subscribe(
            Topics.BLOCK_NUMBERS,
            numbers -> heardMs.replace(numbers.getManager(), context.clock().nowMs()));
    echoMs = context.clock().nowMs();
    context.bus().subscribe(Topics.MEMBERS, this::onHeartbeat);
    territory.onChange(this::onTerritoryChange);
    context.loop().every(CHECK_MS, this::check);
  }

  private void onHeartbeat(Member member) {
    if (member.getName().equals(context.name())) {
      echoMs = context.clock().nowMs();
    }
  }

  private void check() {
    // A connection to the bus can deliver for seconds before it takes messages again.
    if (context.clock().nowMs() - echoMs > SILENCE_MS) {
      report(echoMs, context.name() + " cannot send on the bus");
    }
    heardMs.forEach(
        (manager, sinceMs) -> {
          if (context.clock().nowMs() - sinceMs > SILENCE_MS) {
            report(sinceMs, "nothing is heard from " + MemberIds.nameOf(manager));
          }
        });
  }

  private void onTerritoryChange() {
    Territory next = territory.current();
    heardMs.forEach(
        (manager, sinceMs) -> {
          // A world manager that has drained has no terrain left, so its leaving is no outage.
          if (!next.includes(manager) && known.givesTerrainTo(manager)) {
            report(sinceMs, MemberIds.nameOf(manager) + " is gone");
          }
        });
    heardMs.keySet().retainAll(next.managers());
    next.managers().forEach(manager -> heardMs.putIfAbsent(manager, context.clock().nowMs()));
    known = next;
  }

  private void report(long sinceMs, String cause) {
    onOutage.accept(
        Outage.newBuilder()
            .setFromMs(sinceMs)
            .setUntilMs(context.clock().nowMs() + RECOVERY_MS)
            .setText(cause)
            .build());
  }
}
