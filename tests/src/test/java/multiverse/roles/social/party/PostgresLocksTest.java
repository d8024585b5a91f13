package multiverse.roles.social.party;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import multiverse.cluster.messages.Placement;
import multiverse.game.accounts.AccountChanges;
import multiverse.game.accounts.AccountName;
import multiverse.game.changes.ChangeTable;
import multiverse.game.changes.Locks;
import multiverse.game.characters.CharacterTable;
import multiverse.game.economy.Audit;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.Ledger;
import multiverse.game.economy.Trades;
import multiverse.game.hooks.Declined;
import multiverse.game.matches.MatchResults;
import multiverse.game.matches.MatchTable;
import multiverse.game.matches.SeatTable;
import multiverse.protocol.Goods;
import multiverse.protocol.MatchInfo;
import multiverse.protocol.MatchMode;
import multiverse.protocol.TradeAnswer;
import multiverse.protocol.TradeOffer;
import multiverse.settings.Settings;
import multiverse.store.Databases;
import multiverse.store.Rows;
import multiverse.tests.harness.Postgres;
import multiverse.tests.harness.Run;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes on PostgreSQL wait only for those that concern the same characters. */
class PostgresLocksTest {
  private static final Goods COIN = Goods.newBuilder().setCoins(1).build();
  private static final Catalogue CATALOGUE =
      new Catalogue(Map.of(), Goods.newBuilder().setCoins(1000).build());
  private static Postgres postgres;

  @BeforeAll
  static void createCharacters(@TempDir Path folder) throws IOException {
    postgres = new Postgres();
    Settings settings = Settings.DEFAULTS;
    for (Map.Entry<String, String> setting : postgres.settings().entrySet()) {
      settings = settings.with(setting.getKey(), setting.getValue(), "the test");
    }
    Databases.open(settings, folder).close();
    try (Handle db = connect()) {
      LongStream.rangeClosed(1, 20)
          .forEach(oid -> CharacterTable.create(db, oid, name(oid), Map.of()));
    }
  }

  @AfterAll
  static void stopPostgres() throws IOException {
    if (postgres != null) {
      postgres.close();
    }
  }

  @Test
  void othersGoOnWhileOneTransactionStallsAndReadersMissNeither() {
    try (Handle stalled = connect();
        Handle other = connect();
        Handle reader = connect()) {
      String start = ChangeTable.since(reader, null).place();
      stalled.begin();
      changeEverything(stalled, 1, 2);

      other.execute("SET lock_timeout = 200");
      other.useTransaction(db -> changeEverything(db, 3, 4));
      for (Consumer<Handle> blocked :
          List.<Consumer<Handle>>of(
              db -> Ledger.grant(db, CATALOGUE, 2, "late", COIN, 0),
              db -> trade(db, 3, 1, "late"),
              db -> new PartyChange(db).leave(2),
              db -> new MatchResults(db, CATALOGUE, 0).callTime(1))) {
        assertThatThrownBy(() -> other.useTransaction(blocked::accept))
            .hasMessageContaining("lock timeout");
      }

      ChangeTable.News first = ChangeTable.since(reader, start);
      assertThat(first.changes()).containsExactlyInAnyOrderElementsOf(everythingOf(3, 4));
      stalled.commit();
      ChangeTable.News second = ChangeTable.since(reader, first.place());
      assertThat(second.changes()).containsExactlyInAnyOrderElementsOf(everythingOf(1, 2));
      assertThat(ChangeTable.since(reader, second.place()).changes()).isEmpty();
    }
  }

  /** A deadlock would fail its transaction, since nothing here tries again. */
  @Test
  void racingChangesNeverDeadlockAndKeepTheRules() {
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      CompletableFuture.allOf(
              LongStream.range(0, 4)
                  .mapToObj(
                      seed -> CompletableFuture.runAsync(() -> race(new Random(seed)), threads))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } finally {
      threads.shutdown();
    }
    try (Handle db = connect()) {
      assertThat(Audit.of(db).faults()).isEmpty();
    }
  }

