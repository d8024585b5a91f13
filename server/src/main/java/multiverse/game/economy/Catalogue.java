package multiverse.game.economy;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import multiverse.protocol.Goods;
import multiverse.protocol.Item;
import multiverse.protocol.ItemList;

/**
 * The items that a world's script declares.
 *
 * @param items by name
 * @param starter what a character owns before its first change
 */
public record Catalogue(Map<String, Item> items, Goods starter) {
  public static final Catalogue EMPTY = new Catalogue(Map.of(), Goods.getDefaultInstance());
  public static final int MAX_ITEMS = 1000;

  public Catalogue {
    items = Collections.unmodifiableMap(new LinkedHashMap<>(items));
  }

  public static String canonical(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  public ItemList list() {
    return ItemList.newBuilder().addAllItems(items.values()).build();
  }

  /** Throws IllegalArgumentException if there is none. */
  public Item item(String name) {
    Item item = items.get(canonical(name));
    if (item == null) {
      throw new IllegalArgumentException("There is no item \"%.64s\"".formatted(name));
    }
    return item;
  }

  /**
   * The same goods under the items' own names, without counts of zero. Throws
   * IllegalArgumentException for an unknown item or an amount out of range.
   */
  public Goods check(Goods goods) {
    Goods.Builder checked =
        Goods.newBuilder().setCoins(Amounts.requireInRange(Amounts.COINS, goods.getCoins()));
    goods
        .getItemsMap()
        .forEach(
            (given, count) -> {
              String name = item(given).getName();
              if (checked.containsItems(name)) {
                throw new IllegalArgumentException(name + " is named twice");
              }
              if (item(name).getUnique()) {
                throw new IllegalArgumentException(
                    name + " is a unique item, so a count cannot stand for it here");
              }
              if (Amounts.requireInRange(name, count) > 0) {
                checked.putItems(name, count);
              }
            });
    return checked.addAllUniqueItems(UniqueItems.check(this, goods.getUniqueItemsList())).build();
  }
}
