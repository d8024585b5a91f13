package multiverse.roles.world.hooks;

import com.google.common.collect.Maps;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import multiverse.cluster.messages.Epochs;
import multiverse.cluster.messages.ScriptState;
import multiverse.game.characters.SessionFences;
import multiverse.game.characters.StoredProperties;
import multiverse.game.instances.WorldTemplates;
import multiverse.game.spawning.MobOids;
import multiverse.platform.role.RoleContext;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import org.jspecify.annotations.Nullable;

/**
 * Compares an entity with the store at the start of each session, before any hook runs on it. What
 * its controller admitted may be out of date: an owner that has died may have stored more since.
 */
final class PropertyRestorer {
  private static final int BATCH_SIZE = 500;

  private final RoleContext context;
  private final WorldTemplates templates;
  private final EntityRegistry registry;
  private final PropertyRules properties;
  private final Consumer<Entity> onRestored;
  private final Set<Entity> waiting = new LinkedHashSet<>();
  private boolean reading;

  PropertyRestorer(
      RoleContext context,
      WorldTemplates templates,
      EntityRegistry registry,
      PropertyRules properties,
      Consumer<Entity> onRestored) {
    this.context = context;
    this.templates = templates;
    this.registry = registry;
    this.properties = properties;
    this.onRestored = onRestored;
  }

  /** True unless it has yet to get what the store has for it, which is then fetched. */
  boolean isRestored(Entity entity) {
    if (entity.script.state().getRestored()
        || !(entity.isPlayer() || MobOids.isOfSpawner(entity.oid()))) {
      return true;
    }
    if (!templates.world().rules().hasPersistentProperties()) {
      if (entity.isPlayer()) {
        // No hook can have stored anything, so what the login read stands.
        registry.amendQuietly(
            entity, entity.script.state().toBuilder().setRestored(true).clearOrigin().build());
      }
      return true;
    }
    if (waiting.add(entity) && waiting.size() == 1) {
      context.loop().execute(this::fetch);
    }
    return false;
  }

  /** Reads the store for those that wait. After a failure, the next call tries again. */
  void fetch() {
    if (reading || waiting.isEmpty()) {
      return;
    }
    waiting.removeIf(entity -> registry.running(entity.oid()) != entity);
    List<Entity> batch = waiting.stream().limit(BATCH_SIZE).toList();
    List<SessionFences.Session> players = sessions(batch.stream().filter(Entity::isPlayer));
    List<SessionFences.Session> mobs =
        sessions(batch.stream().filter(entity -> !entity.isPlayer()));
    reading = !batch.isEmpty();
    if (reading) {
      context.inStore(
          "restore properties",
          db -> SessionFences.raiseAndRead(db, players, mobs),
          stored -> {
            reading = false;
            batch.forEach(entity -> restore(entity, stored.get(entity.oid())));
            fetch();
          },
          failure -> reading = false);
    }
  }

  private static List<SessionFences.Session> sessions(Stream<Entity> entities) {
    return entities
        .map(
            entity ->
                new SessionFences.Session(
                    entity.oid(), entity.epoch.getSession(), entity.instance()))
        .toList();
  }

  private void restore(Entity entity, @Nullable StoredProperties stored) {
    waiting.remove(entity);
    if (registry.running(entity.oid()) != entity) {
      return;
    }
    ScriptState admitted = entity.script.state();
    ScriptState.Builder scriptState = admitted.toBuilder();
    if (stored != null && Epochs.compare(stored.epoch(), admitted.getOrigin()) > 0) {
      if (admitted.hasOrigin()) {
        // Its timers and ledger changes may have been dealt with since, so it starts afresh.
        scriptState
            .clear()
            .setDespawned(admitted.getDespawned())
            .setHasChatHook(admitted.getHasChatHook());
        if (admitted.getAudience().getRestricted()) {
          registry.setVeiled(entity, true);
        }
      }
      scriptState
          .clearProperties()
          .putAllProperties(
              Maps.filterValues(
                  admitted.getPropertiesMap(),
                  property ->
                      !entity.isPlayer() && !(admitted.hasOrigin() && property.getPersistent())))
          .putAllProperties(stored.scriptState().getPropertiesMap());
    }
    properties.amendHarmlessly(entity, scriptState.setRestored(true).clearOrigin().build());
    properties.restamp(entity);
    onRestored.accept(entity);
  }
}
