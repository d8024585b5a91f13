package multiverse.roles.social.match;

import java.util.Map;

/** One social role's work on matches. Only the leading role makes them, and has the two gauges. */
public interface MatchesMXBean {
  int getQueuedPlayers();

  int getRunningMatches();

  Map<String, Long> getStartedByMode();

  /** Players who were given seats. */
  long getSeatedCount();

  /** Their waits in the queue, added up. */
  long getWaitedMillis();

  /** Players who came back, by how their matches ended for them. */
  Map<String, Long> getReturnsByOutcome();

  /** How often a match had to wait because the world had its limit of instances. */
  long getNoInstanceCount();
}
