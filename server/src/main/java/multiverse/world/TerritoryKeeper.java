package multiverse.world;

import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import multiverse.cluster.MemberIds;
import multiverse.cluster.Roster;
import multiverse.cluster.TerritoryWatch;
import multiverse.messages.Member;
import multiverse.messages.TerritoryRecord;
import multiverse.messages.Topics;
import multiverse.runtime.RoleContext;
import multiverse.tables.TerritoryTable;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Keeps the stored territory in step with the roster, and announces it. */
final class TerritoryKeeper {
  private static final Logger LOG = LogManager.getLogger();

  private final RoleContext context;
  private final Roster roster;
  private final TerritoryWatch territory;
  private boolean storeBusy;
  private boolean again;

  TerritoryKeeper(RoleContext context, Roster roster, TerritoryWatch territory) {
    this.context = context;
    this.roster = roster;
    this.territory = territory;
  }

  /** Joins while starting, and afterwards never puts back an id that the others have taken out. */
  void reconcile() {
    announce();
    again = storeBusy;
    if (storeBusy) {
      return;
    }
    String id = roster.id();
    Member.Phase phase = roster.phase();
    Set<String> gone =
        territory.current().managers().stream()
            .filter(other -> !other.equals(id) && roster.isGone(other))
            .collect(Collectors.toSet());
    storeBusy = true;
    context.inStore(
        "keep territory",
        db -> TerritoryTable.change(db, record -> edit(record, id, phase, gone)),
        record -> {
          storeBusy = false;
          territory.offer(record);
          if (again) {
            reconcile();
          }
        },
        failure -> {
          storeBusy = false;
          LOG.debug("Cannot read the territory", failure);
        });
  }

  void announce() {
    context.bus().publish(Topics.TERRITORY, territory.current().toWire());
  }

  /** Takes this world manager out, so that nobody waits for its lease. */
  void resign(Runnable whenDone) {
    String id = roster.id();
    context.inStore(
        "keep territory",
        db ->
            TerritoryTable.change(db, record -> edit(record, id, Member.Phase.STOPPED, Set.of(id))),
        record -> {
          context.bus().publish(Topics.TERRITORY, record);
          whenDone.run();
        },
        failure -> whenDone.run());
  }

  private static TerritoryRecord edit(
      TerritoryRecord record, String id, Member.Phase phase, Set<String> gone) {
    Set<String> managers = new TreeSet<>(record.getManagersList());
    Set<String> draining = new TreeSet<>(record.getDrainingList());
    if (phase == Member.Phase.STARTING) {
      // Names are unique among the living, so an earlier holder of this one is dead.
      managers.removeIf(other -> MemberIds.nameOf(other).equals(MemberIds.nameOf(id)));
      managers.add(id);
    } else if (!managers.contains(id)) {
      return record;
    } else if (phase == Member.Phase.DRAINING) {
      draining.add(id);
    }
    managers.removeAll(gone);
    draining.retainAll(managers);
    return record.toBuilder()
        .clearManagers()
        .addAllManagers(managers)
        .clearDraining()
        .addAllDraining(draining)
        .build();
  }
}
