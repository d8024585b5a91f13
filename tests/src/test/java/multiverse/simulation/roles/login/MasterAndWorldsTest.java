package multiverse.simulation.roles.login;

import static multiverse.simulation.roles.login.Caller.PASSWORD;
import static multiverse.simulation.roles.login.Caller.authenticate;
import static multiverse.simulation.roles.login.Caller.deleteAccount;
import static multiverse.simulation.roles.login.Caller.reason;
import static multiverse.simulation.roles.login.Caller.refusal;
import static multiverse.simulation.roles.login.Caller.resume;
import static multiverse.simulation.roles.login.Caller.signInWith;
import static multiverse.simulation.roles.login.Caller.tokenIn;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import multiverse.app.simulation.SimProcess;
import multiverse.cluster.messages.MasterSignOutBatch;
import multiverse.game.accounts.AccountAdmin;
import multiverse.game.accounts.AccountName;
import multiverse.game.accounts.BanTable;
import multiverse.game.accounts.DeliveryCipher;
import multiverse.game.accounts.Hashers;
import multiverse.game.accounts.Token;
import multiverse.platform.role.RequestWatch;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.platform.role.Trust;
import multiverse.protocol.AccountChanged;
import multiverse.protocol.Goodbye;
import multiverse.protocol.Reason;
import multiverse.protocol.SignOutDelivery;
import multiverse.protocol.SignOutReceipt;
import multiverse.protocol.WorldAccess;
import multiverse.roles.login.MasterRole;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.store.Rows;
import multiverse.tests.harness.Attributes;
import multiverse.tracing.Tracing;
import multiverse.wire.Frames;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A master that runs alone, and two worlds. Each of the three has its own database and clock. */
class MasterAndWorldsTest {
  private static final String KEY = "k".repeat(32);
  private static final Settings SHARED =
      Settings.DEFAULTS.with("multiverse.master_key", KEY, "test");
  private static final AccountName ANN = new AccountName("ann");

  private final SimWorld host = new SimWorld(1, SimWorld.EMPTY, SHARED);
  private final AccountAdmin admin = Caller.admin(host);
  private final SimWorld east = world("east");
  private final SimWorld west = world("west");
  private final RandomGenerator random = new SplittableRandom(1);
  private final Set<SimWorld> cutOff = new HashSet<>();
  private UnaryOperator<MessageLite> atEast = request -> answerOf(east, request);
  private double lossRate;
  private SimProcess process;
  private MasterRole master;

  @BeforeEach
  void start() {
    Caller.addAccount(host, "ann");
    Caller.addAccount(host, "bob");
    restartMaster();
  }

  @AfterEach
  void close() throws SQLException {
    for (SimWorld world : List.of(host, east, west)) {
      world.close();
    }
  }

  @Test
  void aBanEndsSessionsAndTokensInEveryWorldAndOnlyTheMasterLiftsIt() {
    List<SimClient> anns = List.of(enter("ann", east), enter("ann", west));
    SimClient bob = enter("bob", east);
    admin.ban(ANN, "griefing");
    run(3500);
    assertThat(anns)
        .allSatisfy(
            ann -> assertThat(ann.last(Goodbye.class).getText()).endsWith("banned: griefing"));
    assertThat(refusal(new Caller(east, true).ask(signInWith(anns.get(0).token))))
        .contains("griefing");
    assertThat(reason(new Caller(west, true).ask(resume(anns.get(1)))))
        .isEqualTo(Reason.BAD_TICKET);
    assertThat(Caller.admin(east).unban(ANN)).contains("still banned by the master");

    admin.unban(ANN);
    SimClient back = enter("ann", east);
    run(5000);
    assertThat(List.of(back, bob)).allMatch(SimClient::isPlaying);
    assertThat(Caller.admin(west).bans()).isEmpty();
  }

