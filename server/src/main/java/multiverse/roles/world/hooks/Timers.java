package multiverse.roles.world.hooks;

import java.util.ArrayDeque;
import multiverse.cluster.messages.ScriptState;
import multiverse.game.hooks.Trigger;
import multiverse.game.instances.WorldTemplates;
import multiverse.platform.role.RoleContext;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;

/** Fires timers, in rounds. A script with none has no rounds. */
public final class Timers {
  public static final long PERIOD_MS = 100;

  /** A round gives way to other work after this long, and then goes on. */
  private static final long SLICE_NS = 10_000_000;

  /** While the database is away, an entity's timers wait once this many changes have piled up. */
  private static final int MAX_OPEN_LEDGER_CHANGES = 32;

  private final RoleContext context;
  private final WorldTemplates templates;
  private final EntityRegistry registry;
  private final HookRunner runner;
  private final ArrayDeque<Entity> due = new ArrayDeque<>();
  private boolean needed;

  Timers(
      RoleContext context, WorldTemplates templates, EntityRegistry registry, HookRunner runner) {
    this.context = context;
    this.templates = templates;
    this.registry = registry;
    this.runner = runner;
    onReload();
  }

  void onReload() {
    needed = templates.world().rules().triggers(Trigger.Kind.TIMER).findAny().isPresent();
  }

  void startRound() {
    if (needed && due.isEmpty()) {
      for (Entity entity : registry.all()) {
        if (entity.script.state().getTimersCount() > 0) {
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
          && !entity.control.frozen
          && !entity.script.state().getDespawned()
          && registry.get(entity.oid()) == entity) {
        fireTimers(entity, nowMs);
      }
    }
  }

  private void fireTimers(Entity entity, long nowMs) {
    for (String name : entity.script.state().getTimersMap().keySet()) {
      // An earlier hook of this round may have changed it.
      ScriptState.Timer timer = entity.script.state().getTimersMap().get(name);
      // One that waits to be handed off starts no more hooks, which could keep it here for ever.
      if (timer == null
          || timer.getDueMs() > nowMs
          || entity.script.state().getDespawned()
          || entity.departure.leaving
          || !runner.isFree(entity)
          || entity.script.state().getLedgerChangesCount() >= MAX_OPEN_LEDGER_CHANGES
          || registry.belongsElsewhere(entity)) {
        continue;
      }
      long periodMs = timer.getPeriodMs();
      ScriptState.Builder scriptState = entity.script.state().toBuilder();
      if (periodMs == 0) {
        scriptState.removeTimers(name);
      } else {
        // Turns that were missed are not made up for.
        scriptState.putTimers(
            name,
            timer.toBuilder()
                .setDueMs(nowMs + periodMs - (nowMs - timer.getDueMs()) % periodMs)
                .build());
      }
      registry.amend(entity, scriptState.build());
      runner.fire(entity, new Trigger(Trigger.Kind.TIMER, name), timer.getDataMap());
    }
  }
}
