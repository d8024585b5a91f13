package multiverse.store;

import com.google.common.base.Throwables;
import java.sql.SQLException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Ends the PostgreSQL session of a stalled process whose locks this process waits for. PostgreSQL
 * does that by itself only between statements: none of its timeouts ends a session that stopped
 * halfway through sending a statement, or through reading its rows.
 */
final class StallWatch implements AutoCloseable {
  /** A stalled process must lose its locks before a survivor needs them to take over. */
  static final int STALL_MS = 3000;

  private static final Logger LOG = LogManager.getLogger(StallWatch.class);
  private static final int PERIOD_MS = 250;

  private record Writer(int backendPid, long beganNanos) {}

  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(SqlStore.daemon("store-watch"));
  private final Jdbi otherConnection;
  private volatile @Nullable Writer writer;
  private boolean started;

  StallWatch(Jdbi otherConnection) {
    this.otherConnection = otherConnection;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The check catches its own failures.
  void onBegin(Handle db) {
    if (!Dialect.isPostgres(db)) {
      return;
    }
    try {
      int pid = db.getConnection().unwrap(PGConnection.class).getBackendPID();
      writer = new Writer(pid, System.nanoTime());
    } catch (SQLException e) {
      throw new ConnectionException(e);
    }
    if (!started) {
      started = true;
      thread.scheduleWithFixedDelay(this::check, PERIOD_MS, PERIOD_MS, TimeUnit.MILLISECONDS);
    }
  }

  void onEnd() {
    writer = null;
  }

  private void check() {
    Writer slow = writer;
    if (slow == null
        || TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - slow.beganNanos) < PERIOD_MS) {
      return;
    }
    try (Handle db = otherConnection.open()) {
      db.select(
              """
              SELECT pid, pg_terminate_backend(pid) FROM pg_stat_activity
              WHERE pid = ANY (pg_blocking_pids(?)) AND usename = session_user
                AND state = 'active' AND wait_event_type = 'Client'
                AND state_change < now() - ? * interval '1 millisecond'""",
              slow.backendPid,
              STALL_MS)
          .map((row, unused) -> row.getInt("pid"))
          .forEach(pid -> LOG.warn("Ended PostgreSQL's session {}, which stalled with locks", pid));
    } catch (RuntimeException e) {
      LOG.debug("Cannot look for stalled sessions: {}", Throwables.getRootCause(e).toString());
    }
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
