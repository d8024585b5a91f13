package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import multiverse.geometry.Point;
import multiverse.simpleclient.walk.Walker;
import multiverse.tests.harness.Needs;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What the player is told while the link is down, silent or waiting, and how it comes back. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class LinkChecks extends PageChecks {
  /** The server takes long to give a player up, so this one is frozen while the first tests run. */
  private static Browser sleeper;

  private static long sleeperOid;

  @BeforeAll
  static void freezeAPlayer() {
    sleeper = new Browser(Browser.addressOf(world) + "#play", false);
    sleeperOid = sleeper.play(4, "Sleeper");
    setLifecycle(sleeper, "frozen");
  }

  @AfterAll
  static void closeItsBrowser() {
    if (sleeper != null) {
      sleeper.close();
    }
  }

  @Test
  @Order(1)
  void aTabThatIsFrozenBrieflyStaysOnWithTheRightView() {
    seenByBot(play(58, "Napper"));
    setLifecycle(browser, "frozen");
    new Walker(bot).walkTo(new Point(-10, 0, 7), 7).join();
    thawAndAwaitView(browser);
  }

  @Test
  @Order(4)
  void aTabThatIsFrozenForLongComesBackWithTheRightView() throws InterruptedException {
    Thread.sleep(Needs.size(0, 300_000));
    eventually(
        () ->
            assertThat(bot.command("/who").join())
                .as("the server gives the player up")
                .contains(BOT_NAME)
                .doesNotContain("Sleeper"));
    bot.teleport(new Point(30, 0, -20)).join();
    long rightAfterMs = thawAndAwaitView(sleeper);
    seenByBot(sleeperOid);
    if (Needs.FULL) {
      assertThat(rightAfterMs).isLessThan(1000);
    }
    sleeper.clear();
  }

  @Test
  @Order(5)
  void saysWhenTheServerIsAwayAndResumesWhenItReturns() {
    long oid = play(5, "Patient");
    world.multiverse("stop").succeeds();
    browser.awaitText("#messages", "Disconnected", "Trying again");

    startWorld().succeeds();
    eventually(() -> assertThat(browser.text("#messages")).isEmpty());
    browser.awaitDrawnAt(oid, seenByBot(oid));
    browser.awaitDrawnAt(bot.oid(), bot.position());
  }

  @Test
  @Order(2)
  void aPurchaseWhoseAnswerIsLostIsMadeOnceAndSaidToBeMade() {
    play(56, "Unlucky");
    browser.openPanel("store");
    browser.awaitText("#coins", "50 coins");
    browser.run(
        """
        const { send } = WebSocket.prototype;
        WebSocket.prototype.send = function (frame) {
          send.call(this, frame);
          if (!new TextDecoder().decode(frame).includes('map')) return;
          WebSocket.prototype.send = send;
          window.linkWasCut = true;
          this.close();
        };
        """);
    browser.press("#items button");
    eventually(() -> assertThat(browser.text("#messages")).isEqualTo("You bought 1 <b>Map</b>"));
    assertThat(browser.run("return window.linkWasCut;")).isEqualTo(true);
    assertThat(browser.text("#store")).contains("20 coins", "× 1");
  }

  @Test
  @Order(3)
  void aSilentLinkIsAnnouncedAndStopsTheCharacter() {
    long oid = play(57, "Runner");
    Point start = seenByBot(oid);
    browser.run(
        """
        const { send } = WebSocket.prototype;
        const socket = await new Promise((resolve) => {
          WebSocket.prototype.send = function () { resolve(this); };
          modes.play.player.send('Ping', {});
          WebSocket.prototype.send = send;
        });
        const { onmessage } = socket;
        const held = [];
        socket.send = (frame) => held.push(() => send.call(socket, frame));
        socket.onmessage = (event) => held.push(() => onmessage(event));
        window.release = () => { Object.assign(socket, { send, onmessage }); held.forEach((go) => go()); };
        """);
    browser.actions().keyDown("d").perform();
    browser.awaitText("#messages", "The world does not answer");
    assertThat(browser.number("return modes.play.player.motion.vxMmPerS;")).isZero();
    assertThat(browser.drawnAt(oid).distanceTo(start)).as("it had set off").isGreaterThan(5);

    browser.actions().keyUp("d").perform();
    browser.run("release();");
    eventually(() -> assertThat(browser.text("#messages")).isEmpty());
    eventually(() -> assertThat(browser.drawnAt(oid).distanceTo(seenByBot(oid))).isLessThan(0.05));
  }

  private static void setLifecycle(Browser tab, String state) {
    tab.devTools("Page.setWebLifecycleState", Map.of("state", state));
  }

  /** A thawed tab is still hidden and draws nothing, so this reads what the page perceives. */
  private long thawAndAwaitView(Browser tab) {
    long startNanos = System.nanoTime();
    setLifecycle(tab, "active");
    tab.run(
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
}
