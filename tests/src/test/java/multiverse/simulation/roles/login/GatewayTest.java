package multiverse.simulation.roles.login;

import static multiverse.simulation.roles.login.Caller.PASSWORD;
import static multiverse.simulation.roles.login.Caller.authenticate;
import static multiverse.simulation.roles.login.Caller.playing;
import static multiverse.simulation.roles.login.Caller.reason;
import static multiverse.simulation.roles.login.Caller.refusal;
import static multiverse.simulation.roles.login.Caller.resume;
import static multiverse.simulation.roles.login.Caller.signInWith;
import static multiverse.simulation.roles.login.Caller.tokenIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.MessageLite;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import multiverse.app.simulation.SimProcess;
import multiverse.cluster.admin.AdminCommandSender;
import multiverse.game.accounts.AccountName;
import multiverse.game.accounts.Token;
import multiverse.game.accounts.TokenKey;
import multiverse.ops.console.Commands;
import multiverse.ops.console.Moderation;
import multiverse.ops.console.Operations;
import multiverse.ops.console.Reply;
import multiverse.protocol.AccountChanged;
import multiverse.protocol.CharacterList;
import multiverse.protocol.DeleteAccount;
import multiverse.protocol.Goodbye;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.store.Rows;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import multiverse.wire.Frames;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A studio's gateway, and bans from the console of every kind of account. */
class GatewayTest {
  private static final String KEY = "0123456789abcdef".repeat(4);

  /** The manual's example dates its token by the real clock. */
  private final SimWorld world =
      new SimWorld(
              1,
              SimWorld.EMPTY,
              Settings.DEFAULTS
                  .with("multiverse.gateway_key", KEY, "test")
                  .with("multiverse.bot_key", "sesame", "test"),
              System.currentTimeMillis())
          .start(1, 1);

  @AfterEach
  void close() throws SQLException {
    world.close();
  }

  @Test
  void theManualsExampleAdmitsAPlayer() throws IOException {
    String manual = Files.readString(ScratchWorld.HOME.resolve("docs/single-sign-on.md"));
    String example =
        StringUtils.substringBetween(
            manual.substring(manual.indexOf("## A studio's gateway")), "```js", "```");
    ProcessBuilder node =
        new ProcessBuilder(Needs.program("node"), "--input-type=module", "-e", example);
    node.environment().put("GATEWAY_KEY", KEY);
    SimClient player = playing(world, new Run(node).succeeds().strip());
    assertThat(console("inspect " + player.name)).contains("steam:76561197960287930");
  }

  @Test
  void aGatewaySpeaksOnlyForItsOwnPlayersAndMakesNoOperators() {
    long soonMs = world.time.nowMs() + 60_000;
    for (String name :
        List.of("ann", "account_id:1", "https://id.example#1", "steam:", "Steam:1")) {
      assertThat(refusal(ask(signInWith(token(name, soonMs)))))
          .contains("BAD_TOKEN", "as in steam:7656");
    }
    assertThat(refusal(ask(signInWith(token("steam:1", soonMs * 1000))))).contains("in seconds");
    assertThat(refusal(ask(signInWith(token("steam:1", soonMs - 70_000))))).contains("expired");
    assertThat(refusal(ask(signInWith(token(null, soonMs))))).contains("it needs sub");

    SimClient player = playing(world, token("epic:aB"));
    assertThat(player.ask("/setloc 0 0 0").getText()).contains("Only trusted");
    assertThat(ask(signInWith(token("epic:ab")))).isEqualTo(CharacterList.getDefaultInstance());
    Caller.admin(world).setOperator(new AccountName("epic:op"), true);
    assertThat(playing(world, token("epic:op")).ask("/setloc 0 0 0").getOk()).isTrue();
  }

  @Test
  void theMastersKeyCannotBeTheGatewaysToo() {
    Settings settings =
        Settings.DEFAULTS
            .with("multiverse.gateway_key", KEY, "test")
            .with("multiverse.master_key", KEY, "test");
    assertThatThrownBy(() -> new TokenKey(settings)).hasMessageContaining("must differ");
  }

