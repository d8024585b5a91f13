package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.ObjectName;
import multiverse.game.accounts.OidcProvider;
import multiverse.ops.console.OperatorMXBean;
import multiverse.protocol.Authenticate;
import multiverse.protocol.AuthorizationCode;
import multiverse.protocol.CharacterList;
import multiverse.protocol.CharacterSummary;
import multiverse.protocol.DeleteAccount;
import multiverse.protocol.QueuePlace;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.SignIn;
import multiverse.protocol.WorldAccess;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotGroup;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.tests.harness.BlockingClient;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import multiverse.tests.harness.TestProvider;
import multiverse.wire.Frames;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** One public world, with registration and a real provider, and a player on a phone. */
class SignInTest {
  private static final String PASSWORD = "correct horse";

  private static ScratchWorld world;
  private static TestProvider provider;
  private static Browser browser;

  private Screen phone;

  @BeforeAll
  static void start() throws IOException {
    world = new ScratchWorld().set("registration", "open").set("oidc_client_id", "page,native");
    provider = new TestProvider(Browser.addressOf(world));
    Run starting =
        world.set("oidc_issuer", provider.issuer).multiverse("start", "-w", "emptyworld");
    browser = new Browser("about:blank", false);
    starting.succeeds();
    eventually(() -> assertThat(world.log("world")).contains("Players sign in with"));
  }

  @AfterAll
  static void stop() throws IOException {
    try (ScratchWorld unusedWorld = world;
        TestProvider unusedProvider = provider) {
      browser.close();
    }
  }

  @Test
  void aStrangerSignsUpKeepsCharactersChangesThePasswordAndLeavesForGood() {
    open("");
    assertFits("#to-sign-up");
    phone.tap("#to-sign-up");
    assertFits("#sign-up");
    submit(
        "#sign-up", "#new-username", "ann", "#new-password", PASSWORD, "#new-password-again", "x");
    browser.awaitText("#join-problem", "the two passwords differ");
    submit("#sign-up", "#new-password-again", PASSWORD);
    submit("#create-character", "#new-character", "<i>Annie</i>");
    awaitPlaying("<i>Annie</i>");

    open("#play");
    submit("#sign-in", "#username", "Ann", "#password", PASSWORD);
    browser.awaitText("#characters", "<i>Annie</i>");
    submit("#create-character", "#new-character", "W".repeat(40));
    awaitPlaying("WWW");
    browser.run("modes.play.player.logOut();");
    browser.find("#sign-in");
    assertThat(
            (String)
                browser.run(
                    "return document.querySelector('#join').textContent + JSON.stringify([localStorage, sessionStorage]) + [...document.querySelectorAll('#join input')].map((i) => i.value);"))
        .doesNotContain("Annie", "Ann,", PASSWORD);

    submit("#sign-in", "#username", "ann", "#password", PASSWORD);
    assertFits("#characters li:nth-child(2)");
    phone.tap("#characters li:nth-child(2) .remove");
    assertFits("#delete-character");
    submit("#delete-character", "#delete-character-word", "no");
    browser.awaitText("#join-problem", "to confirm");
    submit("#delete-character", "#delete-character-word", "Delete");
    browser.awaitText("#join-news", "WWW is deleted");
    assertThat(browser.text("#characters")).contains("Annie").doesNotContain("WWW");

    phone.tap("#to-password");
    assertFits("#change-password");
    submit(
        "#change-password",
        "#old-password",
        "a wrong guess",
        "#next-password",
        "battery staple",
        "#next-password-again",
        "battery staple");
    browser.awaitText("#join-problem", "password is wrong");
    submit("#change-password", "#old-password", PASSWORD);
    browser.awaitText("#join-news", "The password is changed");

    phone.tap("#to-delete-account");
    assertFits("#delete-account");
    submit("#delete-account", "#delete-account-proof", "battery staple");
    browser.awaitText("#join-news", "The account is deleted");
    submit("#sign-in", "#username", "ann", "#password", "battery staple");
    browser.awaitText("#join-problem", "password is wrong");
  }

  @Test
  void aPlayerSignsInAtTheProviderAndIsBannedFromEveryClient() throws IOException, JMException {
    open("?code=planted&state=planted");
    browser.awaitText("#join-problem", "did not begin in this tab");
    phone.tap("#provider");
    browser.find("#deny").click();
    browser.awaitText("#join-problem", "no, thanks");

    phone.tap("#provider");
    allow("bob");
    submit("#create-character", "#new-character", "Bobby");
    awaitPlaying("Bobby");
    assertThat(browser.run("return location.href;")).isEqualTo(Browser.addressOf(world) + "#play");
    String idToken = provider.idToken("native", "bob");
    assertThat(charactersOf(idToken)).containsExactly("Bobby");

    assertThat(operator().ban("bobby", "spam")).contains(provider.issuer + "#bob is banned");
    browser.awaitText("#join-problem", "the account is banned: spam");
    assertThat(((Refusal) ask(authenticate(idToken))).getReason()).isEqualTo(Reason.BANNED);
    assertThat(
            ((Refusal)
                    ask(
                        DeleteAccount.newBuilder()
                            .setProtocolVersion(Frames.PROTOCOL_VERSION)
                            .setIdToken(idToken)
                            .build()))
                .getReason())
        .isEqualTo(Reason.BANNED);

    // The provider asks each time who is there, or nobody else could sign in from this browser.
    phone.tap("#provider");
    allow("bob");
    browser.awaitText("#join-problem", "the account is banned: spam");

    operator().unban("Bobby");
    phone.tap("#provider");
    allow("bob");
    phone.tap("#to-delete-account");
    submit("#delete-account", "#delete-account-proof", "delete");
    browser.awaitText("#join-news", "The account is deleted");
    assertThat(charactersOf(idToken)).isEmpty();
  }

