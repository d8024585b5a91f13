package multiverse.worldscript;

import java.util.Map;
import multiverse.ledger.Amounts;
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
      goods.setCoins(amount(given, "coins", given.get("coins")));
    }
    if (given.has("items") && given.get("items") instanceof PyBaseString name) {
      goods.putItems(name.toString(), 1);
    } else if (given.has("items")) {
      given.object("items", Map.class, "a name, or a dict of names and counts");
      PyObject items = given.get("items");
      for (PyObject name : items.asIterable()) {
        goods.putItems(name.toString(), amount(given, "items", items.__getitem__(name)));
      }
    }
    return goods.build();
  }

  /** A dict of counts, with the key {@code coins} too. */
  static PyObject dict(Goods goods) {
    PyObject dict = Arguments.dict(Data.encodeFields(goods.getItemsMap()));
    dict.__setitem__(Py.newUnicode(Amounts.COINS), Py.newInteger(goods.getCoins()));
    return dict;
  }

  static long amount(Arguments given, String name, PyObject value) {
    boolean whole =
        (value instanceof PyInteger || value instanceof PyLong) && !(value instanceof PyBoolean);
    if (!whole || value.asDouble() < 0 || value.asDouble() > Amounts.MAX) {
      throw given.wrong(name, "in whole numbers from 0 to " + Amounts.MAX);
    }
    return value.asLong();
  }
}
