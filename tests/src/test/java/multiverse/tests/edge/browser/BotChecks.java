package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import multiverse.geometry.Point;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotGroup;
import multiverse.simpleclient.walk.Walker;
import org.junit.jupiter.api.Test;

/** Bots that come in as the page does, and their report. */
abstract class BotChecks extends PageChecks {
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
    browser.open(world.folder().resolve("out/run.html").toUri().toString());
    browser.awaitText("header", "Failed", "logged_in>3");
    browser.awaitText("#charts", "in world peak 3", "world resident");
    browser.awaitText("#traffic", "perception, received");
  }
}
