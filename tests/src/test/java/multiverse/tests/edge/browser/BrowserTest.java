package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.MessageLite;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import multiverse.geometry.Point;
import multiverse.protocol.Chat;
import multiverse.protocol.Goods;
import multiverse.protocol.MatchList;
import multiverse.protocol.MatchQuery;
import multiverse.protocol.MatchReport;
import multiverse.protocol.SocialRequest;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotGroup;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.shop.Shopper;
import multiverse.simpleclient.walk.Walker;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** The page against a world in one process, with a bot on TCP for company. */
class BrowserTest {
  private static final String BOT_NAME = "<i>Bot</i> 世界";
  private static ScratchWorld world;

  private BotGroup bots;
  private Bot bot;

  @BeforeAll
  static void startWorld() {
    world = new ScratchWorld();
    if (!Needs.FULL) {
      world.set("heartbeat_interval", 2).set("silence_timeout", 7).set("resume_grace", 2);
    }
    start();
  }

  @AfterAll
  static void stopWorld() throws IOException {
    world.close();
  }

  @BeforeEach
  void addBot() {
    bots = new BotGroup(new BotOptions(world.loginAddress()));
    bot = bots.bot(new Account(1, BOT_NAME, Map.of()));
    bot.login().join();
    bot.teleport(new Point(-10, 0, 0)).join();
  }

  @AfterEach
  void removeBot() {
    bots.close();
  }

  @Test
  void opensOnTheLivingWorldAndThenPlaysInIt() throws IOException {
    try (Browser browser = new Browser(world, true)) {
      browser.awaitDrawnAt(bot.oid(), bot.position());
      browser.awaitText("#labels", BOT_NAME);
      new Walker(bot).walkTo(new Point(-10, 0, 10), 7).join();
      browser.awaitDrawnAt(bot.oid(), bot.position());
      assertThat(shareOfGreen(browser.screenshot())).as("grass and trees").isBetween(0.3, 0.9);

      long oid = browser.play(2, "Walker");
      Point start = seenByBot(oid);
      browser.awaitDrawnAt(oid, start);
      browser.actions().keyDown("w").perform();
      eventually(
          () -> assertThat(seenByBot(oid).z()).as("ahead of the camera").isLessThan(start.z() - 2));
      browser.actions().keyUp("w").perform();
      Point stopped = awaitStop(oid);
      browser.awaitDrawnAt(oid, stopped);

      browser.actions().moveToElement(browser.find("#view"), 150, 0).click().perform();
      eventually(
          () ->
              assertThat(seenByBot(oid).x())
                  .as("to the camera's right")
                  .isGreaterThan(stopped.x() + 3));
      browser.awaitDrawnAt(oid, awaitStop(oid));
      Point before = seenByBot(oid);
      browser.say("/slow");
      browser.awaitDrawnAt(oid, new Point(before.x() + 10, 0, before.z()));
      browser.find("#chat-input").sendKeys(Keys.ESCAPE);
      browser.actions().keyDown("w").perform();
      eventually(
          () ->
              assertThat(bot.see(oid).orElseThrow().trajectory().speedMPerS())
                  .as("the slowed pace")
                  .isBetween(1.99, 2.0));
      browser.actions().keyUp("w").perform();

      browser.find("#leave").click();
      eventually(() -> assertThat(bot.see(oid)).isEmpty());
    }
  }

