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
    long oid = request.getOid();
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
    Amounts take = Amounts.of(catalogue.check(request.getTake()));
    Amounts grant = Amounts.of(catalogue.check(request.getGrant()));
    Amounts gain = grant.plus(take.negated());
    return kind == Change.Kind.EXCHANGE
        ? new Change(
            kind,
            oid,
            request.getKey(),
            "[" + take + "] for [" + grant + "]",
            Map.of(oid, take),
            Map.of(oid, gain))
        : Change.gain(kind, oid, request.getKey(), gain);
  }

  private static Change.Kind kindOf(LedgerChange request) {
    return Change.Kind.valueOf(request.getKind().name());
  }
}
