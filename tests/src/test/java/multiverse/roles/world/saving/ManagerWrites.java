package multiverse.roles.world.saving;

import com.google.protobuf.InvalidProtocolBufferException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import multiverse.cluster.messages.Epochs;
import multiverse.cluster.messages.LedgerChange;
import multiverse.cluster.territory.TerritoryTable;
import multiverse.game.characters.PositionTable;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.Ledger;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.DatumMap;
import multiverse.protocol.EntityKind;
import multiverse.protocol.Goods;
import multiverse.store.Store;
import multiverse.wire.Data;
import org.jdbi.v3.core.Handle;

/** A world manager's way of writing, for the tests of the databases. */
public final class ManagerWrites {
  private ManagerWrites() {}

  /** Puts the world manager in the territory, and returns the store as it sees it. */
  public static Store join(Store store, String managerId) {
    store
        .submit(
            "join",
            db ->
                TerritoryTable.change(
                    db, record -> record.toBuilder().addManagers(managerId).build()))
        .join();
    return new FencedStore(store, () -> managerId);
  }

  public static Object expelAll(Handle db) {
    return TerritoryTable.change(db, record -> record.toBuilder().clearManagers().build());
  }

  /** Saves a player with the property "paid", and grants it that many coins. False if refused. */
  public static boolean pay(Handle db, Catalogue catalogue, long oid, int hop, int coins) {
    PositionTable.Save save =
        new PositionTable.Save(
            Appearance.newBuilder().setOid(oid).setKind(EntityKind.PLAYER).build(),
            Epochs.of(1, hop),
            0,
            Motion.standing(new Point(coins, 0, 0), 0, 0),
            Map.of("paid", Data.encode(coins)),
            false);
    LedgerChange grant =
        LedgerChange.newBuilder()
            .setId(coins)
            .setOid(oid)
            .setKey("wage " + coins)
            .setGrant(Goods.newBuilder().setCoins(coins))
            .build();
    return !EntityWrite.run(db, catalogue, List.of(new EntityWrite(save, true, List.of(grant))), 0)
        .get(0)
        .refused();
  }

  /** Makes a hook's change, as the save of a mob that has no row does. */
  public static Ledger.Outcome change(
      Handle db, Catalogue catalogue, LedgerChange change, long nowMs) {
    HookChanges.prepare(db, List.of(change), nowMs);
    return HookChanges.apply(db, catalogue, change, nowMs);
  }

  /** The property as it is stored, or 0. */
  public static long paid(Handle db, long oid) {
    return db.select("SELECT properties FROM characters WHERE oid = ?", oid)
        .map((row, unused) -> paid(row.getBytes(1)))
        .one();
  }

  private static long paid(byte[] properties) throws SQLException {
    try {
      return properties == null
          ? 0
          : ((Number) Data.decode(DatumMap.parseFrom(properties).getFieldsOrThrow("paid")))
              .longValue();
    } catch (InvalidProtocolBufferException e) {
      throw new SQLException(e);
    }
  }
}