  @Test
  void aWorldsOwnBanHoldsThereAloneWhateverTheMasterDoes() {
    enter("ann", east);
    Caller.admin(east).ban(ANN, "");
    admin.ban(ANN, "");
    run(2000);
    admin.unban(ANN);
    run(2000);
    assertThat(reason(new Caller(east, true).ask(signInWith(token("ann", east)))))
        .isEqualTo(Reason.BANNED);
    assertThat(enter("ann", west).isPlaying()).isTrue();
  }

  @Test
  void aMastersBanKeepsOutAGatewaysPlayer() {
    admin.ban(new AccountName("steam:1"), "");
    run(2000);
    String token =
        new Token("steam:1", "east", false, east.time.nowMs() + 9000, null, null)
            .sign("g".repeat(32).getBytes(StandardCharsets.UTF_8));
    assertThat(reason(new Caller(east, true).ask(signInWith(token)))).isEqualTo(Reason.BANNED);
  }

  @Test
  void aDeletionThatComesLateSparesWhatTheAccountHasMadeSince() {
    SimClient before = enter("ann", east);
    enter("ann", west);
    cutOff.add(east);
    assertThat(askMaster(deleteAccount("ann", PASSWORD))).isInstanceOf(AccountChanged.class);
    run(3500);
    assertThat(oids(west)).isEmpty();
    assertThat(oids(east)).containsExactly(before.oid());
    assertThat(Attributes.count(master.masterMbean(), "UnreachableWorlds")).isEqualTo(1);

    Caller.addAccount(host, "ann");
    SimClient after = enter("ann", east);
    cutOff.clear();
    run(5000);
    assertThat(oids(east)).containsExactly(after.oid()).doesNotContain(before.oid());
    assertThat(List.of(before.isPlaying(), after.isPlaying())).containsExactly(false, true);
    assertThat(Attributes.count(master.masterMbean(), "UnreachableWorlds")).isZero();
  }

  @Test
  void bansGoOnArrivingAfterTheMasterOrAWorldIsRestored() {
    admin.ban(ANN, "");
    run(2000);
    Stream.of("DELETE FROM bans", "DELETE FROM sign_outs", "UPDATE counters SET value = 0")
        .forEach(host.store.db()::execute);
    restartMaster();
    SimClient ann = enter("ann", east);
    admin.ban(ANN, "again");
    run(3500);
    assertThat(ann.isPlaying()).isFalse();

    Stream.of(
            "DELETE FROM bans",
            "DELETE FROM master_sign_outs",
            "UPDATE counters SET value = 0 WHERE name = 'master_sign_outs'")
        .forEach(west.store.db()::execute);
    run(62_000);
    assertThat(Caller.admin(west).bans()).map(BanTable.Ban::reason).containsExactly("again");
  }

  @Test
  void theWorldsEndWithTheMastersBansThroughLossesAndRestarts() {
    lossRate = 0.3;
    east.store.lostAnswerRate = 0.2;
    for (int round = 0; round < 10; round++) {
      for (int change = 0; change < 60; change++) {
        AccountName name = new AccountName("steam:" + random.nextInt(200));
        admin.ban(name, round + "界".repeat(199));
        if (random.nextBoolean()) {
          admin.unban(name);
        }
      }
      run(random.nextInt(2000));
      if (random.nextBoolean()) {
        restartMaster();
      }
    }
    lossRate = 0;
    run(20_000);
    List<BanTable.Ban> expected =
        admin.bans().stream()
            .map(ban -> new BanTable.Ban(ban.accountId(), ban.name(), ban.reason(), true))
            .toList();
    assertThat(expected)
        .hasSizeGreaterThan(50)
        .isEqualTo(Caller.admin(east).bans())
        .isEqualTo(Caller.admin(west).bans());
  }

  @Test
  void aDeliveryNeedsTheKey() {
    SimClient ann = enter("ann", east);
    MasterSignOutBatch.Builder batch = MasterSignOutBatch.newBuilder();
    batch.addSignOutsBuilder().setAccountId(ANN.id()).setNumber(1).setDeletionNumber(1);
    DeliveryCipher wrong =
        new DeliveryCipher(SHARED.with("multiverse.master_key", "x".repeat(32), "test"));
    for (SignOutDelivery delivery :
        List.of(wrong.encrypt(batch.build()), SignOutDelivery.getDefaultInstance())) {
      assertThat(refusal(new Caller(east, true).ask(delivery)))
          .contains("NOT_TRUSTED", "master_key");
    }
    assertThat(oids(east)).containsExactly(ann.oid());
  }

