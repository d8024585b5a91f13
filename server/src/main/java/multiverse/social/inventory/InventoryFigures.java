package multiverse.social.inventory;

import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import multiverse.ledger.Ledger;
import multiverse.runtime.Tally;

/** Written on the social role's loop, and read by JMX. */
final class InventoryFigures implements InventoryMXBean {
  final LongAdder reads = new LongAdder();
  final LongAdder trades = new LongAdder();

  private final Tally changes = new Tally();
  private final Tally repeats = new Tally();
  private final Tally refusals = new Tally();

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
