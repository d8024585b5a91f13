package multiverse.tests.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import multiverse.cluster.messages.Epochs;
import multiverse.game.characters.PositionTable;
import multiverse.game.economy.Catalogue;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.EntityKind;
import multiverse.roles.world.saving.ManagerWrites;
import multiverse.settings.Settings;
import multiverse.store.Databases;
import multiverse.store.SqlStore;
import multiverse.store.Store;
import multiverse.tests.harness.Postgres;
import multiverse.tests.harness.Run;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Stalled clients, standbys, and servers that are not set up as the store needs them. */
class PostgresFailureTest {
  private static Postgres postgres;

  @BeforeAll
  static void startPostgres() throws IOException {
    postgres = new Postgres();
    postgres.execute("CREATE DATABASE world");
    try (SqlStore store = open(postgres.port())) {
      store.submit("create", db -> db.execute("CREATE TABLE notes (id BIGINT, body TEXT)")).join();
      store.submit("populate", PostgresFailureTest::populate).join();
    }
  }

  @AfterAll
  static void stopPostgres() throws IOException {
    if (postgres != null) {
      postgres.close();
    }
  }

  @AfterEach
  void resetSettings() {
    postgres.execute("ALTER SYSTEM RESET ALL", "SELECT pg_reload_conf()");
  }

  private static SqlStore open(int... ports) throws IOException {
    List<String> hosts = Arrays.stream(ports).mapToObj(p -> "127.0.0.1:" + p).toList();
    Settings settings =
        Settings.DEFAULTS
            .with(
                "multiverse.db_url", "jdbc:postgresql://" + String.join(",", hosts) + "/world", "")
            .with("multiverse.db_user", Postgres.USER, "")
            .with("multiverse.db_password", Postgres.PASSWORD, "");
    return new SqlStore(Databases.open(settings, Path.of("unused")));
  }

  private static CompletableFuture<Integer> insert(SqlStore store, long id) {
    return store.submitDurably("insert", db -> db.execute("INSERT INTO notes VALUES (?)", id));
  }

  private static long count(SqlStore store, String rows) {
    return store
        .read(
            "count",
            db -> db.select("SELECT count(*) FROM (" + rows + ") AS found").mapTo(Long.class).one())
        .join();
  }

  @Test
  void aSaveThatStallsHalfSentLocksNoCharacter() throws IOException {
    List<PositionTable.Save> saves =
        LongStream.rangeClosed(1, 500)
            .mapToObj(
                oid ->
                    new PositionTable.Save(
                        Appearance.newBuilder().setOid(oid).setKind(EntityKind.PLAYER).build(),
                        Epochs.of(1, 9),
                        0,
                        Motion.standing(new Point(oid, 0, 0), 0, 0),
                        Map.of(),
                        false))
            .toList();
    try (SqlStore other = open(postgres.port());
        StallingRelay relay = new StallingRelay(postgres.port());
        SqlStore stalling = open(relay.port())) {

      CompletableFuture<Void> stalled = relay.stallAfter(12_000);
      var saved = stalling.submit("save", db -> PositionTable.save(db, saves));
      try {
        assertThat(stalled).succeedsWithin(Run.PATIENCE);
        assertThat(count(other, "SELECT 1 FROM characters FOR UPDATE SKIP LOCKED")).isEqualTo(500);
      } finally {
        relay.wake();
      }
      assertThat(saved).succeedsWithin(Run.PATIENCE).isEqualTo(List.of());
      assertThat(count(other, "SELECT 1 FROM characters WHERE x = oid")).isEqualTo(500);
    }
  }

  private static int populate(Handle db) {
    return db.execute(
        """
        INSERT INTO characters (oid, account_id, name, name_key)
        SELECT n, n, n, n FROM generate_series(1, 500) AS n""");
  }

  @Test
  void aWriterThatStallsInsideAStatementLosesTheLocksOfEarlierOnes() throws IOException {
    try (SqlStore other = open(postgres.port());
        StallingRelay relay = new StallingRelay(postgres.port());
        SqlStore stalling = open(relay.port())) {
      insert(other, 1).join();
      CompletableFuture<Void> stalled = relay.stallAfter(20_000);
      CompletableFuture<Integer> late =
          stalling.submit(
              "late",
              db ->
                  db.execute("UPDATE notes SET id = 2 WHERE id = 1")
                      + db.execute("UPDATE notes SET body = ? WHERE id = 2", "x".repeat(100_000)));
      try {
        assertThat(stalled).succeedsWithin(Run.PATIENCE);
        assertThat(other.submit("rival", db -> db.execute("UPDATE notes SET id = 3 WHERE id = 1")))
            .succeedsWithin(Run.PATIENCE)
            .isEqualTo(1);
      } finally {
        relay.wake();
      }
      assertThat(late).succeedsWithin(Run.PATIENCE).as("rows changed when run again").isEqualTo(0);
    }
  }