  @Test
  void onlyTheWorldItselfCanSayThatItHasABan() {
    MessageLite earlier =
        atEast.apply(new DeliveryCipher(SHARED).encrypt(MasterSignOutBatch.getDefaultInstance()));
    List<UnaryOperator<MessageLite>> standIns =
        List.of(
            request -> SignOutReceipt.newBuilder().setNumber(Long.MAX_VALUE).build(),
            request -> earlier,
            request -> answerOf(west, request));
    for (UnaryOperator<MessageLite> standIn : standIns) {
      SimClient ann = enter("ann", east);
      atEast = standIn;
      admin.ban(ANN, "");
      run(2000);
      assertThat(Attributes.count(master.masterMbean(), "UnreachableWorlds")).isEqualTo(1);

      atEast = request -> answerOf(east, request);
      run(3500);
      assertThat(ann.isPlaying()).isFalse();
      admin.unban(ANN);
    }
  }

  private static SimWorld world(String name) {
    Settings settings =
        SHARED
            .with(RoleSettings.WORLD_NAME.key(), name, "test")
            .with("multiverse.gateway_key", "g".repeat(32), "test");
    return new SimWorld(2, SimWorld.EMPTY, settings).start(1, 1);
  }

  private void restartMaster() {
    if (process != null) {
      process.kill();
    }
    process = new SimProcess(host.time);
    Settings settings = SHARED.with("multiverse.master_worlds", "east=east:1, west=west:1", "test");
    RoleContext context =
        new RoleContext(
            "master",
            process,
            host.time,
            host.random,
            host.bus.connect(process),
            host.store.connect(process),
            settings,
            new RequestWatch(Tracing.OFF),
            new Trust(settings, "", Optional.empty()));
    master = new MasterRole(context, new Hashers(Runnable::run, 1), null, this::deliver);
    host.runUntil(master.start()::isDone);
  }

  /** Loses requests and answers alike. */
  private CompletableFuture<MessageLite> deliver(WorldAccess.Login login, MessageLite request) {
    assertThat(Frames.toBytes(request)).hasSizeLessThan(Frames.MAX_CLIENT_FRAME_BYTES);
    SimWorld world = login.getHost().equals("east") ? east : west;
    if (!cutOff.contains(world) && random.nextDouble() >= lossRate) {
      MessageLite answer = world == east ? atEast.apply(request) : answerOf(west, request);
      if (random.nextDouble() >= lossRate) {
        return CompletableFuture.completedFuture(answer);
      }
    }
    return CompletableFuture.failedFuture(new IOException("lost"));
  }

  private static MessageLite answerOf(SimWorld world, MessageLite request) {
    Caller caller = new Caller(world, false);
    MessageLite answer = caller.ask(request);
    caller.socket.hangUp();
    return answer;
  }

  private void run(long durationMs) {
    for (long ranMs = 0; ranMs < durationMs; ranMs += 100) {
      List.of(host, east, west).forEach(world -> world.run(100));
    }
  }

  private MessageLite askMaster(MessageLite request) {
    return new Caller(host, process, master, true).ask(request);
  }

  private String token(String name, SimWorld world) {
    return tokenIn(
        askMaster(
            authenticate(name, PASSWORD).toBuilder()
                .setWorldId(world == east ? "east" : "west")
                .build()));
  }

  private SimClient enter(String name, SimWorld world) {
    SimClient client = world.client();
    client.name = name;
    client.token = token(name, world);
    client.resumes = false;
    client.login();
    world.runUntil(client::isPlaying);
    return client;
  }

  private static List<Long> oids(SimWorld world) {
    return Rows.numbers(world.store.db(), "SELECT oid FROM characters");
  }
}