  @Test
  void aPlayerTargetsAndStrikesAndSeesHealthAndHits() {
    try (Browser browser = new Browser(world, false)) {
      browser.play(42, "Duellist");
      assertThat(browser.text("#combat")).as("without abilities").isEmpty();
      browser.say("/arm");
      browser.awaitText("#own-health", "Duellist · 50 / 100");
      assertThat(browser.text("#abilities")).containsIgnoringCase("<i>wish</i>");
      browser.actions().sendKeys("1").perform();
      browser.awaitText("#combat-problem", "Choose a target");

      WebElement wolfsBar = browser.find("#vitals .bar.mob");
      assertThat(wolfsBar.getDomAttribute("style")).contains("--share: 0.75;");
      browser.actions().moveToElement(wolfsBar).click().perform();
      browser.awaitText("#target-health", "<b>Wolf</b> · 30 / 40");
      browser.actions().sendKeys("1").perform();
      browser.awaitText("#target-health", "15 / 40");
      browser.awaitText("#vitals", "15");
      browser.awaitText("#casting", "strike");
      assertThat(browser.find("#vitals .bar.targeted").getDomAttribute("style"))
          .contains("--share: 0.375;");
      assertThat(browser.find("#abilities button").getDomAttribute("style"))
          .as("the share of the cooldown that is left")
          .containsPattern("--share: (1|0.[5-9])");

      browser.actions().sendKeys(Keys.ESCAPE).perform();
      eventually(() -> assertThat(browser.text("#target-health")).isEmpty());
      browser.actions().sendKeys("t").perform();
      browser.awaitText("#target-health", "15 / 40");
      browser.find("#chat-input").sendKeys("1", Keys.ESCAPE);
      browser.find("#abilities button").click();
      browser.awaitText("#target-health", "· 0 / 40");
      browser.find("#leave").click();
    }
  }

  @Test
  void botsOnWebSocketMixWithThoseOnTcp() {
    try (BotGroup webBots = new BotGroup(Browser.botOptions(world.port("webport")));
        BotGroup lostBots = new BotGroup(Browser.botOptions(world.port("worldmgrport")))) {
      Bot webBot = webBots.bot(6);
      webBot.login().join();
      webBot.teleport(new Point(-20, 0, 0)).join();
      webBot.dropLink().join();
      webBot.resume().join();
      new Walker(webBot).walkTo(new Point(-20, 0, 2), 7).join();
      eventually(
          () -> assertThat(seenByBot(webBot.oid()).distanceTo(webBot.position())).isLessThan(0.05));
      assertThat(webBot.see(bot.oid())).isPresent();
      webBot.logout().join();

      assertThatThrownBy(lostBots.bot(7).login()::join).hasMessageContaining("is this a web port?");
    }
  }

  @Test
  void aRunOverWebSocketLeavesATraceAndAReportThatOpens() throws IOException {
    world
        .launch(
            "bin/multisimple.sh",
            "3",
            "--transport",
            "websocket",
            "--login",
            "localhost:" + world.port("webport"),
            "--duration",
            "2",
            "--max-lag",
            "60000",
            "--threshold",
            "logged_in>3",
            "--report",
            "out/run.html",
            "--trace",
            "out/run.json")
        .exitsWith(1);

    assertThat(Files.readString(world.folder().resolve("out/run.json")))
        .contains("\"bot 3\"", "\"login\"");
    try (Browser browser =
        new Browser(world.folder().resolve("out/run.html").toUri().toString(), false)) {
      browser.awaitText("header", "Failed", "logged_in>3");
      browser.awaitText("#charts", "in world peak 3", "world resident");
      browser.awaitText("#traffic", "perception, received");
    }
  }

