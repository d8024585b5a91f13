package multiverse.roles.world.ownership;

import java.util.LinkedHashMap;
import java.util.Map;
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
  private static final class Departure {
    final boolean endsSession;
    long deadlineMs;
    boolean lastHooksStarted;
    boolean saveAsked;

    Departure(boolean endsSession, long deadlineMs) {
      this.endsSession = endsSession;
      this.deadlineMs = deadlineMs;
    }
  }

  private final Clock clock;
  private final EntityRegistry registry;
  private final HookDispatcher hookDispatcher;
  private final EntitySaver saver;
  private final Consumer<Entity> onGone;
  private final Map<Entity, Departure> waiting = new LinkedHashMap<>();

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
    if (!entity.leaving) {
      entity.leaving = true;
      Departure departure = new Departure(endsSession, clock.nowMs() + OpenRuns.MAX_WAIT_MS);
      if (!advance(entity, departure)) {
        waiting.put(entity, departure);
      }
    }
  }

  void advanceAll() {
    waiting.entrySet().removeIf(entry -> advance(entry.getKey(), entry.getValue()));
  }

  /** Returns true once the entity has gone, or a new session has claimed it. */
  private boolean advance(Entity entity, Departure departure) {
    if (registry.running(entity.oid()) != entity) {
      return true;
    }
    long nowMs = clock.nowMs();
    if (!departure.lastHooksStarted) {
      if ((entity.isBusy() || !entity.ready) && nowMs < departure.deadlineMs) {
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
    entity.sealed = true;
    registry.confirmAll(entity);
    saver.saveLast(entity, departure.endsSession);
    onGone.accept(entity);
    return true;
  }

  /** A player's next login is handed such changes, but a mob that respawns reads only the store. */
  private boolean isMobWithUnstoredChanges(Entity entity) {
    return !entity.isPlayer()
        && (entity.scriptState.getLedgerChangesCount() > 0
            || (entity.propertiesUnsaved && saver.keepsPropertiesOf(entity)));
  }

  /** After this the controller forgets the entity, so the store must have what it held. */
  private boolean isSettled(Entity entity, Departure departure) {
    if (entity.isBusy()
        || (!entity.sealed && entity.scriptStateNotice > entity.confirmations.number())) {
      return false;
    }
    if (!entity.propertiesUnsaved || !saver.keepsPropertiesOf(entity)) {
      return true;
    }
    if (!departure.saveAsked) {
      departure.saveAsked = true;
      saver.save(entity);
    }
    return false;
  }
}
