package multiverse.simulation.roles.login;

import static java.nio.charset.StandardCharsets.UTF_8;
import static multiverse.simulation.roles.login.Caller.HASH;
import static multiverse.simulation.roles.login.Caller.PASSWORD;
import static multiverse.simulation.roles.login.Caller.reason;
import static multiverse.simulation.roles.login.Caller.signInWith;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import multiverse.game.accounts.AccountAdmin;
import multiverse.game.accounts.AccountName;
import multiverse.game.accounts.AccountTable;
import multiverse.game.accounts.SecretTable;
import multiverse.game.accounts.Token;
import multiverse.geometry.Point;
import multiverse.protocol.CharacterList;
import multiverse.protocol.DeleteCharacter;
import multiverse.protocol.Goodbye;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.QueuePlace;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Resume;
import multiverse.protocol.SelectCharacter;
import multiverse.protocol.SignIn;
import multiverse.protocol.WorldAccess;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.tests.harness.Attributes;
import multiverse.wire.Frames;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Password accounts, from the master's answer to what they may do in the world. */
class AccountsTest {
  private static final AccountName ANN = new AccountName("Ann");
  private static final AccountName OP = new AccountName("op");
  private static final int FAILURES_PER_NAME = 2;

  private SimWorld world;
  private AccountAdmin accountAdmin;

  @BeforeEach
  void start() {
    start(Settings.DEFAULTS);
  }

  private void start(Settings settings) {
    world =
        new SimWorld(
                1,
                SimWorld.EMPTY,
                settings
                    .with("multiverse.password_failures_per_name", "" + FAILURES_PER_NAME, "test")
                    .with("multiverse.bot_key", "sesame", "test")
                    .with("multiverse.password_failures_per_address", "6", "test"))
            .start(1, 1);
    Stream.of(ANN, OP)
        .forEach(
            name ->
                AccountTable.create(
                    world.store.db(), name.id(), name.text(), HASH, name.equals(OP)));
    accountAdmin = Caller.admin(world);
  }

  @AfterEach
  void close() throws SQLException {
    world.close();
  }

  @Test
  void onlyOperatorsTeleportAndSpectate() {
    SimClient ann = playing(new AccountName(" aNN "));
    SimClient op = playing(OP);
    assertThat(ann.ask("/setloc 9000 0 0").getText()).contains("Only trusted");
    assertThat(op.ask("/setloc 9000 0 0").getOk()).isTrue();

    ann.dropLink();
    world.runUntil(ann::isPlaying);
    assertThat(ann.ask("/setloc 9000 0 0").getOk()).as("after a resume").isFalse();

    assertThat(spectating(ann.token).last(LoginResponse.class).getReason())
        .isEqualTo(Reason.NOT_TRUSTED);
    SimClient watcher = spectating(op.token);
    world.runUntil(() -> watcher.sees(ann));

    accountAdmin.setOperator(OP, false);
    world.runUntil(() -> !watcher.isPlaying() && !op.isPlaying());
    assertThat(watcher.last(Goodbye.class).getText()).contains("no longer an operator");
    assertThat(playing(OP).ask("/setloc 0 0 0").getOk()).isFalse();
  }

  @Test
  void failuresLookTheSameWhetherOrNotTheNameExists() {
    List<MessageLite> known = guessesAt("ann");
    assertThat(guessesAt("nobody")).isEqualTo(known);
    assertThat(known)
        .map(Caller::reason)
        .containsExactly(Reason.BAD_CREDENTIALS, Reason.BAD_CREDENTIALS, Reason.TOO_FAST);
    assertThat(Attributes.count(world.login.role().masterMbean(), "HashCount"))
        .isEqualTo(2 * FAILURES_PER_NAME);

    assertThat(reason(authenticate("ann", PASSWORD))).isEqualTo(Reason.TOO_FAST);
    assertThat(authenticate("op", PASSWORD)).isInstanceOf(WorldAccess.class);
    world.run(150_000);
    assertThat(authenticate("ann", PASSWORD)).isInstanceOf(WorldAccess.class);
  }

