package multiverse.platform.role;

import java.util.Map;

/** Clients' requests, and the time that this process took over them. */
public interface RequestsMXBean {
  Map<String, Long> getHandledByType();

  Map<String, Long> getMicrosByType();

  /** Requests that were not traced, because their client had asked for too many. */
  long getIgnoredTraces();
}
