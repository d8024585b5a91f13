package multiverse.app.simulation;

import com.google.protobuf.InvalidProtocolBufferException;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import multiverse.protocol.DatumMap;
import multiverse.store.MemoryDatabase;
import multiverse.store.Store;
import multiverse.wire.Data;
import org.jdbi.v3.core.Handle;
import org.sqlite.SQLiteConnection;

/** The real schema in an in-memory SQLite database, reached after a delay or not at all. */
public final class SimStore implements AutoCloseable {
  public int maxDelayMs = 2;
  public boolean down;

  /** The share of calls that are committed, and fail all the same. */
  public double lostAnswerRate;

  /** Is told of each process whose call has changed a row. */
  public BiConsumer<SimProcess, String> onWrite = (process, callName) -> {};

  private final Timeline time;
  private final RandomGenerator random;
  private final Handle db = MemoryDatabase.create().open();

  SimStore(Timeline time, RandomGenerator random) {
    this.time = time;
    this.random = random;
  }

  public Handle db() {
    return db;
  }

  /** How much of an item a character holds, which is {@code atFirst} before its first change. */
  public long held(long oid, String item, long atFirst) {
    return db.select(
            "SELECT COALESCE((SELECT amount FROM holdings WHERE oid = i.oid AND item = ?), 0) FROM"
                + " inventories i WHERE oid = ?",
            item,
            oid)
        .mapTo(Long.class)
        .findOne()
        .orElse(atFirst);
  }

  /** A character's stored properties. */
  public Map<String, Object> propertiesOf(long oid) {
    byte[] bytes =
        db.select("SELECT properties FROM characters WHERE oid = ?", oid).mapTo(byte[].class).one();
    try {
      return bytes == null ? Map.of() : Data.decodeFields(DatumMap.parseFrom(bytes).getFieldsMap());
    } catch (InvalidProtocolBufferException e) {
      throw new AssertionError(e);
    }
  }

  public Store connect(SimProcess process) {
    return new Store() {
      private long lastMs;

      @Override
      public <T> CompletableFuture<T> submit(String callName, Function<Handle, T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        lastMs = Math.max(lastMs, time.nowMs() + random.nextInt(maxDelayMs + 1));
        // What has been sent is committed even if its sender has stalled or died since.
        time.at(lastMs, () -> process.run(commit(process, callName, work, result)));
        return result;
      }
    };
  }

  /** Returns what the process does when it gets the answer. */
  private <T> Runnable commit(
      SimProcess process, String callName, Function<Handle, T> work, CompletableFuture<T> result) {
    try {
      if (down || process.cutFromStore) {
        throw new IllegalStateException("the database is down");
      }
      long before = changedRows();
      T answer = db.inTransaction(work::apply);
      if (changedRows() != before) {
        onWrite.accept(process, callName);
      }
      if (lostAnswerRate > 0 && random.nextDouble() < lostAnswerRate) {
        throw new IllegalStateException("the answer to the commit was lost");
      }
      return () -> result.complete(answer);
    } catch (IllegalStateException e) {
      return () -> result.completeExceptionally(e);
    }
  }

  private long changedRows() {
    try {
      return db.getConnection().unwrap(SQLiteConnection.class).getDatabase().total_changes();
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public void close() throws SQLException {
    db.getConnection().close();
  }
}
