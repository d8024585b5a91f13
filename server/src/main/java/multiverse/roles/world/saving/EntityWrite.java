package multiverse.roles.world.saving;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import multiverse.cluster.messages.LedgerChange;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.ScriptStates;
import multiverse.game.characters.PositionTable;
import multiverse.game.characters.StoredProperties;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.Ledger;
import multiverse.protocol.Datum;
import multiverse.protocol.EntityKind;
import org.jdbi.v3.core.Handle;

/**
 * One entity's part of a transaction: its place, its persistent properties, and the ledger changes
 * that its hooks have asked for. They are stored together or not at all.
 *
 * @param hasRow false if nothing but its ledger changes is stored
 */
record EntityWrite(PositionTable.Save save, boolean hasRow, List<LedgerChange> changes) {
  /**
   * How a write ended.
   *
   * @param refused nothing was written, as the entity has had a newer owner or was deleted
   * @param outcomes one for each change, unless it was refused
   */
  record Result(boolean refused, List<Ledger.Outcome> outcomes) {}

  /** Returns a result for each write, in their order. */
  static List<Result> run(Handle db, Catalogue catalogue, List<EntityWrite> writes, long nowMs) {
    HookChanges.prepare(
        db, writes.stream().flatMap(write -> write.changes.stream()).toList(), nowMs);
    Set<Long> refused = new HashSet<>();
    PositionTable.save(
            db, writes.stream().filter(EntityWrite::hasRow).map(EntityWrite::save).toList())
        .forEach(save -> refused.add(save.oid()));
    List<Result> results = new ArrayList<>();
    List<PositionTable.Save> amended = new ArrayList<>();
    // A character whose last save is in this batch is offline only once all of that save is
    // written.
    List<Runnable> afterSaves = new ArrayList<>();
    for (EntityWrite write : writes) {
      PositionTable.Save save = write.save;
      if (refused.contains(save.oid()) || write.isOfSupersededMob(db)) {
        results.add(new Result(true, List.of()));
        continue;
      }
      List<Ledger.Outcome> outcomes = new ArrayList<>();
      Map<String, Datum> properties = save.properties();
      for (LedgerChange change : write.changes) {
        if (change.hasCharacter()) {
          int index = outcomes.size();
          outcomes.add(Ledger.Outcome.of(Ledger.Status.REFUSED));
          afterSaves.add(
              () -> outcomes.set(index, HookChanges.apply(db, catalogue, change, nowMs)));
          continue;
        }
        Ledger.Outcome outcome = HookChanges.apply(db, catalogue, change, nowMs);
        outcomes.add(outcome);
        if (outcome.status() == Ledger.Status.APPLIED) {
          properties = withPersistent(properties, change.getSetMap());
        }
      }
      if (write.hasRow && !properties.equals(save.properties())) {
        amended.add(
            new PositionTable.Save(
                save.who(), save.epoch(), save.instance(), save.motion(), properties, save.left()));
      }
      results.add(new Result(false, outcomes));
    }
    if (!amended.isEmpty()) {
      PositionTable.save(db, amended);
    }
    afterSaves.forEach(Runnable::run);
    return results;
  }

  private boolean isOfSupersededMob(Handle db) {
    return save.who().getKind() != EntityKind.PLAYER
        && !changes.isEmpty()
        && StoredProperties.ofMobs(db, List.of(save.oid())).values().stream()
            .anyMatch(stored -> stored.refusesSaveOf(save.epoch()));
  }

  private static Map<String, Datum> withPersistent(
      Map<String, Datum> before, Map<String, ScriptState.Property> set) {
    Map<String, Datum> after = new LinkedHashMap<>(before);
    set.forEach(
        (name, property) -> {
          if (property.getPersistent() && !ScriptStates.isRemoval(property)) {
            after.put(name, property.getValue());
          } else {
            after.remove(name);
          }
        });
    return after;
  }
}
