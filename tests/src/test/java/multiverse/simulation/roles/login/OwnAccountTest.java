package multiverse.simulation.roles.login;

import static multiverse.simulation.roles.login.Caller.PASSWORD;
import static multiverse.simulation.roles.login.Caller.authenticate;
import static multiverse.simulation.roles.login.Caller.deleteAccount;
import static multiverse.simulation.roles.login.Caller.playing;
import static multiverse.simulation.roles.login.Caller.reason;
import static multiverse.simulation.roles.login.Caller.refusal;
import static multiverse.simulation.roles.login.Caller.resume;
import static multiverse.simulation.roles.login.Caller.signInWith;
import static multiverse.simulation.roles.login.Caller.tokenIn;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import multiverse.game.accounts.AccountName;
import multiverse.game.accounts.AccountTable;
import multiverse.game.characters.CharacterTable;
import multiverse.game.economy.Audit;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.Ledger;
import multiverse.game.friends.FriendTable;
import multiverse.protocol.AccountChanged;
import multiverse.protocol.ChangePassword;
import multiverse.protocol.CharacterList;
import multiverse.protocol.CharacterSummary;
import multiverse.protocol.CreateCharacter;
import multiverse.protocol.Goodbye;
import multiverse.protocol.Goods;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Register;
import multiverse.protocol.SignInOptions;
import multiverse.protocol.SignInOptionsRequest;
import multiverse.protocol.WorldAccess;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.store.Rows;
import multiverse.tests.harness.Attributes;
import multiverse.wire.Frames;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What players do to their own accounts: sign up, change the password, and delete it. */
class OwnAccountTest {
  private static final Settings OPEN =
      Settings.DEFAULTS
          .with("multiverse.registration", "Open", "test")
          .with("multiverse.bot_key", "sesame", "test")
          .with("multiverse.password_failures_per_name", "2", "test");

  private SimWorld world;

  @AfterEach
  void close() throws SQLException {
    world.close();
  }

  @Test
  void registrationIsClosedByDefault() {
    start(Settings.DEFAULTS);
    assertThat(options().getRegistrationOpen()).isFalse();
    assertThat(refusal(ask(register("bob", PASSWORD)))).contains("registration is closed");
    assertThat(count("HashCount")).isZero();
  }

  @Test
  void aStrangerSignsUpAndTheRequestIsSafeToRepeat() {
    start(OPEN);
    assertThat(options().getRegistrationOpen()).isTrue();
    assertThat(refusal(new Caller(world, false).ask(register("bob", PASSWORD)))).contains("TLS");
    assertThat(refusal(ask(register("bob", "short")))).contains("8 to 256");
    for (String name :
        List.of("", "b b", "steam:1", "steam\uff1a1", "account_id:1", "b".repeat(41))) {
      assertThat(refusal(ask(register(name, PASSWORD)))).contains("a name is 1 to 40");
    }
    // In an operator's list each would pass for ann.
    for (String name : List.of("ann\ufe0f", "a\u034fnn", "ann\u3164", "\u0430nn")) {
      assertThat(refusal(ask(register(name, PASSWORD)))).containsAnyOf("invisible", "one script");
    }

    SimClient bob = playing(world, tokenIn(ask(register("Bob", PASSWORD))));
    assertThat(bob.ask("/setloc 0 0 0").getText()).contains("Only trusted");
    assertThat(characters(tokenIn(ask(register(" BOB ", PASSWORD))))).containsExactly(bob.name);
    assertThat(count("RegistrationCount")).isEqualTo(1);
  }

  @Test
  void tryingNamesCountsAsGuessing() {
    start(OPEN);
    assertThat(Stream.generate(() -> reason(ask(register("ann", "a wrong guess")))).limit(3))
        .containsExactly(Reason.NAME_TAKEN, Reason.NAME_TAKEN, Reason.TOO_FAST);
  }

