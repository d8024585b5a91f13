package multiverse.scripting.jython;

import java.util.Map;
import java.util.regex.Pattern;
import multiverse.cluster.messages.LedgerChange;
import multiverse.game.economy.Amounts;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.Ledger;
import multiverse.protocol.Datum;
import multiverse.protocol.Goods;
import multiverse.protocol.Item;
import multiverse.roles.world.hooks.HookContext;
import org.python.core.Py;

/** The verbs that declare items, and that read and change any character's inventory. */
final class InventoryVerbs {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N} _.:'-]{1,64}");
  private static final int MAX_SHOWN_CHARACTERS = 100;

  private InventoryVerbs() {}

  @Verb(
      value = {"name", "price", "shown_as", "limit", "tradable", "unique"},
      declares = true)
  static void item(ScriptWorld world, Arguments given) {
    String name = Catalogue.canonical(given.text("name"));
    if (!NAME.matcher(name).matches()) {
      throw given.wrong("name", "up to 64 letters, digits, spaces and _ . : ' -");
    }
    if (name.equals(Amounts.COINS) || world.items.containsKey(name)) {
      throw given.wrong("name", "one that is not taken");
    }
    if (world.items.size() == Catalogue.MAX_ITEMS) {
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
            .setLimit(given.has("limit") ? GoodsArguments.amount(given, "limit") : Amounts.MAX)
            .setTradable(!given.has("tradable") || given.flag("tradable"))
            .setUnique(given.flag("unique"));
    if (given.has("price") && item.getUnique()) {
      throw Py.ValueError(
          "item(): the store cannot sell a unique item, so sell it with exchange()");
    } else if (given.has("price")) {
      item.setPrice(GoodsArguments.amount(given, "price"));
    }
    world.items.put(name, item.build());
  }

  @Verb(
      value = {"coins", "items"},
      declares = true)
  static void starting_inventory(ScriptWorld world, Arguments given) {
    world.startingInventory = GoodsArguments.counted(world, given, GoodsArguments.read(given));
  }

  @Verb
  static Request inventory(ScriptEntity entity) {
    HookContext hook = CurrentHook.get();
    hook.countEffect();
    return new Request(
        hook.whenLedgerHasAnswered()
            .thenCompose(unused -> hook.services().inventory().read(entity.getOid())),
        GoodsArguments::dict);
  }

  @Verb({"items", "coins", "key"})
  static Request grant(ScriptEntity entity, Arguments given) {
    return change(
        entity,
        given,
        LedgerChange.Kind.GRANT,
        Goods.getDefaultInstance(),
        GoodsArguments.read(given));
  }

  @Verb({"items", "coins", "key"})
  static Request take(ScriptEntity entity, Arguments given) {
    return change(
        entity,
        given,
        LedgerChange.Kind.TAKE,
        GoodsArguments.read(given),
        Goods.getDefaultInstance());
  }

  /** Takes, grants and sets properties in one transaction. */
  @Verb(
      value = {"take", "grant", "set", "key"},
      relayed = true)
  static Request exchange(ScriptEntity entity, Arguments given) {
    // The properties that are set are those of the running hook's entity, which must be this one.
    if (entity instanceof OwnEntity own) {
      own.hook();
    } else if (!given.fields("set").isEmpty()) {
      return new OtherEntity(entity.getOid(), null).relay(given.call, given.values, given.keywords);
    }
    return change(
        entity,
        given,
        LedgerChange.Kind.EXCHANGE,
        GoodsArguments.read(given, "take"),
        GoodsArguments.read(given, "grant"));
  }

  private static Request change(
      ScriptEntity entity, Arguments given, LedgerChange.Kind kind, Goods take, Goods grant) {
    Map<String, Datum> set = given.fields("set");
    LedgerChange.Builder change =
        LedgerChange.newBuilder()
            .setOid(entity.getOid())
            .setKind(kind)
            .setTake(take)
            .setGrant(grant);
    if (given.has("key")) {
      change.setKey(Ledger.checkKey(given.text("key")));
    }
    return new Request(CurrentHook.get().changeLedger(change.build(), set), Py::newBoolean);
  }
}