  @Test
  void failuresAtManyNamesStopTheirAddressUnlessItIsATerminators() throws SQLException {
    List.of("a", "b", "c").forEach(this::guessesAt);
    assertThat(reason(authenticate("op", PASSWORD))).isEqualTo(Reason.TOO_FAST);

    world.close();
    start(Settings.DEFAULTS.with("multiverse.tls_terminator", "true", "test"));
    List.of("a", "b", "c").forEach(this::guessesAt);
    assertThat(authenticate("op", PASSWORD)).isInstanceOf(WorldAccess.class);
  }

  @Test
  void guessesThatComeAtOnceAreNotAllTried() {
    List<Caller> callers = Stream.generate(() -> new Caller(world, true)).limit(50).toList();
    callers.forEach(caller -> caller.socket.write(Caller.authenticate("ann", "a wrong guess")));
    world.runUntil(() -> callers.stream().noneMatch(caller -> caller.answers.isEmpty()));
    assertThat(Attributes.count(world.login.role().masterMbean(), "HashCount"))
        .isLessThanOrEqualTo(FAILURES_PER_NAME + 1);
  }

  @Test
  void aPasswordInTheClearIsRefusedOffLoopback() {
    assertThat(
            ((Refusal) new Caller(world, false).ask(Caller.authenticate("ann", PASSWORD)))
                .getText())
        .contains("TLS");
    assertThat(Attributes.count(world.login.role().masterMbean(), "HashCount")).isZero();
  }

  @Test
  void aWorldWithAMasterOfItsOwnTakesNoPasswords() throws SQLException {
    world.close();
    start(Settings.DEFAULTS.with("multiverse.master_key", "k".repeat(32), "test"));
    assertThat(((Refusal) authenticate("ann", PASSWORD)).getText()).contains("at its master");
  }

