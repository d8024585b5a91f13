package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import multiverse.geometry.Point;
import multiverse.protocol.SocialRequest;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.shop.Shopper;
import org.junit.jupiter.api.Test;

/** A whole visit on a phone, with no mouse and no keys but those that type. */
abstract class TouchChecks extends PageChecks {

  @Test
  void aPlayerWalksFightsChatsTradesJoinsAPartyQueuesAndLogsOutByTouch() {
    Bot mate = newBot(62, "Mate");
    long oid = play(63, "Thumbs");
    Screen phone = Screen.phone(browser, 360, 640);
    phone.tap("#close-panel");

    Point start = seenByBot(oid);
    phone.tap(new Screen.Pixel(195, 320));
    eventually(() -> assertThat(seenByBot(oid).x()).isCloseTo(start.x() + 5, within(0.1)));
    Screen.Pixel stick = phone.middleOf("#stick");
    Screen.Pixel up = new Screen.Pixel(stick.x(), stick.y() - 40);
    phone.touch("touchStart", List.of(stick));
    phone.touch("touchMove", List.of(up));
    eventually(() -> assertThat(seenByBot(oid).z()).isLessThan(start.z() - 1));
    phone.touch("touchEnd", List.of());
    assertThat(awaitStop(oid).x()).isCloseTo(start.x() + 5, within(0.1));

    Point landed = seenByBot(oid);
    // A jump is over in under a second, which a busy machine could miss.
    eventually(
        () -> {
          phone.tap("#jump");
          assertThat(seenByBot(oid).y()).isGreaterThan(landed.y() + 0.3);
        });

    phone.drag(
        List.of(new Screen.Pixel(150, 320), new Screen.Pixel(210, 320)),
        List.of(new Screen.Pixel(120, 320), new Screen.Pixel(240, 320)));
    eventually(
        () ->
            assertThat(browser.number("return world.lens.pxPerM;"))
                .as("after a pinch")
                .isGreaterThan(4));

    phone.type("#chat-input", "/arm far");
    phone.tap("#chat-send");
    browser.find("#vitals .bar.mob");
    phone.tap("#target-health");
    browser.awaitText("#target-health", "30 / 40");
    // The other thumb stays on the stick, so the browser makes no click.
    phone.touch("touchStart", List.of(stick));
    phone.touch("touchStart", List.of(stick, phone.middleOf("#abilities button")));
    phone.touch("touchEnd", List.of());
    browser.awaitText("#target-health", "15 / 40");
    phone.tap("#clear-target");
    eventually(() -> assertThat(browser.text("#target-health")).isEmpty());

    phone.tap("#trade-tab");
    phone.type("#offer-to", "Mate");
    phone.tap("#offer button");
    browser.awaitText("#trades", "You offer Mate 1 coin");
    new Shopper(mate).offer("Thumbs", coins(3), coins(0), "gift").join();
    browser.awaitText("#trades", "Mate offers 3 coins");
    phone.tap("#trades button");
    browser.awaitText("#past-trades", "3 coins for nothing done");

    phone.tap("#party-tab");
    phone.type("#party-input", "Mate");
    phone.tap("#party-form button");
    browser.awaitText("#messages", "You invited Mate");
    mate.ask(SocialRequest.newBuilder().setAcceptInvitation("Thumbs")).join();
    phone.tap("#match-tab");
    browser.awaitText("#match-list", "Your party is too large");
    phone.tap("#match-list button");
    browser.awaitText("#match-banner", "errand", " left");
    browser.find("#stick");

    phone.tap("#character-tab");
    phone.tap("#leave");
    browser.find("#join");
    eventually(() -> assertThat(mate.see(oid)).isEmpty());
  }
}
