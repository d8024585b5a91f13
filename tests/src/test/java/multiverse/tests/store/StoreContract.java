package multiverse.tests.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import multiverse.settings.Settings;
import multiverse.store.Databases;
import multiverse.store.SqlStore;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the store promises, on either database. */
abstract class StoreContract {
  @TempDir Path folder;
  SqlStore store;

  abstract Settings settings();

  SqlStore open() throws IOException {
    return new SqlStore(Databases.open(settings(), folder.resolve("new folder/world.db")));
  }

  @BeforeEach
  void createTable() throws IOException {
    store = open();
    call(
        db ->
            db.execute("DROP TABLE IF EXISTS notes")
                + db.execute("CREATE TABLE notes (id BIGINT PRIMARY KEY, body TEXT)"));
  }

  @AfterEach
  void close() {
    store.close();
  }

  <T> T call(Function<Handle, T> work) {
    return store.submit("call", work).join();
  }

  CompletableFuture<Integer> insert(long id) {
    return store.submit("insert", db -> db.execute("INSERT INTO notes (id) VALUES (?)", id));
  }

  List<Long> ids() {
    return call(db -> db.select("SELECT id FROM notes ORDER BY id").mapTo(Long.class).list());
  }

  /** Keeps the writer busy until the result is completed, so that later calls queue up. */
  CompletableFuture<Void> holdWriter() {
    CompletableFuture<Void> entered = new CompletableFuture<>();
    CompletableFuture<Void> release = new CompletableFuture<>();
    store.submit("hold", db -> entered.complete(null) && release.join() == null);
    entered.join();
    return release;
  }

  @Test
  void queuedCallsRunInOrderAndCommitTogether() {
    CompletableFuture<Void> hold = holdWriter();
    long commits = store.getCommits();
    List<CompletableFuture<Long>> counts = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      insert(i);
      counts.add(
          store.submit(
              "count", db -> db.select("SELECT count(*) FROM notes").mapTo(Long.class).one()));
    }
    hold.complete(null);
    assertThat(counts.stream().map(CompletableFuture::join))
        .isEqualTo(LongStream.rangeClosed(1, 50).boxed().toList());
    assertThat(store.getCommits() - commits).isEqualTo(2);
    assertThat(store.getCallsByName()).containsEntry("insert", 50L);
    assertThat(store.getMicrosByName().get("insert")).isPositive();
  }

  @Test
  void aFailingCallIsUndoneAndHarmsNoOtherInItsGroup() {
    CompletableFuture<Void> hold = holdWriter();
    insert(1);
    CompletableFuture<Integer> duplicate = insert(1);
    insert(2);
    CompletableFuture<Integer> halfDone =
        store.submit(
            "half",
            db ->
                db.execute("INSERT INTO notes (id) VALUES (3)")
                    / db.execute("DELETE FROM notes WHERE id = 99"));
    insert(4);
    hold.complete(null);
    assertThat(ids()).containsExactly(1L, 2L, 4L);
    assertThat(duplicate).isCompletedExceptionally();
    assertThatThrownBy(halfDone::join).hasCauseInstanceOf(ArithmeticException.class);
    assertThat(store.getFailedCalls()).isEqualTo(2);
  }

  @Test
  void aFullQueueRefusesAtOnce() {
    CompletableFuture<Void> hold = holdWriter();
    IntStream.range(0, 50_000).forEach(i -> store.submit("idle", db -> i));
    CompletableFuture<Integer> refused = insert(1);
    assertThat(refused).isCompletedExceptionally();
    hold.complete(null);
    assertThatThrownBy(refused::join).hasCauseInstanceOf(RejectedExecutionException.class);
    assertThat(store.getRefusedCalls()).isEqualTo(1);
  }

  @Test
  void closingFinishesTheQueueAndTextComesBackUnchanged() throws IOException {
    String text = "你好 😀 é'); DROP TABLE notes; --";
    store.submit("insert", db -> db.execute("INSERT INTO notes VALUES (1, ?)", text));
    store.close();
    assertThat(insert(2)).isCompletedExceptionally();
    store = open();
    assertThat(
            this.<String>call(db -> db.select("SELECT body FROM notes").mapTo(String.class).one()))
        .isEqualTo(text);
  }

  @Test
  void twoWritersLoseNoUpdate() throws IOException {
    insert(0).join();
    try (SqlStore other = open()) {
      IntStream.range(0, 600)
          .mapToObj(
              i ->
                  (i % 2 == 0 ? store : other)
                      .submit("raise", db -> db.execute("UPDATE notes SET id = id + 1")))
          .toList()
          .forEach(CompletableFuture::join);
    }
    assertThat(ids()).containsExactly(600L);
  }
}
