package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import multiverse.protocol.SocialRequest;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.shop.Shopper;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Where the parts of the page are, on phones and in small windows. */
abstract class LayoutChecks extends PageChecks {

  private static final List<String> PANELS =
      List.of("character", "store", "trade", "lobby", "friends", "party", "match");

  @Test
  void underAFullChatLogTheCharacterIsVisibleAndEveryControlCanBeReached() {
    Bot pest = newBot(60, "A pest with a rather long name");
    play(61, "Crowded");
    browser.say("/arm to the teeth");
    browser.find("#abilities button");
    browser.say("/flood");
    eventually(
        () ->
            assertThat(browser.number("return document.querySelectorAll('#chat-log li').length;"))
                .isGreaterThan(30));
    browser.run(
        "await modes.play.player.ask({ joinRoom: 'crowded' }); await modes.play.player.ask({ joinQueue: 'duel' });");
    pest.ask(SocialRequest.newBuilder().setJoinRoom("crowded")).join();
    pest.ask(SocialRequest.newBuilder().setAddFriend("Crowded")).join();
    pest.ask(SocialRequest.newBuilder().setInvite("Crowded")).join();
    new Shopper(pest).offer("Crowded", coins(1), coins(2), "k").join();
    browser.awaitText("#messages", "offers you a trade");

    for (int[] size : new int[][] {{800, 600}, {900, 560}, {1000, 700}, {1260, 720}}) {
      Screen window = Screen.window(browser, size[0], size[1]);
      browser.openPanel("trade");
      assertThat(window.faults()).as("in %s", window).isEmpty();
      assertThat(browser.text("#playing .hint")).contains("WASD");
    }
    browser.find("#close-panel").click();
    for (int[] size : new int[][] {{390, 720}, {360, 640}, {667, 375}}) {
      Screen phone = Screen.phone(browser, size[0], size[1]);
      assertThat(phone.faults()).as("on %s", phone).isEmpty();
      browser.find("#stick");
      browser.find("#jump");
      browser.find("#abilities button:nth-child(9)");
      for (String panel : PANELS) {
        phone.tap("#" + panel + "-tab");
        browser.find("#" + panel + " button");
        assertThat(phone.faults()).as("with %s on %s", panel, phone).isEmpty();
      }
      phone.tap("#close-panel");
    }
  }

  @Test
  void watchAndTheOverviewFitAPhoneAndASmallWindow() {
    // With a second instance, both views have a list to pick from.
    newBot(64, "Hermit").command("/instance cave cellar").join();
    open("watch");
    browser.find("#watch-instance");
    browser.find("#search").sendKeys("Bot", Keys.ENTER);
    browser.awaitText("#followed-name", BOT_NAME);
    Screen window = Screen.window(browser, 800, 600);
    // Until the spectator is in, a notice says that it connects.
    eventually(() -> assertThat(window.faults()).isEmpty());
    assertThat(browser.text("[data-modes=watch].hint")).contains("Drag to orbit");
    for (int[] size : new int[][] {{360, 640}, {667, 375}}) {
      Screen phone = Screen.phone(browser, size[0], size[1]);
      eventually(() -> assertThat(phone.faults()).as("Watch on %s", phone).isEmpty());
      phone.tap("nav a[href='#overview']");
      browser.awaitText("#map-caption", "entit");
      eventually(() -> assertThat(phone.faults()).as("the overview on %s", phone).isEmpty());
      phone.tap("nav a[href='#watch']");
      browser.find("#followed");
    }
  }
}
