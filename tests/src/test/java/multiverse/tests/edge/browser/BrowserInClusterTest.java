package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.messages.Member;
import multiverse.geometry.Point;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotGroup;
import multiverse.simpleclient.walk.Walker;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Here the page comes from login, and each proxy has a web port of its own. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BrowserInClusterTest {
  private static final int PROXY_COLOUR = 0xff4cc2ff;
  private static ScratchWorld world;

  @BeforeAll
  static void startCluster() {
    Needs.program("nats-server");
    world = new ScratchWorld().set("lease", 3);
    world.start("--cluster", "--wmgrs", "2");
  }

  @AfterAll
  static void stopCluster() throws IOException {
    if (world != null) {
      world.close();
    }
  }

  @Test
  @Order(1)
  void withoutWebGlItShowsTheMapAndFindsAndFollowsAcrossWorldManagers() throws IOException {
    try (BotGroup bots = new BotGroup(Browser.botOptions(world.port("webport")));
        Browser browser = new Browser(world, false)) {
      Bot bot = bots.bot(new Account(1, "Rover", Map.of()));
      bot.login().join();
      bot.teleport(new Point(-6, 0, 600)).join();

      browser.awaitText("#members", "login", "proxy_1", "wmgr_1", "wmgr_2", "mob_1");
      browser.awaitText("#map-caption", "entities");
      new Walker(bot).walkTo(new Point(6, 0, 600), 7).join();
      browser.awaitText("#hand-offs", "Rover → wmgr_");
      eventually(
          () -> {
            var image = browser.screenshot();
            int[] mapPixels = image.getRGB(0, 130, 500, image.getHeight() - 130, null, 0, 500);
            assertThat(Arrays.stream(mapPixels).anyMatch(pixel -> pixel == PROXY_COLOUR))
                .as("the bot's dot")
                .isTrue();
          });

      browser.show("watch");
      browser.type("#search", "rov");
      browser.find("#results button").click();
      browser.awaitText("#followed", "Rover", String.valueOf(bot.oid()), "proxy_1", "wmgr_");
      browser.awaitDrawnAt(bot.oid(), bot.position());
      assertThat(bot.view()).as("a spectator is unseen").isEmpty();

      String otherManager = browser.text("#followed").contains("wmgr_1") ? "wmgr_2" : "wmgr_1";
      bot.teleport(new Point(-900, 0, 0)).join();
      browser.awaitText("#followed", otherManager, "-900, 0 m");
      browser.awaitDrawnAt(bot.oid(), bot.position());

      long oid = browser.play(2, "Guest");
      browser.say("/setloc -905000 0 0");
      eventually(() -> assertThat(bot.see(oid)).isPresent());
    }
  }

  @Test
  @Order(2)
  void aPlayerMovesToANewProxyAndPlaysOn() {
    List<Member> proxies =
        Stream.of("proxy_1", "proxy_2")
            .map(name -> Member.newBuilder().setName(name).build())
            .toList();
    try (BotGroup bots = new BotGroup(Browser.botOptions(world.port("webport")));
        Browser browser = new Browser(world, false)) {
      // Characters get consecutive OIDs. Two bots that stay make the first proxy the fuller one.
      List<Bot> staying = new ArrayList<>();
      long account = 10;
      for (long nextOid = 0;
          staying.size() < 2 || !MemberIds.pick(proxies, nextOid).equals(proxies.get(1));
          account++) {
        Bot bot = bots.bot(new Account(account, "Stayer" + account, Map.of()));
        bot.login().join();
        nextOid = bot.oid() + 1;
        if (MemberIds.pick(proxies, bot.oid()).equals(proxies.get(0))) {
          staying.add(bot);
        } else {
          bot.logout().join();
        }
      }
      long oid = browser.play(account, "Mover");
      browser.awaitText("#player-facts", "proxy_1");

      world.multiverse("proxy").succeeds();
      browser.awaitText("#player-facts", "proxy_2", String.valueOf(oid));
      assertThat(staying.get(0).see(oid)).isPresent();
      browser.say("/setloc -905000 0 0");
      eventually(() -> assertThat(staying.get(0).see(oid)).isEmpty());
    }
  }

  /** Comes last, since it leaves the cluster in ruins. */
  @Test
  @Order(3)
  void itSaysWhatIsDownAndWhatTookOver() {
    try (Browser browser = new Browser(world, false)) {
      browser.awaitText("#map-caption", "entities");
      eventually(() -> assertThat(browser.text("#troubles")).isEmpty());

      world.signal("wmgr_1", "KILL");
      browser.awaitText("#troubles", "wmgr_1 is down", "has gone to wmgr_2");
      browser.awaitText("#members .down", "wmgr_1", "down for");
      browser.awaitText("#events", "wmgr_1 is down", "has gone to wmgr_2");

      world.signal("nats", "KILL");
      browser.awaitText("#troubles", "The bus is down");
      browser.find("#map.stale");
      browser.find("#members.stale");
      browser.show("watch");
      browser.awaitText("#troubles", "The bus is down");
      browser.find("#world.stale");

      world.signal("login", "KILL");
      browser.show("overview");
      browser.awaitText("#troubles", "Login", "cannot be reached");
      browser.awaitText("#events", "lost its link to login", "wmgr_1 is down");
      browser.find("#charts.stale");
    }
  }
}
