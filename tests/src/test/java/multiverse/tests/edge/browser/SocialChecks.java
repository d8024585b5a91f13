package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import multiverse.protocol.MatchList;
import multiverse.protocol.MatchQuery;
import multiverse.protocol.MatchReport;
import multiverse.protocol.SocialRequest;
import multiverse.simpleclient.bot.Bot;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.WebElement;

/** Rooms, friends, parties and matches. */
abstract class SocialChecks extends PageChecks {
  @Test
  void thePlayerMeetsABotInTheLobbyBefriendsItAndFightsIt() {
    play(41, "Fighter");
    bot.ask(SocialRequest.newBuilder().setJoinRoom("Inn")).join();
    browser.openPanel("lobby");
    browser.press("#lobby-list button");
    browser.awaitText("#lobby", "inn, 2", BOT_NAME + " here");
    browser.find("#lobby-away").click();
    browser.awaitText("#lobby-list", "Fighter away");
    browser.find("#chat-channel [value=room]").click();
    browser.say("<i>hello</i>");
    browser.awaitText("#chat-log", "[room] Fighter: <i>hello</i>");
    browser.press("#lobby-list button");
    browser.say("psst");
    browser.awaitText("#chat-log", "[whisper] To " + BOT_NAME + ": psst");

    bot.ask(SocialRequest.newBuilder().setAddFriend("fighter")).join();
    browser.openPanel("friends");
    browser.press("#friends-list button");
    browser.awaitText("#friends", "1 online", BOT_NAME + " here");

    bot.ask(SocialRequest.newBuilder().setInvite("fighter")).join();
    browser.awaitText("#messages", BOT_NAME + " invites you to a party");
    browser.openPanel("party");
    browser.press("#party-list button");
    browser.awaitText("#party-list", BOT_NAME + " leader", "Fighter");
    browser.openPanel("match");
    browser.awaitText("#match-list", "1 against 1", "Your party is too large");
    browser.press("#match-list button");
    browser.awaitText("#messages", "leader");
    browser.openPanel("party");
    browser.press("#party-list button");
    eventually(() -> assertThat(browser.text("#party-list")).isEmpty());

    browser.openPanel("match");
    browser.press("#match-list button");
    browser.awaitText("#match-summary", "queued");
    bot.ask(SocialRequest.newBuilder().setJoinQueue("duel")).join();
    browser.awaitText("#match", "playing", "Fighter · team 1");
    browser.awaitText("#match-banner", "duel · team 1 · ", "Empty the <b>racks</b>.");
    eventually(() -> assertThat(browser.text("#match-banner")).containsPattern("9:\\d\\d left"));
    MatchList running =
        bot.ask(SocialRequest.newBuilder().setListMatches(MatchQuery.getDefaultInstance()))
            .join()
            .getMatches();
    MatchReport.Builder report = MatchReport.newBuilder().setMatch(running.getMatches(0).getId());
    bot.ask(SocialRequest.newBuilder().setReportResult(report.setWinner(1))).join();
    browser.awaitText("#match-result", "You won: 7 coins");
    browser.openPanel("store");
    browser.awaitText("#coins", "57 coins");
  }

  @Test
  void aDoubleClickDoesNotUndoWhatItsFirstHalfDid() {
    Bot friend = newBot(52, "Pal");
    play(53, "Hasty");
    friend.ask(SocialRequest.newBuilder().setAddFriend("Hasty")).join();
    // Whisper is not offered for a friend who is offline, so Remove comes where both buttons were.
    friend.logout().join();
    browser.openPanel("friends");
    clickAgainOnceItSays("#friends-list", "Accept", "Remove");
    browser.openPanel("match");
    clickAgainOnceItSays("#match-list", "Queue", "Cancel");

    // The reply to a later request shows that no second click is still on its way.
    browser.say("/w Hasty later");
    browser.awaitText("#chat-log", "To Hasty: later");
    assertThat(browser.text("#match-summary")).isEqualTo("queued");
    browser.openPanel("friends");
    assertThat(browser.text("#friends-list")).contains("Pal offline");
  }

  /** The slowest of double clicks, in which the answer comes between the two halves. */
  private static void clickAgainOnceItSays(String list, String before, String after) {
    browser.awaitText(list, before);
    WebElement button = browser.find(list + " button");
    browser
        .actions()
        .moveToElement(button, button.getSize().getWidth() / 2 - 3, 0)
        .click()
        .perform();
    browser.awaitText(list, after);
    assertThat(browser.run("return document.querySelector('button:hover')?.textContent;"))
        .isEqualTo(after);
    browser.actions().click().perform();
  }
}
