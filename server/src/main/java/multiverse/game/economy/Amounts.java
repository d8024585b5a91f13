package multiverse.game.economy;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import multiverse.protocol.Goods;

/** Signed amounts by item, coins among them. None is zero. */
public record Amounts(SortedMap<String, Long> byItem) {
  public static final String COINS = "coins";

  /** Of one item in one inventory. A JavaScript number holds it exactly. */
  public static final long MAX = 1_000_000_000_000L;

  public Amounts {
    SortedMap<String, Long> copy = new TreeMap<>(byItem);
    copy.values().removeIf(amount -> amount == 0);
    byItem = Collections.unmodifiableSortedMap(copy);
  }

  static Amounts of(String item, long amount) {
    return new Amounts(new TreeMap<>(Map.of(item, amount)));
  }

  static Amounts of(Goods goods) {
    SortedMap<String, Long> all = new TreeMap<>(goods.getItemsMap());
    all.put(COINS, goods.getCoins());
    return new Amounts(all);
  }

  static long requireInRange(String item, long amount) {
    if (amount < 0 || amount > MAX) {
      throw new IllegalArgumentException(
          "An amount of " + item + " is from 0 to " + MAX + ", not " + amount);
    }
    return amount;
  }

  long get(String item) {
    return byItem.getOrDefault(item, 0L);
  }

  Amounts plus(Amounts other) {
    SortedMap<String, Long> sum = new TreeMap<>(byItem);
    other.byItem.forEach((item, amount) -> sum.merge(item, amount, Math::addExact));
    return new Amounts(sum);
  }

  Amounts negated() {
    SortedMap<String, Long> negated = new TreeMap<>(byItem);
    negated.replaceAll((item, amount) -> -amount);
    return new Amounts(negated);
  }

  Goods toGoods() {
    return Goods.newBuilder().setCoins(get(COINS)).putAllItems(byItem).removeItems(COINS).build();
  }

  @Override
  public String toString() {
    return byItem.entrySet().stream()
        .map(entry -> entry.getValue() + " " + entry.getKey())
        .collect(Collectors.joining(", "));
  }
}
