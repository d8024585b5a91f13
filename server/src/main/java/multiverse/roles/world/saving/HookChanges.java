package multiverse.roles.world.saving;

import java.util.ArrayList;
import java.util.List;
import multiverse.cluster.messages.LedgerChange;
import multiverse.cluster.messages.RowChange;
import multiverse.game.changes.Locks;
import multiverse.game.changes.ReceiptTable;
import multiverse.game.changes.ValueDigests;
import multiverse.game.characters.OfflineCharacters;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.Ledger.Outcome;
import multiverse.game.economy.Ledger.Status;
import multiverse.game.economy.ScriptChanges;
import multiverse.game.tables.RowTable;
import multiverse.game.tables.RowValues;
import multiverse.protocol.Datum;
import org.jdbi.v3.core.Handle;

/**
 * Makes the changes to goods, rows and offline characters that hooks ask for. Each may be sent any
 * number of times, to one effect.
 */
final class HookChanges {
  private HookChanges() {}

  /** Comes first in the transaction that makes these changes. */
  static void prepare(Handle db, List<LedgerChange> changes, long nowMs) {
    List<Long> locks = new ArrayList<>();
    for (LedgerChange change : changes) {
      if (movesGoods(change)) {
        locks.add(change.getOid());
      }
      if (change.hasRow()) {
        locks.add(RowTable.lockOf(change.getRow().getTable(), change.getRow().getKey()));
      } else if (change.hasCharacter()) {
        locks.add(change.getCharacter().getOid());
      }
    }
    Locks.take(db, locks);
    long receipts = changes.stream().filter(HookChanges::needsReceipt).count();
    if (receipts > 0) {
      // More than it adds, so that a backlog shrinks.
      ReceiptTable.deleteExpired(db, 2 * receipts, nowMs);
    }
  }

  /** A repeat of one that was made is APPLIED too. REPEATED means that another got there first. */
  static Outcome apply(Handle db, Catalogue catalogue, LedgerChange change, long nowMs) {
    if (!needsReceipt(change)) {
      return ScriptChanges.apply(db, catalogue, change, nowMs);
    } else if (ReceiptTable.has(db, change.getId())) {
      return Outcome.of(Status.APPLIED);
    } else if (ReceiptTable.isTooOld(change.getAskedMs(), nowMs)) {
      return Outcome.refused(
          "The change waited for more than a day, and may or may not have been made");
    }
    Outcome outcome =
        change.hasRow() ? changeRow(db, catalogue, change, nowMs) : changeCharacter(db, change);
    if (outcome.status() == Status.APPLIED) {
      ReceiptTable.add(db, change.getId(), change.getAskedMs());
    }
    return outcome;
  }

  private static Outcome changeRow(
      Handle db, Catalogue catalogue, LedgerChange change, long nowMs) {
    RowChange row = change.getRow();
    Datum before = RowTable.get(db, row.getTable(), row.getKey());
    if (row.hasExpectedDigest() && !row.getExpectedDigest().equals(ValueDigests.of(before))) {
      return Outcome.of(Status.REPEATED);
    }
    Datum after;
    try {
      after = row.hasAdd() ? RowValues.plus(before, row.getAdd()) : row.getValue();
    } catch (IllegalArgumentException e) {
      return Outcome.refused("Nothing was added, as " + e.getMessage());
    }
    Outcome outcome =
        movesGoods(change)
            ? ScriptChanges.apply(db, catalogue, change, nowMs)
            : Outcome.of(Status.APPLIED);
    if (outcome.status() == Status.APPLIED) {
      RowTable.put(db, row.getTable(), row.getKey(), before, after);
    }
    return outcome;
  }

  private static Outcome changeCharacter(Handle db, LedgerChange change) {
    String refusal = OfflineCharacters.change(db, change.getCharacter());
    return refusal == null ? Outcome.of(Status.APPLIED) : Outcome.refused(refusal);
  }

  private static boolean movesGoods(LedgerChange change) {
    return change.getKind() != LedgerChange.Kind.NO_GOODS;
  }

  private static boolean needsReceipt(LedgerChange change) {
    return change.hasRow() || change.hasCharacter();
  }
}
