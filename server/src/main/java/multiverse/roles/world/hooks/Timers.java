package multiverse.roles.world.hooks;

import java.util.ArrayDeque;
import multiverse.cluster.messages.ScriptState;
import multiverse.game.hooks.Trigger;
import multiverse.game.instances.WorldTemplates;
import multiverse.platform.role.DeadlineQueue;
import multiverse.platform.role.RoleContext;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityListener;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.roles.world.metrics.WorldMetrics;

/** Fires timers, in rounds. A round looks only at the entities that have one due. */
public final class Timers implements EntityListener {
  public static final long PERIOD_MS = 100;

  /** A round gives way to other work after this long, and then goes on. */
  private static final long SLICE_NS = 10_000_000;

  /** While the database is away, an entity's timers wait once this many changes have piled up. */
  private static final int MAX_OPEN_LEDGER_CHANGES = 32;

  private final RoleContext context;
  private final WorldTemplates templates;
  private final EntityRegistry registry;
  private final HookRunner runner;
  private final WorldMetrics metrics;
  private final DeadlineQueue<Entity> waiting = new DeadlineQueue<>();
  private final ArrayDeque<Entity> due = new ArrayDeque<>();
  private boolean needed;

  Timers(
      RoleContext context,
      WorldTemplates templates,
      EntityRegistry registry,
      HookRunner runner,
      WorldMetrics metrics) {
    this.context = context;
    this.templates = templates;
    this.registry = registry;
    this.runner = runner;
    this.metrics = metrics;
    onReload();
  }

  void onReload() {
    needed = templates.world().rules().triggers(Trigger.Kind.TIMER).findAny().isPresent();
  }

  void startRound() {
    if (needed && due.isEmpty()) {
      due.addAll(waiting.takeDue(context.clock().nowMs()));
      metrics.visits.add(due.size());
      carryOn();
    }
  }

  void close() {
    due.clear();
  }

  @Override
  public void onAdded(Entity entity) {
    awaitEarliest(entity);
  }

  @Override
  public void onNotice(Entity entity) {
    awaitEarliest(entity);
  }

  @Override
  public void onRemoved(Entity entity) {
    waiting.remove(entity);
  }

  private void awaitEarliest(Entity entity) {
    ScriptState scriptState = entity.script.state();
    if (scriptState.getTimersCount() > 0) {
      long dueMs = DeadlineQueue.NEVER;
      for (ScriptState.Timer timer : scriptState.getTimersMap().values()) {
        dueMs = Math.min(dueMs, timer.getDueMs());
      }
      waiting.offer(entity, dueMs);
    }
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
      if (registry.running(entity.oid()) == entity && !entity.script.state().getDespawned()) {
        if (entity.ready) {
          fireTimers(entity, nowMs);
        }
        // A timer that had to wait is tried again in the next round.
        awaitEarliest(entity);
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
