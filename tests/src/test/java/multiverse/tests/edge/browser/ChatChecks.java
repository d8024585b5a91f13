package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import multiverse.protocol.Chat;
import multiverse.protocol.SocialRequest;
import multiverse.protocol.Whisper;
import multiverse.simpleclient.bot.BotListener;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The chat box. */
abstract class ChatChecks extends PageChecks {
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
    open("play");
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
    assertThat(browser.find("#chat-input").getDomProperty("value"))
        .as("the refused line")
        .isEqualTo("/nonsense");
    browser.say("/help");
    browser.awaitText("#chat-log", "/w NAME TEXT", "The world's commands: /knight");

    browser.say("/block " + BOT_NAME);
    browser.awaitText("#chat-log", "You have blocked " + BOT_NAME);
    bot.say("a blocked line").join();
    browser.say("/block");
    browser.say("/unblock " + BOT_NAME);
    browser.awaitText("#chat-log", BOT_NAME + " is not blocked");
    bot.say("a welcome line").join();
    browser.awaitText("#chat-log", "a welcome line");
    assertThat(browser.text("#chat-log")).doesNotContain("a blocked line");

    browser.say("/news");
    browser.awaitText("#chat-log", "[server]: A crier comes", "[mob] crier: Oyez");
    assertThat(browser.text("#chat-log .mob")).isEqualTo("[mob] crier: Oyez");

    bots.bot(3).login().join();
    assertThat(browser.find("#join-problem").getText()).contains("somewhere else");
  }

  @Test
  void theNextPlayerInTheTabFindsNothingOfTheLast() {
    play(54, "First");
    browser.openPanel("lobby");
    browser.type("#lobby-input", "secret room");
    browser.press("#lobby-form button");
    browser.awaitText("#lobby-summary", "secret room");
    bot.ask(
            SocialRequest.newBuilder()
                .setWhisper(Whisper.newBuilder().setTo("First").setText("secret whisper")))
        .join();
    browser.awaitText("#chat-log", "secret whisper");
    bot.say("secret speech").join();
    browser.awaitText("#labels", "secret speech");
    browser.say("/w secret-friend");
    browser.type("#chat-input", "secret draft");
    browser.openPanel("trade");
    browser.type("#offer-to", "secret partner");
    browser.openPanel("character");
    browser.find("#leave").click();

    browser.play(55, "Second");
    assertThat(
            (String)
                browser.run(
                    "return document.body.textContent + [...document.querySelectorAll('input')].map(({ value }) => value);"))
        .contains("Second")
        .doesNotContain("secret");
    browser.actions().sendKeys(Keys.ENTER, "aloud", Keys.ENTER).perform();
    browser.awaitText("#chat-log", "Second: aloud");
    assertThat(browser.text("#chat-log")).isEqualTo("Second: aloud");
    browser.say("/r hello");
    browser.awaitText("#chat-log", "Nobody has whispered to you");
    assertThat(bot.ask(SocialRequest.newBuilder().setListRooms(true)).join().getRooms().toString())
        .doesNotContain("secret");
  }
}