  @Test
  void ofTwoWhoWantOneNameAtOnceOneGetsIt() {
    start(OPEN);
    List<Caller> rivals = List.of(new Caller(world, true), new Caller(world, true));
    rivals.get(0).socket.write(register("bob", "the first's"));
    rivals.get(1).socket.write(register("Bob", "the second's"));
    world.run(100);
    assertThat(rivals)
        .map(
            rival ->
                rival.answers.get(0) instanceof Refusal refusal ? refusal.getReason().name() : "in")
        .containsExactlyInAnyOrder("in", "NAME_TAKEN");
  }

  @Test
  void aNameWhoseCharactersAreHereCannotBeTakenOver() {
    start(OPEN);
    CharacterTable.create(world.store.db(), new AccountName("moved").id(), "Rich", Map.of());
    assertThat(reason(ask(register("moved", PASSWORD)))).isEqualTo(Reason.NAME_TAKEN);
  }

  @ParameterizedTest
  @CsvSource({"false, registrations_per_address", "true, registrations_per_hour"})
  void signUpsAreLimitedEvenWhenTheyComeAtOnce(boolean behindTerminator, String limit) {
    start(
        OPEN.with("multiverse.registrations_per_address", "1", "test")
            .with("multiverse.registrations_per_hour", "2", "test")
            .with("multiverse.tls_terminator", "" + behindTerminator, "test"));
    List<Caller> crowd = Stream.generate(() -> new Caller(world, true)).limit(200).toList();
    crowd.forEach(caller -> caller.socket.write(register("p" + crowd.indexOf(caller), PASSWORD)));
    world.runUntil(() -> crowd.stream().noneMatch(caller -> caller.answers.isEmpty()));
    assertThat(count("RegistrationCount"))
        .isEqualTo(behindTerminator ? 2 : 1)
        .isEqualTo(count("HashCount"));
    assertThat(refusal(crowd.get(199).answers.get(0))).contains("TOO_FAST", limit, "try again in");
    assertThat(ask(authenticate("ann", PASSWORD))).isInstanceOf(WorldAccess.class);
  }

  @Test
  void aNewPasswordNeedsTheOldOneAndEndsEveryWayIn() {
    start(OPEN);
    SimClient ann = playing(world, tokenIn(ask(authenticate("ann", PASSWORD))));
    ann.resumes = false;
    assertThat(reason(ask(change("a wrong guess", "a new password"))))
        .isEqualTo(Reason.BAD_CREDENTIALS);
    assertThat(refusal(ask(change(PASSWORD, "short")))).contains("8 to 256");
    world.run(3000);
    assertThat(ann.isPlaying()).isTrue();

    assertThat(ask(change(PASSWORD, "a new password"))).isInstanceOf(AccountChanged.class);
    assertEveryWayInEnds(ann, "the password was changed");
    assertThat(characters(tokenIn(ask(authenticate("ann", "a new password")))))
        .containsExactly(ann.name);
    assertThat(reason(ask(authenticate("ann", PASSWORD)))).isEqualTo(Reason.BAD_CREDENTIALS);
  }

  @Test
  void ofTwoChangesAtOnceOnlyOneIsMade() {
    start(OPEN);
    List<Caller> rivals = List.of(new Caller(world, true), new Caller(world, true));
    world.login.process().pause();
    rivals.forEach(
        rival -> rival.socket.write(change(PASSWORD, "password " + rivals.indexOf(rival))));
    world.run(10);
    world.login.process().resume();
    world.run(100);
    assertThat(rivals)
        .filteredOn(rival -> rival.answers.get(0) instanceof AccountChanged)
        .hasSize(1);
  }

