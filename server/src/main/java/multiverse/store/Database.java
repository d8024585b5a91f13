package multiverse.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.SqlStatements;
import org.jspecify.annotations.Nullable;

/** A migrated database, with one connection for this process's writer and one for its reader. */
public final class Database implements AutoCloseable {
  private static final int CONNECT_TIMEOUT_MS = 2000;

  /**
   * Transactions are begun and ended in SQL. Through JDBC, SQLite's driver takes the write lock
   * again after each commit, and reports a commit as failed if it cannot.
   */
  record TransactionSql(String beginOne, String beginGroup, String commit) {}

  private final HikariDataSource pool;
  private final Jdbi jdbi;

  /** Made without a configuration, it connects only when it is first used. */
  private final HikariDataSource readPool = new HikariDataSource();

  private final Jdbi readJdbi = keepingStatements(readPool);
  private final StallWatch stallWatch = new StallWatch(readJdbi);
  private final Syncer.Disk disk;
  private final TransactionSql sql;

  Database(DataSource source, @Nullable String sessionSql, TransactionSql sql, Syncer.Disk disk) {
    HikariConfig config = new HikariConfig();
    config.setPoolName("store");
    config.setDataSource(source);
    config.setMaximumPoolSize(1);
    config.setConnectionTimeout(CONNECT_TIMEOUT_MS);
    config.setValidationTimeout(CONNECT_TIMEOUT_MS / 2);
    config.setConnectionInitSql(sessionSql);
    config.copyStateTo(readPool);
    readPool.setPoolName("store-read");
    this.disk = disk;
    pool = new HikariDataSource(config);
    jdbi = keepingStatements(pool);
    this.sql = sql;
  }

  private static Jdbi keepingStatements(DataSource oneConnection) {
    SqliteStatements statements = new SqliteStatements();
    return Jdbi.create(oneConnection)
        .setStatementBuilderFactory(connection -> statements)
        // The pool knows nothing of kept statements, and could not close one that was left open.
        .configure(SqlStatements.class, config -> config.setAttachAllStatementsForCleanup(true));
  }

  /** Throws if the database is away or stays locked. */
  Transaction begin(int calls) {
    Transaction transaction = new Transaction(jdbi.open());
    try {
      transaction.handle.execute(calls == 1 ? sql.beginOne : sql.beginGroup);
      stallWatch.onBegin(transaction.handle);
      return transaction;
    } catch (RuntimeException e) {
      transaction.close();
      throw e;
    }
  }

  Handle openToRead() {
    return readJdbi.open();
  }

  /** The next transaction gets a new connection. */
  void dropConnections() {
    pool.getHikariPoolMXBean().softEvictConnections();
  }

  void sync() throws IOException {
    disk.sync();
  }

  @Override
  public void close() {
    stallWatch.close();
    readPool.close();
    pool.close();
  }

  /** Rolls back on closing, unless it was committed. */
  final class Transaction implements AutoCloseable {
    private final Handle handle;
    private boolean committed;

    private Transaction(Handle handle) {
      this.handle = handle;
    }

    Handle handle() {
      return handle;
    }

    void commit() {
      handle.execute(sql.commit);
      committed = true;
    }

    @Override
    public void close() {
      stallWatch.onEnd();
      try (handle) {
        if (!committed) {
          handle.execute("ROLLBACK");
        }
      } catch (RuntimeException e) {
        // The connection's state is unknown, and closing it ends any transaction.
        dropConnections();
      }
    }
  }
}
