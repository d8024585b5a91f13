package multiverse.roles.world.ownership;

import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.membership.Membership;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.TerritoryRecord;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.territory.Territory;
import multiverse.cluster.territory.TerritoryTable;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.platform.role.RoleContext;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Keeps the stored territory in step with the membership, and announces it. */
public final class TerritoryUpdater {
  private static final Logger LOG = LogManager.getLogger();

  private final RoleContext context;
  private final Membership membership;
  private final TerritoryWatch territory;
  private boolean storeBusy;
  private boolean again;

  public TerritoryUpdater(RoleContext context, Membership membership, TerritoryWatch territory) {
    this.context = context;
    this.membership = membership;
    this.territory = territory;
  }

  /** Joins while starting, and afterwards never puts back an id that the others have taken out. */
  public void reconcile() {
    announce();
    again = storeBusy;
    if (storeBusy) {
      return;
    }
    String id = membership.id();
    Member.Phase phase = membership.phase();
    Set<String> gone =
        territory.current().managers().stream()
            .filter(other -> !other.equals(id) && membership.isGone(other))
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

  public void announce() {
    context.bus().publish(Topics.TERRITORY, territory.current().toWire());
  }

  /** Stores a plan, unless the territory has changed since the version that it was made from. */
  void propose(Territory plan) {
    context.inStore(
        "keep territory",
        db ->
            TerritoryTable.change(
                db, record -> record.getVersion() == plan.version() ? plan.toWire() : record),
        territory::offer,
        failure -> LOG.debug("Cannot change the territory", failure));
  }

  /** Stops or allows changes for the sake of the load. Completes with whether that is stored. */
  public CompletableFuture<Boolean> setPaused(boolean paused) {
    UnaryOperator<TerritoryRecord> edit =
        record ->
            record.toBuilder()
                .setAssignment(record.getAssignment().toBuilder().setPaused(paused))
                .build();
    CompletableFuture<Boolean> stored = new CompletableFuture<>();
    context.inStore(
        "keep territory",
        db -> {
          TerritoryRecord record;
          do {
            record = TerritoryTable.change(db, edit);
          } while (record.getAssignment().getPaused() != paused);
          return record;
        },
        record -> {
          territory.offer(record);
          stored.complete(true);
        },
        failure -> stored.complete(false));
    return stored;
  }

  /** Takes this world manager out, so that nobody waits for its lease. */
  public void resign(Runnable whenDone) {
    String id = membership.id();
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
    return Territory.withPlacesForAll(
        record.toBuilder()
            .clearManagers()
            .addAllManagers(managers)
            .clearDraining()
            .addAllDraining(draining)
            .build());
  }
}
