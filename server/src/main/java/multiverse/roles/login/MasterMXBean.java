package multiverse.roles.login;

import java.util.Map;

/** The master service's figures. */
public interface MasterMXBean {
  long getTokenCount();

  Map<String, Long> getRefusalsByReason();

  /** Sign-ins whose passwords have yet to be hashed. */
  int getQueueDepth();

  long getHashCount();

  /** Time that sign-ins spent with the hashing threads. */
  long getHashMicros();
}