  @Test
  @EnabledIfSystemProperty(
      named = "full",
      matches = "true",
      disabledReason = "the account command starts a JVM")
  void anOperatorWatchesByWayOfTheProvider() {
    world.multiverse("account", "-w", "emptyworld", "operator", provider.issuer + "#op").succeeds();
    open("#overview");
    assertFits("#gate-provider");
    phone.tap("#gate-provider");
    allow("op");
    browser.awaitText("#members", "proxy_1");
  }

  @Test
  @EnabledIfSystemProperty(
      named = "full",
      matches = "true",
      disabledReason = "it waits for a timeout")
  void botsSignUpWhileTheProviderHangs() throws IOException {
    AuthorizationCode code = provider.authorize("page", "carol");
    List<BlockingClient> waiting = new ArrayList<>();
    provider.control("hang", Map.of());
    try (BotGroup bots = new BotGroup(new BotOptions(world.loginAddress()))) {
      for (int i = 0; i < OidcProvider.THREADS; i++) {
        waiting.add(
            new BlockingClient(world.loginAddress())
                .send(authenticate("").toBuilder().setAuthorizationCode(code).build()));
      }
      Bot bot = bots.bot(Account.registering("walker", PASSWORD));
      bot.login().join();
      bot.logout().join();
      bot.login().join();
      assertThat(waiting.get(0).await(Refusal.class).getReason()).isEqualTo(Reason.UNAVAILABLE);
    } finally {
      provider.control("recover", Map.of());
      for (BlockingClient client : waiting) {
        client.close();
      }
    }
  }

  @Test
  void aBotSignsUp() {
    try (BotGroup bots = new BotGroup(new BotOptions(world.loginAddress()))) {
      Bot bot = bots.bot(Account.registering("newcomer", PASSWORD));
      bot.login().join();
      assertThat(bot.name()).isEqualTo("newcomer");
    }
  }

  private void open(String path) {
    browser.replaceTab();
    // The provider would remember whom an earlier test signed in.
    browser.devTools("Network.clearBrowserCookies", Map.of());
    browser.open(Browser.addressOf(world) + path);
    phone = Screen.phone(browser, 360, 640);
  }

  /** Waits until that is shown. */
  private void assertFits(String selector) {
    browser.find(selector);
    assertThat(phone.faults()).isEmpty();
  }

  private void submit(String button, String... fieldsAndTexts) {
    for (int i = 0; i < fieldsAndTexts.length; i += 2) {
      browser.type(fieldsAndTexts[i], fieldsAndTexts[i + 1]);
    }
    phone.tap(button);
  }

  /** On a phone the name is in a panel that is closed. */
  private static void awaitPlaying(String name) {
    browser.find("#chat-input");
    eventually(
        () ->
            assertThat(
                    (String)
                        browser.run("return document.querySelector('#player-name').textContent;"))
                .contains(name));
  }

  private static void allow(String subject) {
    browser.type("#login", subject);
    browser.find("#allow").click();
  }

  private static OperatorMXBean operator() throws JMException {
    return JMX.newMXBeanProxy(
        world.beans("world").server(),
        new ObjectName("net.multiverse:type=Operator"),
        OperatorMXBean.class);
  }

  private static List<String> charactersOf(String idToken) throws IOException {
    String token = ((WorldAccess) ask(authenticate(idToken))).getToken();
    return ((CharacterList)
            ask(
                SignIn.newBuilder()
                    .setProtocolVersion(Frames.PROTOCOL_VERSION)
                    .setToken(token)
                    .build()))
        .getCharactersList().stream().map(CharacterSummary::getName).toList();
  }

  private static Authenticate authenticate(String idToken) {
    return Authenticate.newBuilder()
        .setProtocolVersion(Frames.PROTOCOL_VERSION)
        .setIdToken(idToken)
        .build();
  }

  private static MessageLite ask(MessageLite request) throws IOException {
    try (BlockingClient client = new BlockingClient(world.loginAddress())) {
      MessageLite answer = client.send(request).next();
      while (answer instanceof QueuePlace) {
        answer = client.next();
      }
      return answer;
    }
  }
}