  @Test
  void thePlayerBuysAndTrades() {
    Shopper shopper = new Shopper(bot);
    try (Browser browser = new Browser(world, false)) {
      browser.play(40, "Trader");
      browser.awaitText("#coins", "50 coins");
      browser.find("#store summary").click();
      browser.find("#items button").click();
      browser.awaitText("#store", "20 coins", "<b>Map</b> × 1");
      browser.find("#items button").click();
      browser.awaitText("#store-problem", "fewer than 30 coins");

      Goods map = Goods.newBuilder().putItems("map", 1).build();
      shopper.offer("trader", Goods.newBuilder().setCoins(45).build(), map, "k").join();
      browser.awaitText("#trades", BOT_NAME + " offers 45 coins for 1 <b>Map</b>");
      browser.find("#trades button").click();
      browser.awaitText("#store", "65 coins", "done");

      browser.type("#offer-to", BOT_NAME);
      browser.find("#offer button").click();
      browser.awaitText("#trades", "You offer " + BOT_NAME + " 1 coins for nothing");
      shopper.answer(shopper.trades().join().getTrades(1).getId(), true).join();
      browser.awaitText("#coins", "64 coins");
      assertThat(shopper.inventory().join().getGoods())
          .isEqualTo(map.toBuilder().setCoins(6).build());

      bot.command("/forge <i>keen</i>").join();
      Goods sword =
          Goods.newBuilder()
              .addUniqueItems(shopper.inventory().join().getGoods().getUniqueItems(0))
              .build();
      shopper.offer("trader", sword, Goods.getDefaultInstance(), "sword").join();
      browser.awaitText(
          "#trades", BOT_NAME + " offers Sword (damage 7, edge <i>keen</i>) for nothing");
      browser.find("#trades button").click();
      browser.awaitText("#items", "Sword (damage 7, edge <i>keen</i>)");
      browser.find("#give-item option:last-child").click();
      browser.find("#offer button").click();
      browser.awaitText("#trades", "You offer " + BOT_NAME + " Sword (damage 7");
      assertThat(shopper.trades().join().getTrades(3).getGive()).isEqualTo(sword);
    }
  }

  @Test
  void thePlayerMeetsABotInTheLobbyBefriendsItAndFightsIt() {
    try (Browser browser = new Browser(world, false)) {
      browser.play(41, "Fighter");
      bot.ask(SocialRequest.newBuilder().setJoinRoom("Inn")).join();
      browser.find("#lobby summary").click();
      browser.find("#lobby-list button").click();
      browser.awaitText("#lobby", "inn, 2", BOT_NAME + " here");
      browser.find("#lobby-away").click();
      browser.awaitText("#lobby-list", "Fighter away");
      browser.find("#chat-channel [value=room]").click();
      browser.say("<i>hello</i>");
      browser.awaitText("#chat-log", "[room] Fighter: <i>hello</i>");
      browser.find("#lobby-list button").click();
      browser.say("psst");
      browser.awaitText("#chat-log", "[whisper] To " + BOT_NAME + ": psst");
      browser.find("#lobby summary").click();

      bot.ask(SocialRequest.newBuilder().setAddFriend("fighter")).join();
      browser.find("#friends summary").click();
      browser.find("#friends-list button").click();
      browser.awaitText("#friends", "1 online", BOT_NAME + " here");
      browser.find("#friends summary").click();

      bot.ask(SocialRequest.newBuilder().setInvite("fighter")).join();
      browser.find("#party-list button").click();
      browser.awaitText("#party-list", BOT_NAME + " leader", "Fighter");
      browser.find("#match summary").click();
      browser.find("#match-list button").click();
      browser.awaitText("#match-problem", "leader");
      browser.find("#party-list button").click();
      eventually(() -> assertThat(browser.text("#party-list")).isEmpty());

      browser.find("#match-list button").click();
      browser.awaitText("#match-summary", "queued");
      bot.ask(SocialRequest.newBuilder().setJoinQueue("duel")).join();
      browser.awaitText("#match", "playing", "Fighter team 1");
      MatchList running =
          bot.ask(SocialRequest.newBuilder().setListMatches(MatchQuery.getDefaultInstance()))
              .join()
              .getMatches();
      MatchReport.Builder report = MatchReport.newBuilder().setMatch(running.getMatches(0).getId());
      bot.ask(SocialRequest.newBuilder().setReportResult(report.setWinner(1))).join();
      browser.awaitText("#match-result", "You won: 7 coins");
      browser.awaitText("#coins", "57 coins");
    }
  }