  @Test
  void deletingAnAccountWaitsForItsNewCharacterAndHoldsNothingMeanwhile() {
    long account = new AccountName("ann").id();
    try (Handle creating = connect();
        Handle blocking = connect();
        Handle deleting = connect()) {
      CharacterTable.create(creating, account, "First", Map.of());
      long first = CharacterTable.list(creating, account).getCharacters(0).getOid();
      creating.execute("INSERT INTO blocked_players (blocker, blocked) VALUES (5, ?)", first);
      creating.begin();
      AccountChanges.lock(creating, account);
      CharacterTable.create(creating, account, "Second", Map.of());
      blocking.begin();
      Locks.take(blocking, List.of(5L));

      CompletableFuture<List<Long>> deletion =
          CompletableFuture.supplyAsync(
              () -> deleting.inTransaction(db -> AccountChanges.delete(db, account)));
      awaitWaiterOf(creating);
      creating.commit();
      awaitWaiterOf(blocking);
      // Locks are taken in order, so the deletion cannot have this one yet.
      blocking.execute("SET lock_timeout = 200");
      Locks.take(blocking, List.of(first));
      blocking.commit();
      assertThat(deletion.join()).hasSize(2);
      assertThat(CharacterTable.list(creating, account).getCharactersList()).isEmpty();
    }
  }

  private static void awaitWaiterOf(Handle holder) {
    String waiters =
        "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))";
    Run.eventually(() -> assertThat(Rows.exist(holder, waiters)).isTrue());
  }

  private static void race(Random random) {
    try (Handle db = connect()) {
      for (int i = 0; i < 100; i++) {
        long one = 11 + random.nextInt(6);
        long other = 11 + random.nextInt(6);
        switch (random.nextInt(5)) {
          case 0 -> attempt(db, () -> trade(db, one, other, "race " + random.nextLong()));
          case 1, 2 -> attempt(db, () -> new PartyChange(db).leave(one));
          default -> {
            attempt(db, () -> new PartyChange(db).invite(one, other, name(other), 3, 1000));
            attempt(db, () -> new PartyChange(db).accept(other, name(one), 3, 0));
          }
        }
        assertThat(Rows.numbers(db, "SELECT COUNT(*) FROM party_members GROUP BY party"))
            .as("the sizes of parties")
            .isSubsetOf(2L, 3L);
      }
    }
  }

  private static void attempt(Handle db, Runnable change) {
    try {
      db.useTransaction(unused -> change.run());
    } catch (Declined expected) {
      // Most random changes break a rule.
    }
  }

  /** A grant, a trade, a party and a match, whose id is {@code one}. */
  private static void changeEverything(Handle db, long one, long other) {
    Ledger.grant(db, CATALOGUE, one, "gift", COIN, 0);
    trade(db, one, other, "offer");
    new PartyChange(db).invite(one, other, name(other), 3, 1000);
    new PartyChange(db).accept(other, name(one), 3, 0);
    MatchTable.add(
        db,
        MatchInfo.newBuilder()
            .setId(one)
            .setMode(MatchMode.newBuilder().setTeams(2).setReward(COIN))
            .build());
    SeatTable.add(db, one, one, 1, Placement.getDefaultInstance());
    SeatTable.add(db, other, one, 2, Placement.getDefaultInstance());
    new MatchResults(db, CATALOGUE, 0).decide(one, match -> 1);
  }

  private static List<ChangeTable.Change> everythingOf(long one, long other) {
    List<ChangeTable.Change> changes = new ArrayList<>();
    for (String subject :
        List.of(Ledger.SUBJECT, Trades.SUBJECT, PartyTable.SUBJECT, SeatTable.SUBJECT)) {
      changes.add(new ChangeTable.Change(one, subject));
      changes.add(new ChangeTable.Change(other, subject));
    }
    return changes;
  }

  private static void trade(Handle db, long from, long to, String key) {
    TradeOffer offer = TradeOffer.newBuilder().setKey(key).setTo(name(to)).setGive(COIN).build();
    long id = Trades.offer(db, CATALOGUE, from, offer, 0).trade().getId();
    Trades.answer(
        db, CATALOGUE, to, TradeAnswer.newBuilder().setTrade(id).setAccept(true).build(), 0);
  }

  private static String name(long oid) {
    return "Player " + oid;
  }

  private static Handle connect() {
    return Jdbi.open(postgres.url(), Postgres.USER, Postgres.PASSWORD);
  }
}
