package multiverse.world;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import multiverse.messages.Dossier;
import multiverse.messages.Epochs;
import multiverse.places.Places;
import multiverse.runtime.RoleContext;
import multiverse.spawning.MobOids;
import multiverse.tables.StoredProperties;
import org.jspecify.annotations.Nullable;

/**
 * Compares an entity with the store at the start of each session, before any hook runs on it. What
 * its controller admitted may be out of date: an owner that has died may have stored more since.
 */
final class PropertyRestorer {
  private static final int BATCH_SIZE = 500;

  private final RoleContext context;
  private final Places places;
  private final Population population;
  private final PropertyKeeper properties;
  private final Consumer<Entity> onRestored;
  private final Set<Entity> waiting = new LinkedHashSet<>();
  private boolean reading;

  PropertyRestorer(
      RoleContext context,
      Places places,
      Population population,
      PropertyKeeper properties,
      Consumer<Entity> onRestored) {
    this.context = context;
    this.places = places;
    this.population = population;
    this.properties = properties;
    this.onRestored = onRestored;
  }

  /** True unless it has yet to get what the store has for it, which is then fetched. */
  boolean isRestored(Entity entity) {
    if (entity.dossier.getRestored() || !(entity.isPlayer() || MobOids.isOfSpawner(entity.oid()))) {
      return true;
    }
    if (!places.world().rules().hasPersistentProperties()) {
      if (entity.isPlayer()) {
        // No hook can have stored anything, so what the login read stands.
        entity.dossier = entity.dossier.toBuilder().setRestored(true).clearOrigin().build();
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
    waiting.removeIf(entity -> population.running(entity.oid()) != entity);
    List<Entity> batch = waiting.stream().limit(BATCH_SIZE).toList();
    List<Long> players = batch.stream().filter(Entity::isPlayer).map(Entity::oid).toList();
    List<Long> mobs = batch.stream().filter(entity -> !entity.isPlayer()).map(Entity::oid).toList();
    reading = !batch.isEmpty();
    if (reading) {
      context.readStore(
          "restore properties",
          db -> {
            Map<Long, StoredProperties> stored =
                new HashMap<>(StoredProperties.ofCharacters(db, players));
            stored.putAll(StoredProperties.ofMobs(db, mobs));
            return stored;
          },
          stored -> {
            reading = false;
            batch.forEach(entity -> restore(entity, stored.get(entity.oid())));
            fetch();
          },
          failure -> reading = false);
    }
  }

  private void restore(Entity entity, @Nullable StoredProperties stored) {
    waiting.remove(entity);
    if (population.running(entity.oid()) != entity) {
      return;
    }
    Dossier admitted = entity.dossier;
    Dossier.Builder dossier = admitted.toBuilder();
    if (stored != null && Epochs.compare(stored.epoch(), admitted.getOrigin()) > 0) {
      if (admitted.hasOrigin()) {
        // Its timers and ledger changes may have been dealt with since, so it starts afresh.
        dossier.clear().setDespawned(admitted.getDespawned());
      }
      dossier
          .clearProperties()
          .putAllProperties(
              Maps.filterValues(
                  admitted.getPropertiesMap(),
                  property ->
                      !entity.isPlayer() && !(admitted.hasOrigin() && property.getPersistent())))
          .putAllProperties(stored.dossier().getPropertiesMap());
    }
    properties.amendHarmlessly(entity, dossier.setRestored(true).clearOrigin().build());
    properties.restamp(entity);
    onRestored.accept(entity);
  }
}
