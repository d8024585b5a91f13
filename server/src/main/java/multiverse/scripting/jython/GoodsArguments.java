package multiverse.scripting.jython;

import java.util.LinkedHashMap;
import java.util.Map;
import multiverse.game.economy.Amounts;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.UniqueItems;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumMap;
import multiverse.protocol.Goods;
import multiverse.protocol.UniqueItem;
import multiverse.wire.Data;
import org.python.core.Py;
import org.python.core.PyBaseString;
import org.python.core.PyBoolean;
import org.python.core.PyInteger;
import org.python.core.PyLong;
import org.python.core.PyObject;
import org.python.core.PySequenceList;

/** Coins and items, as scripts write and read them. */
final class GoodsArguments {
  private static final String ID = "id";

  private GoodsArguments() {}

  /** From the arguments {@code coins} and {@code items}, which is a dict or one item's name. */
  static Goods read(Arguments given) {
    Goods goods = read(given, "items");
    return given.has("coins")
        ? goods.toBuilder().setCoins(goods.getCoins() + amount(given, "coins")).build()
        : goods;
  }

  /** From one argument: an item's name, or a dict such as {@code {"coins": 5, "potion": 1}}. */
  static Goods read(Arguments given, String argument) {
    Goods.Builder goods = Goods.newBuilder();
    if (given.has(argument) && given.get(argument) instanceof PyBaseString name) {
      add(goods, given, argument, name.toString(), Py.One);
    } else if (given.has(argument)) {
      given.object(argument, Map.class, "a name, or a dict of names and counts");
      PyObject items = given.get(argument);
      for (PyObject name : items.asIterable()) {
        add(goods, given, argument, name.toString(), items.__getitem__(name));
      }
    }
    return goods.build();
  }

  /** For goods that many characters get, which therefore cannot have a unique item. */
  static Goods counted(ScriptWorld world, Arguments given, Goods goods) {
    if (goods.getUniqueItemsCount() > 0) {
      throw Py.ValueError(given.call + "(): only a hook can grant a unique item");
    }
    return world.catalogue().check(goods);
  }

  /** A dict of counts, with the key {@code coins} too, and a list of dicts for each unique item. */
  static PyObject dict(Goods goods) {
    DatumMap.Builder dict =
        DatumMap.newBuilder().putAllFields(Data.encodeFields(goods.getItemsMap()));
    dict.putFields(Amounts.COINS, Data.encode(goods.getCoins()));
    Map<String, Datum.Builder> lists = new LinkedHashMap<>();
    for (UniqueItem copy : goods.getUniqueItemsList()) {
      lists
          .computeIfAbsent(copy.getItem(), item -> Datum.newBuilder())
          .getListBuilder()
          .addItemsBuilder()
          .setMap(copy.getProperties().toBuilder().putFields(ID, Data.encode(copy.getId())));
    }
    lists.forEach((item, list) -> dict.putFields(item, list.build()));
    return Arguments.dict(dict.getFieldsMap());
  }

  private static void add(
      Goods.Builder goods, Arguments given, String argument, String name, PyObject value) {
    if (Catalogue.canonical(name).equals(Amounts.COINS)) {
      goods.setCoins(goods.getCoins() + amount(given, argument, value));
    } else if (value instanceof PySequenceList copies) {
      copies.asIterable().forEach(copy -> goods.addUniqueItems(copy(given, argument, name, copy)));
    } else if (value.__tojava__(Object.class) instanceof Map) {
      goods.addUniqueItems(copy(given, argument, name, value));
    } else {
      goods.putItems(name, amount(given, argument, value));
    }
  }

  /** From a dict of properties, with or without an id, or from an id alone. */
  private static UniqueItem copy(Arguments given, String argument, String item, PyObject value) {
    Datum datum = Arguments.datum(value);
    UniqueItem.Builder copy = UniqueItem.newBuilder().setItem(item);
    if (datum.hasMap()) {
      copy.setProperties(datum.getMap().toBuilder().removeFields(ID));
      if (!datum.getMap().containsFields(ID)) {
        return copy.build();
      }
      datum = datum.getMap().getFieldsOrThrow(ID);
    }
    if (datum.getInteger() < 1 || datum.getInteger() > UniqueItems.MAX_ID) {
      throw given.wrong(
          argument,
          "goods in which each copy is a dict, and each id a whole number that the ledger gave");
    }
    return copy.setId(datum.getInteger()).build();
  }

  static long amount(Arguments given, String name) {
    return amount(given, name, given.get(name));
  }

  private static long amount(Arguments given, String name, PyObject value) {
    boolean whole =
        (value instanceof PyInteger || value instanceof PyLong) && !(value instanceof PyBoolean);
    if (!whole || value.asDouble() < 0 || value.asDouble() > Amounts.MAX) {
      throw given.wrong(name, "in whole numbers from 0 to " + Amounts.MAX);
    }
    return value.asLong();
  }
}
