package multiverse.scripting.jython;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import multiverse.game.economy.Amounts;
import multiverse.game.economy.Catalogue;
import multiverse.protocol.Goods;
import multiverse.protocol.Item;
import org.python.core.Py;
import org.python.core.PyObject;

/** The calls of a script's {@code world} that fill its catalogue. */
public class ItemDeclarations extends WorldDeclarations {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N} _.:'-]{1,64}");
  private static final int MAX_SHOWN_CHARACTERS = 100;

  private final Map<String, Item> items = new LinkedHashMap<>();
  private Goods starter = Goods.getDefaultInstance();

  ItemDeclarations(Path folder) {
    super(folder);
  }

  public void item(PyObject[] values, String[] keywords) {
    Arguments given =
        parse("item", values, keywords, "name", "price", "shown_as", "limit", "tradable");
    String name = Catalogue.canonical(given.text("name"));
    if (!NAME.matcher(name).matches()) {
      throw given.wrong("name", "up to 64 letters, digits, spaces and _ . : ' -");
    }
    if (name.equals(Amounts.COINS) || items.containsKey(name)) {
      throw given.wrong("name", "one that is not taken");
    }
    if (items.size() == Catalogue.MAX_ITEMS) {
      throw Py.ValueError("item(): a world has at most " + Catalogue.MAX_ITEMS + " items");
    }
    String shown = given.text("shown_as", given.text("name").strip());
    if (shown.codePointCount(0, shown.length()) > MAX_SHOWN_CHARACTERS) {
      throw given.wrong("shown_as", "at most " + MAX_SHOWN_CHARACTERS + " characters");
    }
    Item.Builder item =
        Item.newBuilder()
            .setName(name)
            .setShownAs(shown)
            .setLimit(given.has("limit") ? amount(given, "limit") : Amounts.MAX)
            .setTradable(!given.has("tradable") || given.flag("tradable"));
    if (given.has("price")) {
      item.setPrice(amount(given, "price"));
    }
    items.put(name, item.build());
  }

  public void starting_inventory(PyObject[] values, String[] keywords) {
    Arguments given = parse("starting_inventory", values, keywords, "coins", "items");
    starter = catalogue().check(GoodsArguments.read(given));
  }

  Catalogue catalogue() {
    return new Catalogue(items, starter);
  }

  private static long amount(Arguments given, String name) {
    return GoodsArguments.amount(given, name, given.get(name));
  }
}
