package multiverse.tests.game.economy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import multiverse.game.economy.Amounts;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.Ledger;
import multiverse.game.economy.Trades;
import multiverse.protocol.Goods;
import multiverse.protocol.Item;
import multiverse.protocol.TradeAnswer;
import multiverse.protocol.TradeOffer;
import multiverse.settings.Settings;
import multiverse.store.Databases;
import multiverse.store.SqlStore;
import multiverse.store.Store;

/** Characters who trade at random. Its main method is the process that a test kills. */
public final class RandomTraders {
  static final int TRADERS = 6;
  static final long NOW_MS = 1_800_000_000_000L;
  static final Catalogue CATALOGUE =
      new Catalogue(
          Map.of(
              "potion",
              item("potion").setPrice(10).build(),
              "gem",
              item("gem").build(),
              "sword",
              item("sword").setUnique(true).setLimit(2).build(),
              "horse",
              item("horse").setPrice(1).setLimit(1).build(),
              "medal",
              item("medal").setTradable(false).build()),
          goods(100, "gem", 5));

  private RandomTraders() {}

  /** Prints each acknowledged trade, and stalls inside one for ever. It ends with its input. */
  public static void main(String[] arguments) throws IOException {
    Settings settings = Settings.DEFAULTS;
    for (int i = 1; i < arguments.length; i += 2) {
      settings = settings.with(arguments[i], arguments[i + 1], "test");
    }
    SqlStore store = new SqlStore(Databases.open(settings, Path.of(arguments[0])));
    trade(store, new Random(1), 60).forEach(id -> System.out.println("made " + id));
    var unused =
        store.submit(
            "stalled",
            db -> {
              Trades.offer(db, CATALOGUE, 1, offer("last", 2, goods(1), goods(0)), NOW_MS);
              long id =
                  db.select("SELECT id FROM trades WHERE offer_key = 'last'")
                      .mapTo(Long.class)
                      .one();
              Ledger.Status status =
                  Trades.answer(db, CATALOGUE, 2, yes(id), NOW_MS).change().status();
              System.out.println("stalled " + status);
              return new CompletableFuture<>().join();
            });
    System.in.readAllBytes();
  }

  /** Makes that many offers and accepts each, many at a time. Returns the ids of those made. */
  static Set<Long> trade(Store store, Random random, int count) {
    Set<Long> made = ConcurrentHashMap.newKeySet();
    for (int round = 0; round < count / TRADERS; round++) {
      int step = 1 + random.nextInt(TRADERS - 1);
      CompletableFuture.allOf(
              IntStream.range(0, TRADERS)
                  .mapToObj(
                      from -> swap(store, random, from + 1, (from + step) % TRADERS + 1, made))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    }
    return made;
  }

  static Goods goods(long coins) {
    return Goods.newBuilder().setCoins(coins).build();
  }

  static Goods goods(long coins, String item, long count) {
    return goods(coins).toBuilder().putItems(item, count).build();
  }

  static TradeOffer offer(String key, long to, Goods give, Goods want) {
    return TradeOffer.newBuilder()
        .setKey(key)
        .setTo("trader " + to)
        .setGive(give)
        .setWant(want)
        .build();
  }

  static TradeAnswer yes(long trade) {
    return TradeAnswer.newBuilder().setTrade(trade).setAccept(true).build();
  }

  private static CompletableFuture<?> swap(
      Store store, Random random, long from, long to, Set<Long> made) {
    TradeOffer offer =
        offer(
            UUID.randomUUID().toString(),
            to,
            goods(random.nextInt(15)),
            goods(0, "gem", 1 + random.nextInt(4)));
    return store
        .submit("offer", db -> Trades.offer(db, CATALOGUE, from, offer, NOW_MS).trade().getId())
        .thenCompose(
            id ->
                store.submitDurably(
                    "accept", db -> Trades.answer(db, CATALOGUE, to, yes(id), NOW_MS)))
        .thenAccept(
            outcome -> {
              if (outcome.change().status() == Ledger.Status.APPLIED) {
                made.add(outcome.trade().getId());
              }
            });
  }

  private static Item.Builder item(String name) {
    return Item.newBuilder().setName(name).setLimit(Amounts.MAX).setTradable(true);
  }
}
