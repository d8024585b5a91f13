package multiverse.scripting.jython;

import java.util.Map;
import multiverse.cluster.messages.LedgerChange;
import multiverse.game.hooks.Declined;
import multiverse.game.spawning.MobOids;
import multiverse.protocol.Datum;
import multiverse.protocol.Goods;
import multiverse.roles.world.hooks.HookContext;
import org.python.core.Py;
import org.python.core.PyObject;

/** The verb by which a player picks up loot, and its other half, which runs where the loot is. */
final class LootVerbs {
  private static final String LOOT = "loot";
  private static final double DEFAULT_REACH_M = 5;

  private LootVerbs() {}

  @Verb({LOOT, "within"})
  static Request pick_up(OwnEntity player, Arguments given) {
    if (!player.hook().present().isPlayer()) {
      throw Py.TypeError("pick_up(): only a player has an inventory");
    }
    long oid =
        given.get(LOOT).__tojava__(ScriptEntity.class) instanceof ScriptEntity loot
            ? loot.getOid()
            : given.object(LOOT, Long.class, "an entity or its oid");
    PyObject[] values = {
      Py.newLong(player.getOid()),
      Py.newLong(player.hook().instanceId()),
      player.getPosition(),
      Py.newFloat(given.distance("within", DEFAULT_REACH_M))
    };
    return new OtherEntity(oid, null).relay("_hand_over", values, Py.NoKeywords);
  }

  /** The loot's other hooks wait for the ledger, because the change sets a property. */
  @Verb(
      value = {"player", "instance", "at", "within"},
      relayed = true)
  static Request _hand_over(OwnEntity loot, Arguments given) {
    HookContext hook = loot.hook();
    long player = given.get("player").asLong();
    if (hook.entity().isPlayer()
        || Py.None.equals(loot.get(LOOT))
        || !hook.entity().isVisibleTo(player)) {
      throw nothingLeft();
    }
    if (given.get("instance").asLong() != hook.instanceId()
        || hook.position().groundDistanceTo(given.point("at", hook)) > given.distance("within")) {
      throw new Declined("That is out of reach");
    }
    Arguments held =
        new Arguments("pick_up", new PyObject[] {loot.get(LOOT)}, Py.NoKeywords, false, LOOT);
    Goods goods = hook.services().inventory().withIds(GoodsArguments.read(held, LOOT));
    LedgerChange change =
        LedgerChange.newBuilder()
            .setKind(LedgerChange.Kind.LOOT)
            .setOid(player)
            .setLootOid(loot.getOid())
            // What a spawner makes has the same OID in each of its lives, so it takes a new key.
            .setKey(MobOids.isOfSpawner(loot.getOid()) ? "" : "once")
            .setGrant(goods)
            .build();
    return new Request(
        hook.changeLedger(change, Map.of(LOOT, Datum.getDefaultInstance())),
        won -> {
          if (!won) {
            throw nothingLeft();
          }
          return GoodsArguments.dict(goods);
        });
  }

  private static Declined nothingLeft() {
    return new Declined("There is nothing to pick up");
  }
}
