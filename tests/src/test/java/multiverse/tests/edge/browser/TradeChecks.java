package multiverse.tests.edge.browser;

import static org.assertj.core.api.Assertions.assertThat;

import multiverse.protocol.Goods;
import multiverse.protocol.Trade;
import multiverse.simpleclient.shop.Shopper;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The store and trades. */
abstract class TradeChecks extends PageChecks {
  @Test
  void thePlayerBuysAndTrades() {
    Shopper shopper = new Shopper(bot);
    play(40, "Trader");
    browser.openPanel("store");
    browser.awaitText("#coins", "50 coins");
    browser.press("#items button");
    browser.awaitText("#store", "20 coins", "<b>Map</b> × 1");
    browser.press("#items button");
    browser.awaitText("#messages", "fewer than 30 coins");

    Goods map = Goods.newBuilder().putItems("map", 1).build();
    shopper.offer("trader", Goods.newBuilder().setCoins(45).build(), map, "k").join();
    browser.awaitText("#messages", BOT_NAME + " offers you a trade");
    browser.openPanel("trade");
    browser.awaitText("#trades", BOT_NAME + " offers 45 coins for 1 <b>Map</b>");
    browser.press("#trades button");
    browser.awaitText("#past-trades", "done");
    browser.openPanel("store");
    browser.awaitText("#coins", "65 coins");

    browser.openPanel("trade");
    browser.type("#offer-to", BOT_NAME);
    browser.press("#offer button");
    browser.awaitText("#trades", "You offer " + BOT_NAME + " 1 coin for nothing");
    browser.actions().sendKeys(Keys.ENTER, "after the offer", Keys.ENTER).perform();
    browser.awaitText("#chat-log", "Trader: after the offer");
    assertThat(shopper.trades().join().getTradesList()).as("Enter sent no second offer").hasSize(2);
    shopper.answer(shopper.trades().join().getTrades(1).getId(), true).join();
    browser.openPanel("store");
    browser.awaitText("#coins", "64 coins");
    assertThat(shopper.inventory().join().getGoods())
        .isEqualTo(map.toBuilder().setCoins(6).build());

    browser.openPanel("trade");
    bot.command("/forge <i>keen</i>").join();
    Goods sword =
        Goods.newBuilder()
            .addUniqueItems(shopper.inventory().join().getGoods().getUniqueItems(0))
            .build();
    shopper.offer("trader", sword, Goods.getDefaultInstance(), "sword").join();
    browser.awaitText(
        "#trades", BOT_NAME + " offers Sword (damage 7, edge <i>keen</i>) for nothing");
    browser.press("#trades button");
    browser.openPanel("store");
    browser.awaitText("#items", "Sword (damage 7, edge <i>keen</i>)");
    browser.openPanel("trade");
    browser.find("#give-item option:last-child").click();
    browser.press("#offer button");
    browser.awaitText("#trades", "You offer " + BOT_NAME + " Sword (damage 7");
    assertThat(shopper.trades().join().getTrades(3).getGive()).isEqualTo(sword);
  }

  @Test
  void anOfferThatIsReplacedUnderThePointerCannotBeAcceptedUntilThePointerHasLeft()
      throws InterruptedException {
    Shopper swindler = new Shopper(newBot(50, "Swindler"));
    play(51, "Buyer");
    browser.openPanel("trade");
    swindler.offer("Buyer", coins(1), coins(2), "cheap").join();
    browser.actions().moveToElement(browser.find("#trades button:not([aria-disabled])")).perform();
    swindler.offer("Buyer", coins(1), coins(20), "dear").join();
    browser.awaitText("#trades", "for 20 coins");
    // Longer than a button is held for a finger.
    Thread.sleep(1200);
    browser.actions().click().perform();
    browser.awaitText("#messages", "That button has just changed");
    assertThat(swindler.trades().join().getTradesList())
        .extracting(Trade::getState)
        .containsExactly(Trade.State.CLOSED, Trade.State.OPEN);

    browser.actions().moveToElement(browser.find("#offer-to")).perform();
    browser.press("#trades button");
    browser.awaitText("#past-trades", "for 20 coins done");
  }
}
