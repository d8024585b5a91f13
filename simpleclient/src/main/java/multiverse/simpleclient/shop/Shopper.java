package multiverse.simpleclient.shop;

import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import multiverse.protocol.Goods;
import multiverse.protocol.Inventory;
import multiverse.protocol.ItemList;
import multiverse.protocol.Purchase;
import multiverse.protocol.Receipt;
import multiverse.protocol.SocialReply;
import multiverse.protocol.SocialRequest;
import multiverse.protocol.Trade;
import multiverse.protocol.TradeAnswer;
import multiverse.protocol.TradeList;
import multiverse.protocol.TradeOffer;
import multiverse.simpleclient.bot.Bot;

/** A bot at the store. A change that is sent again with the same key is made only once. */
public record Shopper(Bot bot) {
  /** It does not follow the run's seed, or a second run would repeat the first one's keys. */
  public static String newKey() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }

  public CompletableFuture<ItemList> catalogue() {
    return bot.ask(SocialRequest.newBuilder().setReadCatalogue(true))
        .thenApply(SocialReply::getCatalogue);
  }

  public CompletableFuture<Inventory> inventory() {
    return bot.ask(SocialRequest.newBuilder().setReadInventory(true))
        .thenApply(SocialReply::getInventory);
  }

  public CompletableFuture<Receipt> buy(String item, long count, String key) {
    return buy(Purchase.newBuilder().setItem(item).setCount(count).setKey(key).build());
  }

  public CompletableFuture<Receipt> buy(Purchase purchase) {
    return bot.ask(SocialRequest.newBuilder().setBuy(purchase)).thenApply(SocialReply::getReceipt);
  }

  /** The open ones, and the last few that ended. */
  public CompletableFuture<TradeList> trades() {
    return bot.ask(SocialRequest.newBuilder().setReadTrades(true))
        .thenApply(SocialReply::getTrades);
  }

  /** {@code to} is a character's name. */
  public CompletableFuture<Trade> offer(String to, Goods give, Goods want, String key) {
    return bot.ask(
            SocialRequest.newBuilder()
                .setOfferTrade(
                    TradeOffer.newBuilder().setTo(to).setGive(give).setWant(want).setKey(key)))
        .thenApply(SocialReply::getTrade);
  }

  /** Saying no also withdraws an offer of its own. */
  public CompletableFuture<Trade> answer(long trade, boolean accept) {
    return bot.ask(
            SocialRequest.newBuilder()
                .setAnswerTrade(TradeAnswer.newBuilder().setTrade(trade).setAccept(accept)))
        .thenApply(SocialReply::getTrade);
  }
}
