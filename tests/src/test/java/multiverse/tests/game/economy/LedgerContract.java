package multiverse.tests.game.economy;

import static multiverse.tests.game.economy.RandomTraders.CATALOGUE;
import static multiverse.tests.game.economy.RandomTraders.NOW_MS;
import static multiverse.tests.game.economy.RandomTraders.TRADERS;
import static multiverse.tests.game.economy.RandomTraders.goods;
import static multiverse.tests.game.economy.RandomTraders.yes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import multiverse.cluster.messages.LedgerChange;
import multiverse.cluster.messages.RowChange;
import multiverse.game.changes.ValueDigests;
import multiverse.game.characters.CharacterTable;
import multiverse.game.characters.SessionTable;
import multiverse.game.economy.Amounts;
import multiverse.game.economy.Audit;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.InventoryTable;
import multiverse.game.economy.Ledger;
import multiverse.game.economy.Ledger.Status;
import multiverse.game.economy.ScriptChanges;
import multiverse.game.economy.Trades;
import multiverse.game.tables.RowTable;
import multiverse.protocol.CharacterList;
import multiverse.protocol.Goods;
import multiverse.protocol.Purchase;
import multiverse.protocol.Ticket;
import multiverse.protocol.Trade;
import multiverse.protocol.TradeAnswer;
import multiverse.protocol.TradeOffer;
import multiverse.protocol.UniqueItem;
import multiverse.roles.world.saving.ManagerWrites;
import multiverse.settings.Settings;
import multiverse.store.Databases;
import multiverse.store.Rows;
import multiverse.store.SqlStore;
import multiverse.store.Store;
import multiverse.tests.harness.Attributes;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import multiverse.wire.Data;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What the ledger promises, on either database. Each trader starts with 100 coins and 5 gems. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LedgerContract {
  private Path file;
  private SqlStore store;

  abstract Map<String, String> database() throws IOException;

  @BeforeAll
  void createTraders(@TempDir Path folder) throws IOException {
    file = folder.resolve("world.db");
    store = open();
    for (int oid = 1; oid <= TRADERS; oid++) {
      String name = "Trader " + oid;
      call(db -> CharacterTable.create(db, 1, name, Map.of()));
    }
  }

  @BeforeEach
  void emptyTheBooks() {
    for (String table :
        List.of("inventories", "holdings", "ledger_changes", "ledger_entries", "trades")) {
      call(db -> db.execute("DELETE FROM " + table));
    }
  }

  @Test
  void creatingAndDeletingCharactersGainsAnAccountNothing() {
    long starter = CATALOGUE.starter().getCoins();
    long misnamed = create(-5, "Misnamed");
    call(db -> CharacterTable.delete(db, -5, misnamed));
    long main = create(-5, "Main");
    handOverAndDelete(-5, "Main");
    assertThat(held(main).getCoins()).isEqualTo(starter);

    // Without a password, an account has one for each character that it holds at once.
    long bot = create(5, "Bot");
    handOverAndDelete(5, "Bot");
    assertThat(held(bot).getCoins()).isEqualTo(2 * starter);
    assertThat(call(Audit::of).faults()).isEmpty();
  }

  private void handOverAndDelete(long account, String heir) {
    for (int round = 0; round < 20; round++) {
      long mule = create(account, "Mule");
      TradeOffer offer =
          TradeOffer.newBuilder()
              .setKey("gift")
              .setTo(heir)
              .setGive(Goods.newBuilder().setCoins(CATALOGUE.starter().getCoins()))
              .build();
      Trade trade = call(db -> Trades.offer(db, CATALOGUE, mule, offer, 0)).trade();
      TradeAnswer yes = TradeAnswer.newBuilder().setTrade(trade.getId()).setAccept(true).build();
      call(db -> Trades.answer(db, CATALOGUE, trade.getRecipient(), yes, 0));
      call(db -> CharacterTable.delete(db, account, mule));
    }
  }

  private long create(long account, String name) {
    call(db -> CharacterTable.create(db, account, name, Map.of()));
    CharacterList all = call(db -> CharacterTable.list(db, account));
    return all.getCharacters(all.getCharactersCount() - 1).getOid();
  }

  @AfterAll
  void closeStore() {
    if (store != null) {
      store.close();
    }
  }

  @Test
  void aPurchaseIsMadeOnceForItsKey() {
    assertThat(buy("a", " Potion", 3).status()).isEqualTo(Status.APPLIED);
    assertThat(buy("a", "potion", 3).status()).isEqualTo(Status.REPEATED);
    assertThat(buy("a", "potion", 4).refusal()).contains("something else: 3 potion");
    Purchase again = purchase("a", "potion", 3);
    assertThat(call(db -> Ledger.buy(db, Catalogue.EMPTY, 1, again, NOW_MS)).status())
        .as("after the item was withdrawn")
        .isEqualTo(Status.REPEATED);
    assertThat(held(1)).isEqualTo(goods(70, "gem", 5).toBuilder().putItems("potion", 3).build());
    assertThat(grant(1, "a", goods(1)).status()).as("a script's key").isEqualTo(Status.APPLIED);
    assertThat(audit().faults()).isEmpty();
  }

  @Test
  void anEntitysSaveAndItsLedgerChangesAreStoredTogetherOrNotAtAll() {
    Store fenced = ManagerWrites.join(store, "payer");
    Function<Handle, Boolean> pay = db -> ManagerWrites.pay(db, CATALOGUE, 1, 2, 10);
    assertThat(fenced.submitDurably("pay", pay).join()).isTrue();
    assertThat(fenced.submitDurably("pay again", pay).join()).isTrue();
    assertPaidOnly(10);

    assertThat(
            fenced
                .submitDurably("former owner", db -> ManagerWrites.pay(db, CATALOGUE, 1, 1, 20))
                .join())
        .isFalse();
    assertPaidOnly(10);

    // The ledger's write fails after the character's row was written.
    assertThatThrownBy(
            fenced.submitDurably(
                    "broken",
                    db -> {
                      db.execute("CREATE UNIQUE INDEX one_of_a_kind ON ledger_changes (kind)");
                      return ManagerWrites.pay(db, CATALOGUE, 1, 2, 30);
                    })
                ::join)
        .hasMessageContaining("INSERT INTO ledger_changes");
    assertPaidOnly(10);

    call(ManagerWrites::expelAll);
    assertThatThrownBy(
            fenced.submitDurably("expelled", db -> ManagerWrites.pay(db, CATALOGUE, 1, 2, 40))
                ::join)
        .hasMessageContaining("payer has lost its territory");
    assertPaidOnly(10);
    assertThat(audit().faults()).isEmpty();
  }

  private void assertPaidOnly(long coins) {
    assertThat(held(1).getCoins()).isEqualTo(100 + coins);
    assertThat(store.read("read", db -> ManagerWrites.paid(db, 1)).join()).isEqualTo(coins);
  }

  @Test
  void aRefusalNamesItsCauseAndChangesNothing() {
    assertThat(buy("a", "potion", 11).refusal()).isEqualTo("You have fewer than 110 coins");
    assertThat(buy("a", "gem", 1).refusal()).contains("not for sale");
    assertThat(buy("a", "wand'; --\0", 1).refusal()).contains("no item");
    assertThat(buy("a", "horse", 2).refusal()).contains("no room for more than 1 horse");
    for (long count : new long[] {0, -1, Long.MAX_VALUE, Long.MIN_VALUE}) {
      assertThat(buy("a", "potion", count).refusal()).contains("A purchase is of 1 to");
    }
    for (String key : List.of("", "a\0", "k".repeat(101))) {
      assertThat(buy(key, "potion", 1).refusal()).contains("A key has");
    }
    Purchase stingy = purchase("a", "potion", 1).toBuilder().setMaxPrice(9).build();
    assertThat(call(db -> Ledger.buy(db, CATALOGUE, 1, stingy, NOW_MS)).refusal())
        .contains("now costs 10");
    assertThat(grant(1, "a", goods(-1)).refusal()).contains("not -1");
    assertThat(grant(1, "a", goods(Amounts.MAX)).refusal()).contains("no room");
    assertThat(grant(99, "a", goods(1)).refusal()).contains("no character");
    assertThat(take(1, goods(1, "gem", 6)).refusal()).contains("fewer than 6 gem");
    assertThat(held(1)).isEqualTo(CATALOGUE.starter());
    assertThat(buy("a", "potion", 10).status()).isEqualTo(Status.APPLIED);
  }

  @Test
  void aTradeIsMadeOnceAndOnlyByItsRecipient() {
    long id = offer("k", goods(30), goods(0, "GEM", 2)).trade().getId();
    assertThat(offer("k", goods(30), goods(0, "gem", 2)).trade().getId()).isEqualTo(id);
    assertThat(offer("k", goods(31), goods(0)).change().refusal()).contains("another offer");
    assertThat(answer(1, yes(id), NOW_MS).refusal()).contains("Only Trader 2");
    assertThat(answer(3, yes(id), NOW_MS).refusal()).contains("no trade");
    assertThat(answer(2, yes(id), NOW_MS).status()).isEqualTo(Status.APPLIED);
    assertThat(answer(2, yes(id), NOW_MS).status()).isEqualTo(Status.REPEATED);
    assertThat(answer(1, no(id), NOW_MS).refusal()).contains("already made");
    assertThat(held(1)).isEqualTo(goods(70, "gem", 7));
    assertThat(held(2)).isEqualTo(goods(130, "gem", 3));
  }

  @Test
  void anOfferThatWasReplacedWithdrawnOrLeftTooLongIsClosed() {
    long replaced = offer("a", goods(1), goods(0)).trade().getId();
    long withdrawn = offer("b", goods(2), goods(0)).trade().getId();
    answer(1, no(withdrawn), NOW_MS);
    long expired = offer("c", goods(3), goods(0)).trade().getId();
    assertThat(call(db -> Trades.recent(db, 2, NOW_MS)).getTradesList())
        .extracting(Trade::getState)
        .containsExactly(Trade.State.CLOSED, Trade.State.CLOSED, Trade.State.OPEN);
    assertThat(answer(2, yes(replaced), NOW_MS).refusal()).contains("no longer open");
    assertThat(answer(2, yes(withdrawn), NOW_MS).refusal()).contains("no longer open");
    assertThat(answer(2, yes(expired), NOW_MS + Trades.LIFETIME_MS).refusal())
        .contains("no longer open");
    assertThat(offer("d", goods(0), goods(0, "medal", 1)).change().refusal())
        .contains("cannot be traded");
    assertThat(offer("d", goods(-5), goods(0)).change().refusal()).contains("not -5");
    assertThat(held(2)).isEqualTo(CATALOGUE.starter());
  }

  @Test
  void neitherSideMovesIfOneCannotPay() {
    long id = offer("k", goods(80), goods(0, "gem", 5)).trade().getId();
    take(1, goods(50));
    assertThat(answer(2, yes(id), NOW_MS).refusal())
        .isEqualTo("The other player has fewer than 80 coins");
    grant(1, "refund", goods(50));
    take(2, goods(0, "gem", 1));
    assertThat(answer(2, yes(id), NOW_MS).refusal()).isEqualTo("You have fewer than 5 gem");
    assertThat(held(1)).isEqualTo(goods(100, "gem", 5));
    assertThat(held(2)).isEqualTo(goods(100, "gem", 4));
    assertThat(audit().faults()).isEmpty();
  }

  @Test
  void neitherSideMovesIfTheDatabaseRefusesTheSecond() {
    long id = offer("k", goods(80), goods(0, "gem", 1)).trade().getId();
    call(
        db ->
            db.execute(
                "CREATE UNIQUE INDEX fault ON ledger_entries (owner, item) WHERE change_key LIKE"
                    + " 'trade:%'"));
    CompletableFuture<?> accepted =
        store.submitDurably("accept", db -> Trades.answer(db, CATALOGUE, 2, yes(id), NOW_MS));
    assertThat(accepted).failsWithin(Run.PATIENCE);
    call(db -> db.execute("DROP INDEX fault"));
    assertThat(List.of(held(1), held(2))).containsOnly(CATALOGUE.starter());
    assertThat(answer(2, yes(id), NOW_MS).status()).isEqualTo(Status.APPLIED);
    assertThat(audit().faults()).isEmpty();
  }

  @Test
  void aProcessKilledInATradeLosesOnlyThatOne() throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                RandomTraders.class.getName(),
                file.toString()));
    database().forEach((key, value) -> command.addAll(List.of(key, value)));
    Process bazaar = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> output = new ArrayList<>();
    try (BufferedReader reader = bazaar.inputReader()) {
      assertThat(
              reader.lines().peek(output::add).filter(line -> line.startsWith("stalled")).findAny())
          .as("%s", output)
          .contains("stalled APPLIED");
    } finally {
      bazaar.destroyForcibly().waitFor();
    }
    assertThat(madeTrades().stream().map(id -> "made " + id))
        .hasSizeGreaterThan(10)
        .containsExactlyInAnyOrderElementsOf(
            output.stream().filter(line -> line.startsWith("made")).toList());
    assertTotalsHold();
  }

  @Test
  void twoWritersNeitherSpendACoinTwiceNorUseAKeyTwice() throws IOException {
    try (SqlStore other = open()) {
      List<CompletableFuture<Ledger.Outcome>> tries =
          IntStream.range(0, 60)
              .mapToObj(
                  i ->
                      (i % 2 == 0 ? store : other)
                          .submitDurably(
                              "buy",
                              db ->
                                  Ledger.buy(
                                      db,
                                      CATALOGUE,
                                      1,
                                      purchase("k" + i / 2, "potion", 1),
                                      NOW_MS)))
              .toList();
      assertThat(tries.stream().map(CompletableFuture::join).map(Ledger.Outcome::status))
          .filteredOn(Status.APPLIED::equals)
          .hasSize(10);
    }
    assertThat(held(1)).isEqualTo(goods(0, "gem", 5).toBuilder().putItems("potion", 10).build());
    assertThat(audit().faults()).isEmpty();
  }

  @Test
  void totalsHoldWhileTwoWritersTrade() throws IOException {
    int count = Needs.size(30, 300);
    try (SqlStore other = open()) {
      CompletableFuture<Set<Long>> theirs =
          CompletableFuture.supplyAsync(() -> RandomTraders.trade(other, new Random(2), count));
      List<Long> made = new ArrayList<>(RandomTraders.trade(store, new Random(3), count));
      made.addAll(theirs.join());
      assertThat(madeTrades()).isNotEmpty().containsExactlyInAnyOrderElementsOf(made);
    }
    assertTotalsHold();
  }

  @Test
  void changesThatWaitTogetherShareACommitAndReadsPassThem() {
    CompletableFuture<Void> begun = new CompletableFuture<>();
    CompletableFuture<Void> gate = new CompletableFuture<>();
    var unused = store.submit("gate", db -> begun.complete(null) && gate.join() == null);
    begun.join();
    long commits = Attributes.count(store, "Commits");
    long syncs = store.getSyncs();
    List<CompletableFuture<Long>> syncsWhenAcknowledged =
        IntStream.range(0, 100)
            .mapToObj(
                i ->
                    store
                        .submitDurably(
                            "grant",
                            db -> Ledger.grant(db, CATALOGUE, 1, "k" + i, goods(1), NOW_MS))
                        .thenApply(outcome -> store.getSyncs()))
            .toList();
    try {
      assertThat(held(1).getCoins()).isEqualTo(100);
    } finally {
      gate.complete(null);
    }
    assertThat(syncsWhenAcknowledged).allMatch(then -> then.join() > syncs);
    assertThat(Attributes.count(store, "Commits") - commits).isEqualTo(2);
    assertThat(held(1).getCoins()).isEqualTo(200);
  }

  @Test
  void aQueryThatIsLeftUnreadHoldsNoOldSnapshot() {
    grant(1, "first", goods(1));
    store.read("unread", db -> db.execute("SELECT * FROM holdings")).join();
    grant(1, "second", goods(1));
    assertThat(held(1).getCoins()).isEqualTo(102);
  }

  @Test
  void theAuditFindsWhatWasChangedBehindTheLedger() {
    long id = offer("k", goods(30), goods(0)).trade().getId();
    answer(2, yes(id), NOW_MS);
    call(db -> db.execute("UPDATE holdings SET amount = 9 WHERE oid = 1 AND item = 'gem'"));
    call(db -> db.execute("DELETE FROM ledger_entries WHERE amount = -30"));
    assertThat(audit().faults())
        .containsExactly(
            "character 1, coins: holds 70, and the ledger says 100",
            "character 1, gem: holds 9, and the ledger says 5",
            "character 2, change trade:" + id + ": has 1 entries, and should have 2",
            "character 2, change trade:" + id + ": the two sides' coins add up to 30");
  }

  @Test
  void aUniqueItemIsTradedOnlyAsItWasOffered() {
    grant(1, "a", swords(sword(11, 7), sword(12, 0)));
    grant(2, "a", swords(sword(21, 1)));
    UniqueItem byId = sword(11, 0).toBuilder().clearProperties().build();
    assertThat(offer("lie", swords(sword(11, 99)), goods(1)).change().refusal())
        .contains("have changed");
    assertThat(offer("twice", swords(byId, byId), goods(1)).change().refusal())
        .contains("named twice");
    assertThat(offer("not theirs", goods(1), swords(byId)).change().refusal())
        .contains("Trader 2 has no sword");
    long tooMany = offer("both", swords(sword(11, 7), sword(12, 0)), goods(1)).trade().getId();
    assertThat(answer(2, yes(tooMany), NOW_MS).refusal()).contains("no room for more than 2 sword");

    Trade swap = offer("swap", swords(byId), swords(sword(21, 1))).trade();
    assertThat(swap.getGive()).isEqualTo(swords(sword(11, 7)));
    assertThat(offer("swap", swords(byId), swords(sword(21, 1))).change().status())
        .isEqualTo(Status.REPEATED);
    reforge(1, sword(11, 7), sword(11, 1));
    assertThat(answer(2, yes(swap.getId()), NOW_MS).refusal()).contains("have changed");
    reforge(2, sword(11, 1), sword(11, 7));
    assertThat(answer(2, yes(swap.getId()), NOW_MS).status()).isEqualTo(Status.APPLIED);
    assertThat(held(1).getUniqueItemsList()).containsExactly(sword(12, 0), sword(21, 1));
    assertThat(held(2).getUniqueItemsList()).containsExactly(sword(11, 7));
    assertThat(audit().total("sword", Audit.HELD)).isEqualTo(3);
    assertThat(audit().faults()).isEmpty();

    call(db -> db.execute("INSERT INTO holdings (oid, item, amount) VALUES (3, 'sword#11', 1)"));
    assertThat(audit().faults())
        .contains("the unique item sword#11 is held 2 times, by characters from 2 to 3");
  }

  private void reforge(long id, UniqueItem before, UniqueItem after) {
    change(
        LedgerChange.newBuilder()
            .setId(id)
            .setKey("reforge " + id)
            .setOid(1)
            .setKind(LedgerChange.Kind.EXCHANGE)
            .setTake(swords(before))
            .setGrant(swords(after)),
        NOW_MS);
  }

  private static UniqueItem sword(long id, int damage) {
    return UniqueItem.newBuilder()
        .setItem("sword")
        .setId(id)
        .setProperties(Data.encode(damage == 0 ? Map.of() : Map.of("damage", damage)).getMap())
        .build();
  }

  private static Goods swords(UniqueItem... copies) {
    return Goods.newBuilder().addAllUniqueItems(List.of(copies)).build();
  }

  @Test
  void rowsSortAlikeAndEachChangeIsMadeOnce() {
    List<String> keys =
        List.of("B", "a", "a\0", "a%", "a/1", "a_", "b'; --", "\u00e9", "\uffff", "\ud83d\ude00");
    for (int i = 0; i < keys.size(); i++) {
      change(
          row(
              100 + i,
              keys.get(i),
              RowChange.newBuilder().setValue(Data.encode(Map.of("n", i / 2 - 2, "\0", 1)))),
          NOW_MS);
    }
    assertThat(keysOf(db -> RowTable.list(db, "t", "", null, 100))).isEqualTo(keys);
    assertThat(keysOf(db -> RowTable.list(db, "t", "a", "a", 3))).isEqualTo(keys.subList(2, 5));
    assertThat(keysOf(db -> RowTable.list(db, "t", "a%", "B", 100))).containsExactly("a%");
    assertThat(keysOf(db -> RowTable.top(db, "t", "n", false, 3)))
        .containsExactly(keys.get(8), keys.get(9), keys.get(6));

    LedgerChange.Builder add =
        row(200, "B", RowChange.newBuilder().setAdd(Data.encode(Map.of("n", 1.5)).getMap()));
    assertThat(change(add, NOW_MS).status()).isEqualTo(Status.APPLIED);
    assertThat(change(add, NOW_MS).status()).isEqualTo(Status.APPLIED);
    change(row(201, "a", RowChange.newBuilder().setValue(Data.encode("no number"))), NOW_MS);
    change(row(202, "a%", RowChange.newBuilder().setValue(Data.encode(null))), NOW_MS);
    assertThat(keysOf(db -> RowTable.top(db, "t", "n", true, 3))).containsExactly("a\0", "B", "a_");

    // Two days on, later changes clear the receipts away, and a repeat still adds nothing.
    long laterMs = NOW_MS + 2 * 86_400_000;
    for (int i = 0; i < 70; i++) {
      change(
          row(
                  300 + i,
                  "large " + i,
                  RowChange.newBuilder().setValue(Data.encode("x".repeat(16_000))))
              .setAskedMs(laterMs),
          laterMs);
    }
    assertThat(call(db -> Rows.numbers(db, "SELECT id FROM change_receipts WHERE id < 300")).size())
        .isZero();
    assertThat(change(add, laterMs).refusal()).contains("more than a day");
    assertThat(call(db -> RowTable.list(db, "t", "large", null, 100)).isWhole()).isFalse();
  }

  @Test
  void aChangeToAnOfflineCharacterFencesItsEarlierSessionsAndGivesWayToALaterOne() {
    long oid = create(9, "Sleeper");
    Ticket ticket = Ticket.newBuilder().setOid(oid).build();
    call(db -> SessionTable.open(db, ticket, NOW_MS, 9, false));
    call(db -> ManagerWrites.pay(db, CATALOGUE, oid, 1, 10));
    LedgerChange.Builder change =
        LedgerChange.newBuilder().setId(400).setKind(LedgerChange.Kind.NO_GOODS).setAskedMs(NOW_MS);
    change
        .getCharacterBuilder()
        .setOid(oid)
        .putValues("paid", Data.encode(77))
        .setExpectedDigest(ValueDigests.of(Data.encode(Map.of("paid", 10))));
    assertThat(change(change, NOW_MS).refusal()).isEqualTo("Sleeper has logged in");

    change.getCharacterBuilder().setEndedSession(1);
    assertThat(change(change, NOW_MS).status()).isEqualTo(Status.APPLIED);
    assertThat(change(change.setId(401), NOW_MS).refusal()).contains("have changed");
    assertThat(store.submit("late", db -> ManagerWrites.pay(db, CATALOGUE, oid, 2, 20)).join())
        .isFalse();
    assertThat(store.read("read", db -> ManagerWrites.paid(db, oid)).join()).isEqualTo(77);
  }

  private static LedgerChange.Builder row(long id, String key, RowChange.Builder row) {
    return LedgerChange.newBuilder()
        .setId(id)
        .setKind(LedgerChange.Kind.NO_GOODS)
        .setAskedMs(NOW_MS)
        .setRow(row.setTable("t").setKey(key));
  }

  private Ledger.Outcome change(LedgerChange.Builder change, long nowMs) {
    return store
        .submit("change", db -> ManagerWrites.change(db, CATALOGUE, change.build(), nowMs))
        .join();
  }

  private List<String> keysOf(Function<Handle, RowTable.Listing> read) {
    return store.read("rows", read).join().rows().stream().map(RowTable.Row::key).toList();
  }

  private void assertTotalsHold() {
    Audit audit = audit();
    assertThat(audit.faults()).isEmpty();
    assertThat(audit.total("coins", Audit.HELD)).isEqualTo(100 * TRADERS);
    assertThat(audit.total("gem", Audit.HELD)).isEqualTo(5 * TRADERS);
  }

  private SqlStore open() throws IOException {
    Settings settings = Settings.DEFAULTS;
    for (Map.Entry<String, String> entry : database().entrySet()) {
      settings = settings.with(entry.getKey(), entry.getValue(), "test");
    }
    return new SqlStore(Databases.open(settings, file));
  }

  private <T> T call(Function<Handle, T> work) {
    return store.submitDurably("call", work).join();
  }

  private List<Long> madeTrades() {
    return call(
        db -> db.select("SELECT id FROM trades WHERE state = 'DONE'").mapTo(Long.class).list());
  }

  private Audit audit() {
    return store.read("audit", Audit::of).join();
  }

  private Goods held(long oid) {
    return store.read("read", db -> InventoryTable.read(db, CATALOGUE, oid)).join().getGoods();
  }

  private Ledger.Outcome buy(String key, String item, long count) {
    return call(db -> Ledger.buy(db, CATALOGUE, 1, purchase(key, item, count), NOW_MS));
  }

  private Ledger.Outcome grant(long oid, String key, Goods goods) {
    return call(db -> Ledger.grant(db, CATALOGUE, oid, key, goods, NOW_MS));
  }

  private Ledger.Outcome take(long oid, Goods goods) {
    LedgerChange take =
        LedgerChange.newBuilder()
            .setId(1)
            .setOid(oid)
            .setKind(LedgerChange.Kind.TAKE)
            .setKey("take")
            .setTake(goods)
            .build();
    return call(db -> ScriptChanges.apply(db, CATALOGUE, take, NOW_MS));
  }

  private Trades.Outcome offer(String key, Goods give, Goods want) {
    return call(
        db -> Trades.offer(db, CATALOGUE, 1, RandomTraders.offer(key, 2, give, want), NOW_MS));
  }

  private Ledger.Outcome answer(long oid, TradeAnswer answer, long nowMs) {
    return call(db -> Trades.answer(db, CATALOGUE, oid, answer, nowMs)).change();
  }

  private static TradeAnswer no(long trade) {
    return TradeAnswer.newBuilder().setTrade(trade).build();
  }

  private static Purchase purchase(String key, String item, long count) {
    return Purchase.newBuilder().setKey(key).setItem(item).setCount(count).build();
  }
}
