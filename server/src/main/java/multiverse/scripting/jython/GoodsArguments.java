package multiverse.scripting.jython;

import java.util.LinkedHashMap;
import java.util.Map;
import multiverse.game.economy.Amounts;
import multiverse.game.economy.Catalogue;
import multiverse.protocol.Goods;
import multiverse.wire.Data;
import org.python.core.Py;
import org.python.core.PyBaseString;
import org.python.core.PyBoolean;
import org.python.core.PyInteger;
import org.python.core.PyLong;
import org.python.core.PyObject;

/** Coins and items, as scripts write and read them. */
final class GoodsArguments {
  private GoodsArguments() {}

  /** From the arguments {@code coins} and {@code items}, which is a dict or one item's name. */
  static Goods read(Arguments given) {
    Goods.Builder goods = Goods.newBuilder();
    if (given.has("coins")) {
      goods.setCoins(amount(given, "coins"));
    }
    return goods.putAllItems(counts(given, "items")).build();
  }

  /** From one argument: an item's name, or a dict such as {@code {"coins": 5, "potion": 1}}. */
  static Goods read(Arguments given, String argument) {
    Goods.Builder goods = Goods.newBuilder();
    counts(given, argument)
        .forEach(
            (name, count) -> {
              if (Catalogue.canonical(name).equals(Amounts.COINS)) {
                goods.setCoins(goods.getCoins() + count);
              } else {
                goods.putItems(name, count);
              }
            });
    return goods.build();
  }

  private static Map<String, Long> counts(Arguments given, String argument) {
    Map<String, Long> counts = new LinkedHashMap<>();
    if (given.has(argument) && given.get(argument) instanceof PyBaseString name) {
      counts.put(name.toString(), 1L);
    } else if (given.has(argument)) {
      given.object(argument, Map.class, "a name, or a dict of names and counts");
      PyObject items = given.get(argument);
      for (PyObject name : items.asIterable()) {
        counts.put(name.toString(), amount(given, argument, items.__getitem__(name)));
      }
    }
    return counts;
  }

  /** A dict of counts, with the key {@code coins} too. */
  static PyObject dict(Goods goods) {
    PyObject dict = Arguments.dict(Data.encodeFields(goods.getItemsMap()));
    dict.__setitem__(Py.newUnicode(Amounts.COINS), Py.newInteger(goods.getCoins()));
    return dict;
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
