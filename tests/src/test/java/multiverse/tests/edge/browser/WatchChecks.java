package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import multiverse.geometry.Point;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.Bot;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** Finding and following, and what is shown of an entity and its instance. */
abstract class WatchChecks extends PageChecks {
  @Test
  void watchFindsABotThatComesLaterAndFollowsItThroughInstancesAndViews() {
    open("watch");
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

  @Test
  void showsPropertiesLandmarksAndTheInstanceThatThePlayerIsIn() {
    play(8, "Explorer");
    browser.say("/knight <b>Sir</b>");
    browser.awaitText("#player-facts", "<b>Sir</b>", "[1, 2]");
    eventually(
        () ->
            assertThat(
                    browser.run(
                        "return world.cast.actors.filter((actor) => !actor.outlined).map((actor)"
                            + " => actor.appearance.name).sort();"))
                .isEqualTo(List.of(BOT_NAME, "Explorer", "beacon")));

    browser.awaitText("#readout", "2 players");
    browser.say("/instance cellar");
    browser.awaitText("#player-facts", "Instance");
    browser.awaitText("#labels", "racks");
    eventually(() -> assertThat(browser.text("#players-in-view")).isEqualTo("1 player"));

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
