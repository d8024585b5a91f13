package multiverse.game.economy;

import java.util.Map;
import multiverse.cluster.messages.LedgerChange;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/** Makes the changes that hooks ask for. Each may be sent any number of times, to one effect. */
public final class ScriptChanges {
  private ScriptChanges() {}

  /** A repeat of a request that was applied is APPLIED too. REPEATED means another used its key. */
  public static Ledger.Outcome apply(
      Handle db, Catalogue catalogue, LedgerChange request, long nowMs) {
    long oid = ownerOf(request);
    String storedKey = kindOf(request).label() + ":" + request.getKey();
    Ledger.Outcome outcome = Ledger.apply(db, catalogue, () -> change(catalogue, request), nowMs);
    if (outcome.status() == Ledger.Status.APPLIED) {
      db.execute(
          "UPDATE ledger_changes SET request_id = ? WHERE owner = ? AND change_key = ?",
          request.getId(),
          oid,
          storedKey);
      return outcome;
    }
    // Even a refusal may be of a repeat, if a reload has taken the item away since.
    boolean madeEarlier =
        Rows.exist(
            db,
            "SELECT 1 FROM ledger_changes WHERE owner = ? AND change_key = ? AND request_id = ?",
            oid,
            storedKey,
            request.getId());
    return madeEarlier
        ? new Ledger.Outcome(Ledger.Status.APPLIED, "", outcome.inventories())
        : outcome;
  }

  private static Change change(Catalogue catalogue, LedgerChange request) {
    long oid = request.getOid();
    Change.Kind kind = kindOf(request);
    Change.Side side =
        new Change.Side(catalogue.check(request.getTake()), catalogue.check(request.getGrant()));
    // They leave out ids, which a repeat with the same key draws afresh.
    String terms =
        switch (kind) {
          case EXCHANGE ->
              "[%s] for [%s]"
                  .formatted(Amounts.of(side.loses()).byName(), Amounts.of(side.gets()).byName());
          // Whoever comes second repeats the first one's change, whatever it finds.
          case LOOT -> "loot";
          default -> side.gain().byName().toString();
        };
    return new Change(kind, ownerOf(request), request.getKey(), terms, Map.of(oid, side));
  }

  private static long ownerOf(LedgerChange request) {
    return request.getKind() == LedgerChange.Kind.LOOT ? request.getLootOid() : request.getOid();
  }

  private static Change.Kind kindOf(LedgerChange request) {
    return Change.Kind.valueOf(request.getKind().name());
  }
}
