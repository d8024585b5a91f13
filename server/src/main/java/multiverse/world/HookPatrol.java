package multiverse.world;

import java.util.ArrayDeque;
import multiverse.messages.Dossier;
import multiverse.places.Places;
import multiverse.rules.Trigger;
import multiverse.runtime.RoleContext;

/** Fires timers, in rounds. A script with none has no rounds. */
final class HookPatrol {
  static final long PERIOD_MS = 100;

  /** A round gives way to other work after this long, and then goes on. */
  private static final long SLICE_NS = 10_000_000;

  /** While the database is away, an entity's timers wait once this many changes have piled up. */
  private static final int MAX_OPEN_LEDGER_CHANGES = 32;

  private final RoleContext context;
  private final Places places;
  private final Population population;
  private final HookRunner runner;
  private final ArrayDeque<Entity> due = new ArrayDeque<>();
  private boolean needed;

  HookPatrol(RoleContext context, Places places, Population population, HookRunner runner) {
    this.context = context;
    this.places = places;
    this.population = population;
    this.runner = runner;
    onReload();
  }

  void onReload() {
    needed = places.world().rules().triggers(Trigger.Kind.TIMER).findAny().isPresent();
  }

  void startRound() {
    if (needed && due.isEmpty()) {
      for (Entity entity : population.all()) {
        if (entity.dossier.getTimersCount() > 0) {
          due.add(entity);
        }
      }
      carryOn();
    }
  }

  void close() {
    due.clear();
  }

  private void carryOn() {
    long endNs = context.loop().nanoTime() + SLICE_NS;
    long nowMs = context.clock().nowMs();
    while (!due.isEmpty()) {
      if (context.loop().nanoTime() > endNs) {
        context.loop().schedule(1, this::carryOn);
        return;
      }
      Entity entity = due.remove();
      if (entity.ready
          && !entity.frozen
          && !entity.dossier.getDespawned()
          && population.get(entity.oid()) == entity) {
        fireTimers(entity, nowMs);
      }
    }
  }

  private void fireTimers(Entity entity, long nowMs) {
    for (String name : entity.dossier.getTimersMap().keySet()) {
      // An earlier hook of this round may have changed it.
      Dossier.Timer timer = entity.dossier.getTimersMap().get(name);
      // One that waits to be handed off starts no more hooks, which could keep it here for ever.
      if (timer == null
          || timer.getDueMs() > nowMs
          || entity.dossier.getDespawned()
          || entity.leaving
          || !runner.isFree(entity)
          || entity.dossier.getLedgerChangesCount() >= MAX_OPEN_LEDGER_CHANGES
          || population.belongsElsewhere(entity)) {
        continue;
      }
      long periodMs = timer.getPeriodMs();
      Dossier.Builder dossier = entity.dossier.toBuilder();
      if (periodMs == 0) {
        dossier.removeTimers(name);
      } else {
        // Turns that were missed are not made up for.
        dossier.putTimers(
            name,
            timer.toBuilder()
                .setDueMs(nowMs + periodMs - (nowMs - timer.getDueMs()) % periodMs)
                .build());
      }
      population.amend(entity, dossier.build());
      runner.fire(entity, new Trigger(Trigger.Kind.TIMER, name), timer.getDataMap());
    }
  }
}
