package multiverse.game.economy;

import com.google.common.collect.Maps;
import java.util.Collections;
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

  static Amounts of(Goods goods) {
    SortedMap<String, Long> all = new TreeMap<>(goods.getItemsMap());
    all.put(COINS, goods.getCoins());
    goods.getUniqueItemsList().forEach(copy -> all.put(UniqueItems.key(copy), 1L));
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

  /** With the copies of each unique item counted together, under its name. */
  Amounts byName() {
    SortedMap<String, Long> sums = new TreeMap<>();
    byItem.forEach((item, amount) -> sums.merge(UniqueItems.itemOf(item), amount, Math::addExact));
    return new Amounts(sums);
  }

  long copyCount() {
    return Maps.filterKeys(byItem, UniqueItems::isKey).values().stream()
        .mapToLong(Long::longValue)
        .sum();
  }

  /** They must include no unique item. */
  Goods.Builder toGoods() {
    return Goods.newBuilder().setCoins(get(COINS)).putAllItems(byItem).removeItems(COINS);
  }

  @Override
  public String toString() {
    return byItem.entrySet().stream()
        .map(entry -> entry.getValue() + " " + entry.getKey())
        .collect(Collectors.joining(", "));
  }
}
