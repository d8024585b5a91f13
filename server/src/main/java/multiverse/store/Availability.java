package multiverse.store;

import com.google.common.base.Throwables;
import java.util.Optional;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Why the database cannot be used, if it cannot. A database that takes no writes still begins and
 * commits transactions that only read, so the two faults end apart. Any thread may read it.
 */
final class Availability {
  private static final Logger LOG = LogManager.getLogger(Availability.class);

  private volatile @Nullable String outage;
  private volatile @Nullable String writeFault;

  Optional<String> trouble() {
    return Optional.ofNullable(outage).or(() -> Optional.ofNullable(writeFault));
  }

  boolean isReachable() {
    return outage == null;
  }

  boolean isWritable() {
    return writeFault == null;
  }

  void onUnreachable(Throwable failure) {
    if (outage == null) {
      LOG.error("The database is unavailable: {}", cause(failure));
    }
    outage = "cannot reach the database: " + cause(failure);
  }

  void onReached() {
    if (outage != null) {
      LOG.info("The database is back");
      outage = null;
    }
  }

  void onUnwritable(Throwable failure) {
    if (writeFault == null) {
      LOG.error("The database takes no writes: {}", cause(failure));
    }
    writeFault = "cannot write to the database: " + cause(failure);
  }

  void onWritten() {
    LOG.info("The database takes writes again");
    writeFault = null;
  }

  private static String cause(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    String message = root.getMessage();
    return message == null ? root.toString() : message.replaceAll("\\s+", " ");
  }
}
