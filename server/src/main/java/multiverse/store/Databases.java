package multiverse.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.UUID;
import javax.sql.DataSource;
import multiverse.settings.Settings;
import multiverse.store.Database.TransactionSql;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.postgresql.ds.PGSimpleDataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** Opens SQLite or PostgreSQL, and brings the schema up to date. */
public final class Databases {
  private static final String SQLITE = "jdbc:sqlite:";
  private static final int LOCK_WAIT_MS = 5000;
  private static final int SILENCE_TIMEOUT_S = 10;

  /** A stalled process must lose its locks before a survivor needs them to take over. */
  private static final String POSTGRES_SESSION =
      "SET idle_in_transaction_session_timeout = 3000; SET lock_timeout = " + LOCK_WAIT_MS;

  /**
   * A group locks rows in the order its calls came, so two groups can deadlock, which PostgreSQL
   * finds only after a second. A group therefore gives up early, and the blocked call waits alone.
   * If work swallowed an error, a bare COMMIT would roll back and report success.
   */
  private static final TransactionSql POSTGRES_TRANSACTIONS =
      new TransactionSql("BEGIN", "BEGIN; SET LOCAL lock_timeout = 100", "SELECT 1; COMMIT");

  private static final TransactionSql SQLITE_TRANSACTIONS =
      new TransactionSql("BEGIN IMMEDIATE", "BEGIN IMMEDIATE", "COMMIT");

  private Databases() {}

  /** The exception's message is meant for the user. */
  public static Database open(Settings settings, Path defaultFile) throws IOException {
    String url = url(settings, defaultFile);
    try {
      Optional<Path> file = sqliteFile(settings, defaultFile);
      return file.isPresent() ? sqlite(file.get()) : postgres(url, settings);
    } catch (IOException | RuntimeException e) {
      String withoutCredentials = url.replaceFirst("\\?.*", "");
      throw new IOException(
          "cannot open the database "
              + withoutCredentials
              + ": "
              + Throwables.getRootCause(e).getMessage(),
          e);
    }
  }

  /**
   * A new, empty and migrated SQLite database in memory, for simulations. Every handle shares its
   * one connection, so use it from one thread. {@code open().getConnection().close()} frees it.
   */
  public static Jdbi inMemory() {
    DataSource source = sqliteSource("file:" + UUID.randomUUID() + "?mode=memory&cache=shared");
    try {
      // The database lasts as long as a connection to it does.
      Connection connection = source.getConnection();
      migrate(source);
      return Jdbi.create(connection);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A connection for long queries, which neither makes nor migrates a database. */
  public static Handle inspect(Settings settings, Path defaultFile) throws IOException {
    Optional<Path> file = sqliteFile(settings, defaultFile);
    if (file.isEmpty()) {
      return Jdbi.open(postgresSource(url(settings, defaultFile), settings));
    }
    if (!Files.exists(file.get())) {
      throw new IOException("there is no database at " + file.get());
    }
    return Jdbi.open(sqliteSource(file.get().toString()));
  }

  /** Empty for PostgreSQL. */
  static Optional<Path> sqliteFile(Settings settings, Path defaultFile) {
    return Optional.of(url(settings, defaultFile))
        .filter(url -> url.startsWith(SQLITE))
        .map(url -> Path.of(url.substring(SQLITE.length())).toAbsolutePath());
  }

  private static String url(Settings settings, Path defaultFile) {
    return settings.isSet(StoreSettings.URL)
        ? settings.get(StoreSettings.URL)
        : SQLITE + defaultFile;
  }

  private static Database sqlite(Path file) throws IOException {
    Files.createDirectories(file.resolve("..").normalize());
    SQLiteDataSource source = sqliteSource(file.toString());
    source.getConfig().setJournalMode(SQLiteConfig.JournalMode.WAL);
    source.getConfig().setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
    // On SQLite, Flyway does not keep two processes from migrating at once.
    try (FileChannel lock = FileChannel.open(Path.of(file + ".lock"), CREATE, WRITE)) {
      lock.lock();
      migrate(source);
    }
    Path log = Path.of(file.toRealPath() + "-wal");
    return new Database(source, null, SQLITE_TRANSACTIONS, () -> syncLog(log));
  }

  /**
   * This is the one sync that synchronous=FULL adds to NORMAL, but without the write lock held.
   * SQLite keeps no file locks on its log, so closing it here drops none.
   */
  private static void syncLog(Path log) throws IOException {
    try (FileChannel channel = FileChannel.open(log, WRITE)) {
      channel.force(false);
    } catch (NoSuchFileException checkpointed) {
      // The last connection has closed, which moved the log into the database and synced that.
    }
  }

  static SQLiteDataSource sqliteSource(String name) {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(LOCK_WAIT_MS);
    config.enforceForeignKeys(true);
    // Otherwise the driver follows each insert with a query of its own.
    config.setGetGeneratedKeys(false);
    SQLiteDataSource source = new SQLiteDataSource(config);
    source.setUrl(SQLITE + name);
    return source;
  }

  private static PGSimpleDataSource postgresSource(String url, Settings settings) {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setConnectTimeout(SILENCE_TIMEOUT_S);
    source.setUrl(url);
    if (settings.isSet(StoreSettings.USER)) {
      source.setUser(settings.get(StoreSettings.USER));
    }
    if (settings.isSet(StoreSettings.PASSWORD)) {
      source.setPassword(settings.get(StoreSettings.PASSWORD));
    }
    return source;
  }

  private static Database postgres(String url, Settings settings) {
    PGSimpleDataSource source = postgresSource(url, settings);
    migrate(source);
    source.setSocketTimeout(SILENCE_TIMEOUT_S);
    // PostgreSQL has synced a commit before it answers.
    return new Database(source, POSTGRES_SESSION, POSTGRES_TRANSACTIONS, () -> {});
  }

  private static void migrate(DataSource source) {
    Flyway.configure().dataSource(source).load().migrate();
  }
}