  @Test
  void aBanOfACharacterHoldsForEveryKindOfAccount() {
    Caller.addAccount(world, "ann");
    SimClient bot = world.client();
    bot.botKey = "sesame";
    bot.login();
    world.runUntil(bot::isPlaying);
    SimClient steam = playing(world, token("steam:1"));
    SimClient ann = playing(world, tokenIn(ask(authenticate("ann", PASSWORD))));
    SimClient bystander = playing(world, token("steam:2"));
    Map<SimClient, MessageLite> waysIn =
        Map.of(
            bot, signInWith("").toBuilder().setAccountId(bot.accountId).setBotKey("sesame").build(),
            steam, signInWith(steam.token),
            ann, authenticate("ann", PASSWORD));
    for (SimClient player : List.of(bot, steam, ann)) {
      player.resumes = false;
      assertThat(console("ban " + player.name + " -- cheats -- a lot"))
          .contains("is banned", player.name);
      assertThat(world.runUntil(() -> !player.isPlaying())).isLessThan(2500);
      assertThat(player.last(Goodbye.class).getText())
          .isEqualTo("the account is banned: cheats -- a lot");
      assertThat(reason(ask(resume(player)))).isEqualTo(Reason.BAD_TICKET);
      assertThat(reason(ask(waysIn.get(player)))).isEqualTo(Reason.BANNED);
      assertThat(console("inspect " + player.name)).contains("banned: cheats");
    }
    assertThat(console("bans").lines())
        .containsExactly(
            "account:account_id:1 -- cheats -- a lot",
            "account:ann -- cheats -- a lot",
            "account:steam:1 -- cheats -- a lot");

    List.of("account:account_id:1", "oid:" + steam.oid(), "Account: ANN")
        .forEach(whom -> assertThat(console("unban " + whom)).contains("is not banned"));
    waysIn.values().forEach(request -> assertThat(ask(request)).isNotInstanceOf(Refusal.class));
    assertThat(bystander.all(Goodbye.class)).isEmpty();
  }

  @Test
  void aSlipBansNobody() {
    assertThat(console("ban")).contains("needs a player");
    assertThat(console("ban Nobody")).contains("no character has the name");
    assertThat(console("ban account:nobody")).contains("there is no account nobody");
    assertThat(console("ban account:steam:1 2")).contains("a name with a colon");
    assertThat(console("ban account:steam:1 -- " + "x".repeat(201))).contains("at most 200");
    assertThat(console("unban account:steam:1")).contains("there is no account");
    assertThat(console("bans")).isEqualTo("No account is banned");
  }

  @Test
  void deletingAnAccountShedsNeitherABanNorItsCountOfStartingInventories() {
    Caller.addAccount(world, "ann");
    assertThat(reason(ask(deletion(tokenIn(ask(authenticate("ann", PASSWORD)))))))
        .isEqualTo(Reason.BAD_TOKEN);

    SimClient first = playing(world, token("steam:1"));
    first.resumes = false;
    world.store.db().execute("INSERT INTO inventories VALUES (?, 1)", first.oid());
    assertThat(ask(deletion(first.token))).isInstanceOf(AccountChanged.class);
    SimClient second = playing(world, token("steam:1"));
    second.resumes = false;
    world.run(5000);
    assertThat(List.of(first.isPlaying(), second.isPlaying())).containsExactly(false, true);
    assertThat(Rows.numbers(world.store.db(), "SELECT oid FROM characters WHERE NOT has_starter"))
        .containsExactly(second.oid());

    console("ban account:steam:1");
    assertThat(reason(ask(deletion(second.token)))).isEqualTo(Reason.BANNED);
    Caller.admin(world).delete(new AccountName("steam:1"));
    assertThat(reason(ask(signInWith(token("steam:1"))))).isEqualTo(Reason.BANNED);
  }

  private String token(String name) {
    return token(name, world.time.nowMs() + 60_000);
  }

  /** It claims more than a gateway may. */
  private static String token(String name, long expiryMs) {
    return new Token(
            name, "sampleworld", true, expiryMs, Long.MAX_VALUE, new Token.AtMaster(9, 9, 9))
        .sign(KEY.getBytes(StandardCharsets.UTF_8));
  }

  private static DeleteAccount deletion(String token) {
    return DeleteAccount.newBuilder()
        .setProtocolVersion(Frames.PROTOCOL_VERSION)
        .setGatewayToken(token)
        .build();
  }

  private MessageLite ask(MessageLite request) {
    return new Caller(world, true).ask(request);
  }

  /** The answer, and then the errors. */
  private String console(String line) {
    SimProcess process = new SimProcess(world.time);
    AdminCommandSender sender =
        new AdminCommandSender(process, world.bus.connect(process), world.random, Set::of);
    Commands commands =
        new Commands(
            new Operations(sender, null),
            new Moderation(sender, world.store.connect(process), world.time));
    CompletableFuture<Reply> reply = commands.run(line, "test");
    world.runUntil(reply::isDone);
    return reply.join().text() + String.join("", reply.join().errors());
  }
}
