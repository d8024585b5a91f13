package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import multiverse.geometry.Point;
import multiverse.protocol.Goods;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotGroup;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** What each topic of {@link BrowserTest} has: a blank tab, and a bot on TCP for company. */
abstract class PageChecks {
  static final String BOT_NAME = "<i>Bot</i> 世界";
  static ScratchWorld world;
  static Browser browser;

  BotGroup bots;
  Bot bot;

  static void startWorldAndBrowser() {
    world = new ScratchWorld();
    if (!Needs.FULL) {
      world.set("heartbeat_interval", 2).set("silence_timeout", 7).set("resume_grace", 2);
    }
    Run starting = startWorld();
    browser = new Browser("about:blank", false);
    starting.succeeds();
  }

  static Run startWorld() {
    return world.multiverse(
        "start",
        "-w",
        ScratchWorld.HOME.resolve("tests/src/test/resources/worlds/browser").toString());
  }

  static void stopWorldAndBrowser() throws IOException {
    try {
      if (world != null) {
        world.close();
      }
    } finally {
      if (browser != null) {
        browser.close();
      }
    }
  }

  @BeforeEach
  void addBot() {
    bots = new BotGroup(new BotOptions(world.loginAddress()));
    bot = bots.bot(new Account(1, BOT_NAME, Map.of()));
    bot.login().join();
    bot.teleport(new Point(-10, 0, 0)).join();
  }

  @AfterEach
  void removeBotAndPage() {
    bots.close();
    browser.clear();
  }

  static void open(String mode) {
    browser.open(Browser.addressOf(world) + "#" + mode);
  }

  /** Opens the page and enters the world. Returns the character's OID. */
  static long play(long accountId, String name) {
    open("play");
    return browser.play(accountId, name);
  }

  /** A bot that has not spent its coins or made friends in another test. */
  Bot newBot(long accountId, String name) {
    Bot other = bots.bot(new Account(accountId, name, Map.of()));
    other.login().join();
    return other;
  }

  static Goods coins(long count) {
    return Goods.newBuilder().setCoins(count).build();
  }

  Point seenByBot(long oid) {
    eventually(() -> assertThat(bot.see(oid)).isPresent());
    return bot.see(oid).orElseThrow().trajectory().positionAt(bot.motionTimeMs());
  }

  Point awaitStop(long oid) {
    eventually(
        () ->
            assertThat(bot.see(oid).orElseThrow().trajectory().legAt(bot.motionTimeMs()).isMoving())
                .isFalse());
    return seenByBot(oid);
  }
}
