package multiverse.roles.world.ownership;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.roles.world.entities.OpenRuns;
import multiverse.roles.world.hooks.HookDispatcher;
import multiverse.roles.world.saving.EntitySaver;
import multiverse.time.Clock;

/**
 * Takes entities out of the world. One first waits for its running hooks, then runs its logout or
 * despawn hooks, and goes when those have finished and its properties are stored.
 */
final class Departures {
  private final Clock clock;
  private final EntityRegistry registry;
  private final HookDispatcher hookDispatcher;
  private final EntitySaver saver;
  private final Consumer<Entity> onGone;
  private final List<Entity> waiting = new ArrayList<>();

  Departures(
      Clock clock,
      EntityRegistry registry,
      HookDispatcher hookDispatcher,
      EntitySaver saver,
      Consumer<Entity> onGone) {
    this.clock = clock;
    this.registry = registry;
    this.hookDispatcher = hookDispatcher;
    this.saver = saver;
    this.onGone = onGone;
  }

  void begin(Entity entity, boolean endsSession) {
    if (!entity.departure.leaving) {
      entity.departure.leaving = true;
      entity.departure.endsSession = endsSession;
      entity.departure.deadlineMs = clock.nowMs() + OpenRuns.MAX_WAIT_MS;
      if (!advance(entity)) {
        waiting.add(entity);
      }
    }
  }

  /** Returns true while some still wait. */
  boolean advanceAll() {
    waiting.removeIf(this::advance);
    return !waiting.isEmpty();
  }

  /** Stops waiting for the entity's controller. */
  void seal(Entity entity) {
    entity.departure.sealed = true;
    registry.confirmAll(entity);
  }

  /** Returns true once the entity has gone, or a new session has claimed it. */
  private boolean advance(Entity entity) {
    Entity.Departure departure = entity.departure;
    if (registry.running(entity.oid()) != entity) {
      return true;
    }
    long nowMs = clock.nowMs();
    if (!departure.lastHooksStarted) {
      if ((entity.isBusy() || !hookDispatcher.isFree(entity)) && nowMs < departure.deadlineMs) {
        return false;
      }
      departure.lastHooksStarted = true;
      departure.deadlineMs = nowMs + OpenRuns.MAX_WAIT_MS;
      hookDispatcher.onLeaving(entity);
    }
    if (nowMs >= departure.deadlineMs && isMobWithUnstoredChanges(entity)) {
      departure.deadlineMs = nowMs + OpenRuns.MAX_WAIT_MS;
    }
    if (nowMs < departure.deadlineMs && !isSettled(entity, departure)) {
      return false;
    }
    seal(entity);
    saver.saveLast(entity, departure.endsSession);
    onGone.accept(entity);
    return true;
  }

  /** A player's next login is handed such changes, but a mob that respawns reads only the store. */
  private boolean isMobWithUnstoredChanges(Entity entity) {
    return !entity.isPlayer()
        && (entity.script.state().getLedgerChangesCount() > 0
            || (entity.saves.propertiesUnsaved && saver.keepsPropertiesOf(entity)));
  }

  /** After this the controller forgets the entity, so the store must have what it held. */
  private boolean isSettled(Entity entity, Entity.Departure departure) {
    if (entity.isBusy() || (!entity.departure.sealed && !entity.script.isConfirmed())) {
      return false;
    }
    if (!entity.saves.propertiesUnsaved || !saver.keepsPropertiesOf(entity)) {
      return true;
    }
    if (!departure.saveAsked) {
      departure.saveAsked = true;
      saver.save(entity);
    }
    return false;
  }
}
