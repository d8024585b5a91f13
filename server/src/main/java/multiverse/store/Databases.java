package multiverse.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import javax.sql.DataSource;
import multiverse.settings.Settings;
import multiverse.settings.Urls;
import multiverse.store.Database.TransactionSql;
import org.apache.logging.log4j.LogManager;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfoService;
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

  /** How long the driver remembers which of several hosts is the primary. */
  private static final int HOST_RECHECK_S = 1;

  /** With synchronous_commit off, PostgreSQL would answer before a commit is on its disk. */
  private static final String POSTGRES_SESSION =
      "SET idle_in_transaction_session_timeout = "
          + StallWatch.STALL_MS
          + "; SET lock_timeout = "
          + LOCK_WAIT_MS
          + "; SELECT set_config('synchronous_commit',"
          + " replace(current_setting('synchronous_commit'), 'off', 'on'), false)";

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
      throw new IOException(
          "cannot open the database "
              + Urls.withoutSecrets(url)
              + ": "
              + Throwables.getRootCause(e).getMessage(),
          e);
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
    SqliteFiles.createIfAbsent(file);
    SQLiteDataSource source = sqliteSource(file.toString());
    source.getConfig().setJournalMode(SQLiteConfig.JournalMode.WAL);
    source.getConfig().setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
    // On SQLite, Flyway does not keep two processes from migrating at once.
    try (FileChannel lock = FileChannel.open(Path.of(file + ".lock"), CREATE, WRITE)) {
      lock.lock();
      Flyway flyway = migrations(source);
      backUpBeforeUpgrade(file, flyway.info());
      flyway.migrate();
    }
    SqliteFiles.closeToOthers(file);
    Path log = Path.of(file.toRealPath() + "-wal");
    return new Database(source, null, SQLITE_TRANSACTIONS, () -> syncLog(log));
  }

  /** The name does not begin with the database's, since a restore deletes all files that do. */
  private static void backUpBeforeUpgrade(Path file, MigrationInfoService schema)
      throws IOException {
    if (schema.current() == null || schema.pending().length == 0) {
      return;
    }
    String world = MoreFiles.getNameWithoutExtension(file);
    Path copy = file.resolveSibling(world + ".schema-" + schema.current().getVersion() + ".backup");
    try {
      Backup.replace(file, copy);
    } catch (IOException e) {
      throw new IOException(
          "it was not upgraded, because the backup " + copy + " failed: " + e.getMessage());
    }
    LogManager.getLogger(Databases.class)
        .warn("Upgrading the database's schema. The world as it was is in {}", copy);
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
    try {
      source.setUrl(url);
    } catch (IllegalArgumentException e) {
      // The driver's message has the whole URL.
      throw new IllegalArgumentException("the URL is malformed; in a parameter, write % as %25");
    }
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
    source.setTargetServerType("primary");
    source.setHostRecheckSeconds(HOST_RECHECK_S);
    migrations(source).migrate();
    source.setSocketTimeout(SILENCE_TIMEOUT_S);
    // PostgreSQL has synced a commit before it answers.
    return new Database(source, POSTGRES_SESSION, POSTGRES_TRANSACTIONS, () -> {});
  }

  static Flyway migrations(DataSource source) {
    return Flyway.configure()
        .dataSource(source)
        .javaMigrations(new SkeletonMigration(), new SerialMigration())
        .load();
  }
}