  @Test
  void aDeletedAccountTakesItsCharactersAlongAndKeepsItsName() {
    start(OPEN);
    Caller.addAccount(world, "bob");
    SimClient ann = playing(world, tokenIn(ask(authenticate("ann", PASSWORD))));
    SimClient bob = playing(world, tokenIn(ask(authenticate("bob", PASSWORD))));
    ann.resumes = false;
    Handle db = world.store.db();
    db.execute(
        "INSERT INTO friend_requests VALUES (?, ?), (?, ?)",
        ann.oid(),
        bob.oid(),
        bob.oid(),
        ann.oid());
    Ledger.grant(db, Catalogue.EMPTY, ann.oid(), "gift", Goods.newBuilder().setCoins(7).build(), 0);
    Caller halfWay = new Caller(world, true);
    halfWay.ask(signInWith(ann.token));
    halfWay.ask(CreateCharacter.newBuilder().setName("Second").build());
    assertThat(reason(ask(deleteAccount("ann", "a wrong guess"))))
        .isEqualTo(Reason.BAD_CREDENTIALS);

    assertThat(ask(deleteAccount("ann", PASSWORD))).isInstanceOf(AccountChanged.class);
    assertEveryWayInEnds(ann, "deleted");
    assertThat(reason(halfWay.ask(CreateCharacter.newBuilder().setName("Third").build())))
        .isEqualTo(Reason.BAD_TOKEN);
    world.runUntil(() -> !bob.sees(ann));
    assertThat(Rows.numbers(db, "SELECT oid FROM characters")).containsExactly(bob.oid());
    assertThat(Audit.of(db)).matches(Audit::balances).matches(audit -> audit.changes() > 0);
    assertThat(FriendTable.listing(db, bob.oid())).isEmpty();
    assertThat(Caller.admin(world).list()).map(AccountTable.Account::name).containsExactly("bob");
    assertThat(reason(ask(register("Ann", PASSWORD)))).isEqualTo(Reason.NAME_TAKEN);
  }

  @Test
  void aBannedPlayerCannotDeleteTheAccountNorChangeItsPassword() {
    start(OPEN);
    Caller.admin(world).ban(new AccountName("ann"), "griefing");
    assertThat(
            List.of(
                deleteAccount("ann", PASSWORD),
                change(PASSWORD, "a new password"),
                register("ann", PASSWORD)))
        .allSatisfy(
            request ->
                assertThat(refusal(ask(request)))
                    .isEqualTo("BANNED the account is banned: griefing"));
  }

  @Test
  void deletingTheLastAccountDoesNotMakeLoopbackTrustedAgain() {
    start(Settings.DEFAULTS);
    assertThat(ask(deleteAccount("ann", PASSWORD))).isInstanceOf(AccountChanged.class);
    world.login.process().kill();
    world.restartLogin();
    world.run(1500);
    assertThat(options().getTrustsAddress()).isFalse();
  }

  private void assertEveryWayInEnds(SimClient client, String cause) {
    assertThat(world.runUntil(() -> !client.isPlaying())).isLessThan(2500);
    assertThat(client.last(Goodbye.class).getText()).contains(cause);
    assertThat(refusal(ask(signInWith(client.token)))).contains("BAD_TOKEN", cause);
    assertThat(reason(ask(resume(client)))).isEqualTo(Reason.BAD_TICKET);
  }

  private void start(Settings settings) {
    world = new SimWorld(1, SimWorld.EMPTY, settings).start(1, 1);
    Caller.addAccount(world, "ann");
  }

  private MessageLite ask(MessageLite request) {
    return new Caller(world, true).ask(request);
  }

  private SignInOptions options() {
    return (SignInOptions)
        ask(SignInOptionsRequest.newBuilder().setProtocolVersion(Frames.PROTOCOL_VERSION).build());
  }

  private List<String> characters(String token) {
    return ((CharacterList) ask(signInWith(token)))
        .getCharactersList().stream().map(CharacterSummary::getName).toList();
  }

  private long count(String attribute) {
    return Attributes.count(world.login.role().masterMbean(), attribute);
  }

  private static Register register(String name, String password) {
    return Register.newBuilder()
        .setProtocolVersion(Frames.PROTOCOL_VERSION)
        .setUsername(name)
        .setPassword(password)
        .build();
  }

  private static ChangePassword change(String password, String newPassword) {
    return ChangePassword.newBuilder()
        .setProtocolVersion(Frames.PROTOCOL_VERSION)
        .setUsername("ann")
        .setPassword(password)
        .setNewPassword(newPassword)
        .build();
  }
}
