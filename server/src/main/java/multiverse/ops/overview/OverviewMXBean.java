package multiverse.ops.overview;

import java.util.Map;

/** The operators' feed. */
public interface OverviewMXBean {
  int getObservers();

  /** How often the world managers were asked to list their entities. */
  long getCensuses();

  Map<String, Long> getDisconnectsByReason();
}
