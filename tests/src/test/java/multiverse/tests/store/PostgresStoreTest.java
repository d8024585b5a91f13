package multiverse.tests.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import multiverse.settings.Settings;
import multiverse.store.Databases;
import multiverse.store.SqlStore;
import multiverse.tests.harness.Postgres;
import multiverse.tests.harness.Run;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PostgresStoreTest extends StoreContract {
  private static Postgres postgres;

  @BeforeAll
  static void startPostgres() throws IOException {
    postgres = new Postgres();
  }

  @AfterAll
  static void stopPostgres() throws IOException {
    if (postgres != null) {
      postgres.close();
    }
  }

  @Override
  Settings settings() {
    Settings settings = Settings.DEFAULTS;
    for (Map.Entry<String, String> entry : postgres.settings().entrySet()) {
      settings = settings.with(entry.getKey(), entry.getValue(), "test");
    }
    return settings;
  }

  @Test
  void callsFailDuringAnOutageAndWorkAfterIt() {
    insert(1).join();
    postgres.crash();
    List<CompletableFuture<Integer>> lost =
        LongStream.range(100, 2000).mapToObj(this::insert).toList();
    Run.eventually(() -> assertThat(lost).allMatch(CompletableFuture::isCompletedExceptionally));
    assertThat(store.isAvailable()).isFalse();
    postgres.start();
    Run.eventually(() -> assertThat(insert(2)).succeedsWithin(Run.PATIENCE));
    assertThat(ids()).containsExactly(1L, 2L);
    assertThat(store.isAvailable()).isTrue();
  }

  @Test
  void aStalledWriterLosesItsLocks() throws IOException {
    insert(1).join();
    CompletableFuture<Void> locked = new CompletableFuture<>();
    CompletableFuture<Void> wake = new CompletableFuture<>();
    try (SqlStore stalled = open()) {
      CompletableFuture<Boolean> late =
          stalled.submit(
              "late",
              db ->
                  db.execute("UPDATE notes SET id = 2") == 1
                      && locked.complete(null)
                      && wake.join() == null);
      locked.join();
      try {
        call(db -> db.execute("UPDATE notes SET id = 3"));
      } finally {
        wake.complete(null);
      }
      assertThat(late).failsWithin(Run.PATIENCE);
    }
    assertThat(ids()).containsExactly(3L);
  }

  @Test
  void aGroupDoesNotKeepItsLocksWhileOneOfItsCallsWaits() throws IOException {
    insert(1).join();
    insert(2).join();
    CompletableFuture<Void> busy = new CompletableFuture<>();
    CompletableFuture<Void> rivalHasSecond = new CompletableFuture<>();
    CompletableFuture<Boolean> unused =
        store.submit("gather a group", db -> busy.complete(null) && rivalHasSecond.join() == null);
    busy.join();
    CompletableFuture<Integer> first = store.submit("first", db -> append(db, 1, "group"));
    CompletableFuture<Integer> second = store.submit("second", db -> append(db, 2, "group"));
    try (SqlStore other = open()) {
      CompletableFuture<Integer> rival =
          other.submit(
              "rival",
              db -> {
                append(db, 2, "rival");
                rivalHasSecond.complete(null);
                return first.join();
              });
      assertThat(CompletableFuture.allOf(rival, second)).succeedsWithin(Run.PATIENCE);
    }
    List<String> bodies =
        call(db -> db.select("SELECT body FROM notes ORDER BY id").mapTo(String.class).list());
    assertThat(bodies).containsExactly("group", "rival group");
  }

  private static int append(Handle db, long id, String word) {
    return db.execute("UPDATE notes SET body = concat_ws(' ', body, ?) WHERE id = ?", word, id);
  }

  @Test
  void aWrongPasswordIsNamedButNotShown() {
    Settings wrong =
        settings()
            .with("multiverse.db_password", "", "test")
            .with("multiverse.db_url", postgres.url() + "?password=guess", "test");
    assertThatThrownBy(() -> Databases.open(wrong, folder))
        .hasMessageContaining("password authentication failed")
        .hasMessageNotContaining("guess");
  }
}