  @Test
  void chatAndNamesStayTextAndCommandsAreAnswered() {
    String line = "<img src=x onerror=alert(1)> &amp; 🐺 é 世界";
    List<String> heard = new CopyOnWriteArrayList<>();
    bot.addListener(
        new BotListener() {
          @Override
          public void onMessage(MessageLite message) {
            if (message instanceof Chat chat) {
              heard.add(chat.getSenderName() + ": " + chat.getText());
            }
          }
        });
    try (Browser browser = new Browser(world, false)) {
      browser.submitJoinForm(3, BOT_NAME);
      browser.awaitText("#join-problem", BOT_NAME + " is taken");
      long oid = browser.play(3, "<u>Zoë</u>");
      browser.awaitDrawnAt(bot.oid(), bot.position());

      browser.say(line);
      eventually(() -> assertThat(heard).contains("<u>Zoë</u>: " + line));
      bot.say(line).join();
      browser.awaitText("#chat-log", "<u>Zoë</u>: " + line, BOT_NAME + ": " + line);
      assertThat(browser.run("return document.querySelectorAll('i, u, img[onerror]').length;"))
          .isEqualTo(0L);

      browser.say("/goto market");
      browser.awaitDrawnAt(oid, bot.mapIndex().join().marker("market"));
      browser.say("/nonsense");
      browser.awaitText("#chat-log", "/nonsense");
      browser.find("#chat-log .problem");

      browser.say("/news");
      browser.awaitText("#chat-log", "[server]: A crier comes", "[mob] crier: Oyez");
      assertThat(browser.text("#chat-log .mob")).isEqualTo("[mob] crier: Oyez");

      bots.bot(3).login().join();
      assertThat(browser.find("#join-problem").getText()).contains("somewhere else");
    }
  }

  @Test
  void watchFindsABotThatComesLaterAndFollowsItThroughInstancesAndViews() {
    try (Browser browser = new Browser(world, false)) {
      browser.show("watch");
      browser.type("#search", "Latecomer");
      browser.awaitText("#search-note", "Nobody by that name");
      Bot late = bots.bot(new Account(20, "Latecomer", Map.of()));
      late.login().join();
      browser.awaitText("#results", "Latecomer");

      browser.find("#search").sendKeys(Keys.ESCAPE);
      browser.find("#search").sendKeys("latec", Keys.ENTER);
      browser.awaitText("#followed-name", "Latecomer");
      browser.find("#search").sendKeys("other", Keys.ESCAPE);
      assertThat(browser.text("#followed-name")).as("after Esc in the box").isEqualTo("Latecomer");

      late.command("/instance vault cellar").join();
      browser.awaitText("#followed", "Instance", "vault", "70, 0 m");
      browser.awaitText("#labels", "racks");
      browser.awaitDrawnAt(late.oid(), new Point(70, 0, 0));
      assertThat(browser.drawnAt(bot.oid())).isNull();
      browser.type("#search", "Latecomer");
      browser.awaitText("#results", "in vault");
      browser.find("#search").sendKeys(Keys.ESCAPE);

      browser.show("overview");
      browser.awaitText("#map-caption", "1 entity", "in other instances");
      browser.run("history.back();");
      browser.awaitText("#followed-name", "Latecomer");
      late.command("/instance main").join();
      browser.awaitText("#labels", "market");
      browser.awaitDrawnAt(bot.oid(), bot.position());

      browser.find("#watch-instance").findElement(By.xpath("option[.='vault']")).click();
      browser.awaitText("#labels", "racks");
      assertThat(browser.text("#followed")).as("after picking an instance").isEmpty();
    }
  }

  @Test
  void showsPropertiesLandmarksAndTheInstanceThatThePlayerIsIn() {
    try (Browser browser = new Browser(world, false)) {
      browser.play(8, "Explorer");
      browser.say("/knight <b>Sir</b>");
      browser.awaitText("#player-facts", "<b>Sir</b>", "[1, 2]");
      eventually(
          () ->
              assertThat(
                      browser.run(
                          "return world.cast.actors.filter((actor) => !actor.outlined).map((actor)"
                              + " => actor.appearance.name).sort();"))
                  .isEqualTo(List.of(BOT_NAME, "Explorer", "beacon")));

      browser.say("/instance cellar");
      browser.awaitText("#player-facts", "Instance");
      browser.awaitText("#labels", "racks");

      browser.show("watch");
      browser.type("#search", "Bot");
      browser.find("#results button").click();
      browser.awaitText("#labels", "market");
      bot.command("/knight Dame").join();
      browser.awaitText("#followed", "Dame");
      assertThat(browser.text("#followed")).doesNotContain("gold");
      bot.command("/knight").join();
      eventually(() -> assertThat(browser.text("#followed")).doesNotContain("title"));

      browser.show("play");
      browser.awaitText("#labels", "racks");
      browser.find("#leave").click();
    }
  }

