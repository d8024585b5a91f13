package multiverse.store;

import java.util.Map;

/** A process's calls to the database. */
public interface StoreMXBean {
  /** False from a failure to reach the database until the next success. */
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
