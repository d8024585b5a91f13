package multiverse.game.economy;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import multiverse.protocol.DatumMap;
import multiverse.protocol.Goods;
import multiverse.protocol.UniqueItem;
import org.jspecify.annotations.Nullable;

/**
 * The rules for copies of unique items. The ledger counts a copy as one of an item such as {@code
 * sword#8141}, so it is taken, traded and audited as any other item is.
 */
public final class UniqueItems {
  /** JavaScript holds it exactly. */
  public static final long MAX_ID = (1L << 53) - 1;

  /** With {@link #MAX_PROPERTY_BYTES}, a whole inventory fits in one message on the bus. */
  static final int MAX_HELD = 500;

  static final int MAX_PER_CHANGE = 100;
  private static final int MAX_PROPERTY_BYTES = 500;

  /** No item's name has it. */
  private static final char SEPARATOR = '#';

  private UniqueItems() {}

  /** The same goods, with a new copy for each count of a unique item, and an id for each copy. */
  public static Goods withIds(Catalogue catalogue, Goods goods, RandomGenerator random) {
    Goods.Builder made = goods.toBuilder();
    goods
        .getItemsMap()
        .forEach(
            (name, count) -> {
              if (catalogue.item(name).getUnique()) {
                requireFew(count);
                made.removeItems(name);
                for (int i = 0; i < count; i++) {
                  made.addUniqueItemsBuilder().setItem(name);
                }
              }
            });
    for (UniqueItem.Builder copy : made.getUniqueItemsBuilderList()) {
      if (copy.getId() == 0) {
        copy.setId(1 + random.nextLong(MAX_ID));
      }
      if (!copy.hasProperties()) {
        copy.setProperties(DatumMap.getDefaultInstance());
      }
    }
    return made.build();
  }

  /** The same copies under their items' own names. Throws IllegalArgumentException. */
  static List<UniqueItem> check(Catalogue catalogue, List<UniqueItem> copies) {
    requireFew(copies.size());
    Set<String> keys = new HashSet<>();
    List<UniqueItem> checked = new ArrayList<>();
    for (UniqueItem given : copies) {
      String name = catalogue.item(given.getItem()).getName();
      UniqueItem copy = given.toBuilder().setItem(name).build();
      int bytes = copy.getProperties().getSerializedSize();
      if (!catalogue.item(name).getUnique()) {
        throw new IllegalArgumentException(name + " is not a unique item, so give a count");
      } else if (copy.getId() < 1 || copy.getId() > MAX_ID) {
        throw new IllegalArgumentException("A " + name + " needs an id from 1 to " + MAX_ID);
      } else if (!keys.add(key(copy))) {
        throw new IllegalArgumentException(key(copy) + " is named twice");
      } else if (bytes > MAX_PROPERTY_BYTES) {
        throw new IllegalArgumentException(
            "The properties of a %s take %d bytes, and the limit is %d"
                .formatted(name, bytes, MAX_PROPERTY_BYTES));
      }
      checked.add(copy);
    }
    return checked;
  }

  /** What the ledger calls it. */
  static String key(UniqueItem copy) {
    return copy.getItem() + SEPARATOR + copy.getId();
  }

  static boolean isKey(String item) {
    return item.indexOf(SEPARATOR) >= 0;
  }

  /** Takes the name of an ordinary item too. */
  static String itemOf(String key) {
    return isKey(key) ? key.substring(0, key.indexOf(SEPARATOR)) : key;
  }

  static UniqueItem of(String key, DatumMap properties) {
    return UniqueItem.newBuilder()
        .setItem(itemOf(key))
        .setId(Long.parseLong(key.substring(key.indexOf(SEPARATOR) + 1)))
        .setProperties(properties)
        .build();
  }

  static Optional<UniqueItem> find(Goods held, UniqueItem wanted) {
    return held.getUniqueItemsList().stream()
        .filter(copy -> copy.getId() == wanted.getId() && copy.getItem().equals(wanted.getItem()))
        .findAny();
  }

  /**
   * Why these copies cannot be taken from those goods, as it goes on after "You have ", or null.
   */
  static @Nullable String lack(Goods held, List<UniqueItem> wanted) {
    for (UniqueItem copy : wanted) {
      Optional<UniqueItem> found = find(held, copy);
      if (found.isEmpty()) {
        return "no " + copy.getItem() + " with the id " + copy.getId();
      } else if (copy.hasProperties()
          && !copy.getProperties().equals(found.get().getProperties())) {
        return "that " + copy.getItem() + ", but its properties have changed";
      }
    }
    return null;
  }

  private static void requireFew(long count) {
    if (count > MAX_PER_CHANGE) {
      throw new IllegalArgumentException(
          "One change grants or takes at most " + MAX_PER_CHANGE + " unique items");
    }
  }
}
