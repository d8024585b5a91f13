package multiverse.simulation;

import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import multiverse.store.Databases;
import multiverse.store.Store;
import org.jdbi.v3.core.Handle;

/** The real schema in an in-memory SQLite database, reached after a delay or not at all. */
public final class SimStore implements AutoCloseable {
  public int maxDelayMs = 2;
  public boolean down;

  private final Timeline time;
  private final RandomGenerator random;
  private final Handle db = Databases.inMemory().open();

  SimStore(Timeline time, RandomGenerator random) {
    this.time = time;
    this.random = random;
  }

  public Handle db() {
    return db;
  }

  Store connect(SimProcess process) {
    return new Store() {
      private long lastMs;

      @Override
      public <T> CompletableFuture<T> submit(String callName, Function<Handle, T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        lastMs = Math.max(lastMs, time.nowMs() + random.nextInt(maxDelayMs + 1));
        time.at(
            lastMs,
            () ->
                process.run(
                    () -> {
                      try {
                        if (down) {
                          throw new IllegalStateException("the database is down");
                        }
                        result.complete(db.inTransaction(work::apply));
                      } catch (IllegalStateException e) {
                        result.completeExceptionally(e);
                      }
                    }));
        return result;
      }
    };
  }

  @Override
  public void close() throws SQLException {
    db.getConnection().close();
  }
}
