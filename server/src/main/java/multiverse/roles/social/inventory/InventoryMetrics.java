package multiverse.roles.social.inventory;

import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import multiverse.game.economy.Ledger;
import multiverse.platform.role.NamedCounters;

/** Written on the social role's loop, and read by JMX. */
final class InventoryMetrics implements InventoryMXBean {
  final LongAdder reads = new LongAdder();
  final LongAdder trades = new LongAdder();

  private final NamedCounters changes = new NamedCounters();
  private final NamedCounters repeats = new NamedCounters();
  private final NamedCounters refusals = new NamedCounters();

  void count(String kind, Ledger.Status status) {
    switch (status) {
      case APPLIED -> changes.add(kind);
      case REPEATED -> repeats.add(kind);
      case REFUSED -> refusals.add(kind);
    }
  }

  @Override
  public long getReadCount() {
    return reads.sum();
  }

  @Override
  public Map<String, Long> getChangesByKind() {
    return changes.snapshot();
  }

  @Override
  public Map<String, Long> getRepeatsByKind() {
    return repeats.snapshot();
  }

  @Override
  public Map<String, Long> getRefusalsByKind() {
    return refusals.snapshot();
  }

  @Override
  public long getTradeCount() {
    return trades.sum();
  }
}
