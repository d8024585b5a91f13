package multiverse.store;

import java.util.Map;

/** A process's calls to the database. */
public interface StoreMXBean {
  /** False while the database cannot be reached, or takes no writes. */
  boolean isAvailable();

  long getCalls();

  Map<String, Long> getCallsByName();

  /** Time spent running the calls, without waiting or committing. */
  Map<String, Long> getMicrosByName();

  /** Transactions; each commits a group of calls. */
  long getCommits();

  /** Time spent in transactions, with waiting for locks and committing. */
  long getBusyMicros();

  /** Waits for the disk; each makes a group of changes durable. */
  long getSyncs();

  long getSyncMicros();

  long getFailedCalls();

  /** Calls that found the queue full. */
  long getRefusedCalls();

  int getQueueDepth();
}