  @Test
  void aWorldManagerThatStallsWithTheLedgersLocksIsTakenOver() throws IOException {
    try (SqlStore other = open(postgres.port());
        StallingRelay relay = new StallingRelay(postgres.port());
        SqlStore stalling = open(relay.port())) {
      Store fenced = ManagerWrites.join(stalling, "stalling");
      CompletableFuture<Void> stalled = relay.stallAfter(50_000);
      CompletableFuture<Boolean> late =
          fenced.submitDurably(
              "pay",
              db ->
                  pay(db, 1, 10)
                      && db.execute("UPDATE notes SET body = ? WHERE id < 0", "x".repeat(100_000))
                          == 0);
      try {
        assertThat(stalled).succeedsWithin(Run.PATIENCE);
        assertThat(other.submit("expel", ManagerWrites::expelAll)).succeedsWithin(Run.PATIENCE);
        assertThat(ManagerWrites.join(other, "heir").submitDurably("pay", db -> pay(db, 1, 11)))
            .succeedsWithin(Run.PATIENCE)
            .isEqualTo(true);
      } finally {
        relay.wake();
      }
      assertThatThrownBy(late::join).hasMessageContaining("stalling has lost its territory");
      assertThat(count(other, "SELECT 1 FROM holdings WHERE oid = 1 AND amount = 11")).isOne();
    }
  }

  private static boolean pay(Handle db, long oid, int coins) {
    return ManagerWrites.pay(db, Catalogue.EMPTY, oid, 9, coins);
  }

  @Test
  void aTakeoverWaitsForWritesUnderWayAndIsNotOvertakenByLaterOnes() throws IOException {
    String waiting = "SELECT 1 FROM pg_locks WHERE NOT granted";
    try (SqlStore first = open(postgres.port());
        SqlStore second = open(postgres.port());
        SqlStore heir = open(postgres.port())) {
      Store busy = ManagerWrites.join(first, "first");
      Store busyToo = ManagerWrites.join(second, "second");
      CompletableFuture<Void> entered = new CompletableFuture<>();
      CompletableFuture<Void> release = new CompletableFuture<>();
      CompletableFuture<Boolean> underWay =
          busy.submit("slow", db -> entered.complete(null) && release.join() == null);
      CompletableFuture<Boolean> later;
      try {
        entered.join();
        heir.submit("expel", ManagerWrites::expelAll);
        Run.eventually(() -> assertThat(count(heir, waiting)).isOne());
        later = busyToo.submit("later", db -> true);
        Run.eventually(() -> assertThat(later.isDone() || count(heir, waiting) == 2).isTrue());
      } finally {
        release.complete(null);
      }
      assertThat(underWay).succeedsWithin(Run.PATIENCE);
      assertThatThrownBy(later::join).hasMessageContaining("second has lost its territory");
    }
  }

  @Test
  void writesFindThePrimaryAfterItsRestartAndAfterAFailover() throws IOException {
    try (Postgres standby = postgres.newStandby();
        SqlStore store = open(postgres.port(), standby.port())) {
      insert(store, 10).join();
      postgres.crash();
      try {
        assertThat(insert(store, 11)).failsWithin(Run.PATIENCE);
        assertThat(store.isAvailable()).isFalse();
      } finally {
        postgres.start();
      }
      Run.eventually(() -> assertThat(insert(store, 12)).succeedsWithin(Run.PATIENCE));

      postgres.crash();
      try {
        standby.promote();
        Run.eventually(() -> assertThat(insert(store, 13)).succeedsWithin(Run.PATIENCE));
        assertThat(store.isAvailable()).isTrue();
      } finally {
        postgres.start();
      }
    }
  }

  @Test
  void aServerThatTurnsReadOnlyIsUnavailableUntilItTakesWritesAgain() throws IOException {
    try (SqlStore store = open(postgres.port())) {
      postgres.execute(
          "ALTER SYSTEM SET default_transaction_read_only = on", "SELECT pg_reload_conf()");
      Run.eventually(() -> assertThat(insert(store, 20)).failsWithin(Run.PATIENCE));
      assertThat(store.isAvailable()).isFalse();
      resetSettings();
      Run.eventually(() -> assertThat(store.isAvailable()).isTrue());
      assertThat(insert(store, 21)).succeedsWithin(Run.PATIENCE);
    }
  }

  @Test
  void aDurableCallOutlastsACrashThoughTheServerCommitsLazily() throws IOException {
    postgres.execute(
        "ALTER SYSTEM SET synchronous_commit = off",
        "ALTER SYSTEM SET wal_writer_delay = '10s'",
        "SELECT pg_reload_conf()");
    try (SqlStore store = open(postgres.port())) {
      Store fenced = ManagerWrites.join(store, "lazy");
      LongStream.range(100, 120).forEach(id -> insert(store, id).join());
      fenced.submitDurably("pay", db -> pay(db, 2, 12)).join();
      postgres.crash();
    }
    postgres.start();
    try (SqlStore store = open(postgres.port())) {
      assertThat(count(store, "SELECT 1 FROM notes WHERE id >= 100")).isEqualTo(20);
      assertThat(count(store, "SELECT 1 FROM holdings WHERE oid = 2 AND amount = 12")).isOne();
      assertThat(store.read("read", db -> ManagerWrites.paid(db, 2)).join()).isEqualTo(12);
    }
  }
}