  @Test
  void aFrozenTabStaysOnOrComesBackWithTheRightView() throws InterruptedException {
    try (Browser browser = new Browser(world, false)) {
      long oid = browser.play(4, "Sleeper");
      seenByBot(oid);

      setLifecycle(browser, "frozen");
      new Walker(bot).walkTo(new Point(-10, 0, 7), 7).join();
      thawAndAwaitView(browser);

      setLifecycle(browser, "frozen");
      Thread.sleep(Needs.size(0, 300_000));
      eventually(() -> assertThat(bot.see(oid)).as("the server gives the player up").isEmpty());
      bot.teleport(new Point(30, 0, -20)).join();
      long rightAfterMs = thawAndAwaitView(browser);
      seenByBot(oid);
      if (Needs.FULL) {
        assertThat(rightAfterMs).isLessThan(1000);
      }
    }
  }

  @Test
  void saysWhenTheServerIsAwayAndResumesWhenItReturns() {
    try (Browser browser = new Browser(world, false)) {
      long oid = browser.play(5, "Patient");
      world.multiverse("stop").succeeds();
      browser.awaitText("#notice", "Disconnected", "Trying again");

      start();
      eventually(() -> assertThat(browser.text("#notice")).isEmpty());
      browser.awaitDrawnAt(oid, seenByBot(oid));
      browser.awaitDrawnAt(bot.oid(), bot.position());
    }
  }

  private static void start() {
    world.start(
        "-w", ScratchWorld.HOME.resolve("tests/src/test/resources/worlds/browser").toString());
  }

  private static void setLifecycle(Browser browser, String state) {
    browser.devTools("Page.setWebLifecycleState", Map.of("state", state));
  }

  /** A thawed tab is still hidden and draws nothing, so this reads what the page perceives. */
  private long thawAndAwaitView(Browser browser) {
    long startNanos = System.nanoTime();
    setLifecycle(browser, "active");
    browser.run(
        """
        const { positionAt } = await import('/protocol/motion.js');
        const [oid, x, z] = arguments;
        const { player } = modes.play;
        const isRight = ({ appearance, trajectory }) => {
          const seen = positionAt(trajectory, player.clock.nowMs());
          return String(appearance.oid) === oid && Math.hypot(seen.x - x, seen.z - z) < 0.05;
        };
        // A hidden tab's timers are slowed to one a second, but its messages are not.
        const { port1, port2 } = new MessageChannel();
        while (!player.live || ![...player.perception.entities.values()].some(isRight)) {
          await new Promise((resolve) => { port1.onmessage = resolve; port2.postMessage(0); });
        }
        """,
        String.valueOf(bot.oid()),
        bot.position().x(),
        bot.position().z());
    return (System.nanoTime() - startNanos) / 1_000_000;
  }

  private Point seenByBot(long oid) {
    eventually(() -> assertThat(bot.see(oid)).isPresent());
    return bot.see(oid).orElseThrow().trajectory().positionAt(bot.motionTimeMs());
  }

  private Point awaitStop(long oid) {
    eventually(
        () ->
            assertThat(bot.see(oid).orElseThrow().trajectory().legAt(bot.motionTimeMs()).isMoving())
                .isFalse());
    return seenByBot(oid);
  }

  private static double shareOfGreen(BufferedImage image) {
    int[] pixels =
        image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
    return (double)
            Arrays.stream(pixels)
                .mapToObj(Color::new)
                .filter(
                    colour ->
                        colour.getGreen() > colour.getRed()
                            && colour.getGreen() > colour.getBlue() + 20)
                .count()
        / pixels.length;
  }
}
