package multiverse.roles.social.inventory;

import java.util.Map;

/** What players have asked of one social role's store. The kinds are its requests' names. */
public interface InventoryMXBean {
  long getReadCount();

  /** Those that were made, and are durable. */
  Map<String, Long> getChangesByKind();

  /** Those whose key had been used already. */
  Map<String, Long> getRepeatsByKind();

  Map<String, Long> getRefusalsByKind();

  /** Accepted offers. */
  long getTradeCount();
}
