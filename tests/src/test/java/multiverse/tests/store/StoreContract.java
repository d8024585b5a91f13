package multiverse.tests.store;

import static multiverse.game.instances.InstanceTable.NO_VERSION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import multiverse.cluster.messages.EntityState;
import multiverse.cluster.messages.Epochs;
import multiverse.cluster.messages.MasterSignOutBatch;
import multiverse.cluster.messages.ScriptStates;
import multiverse.cluster.territory.TerritoryTable;
import multiverse.game.accounts.AccountAdmin;
import multiverse.game.accounts.AccountChanges;
import multiverse.game.accounts.AccountName;
import multiverse.game.accounts.AccountTable;
import multiverse.game.accounts.BanTable;
import multiverse.game.accounts.Hashers;
import multiverse.game.accounts.MasterSignOuts;
import multiverse.game.accounts.NewAccount;
import multiverse.game.accounts.SecretTable;
import multiverse.game.accounts.SignOutTable;
import multiverse.game.characters.CharacterTable;
import multiverse.game.characters.PositionTable;
import multiverse.game.characters.SessionFences;
import multiverse.game.characters.SessionTable;
import multiverse.game.characters.StoredProperties;
import multiverse.game.instances.InstanceTable;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import multiverse.protocol.EntityKind;
import multiverse.protocol.LoginRequest;
import multiverse.protocol.Ticket;
import multiverse.roles.world.saving.ManagerWrites;
import multiverse.settings.Settings;
import multiverse.store.Databases;
import multiverse.store.SqlStore;
import multiverse.store.Store;
import multiverse.tests.harness.Attributes;
import multiverse.wire.Data;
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
  void aWorldManagerThatHasLeftTheTerritoryCanReadButNotWrite() {
    Store fenced = ManagerWrites.join(store, "leaver");
    Function<Handle, Integer> note =
        db -> db.execute("INSERT INTO notes (id) SELECT count(*) FROM notes");
    fenced.submit("in time", note).join();
    CompletableFuture<Void> release = holdWriter();
    store.submit("expel", ManagerWrites::expelAll);
    List<CompletableFuture<Integer>> late =
        List.of(fenced.submit("late", note), fenced.submitDurably("late", note));
    CompletableFuture<Integer> bystander = insert(7);
    release.complete(null);
    for (CompletableFuture<Integer> write : late) {
      assertThatThrownBy(write::join).hasMessageContaining("leaver has lost its territory");
    }
    bystander.join();
    assertThat(ids()).containsExactly(0L, 7L);
    assertThat(fenced.read("read", TerritoryTable::read).join().getManagersList()).isEmpty();
  }

  @Test
  void aRenewalKeepsOnlyItsOwnSessionResumableAndFindsTheDeleted() {
    call(db -> CharacterTable.create(db, 78, "Sleeper", Map.of()));
    long oid = call(db -> CharacterTable.list(db, 78)).getCharacters(0).getOid();
    Ticket ticket = Ticket.newBuilder().setOid(oid).build();
    long laterMs = 3_600_000;
    call(db -> SessionTable.open(db, ticket, 1, 78, false));
    for (long session : List.of(0L, 1L)) {
      List<Long> deleted =
          call(db -> SessionTable.renew(db, new TreeMap<>(Map.of(oid, session, -1L, 1L)), laterMs));
      assertThat(deleted).containsExactly(-1L);
      boolean resumed =
          call(db -> SessionTable.resume(db, ticket, 1, ticket.getResumeToken(), laterMs));
      assertThat(resumed).isEqualTo(session == 1);
    }
  }

  @Test
  void aBanEndsTheTicketsOfItsAccount() {
    AccountName name = new AccountName("Banned-" + System.nanoTime());
    AccountAdmin accountAdmin = new AccountAdmin(store, new Hashers(Runnable::run, 1));
    List<NewAccount> accounts = List.of(new NewAccount(name, "long enough", true));
    assertThat(accountAdmin.create(accounts, done -> {})).isEqualTo(1);
    assertThat(accountAdmin.create(accounts, done -> {})).isZero();
    call(db -> CharacterTable.create(db, name.id(), name.text(), Map.of()));
    long oid = call(db -> CharacterTable.list(db, name.id())).getCharacters(0).getOid();
    Ticket ticket = Ticket.newBuilder().setOid(oid).build();
    LoginRequest request = LoginRequest.newBuilder().setOid(oid).build();
    call(db -> SessionTable.open(db, ticket, 1, name.id(), false));
    SessionTable.Redeemed redeemed =
        call(db -> SessionTable.redeem(db, request, "", 0)).orElseThrow();
    assertThat(redeemed.accountId()).isEqualTo(name.id());
    assertThat(call(db -> SessionTable.find(db, oid, redeemed.session(), 0)).orElseThrow())
        .isEqualTo(redeemed);
    call(db -> SessionTable.open(db, ticket, 1, name.id(), false));

    accountAdmin.ban(name, "it's late");
    assertThat(call(db -> SessionTable.redeem(db, request, "", 0)).isPresent()).isFalse();
    assertThat(call(db -> SignOutTable.allSince(db, redeemed.signOutNumber())).get(0).cause())
        .endsWith("it's late");
    assertThat(accountAdmin.list()).anyMatch(account -> account.operator());
    assertThat(accountAdmin.bans())
        .contains(new BanTable.Ban(name.id(), name.text(), "it's late", false));
    byte[] key = call(db -> SecretTable.agreeOn(db, "key", new byte[] {0, -1}));
    assertThat(key).containsExactly(0, -1);
    assertThat((byte[]) call(db -> SecretTable.agreeOn(db, "key", new byte[1]))).isEqualTo(key);
  }

  @Test
  void aMastersDeletionTakesEffectOnceAndLeavesTheBan() {
    AccountName name = new AccountName("steam:" + System.nanoTime());
    long id = name.id();
    assertThat(call(db -> AccountTable.note(db, name)).isPresent()).isTrue();
    call(db -> CharacterTable.create(db, id, "First" + id, Map.of("model", "elf")));
    call(db -> AccountChanges.ban(db, name, "spam"));
    long before = call(SignOutTable::latestNumber);
    assertThat(call(db -> AccountChanges.delete(db, id)).size()).isEqualTo(1);
    MasterSignOutBatch batch = call(db -> MasterSignOuts.read(db, before));
    assertThat(batch.getSignOutsList())
        .singleElement()
        .matches(it -> it.getDeletionNumber() == it.getNumber() && it.hasBan());

    // This database now plays the world, which has a character of the account.
    for (int deleted : List.of(1, 0)) {
      call(db -> CharacterTable.create(db, id, "Later" + id, Map.of()));
      assertThat(call(db -> MasterSignOuts.apply(db, batch)).size()).isEqualTo(deleted);
    }
    assertThat(call(db -> AccountChanges.unban(db, name)).orElseThrow()).contains("by the master");
    assertThat(call(db -> AccountTable.find(db, id)).isEmpty()).isTrue();
    assertThat((boolean) call(AccountTable::hasAny)).isTrue();
  }

  @Test
  void queuedCallsRunInOrderAndCommitTogether() {
    CompletableFuture<Void> hold = holdWriter();
    long commits = Attributes.count(store, "Commits");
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
    assertThat(Attributes.count(store, "Commits") - commits).isEqualTo(2);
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
    assertThat(Attributes.count(store, "FailedCalls")).isEqualTo(2);
  }

  @Test
  void aFullQueueRefusesAtOnce() {
    CompletableFuture<Void> hold = holdWriter();
    IntStream.range(0, 50_000).forEach(i -> store.submit("idle", db -> i));
    CompletableFuture<Integer> refused = insert(1);
    assertThat(refused).isCompletedExceptionally();
    hold.complete(null);
    assertThatThrownBy(refused::join).hasCauseInstanceOf(RejectedExecutionException.class);
    assertThat(Attributes.count(store, "RefusedCalls")).isEqualTo(1);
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

  @Test
  void propertiesAreKeptByEpochAndGoWithTheirInstance() {
    call(
        db -> TerritoryTable.change(db, record -> record.toBuilder().addManagers("saver").build()));
    call(db -> CharacterTable.create(db, 77, "Keeper", Map.of()));
    long player = call(db -> CharacterTable.list(db, 77)).getCharacters(0).getOid();
    long cave =
        instancesAfter(NO_VERSION, db -> InstanceTable.create(db, "cave", "main", 1))
            .made()
            .get(0)
            .id();
    assertThat(
            instancesAfter(NO_VERSION, db -> InstanceTable.create(db, "one too many", "main", 1))
                .made())
        .hasSize(1);
    long mob = 1L << 48;
    for (int hop : new int[] {1, 3, 2, 4}) {
      // The last save has the highest hop, but a later session has read the properties by then.
      long reader = hop == 4 ? 2 : 1;
      Map<Long, StoredProperties> read =
          call(
              db ->
                  SessionFences.raiseAndRead(
                      db,
                      List.of(new SessionFences.Session(player, reader, cave)),
                      List.of(new SessionFences.Session(mob, reader, cave))));
      assertThat(read).containsOnlyKeys(player, mob);
      Map<String, Datum> kept = hop == 1 ? Map.of() : Map.of("hop", Data.encode(hop));
      List<PositionTable.Save> saves =
          Stream.of(
                  Appearance.newBuilder().setOid(player).setKind(EntityKind.PLAYER),
                  Appearance.newBuilder().setOid(mob))
              .map(
                  who ->
                      new PositionTable.Save(
                          who.build(),
                          Epochs.of(1, hop),
                          cave,
                          Motion.standing(Point.ORIGIN, 0, 0),
                          kept,
                          false))
              .toList();
      call(
          db -> {
            TerritoryTable.requireMember(db, "saver");
            return PositionTable.save(db, saves);
          });
    }
    Ticket ticket = Ticket.newBuilder().setOid(player).build();
    call(db -> SessionTable.open(db, ticket, 1, 77, false));
    EntityState stored =
        call(db -> SessionTable.redeem(db, LoginRequest.newBuilder().setOid(player).build(), "", 0))
            .orElseThrow()
            .stored();
    assertThat(stored.getStatus().getPlacement().getInstance()).isEqualTo(cave);
    assertThat(ScriptStates.persistentValues(stored.getScriptState()))
        .isEqualTo(Map.of("hop", Data.encode(3)));
    assertThat(
            call(db -> StoredProperties.ofMobs(db, List.of(mob, mob + 1))).get(mob).scriptState())
        .isEqualTo(stored.getScriptState());

    assertThat(instancesAfter(NO_VERSION, db -> InstanceTable.remove(db, cave)).made()).isEmpty();
    assertThat(call(db -> StoredProperties.ofMobs(db, List.of(mob))).keySet()).isEmpty();
  }

  @Test
  void aReaderGetsOnlyTheInstancesThatChangedUnlessItIsFarBehind() {
    InstanceTable.Changes first =
        instancesAfter(
            NO_VERSION,
            db -> {
              InstanceTable.create(db, "kept", "main", 9);
              InstanceTable.create(db, "old", "main", 9);
            });
    long kept = first.made().get(0).id();
    long old = first.made().get(1).id();

    InstanceTable.Changes next =
        instancesAfter(
            first.version(),
            db -> {
              InstanceTable.remove(db, old);
              InstanceTable.create(db, "new", "main", 9);
            });
    assertThat(next.made()).extracting(InstanceTable.Instance::name).containsExactly("new");
    assertThat(next.destroyed()).containsExactly(old);

    InstanceTable.Changes last =
        instancesAfter(
            first.version(),
            db -> {
              for (int i = 2; i < InstanceTable.VERSIONS_REMEMBERED; i++) {
                InstanceTable.remove(db, next.made().get(0).id());
              }
            });
    assertThat(last.isWhole()).isFalse();
    assertThat(last.destroyed()).contains(old);

    InstanceTable.Changes tooLate =
        instancesAfter(first.version(), db -> InstanceTable.remove(db, old));
    assertThat(tooLate.isWhole()).isTrue();
    assertThat(tooLate.made()).extracting(InstanceTable.Instance::id).containsExactly(kept);
    instancesAfter(NO_VERSION, db -> InstanceTable.remove(db, kept));
  }

  private InstanceTable.Changes instancesAfter(long knownVersion, Consumer<Handle> work) {
    return call(
        db -> {
          work.accept(db);
          return InstanceTable.readAfter(db, knownVersion);
        });
  }
}
