package multiverse.platform.bus;

/** A process's traffic on the bus. */
public interface BusMXBean {
  boolean isConnected();

  long getPublished();

  /** Counted once for each subscriber. */
  long getDelivered();

  /** Messages lost in this process, to a full queue or a broken connection. */
  long getDropped();

  /** Messages that wait for the roles' loops. */
  int getQueueDepth();

  /** Subjects that have a subscriber. */
  int getSubjects();

  /** Payload bytes; zero in memory, where nothing is serialised. */
  long getBytesSent();

  long getBytesReceived();
}
