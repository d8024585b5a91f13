package multiverse.roles.proxy;

import java.util.Map;

/** A proxy's figures and limits. Timeouts are in seconds; an idle timeout of 0 means none. */
public interface ProxyMXBean {
  /** Players with a live link. */
  int getCurrentUsers();

  int getPeakUsers();

  int getSpectators();

  /** Connections that have not logged in yet. */
  int getHandshakes();

  long getLoginCount();

  long getLogoutCount();

  int getClientPort();

  int getMaxConcurrentUsers();

  void setMaxConcurrentUsers(int users);

  int getMaxQueuedLogins();

  void setMaxQueuedLogins(int logins);

  /** Clients that are waiting for room. */
  int getLoginQueueDepth();

  /** Logins that have had to wait for room. */
  long getQueuedLoginCount();

  int getSilenceTimeout();

  void setSilenceTimeout(int seconds);

  int getIdleTimeout();

  void setIdleTimeout(int seconds);

  int getMaxByteCountBeforeConnectionReset();

  void setMaxByteCountBeforeConnectionReset(int bytes);

  String getCapacityErrorMessage();

  void setCapacityErrorMessage(String text);

  /** The measured time between two flushes of one client, in the slowest shard. */
  double getFlushIntervalMs();

  /** The time that flushing one slice of clients takes, in the slowest shard. */
  double getTickTimeMs();

  double getSlowestTickMs();

  /** Players, with a link or awaiting a resume. */
  int getSessions();

  /** Players with input that no world manager has acknowledged yet. */
  int getInputQueueDepth();

  /** This and the next two are summed over the shards, each of which keeps its own copy. */
  int getEntities();

  int getHandles();

  int getWatchedBlocks();

  /** Lost batches that were noticed, and mended by a snapshot. */
  long getGapCount();

  /** Flushes left out because the client had not read the last. */
  long getSkippedFlushCount();

  Map<String, Long> getRefusalsByReason();

  Map<String, Long> getDisconnectsByReason();

  Map<String, Long> getMessagesReceivedByType();

  Map<String, Long> getBytesReceivedByType();

  Map<String, Long> getMessagesSentByType();

  Map<String, Long> getBytesSentByType();
}