  @Test
  void onlyAFreshTokenOfThisWorldsMasterSignsIn() {
    String token = token(ANN);
    byte[] key = SecretTable.find(world.store.db(), "token_key").orElseThrow();
    long laterMs = world.time.nowMs() + 60_000;
    String unsigned =
        Base64.getUrlEncoder().encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8))
            + token.substring(token.indexOf('.'), token.lastIndexOf('.') + 1);
    assertThat(
            List.of(
                "junk",
                unsigned,
                new Token("op", "sampleworld", true, laterMs, 0L, null).sign(new byte[32]),
                new Token("op", "otherworld", true, laterMs, 0L, null).sign(key)))
        .allSatisfy(bad -> assertThat(reason(signIn(bad))).isEqualTo(Reason.BAD_TOKEN));
    assertThat(signIn(token)).isInstanceOf(CharacterList.class);
    world.run(62_000);
    assertThat(((Refusal) signIn(token)).getText()).contains("expired");
  }

  @Test
  void anAccountIdNeverReachesAPasswordAccount() {
    SimClient ann = playing(ANN);
    SignIn.Builder byNumber =
        SignIn.newBuilder().setProtocolVersion(Frames.PROTOCOL_VERSION).setBotKey("sesame");
    assertThat(reason(new Caller(world, true).ask(byNumber.setAccountId(ANN.id()).build())))
        .isEqualTo(Reason.NOT_TRUSTED);

    Caller bot = new Caller(world, true);
    assertThat(bot.ask(byNumber.setAccountId(ANN.id() & Long.MAX_VALUE).build()))
        .isEqualTo(CharacterList.getDefaultInstance());
    assertThat(reason(bot.ask(SelectCharacter.newBuilder().setOid(ann.oid()).build())))
        .isEqualTo(Reason.BAD_REQUEST);
    assertThat(reason(bot.ask(DeleteCharacter.newBuilder().setOid(ann.oid()).build())))
        .isEqualTo(Reason.BAD_REQUEST);
    assertThat(ann.ask("/who").getOk()).isTrue();
  }

  @Test
  void aBanEndsEveryWayIn() {
    SimClient bystander = playing(OP);
    SimClient ann = playing(ANN);
    ann.resumes = false;
    Caller halfWay = new Caller(world, true);
    halfWay.ask(signInWith(ann.token));

    accountAdmin.ban(ANN, "griefing");
    assertThat(world.runUntil(() -> !ann.isPlaying() && !bystander.sees(ann))).isLessThan(3000);
    assertThat(ann.last(Goodbye.class).getText()).isEqualTo("the account is banned: griefing");
    assertThat(reason(halfWay.ask(SelectCharacter.newBuilder().setOid(ann.oid()).build())))
        .isEqualTo(Reason.BAD_TOKEN);
    assertThat(reason(signIn(ann.token))).isEqualTo(Reason.BAD_TOKEN);
    Resume resume =
        Resume.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setOid(ann.oid())
            .setResumeToken(ann.ticket.getResumeToken())
            .build();
    assertThat(reason(new Caller(world, true).ask(resume))).isEqualTo(Reason.BAD_TICKET);
    assertThat(reason(authenticate("ann", PASSWORD))).isEqualTo(Reason.BANNED);
    assertThat(reason(authenticate("ann", "a wrong guess"))).isEqualTo(Reason.BAD_CREDENTIALS);

    accountAdmin.unban(ANN);
    SimClient back = playing(ANN);
    world.run(5000);
    assertThat(back.oid()).isEqualTo(ann.oid());
    assertThat(back.all(Goodbye.class)).isEmpty();
    assertThat(bystander.all(Goodbye.class)).isEmpty();
  }

  @Test
  void aNewPasswordEndsTheOldOneAndItsSessions() {
    SimClient ann = playing(ANN);
    accountAdmin.setPassword(ANN, "another password");
    world.runUntil(() -> !ann.isPlaying());
    assertThat(reason(authenticate("ann", PASSWORD))).isEqualTo(Reason.BAD_CREDENTIALS);
    assertThat(authenticate("ann", "another password")).isInstanceOf(WorldAccess.class);
  }

  @Test
  void anOperatorWalksPastTheQueueAndABanReachesIntoIt() {
    world.proxies.get(0).role().mbean().setMaxConcurrentUsers(0);
    SimClient ann = signingIn(ANN);
    world.runUntil(() -> !ann.all(QueuePlace.class).isEmpty());
    assertThat(playing(OP).all(QueuePlace.class)).isEmpty();

    accountAdmin.ban(ANN, "");
    world.runUntil(() -> !ann.all(LoginResponse.class).isEmpty());
    assertThat(ann.last(LoginResponse.class).getReason()).isEqualTo(Reason.KICKED);
    assertThat(world.proxies.get(0).role().mbean().getLoginQueueDepth()).isZero();
  }

  private List<MessageLite> guessesAt(String name) {
    return Stream.generate(() -> authenticate(name, "a wrong guess"))
        .limit(FAILURES_PER_NAME + 1)
        .toList();
  }

  private SimClient signingIn(AccountName name) {
    SimClient client = world.client();
    client.token = token(name);
    client.login();
    return client;
  }

  private SimClient playing(AccountName name) {
    SimClient client = signingIn(name);
    world.runUntil(client::isPlaying);
    return client;
  }

  private SimClient spectating(String token) {
    SimClient client = world.client();
    client.onLoopback = false;
    client.token = token;
    client.spectate(new Point(0, 0, 0));
    world.run(100);
    return client;
  }

  private String token(AccountName name) {
    return ((WorldAccess) authenticate(name.text(), PASSWORD)).getToken();
  }

  private MessageLite authenticate(String name, String password) {
    return new Caller(world, true).ask(Caller.authenticate(name, password));
  }

  private MessageLite signIn(String token) {
    return new Caller(world, false).ask(signInWith(token));
  }
}
