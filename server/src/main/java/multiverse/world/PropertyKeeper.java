package multiverse.world;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import multiverse.messages.Dossier;
import multiverse.messages.Dossiers;
import multiverse.messages.Visibility;
import multiverse.places.Places;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumMap;
import multiverse.runtime.RoleContext;
import multiverse.spawning.MobOids;
import multiverse.tables.PropertyTable;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Holds entities' properties to the script's declarations and the limits, and restores them. */
final class PropertyKeeper {
  private static final Logger LOG = LogManager.getLogger();

  private static final int MAX_BYTES = 16 * 1024;

  /** Public ones travel with every enter, some hundreds to a message. */
  private static final int MAX_PUBLIC_BYTES = 2 * 1024;

  private static final int BATCH_SIZE = 500;

  private final RoleContext context;
  private final Places places;
  private final Population population;
  private final Consumer<Entity> onRestored;
  private final Set<Long> toRestore = new LinkedHashSet<>();
  private boolean reading;

  PropertyKeeper(
      RoleContext context, Places places, Population population, Consumer<Entity> onRestored) {
    this.context = context;
    this.places = places;
    this.population = population;
    this.onRestored = onRestored;
  }

  /** A null value removes the property. */
  void set(Entity entity, String name, Datum value) {
    Dossier.Property before =
        entity.dossier.getPropertiesOrDefault(name, Dossier.Property.getDefaultInstance());
    if (before.getValue().equals(value)) {
      return;
    }
    Dossier.Property after = declared(name, before).setValue(value).build();
    Dossier.Builder builder = entity.dossier.toBuilder();
    Dossier dossier =
        (value.getKindCase() == Datum.KindCase.KIND_NOT_SET
                ? builder.removeProperties(name)
                : builder.putProperties(name, after))
            .build();
    if (after.getSerializedSize() > before.getSerializedSize()) {
      requireWithin(MAX_BYTES, "properties", Dossiers.values(dossier, property -> true));
      requireWithin(MAX_PUBLIC_BYTES, "public properties", Dossiers.publicValues(dossier));
    }
    entity.propertiesUnsaved |= after.getPersistent();
    population.amend(entity, dossier);
  }

  /** Applies the declarations, which may have changed since the properties were set. */
  void restamp(Entity entity) {
    if (entity.dossier.getPropertiesCount() == 0) {
      return;
    }
    Dossier dossier = map(entity.dossier, (name, property) -> declared(name, property).build());
    if (bytes(Dossiers.publicValues(dossier)) > MAX_PUBLIC_BYTES) {
      LOG.warn(
          "The public properties of {} take more than {} bytes, so only it gets them",
          entity.appearance.getName(),
          MAX_PUBLIC_BYTES);
      dossier =
          map(
              dossier,
              (name, property) ->
                  property.getVisibility() == Visibility.PUBLIC
                      ? property.toBuilder().setVisibility(Visibility.PRIVATE).build()
                      : property);
    }
    // An earlier owner may have died before it saved them.
    entity.propertiesUnsaved |=
        !Dossiers.persistentValues(entity.dossier).isEmpty()
            || !Dossiers.persistentValues(dossier).isEmpty();
    if (!dossier.equals(entity.dossier)) {
      population.amend(entity, dossier);
      population.show(entity);
    }
  }

  /**
   * True unless a mob or object has yet to get what the store has for it, which is then fetched.
   */
  boolean isRestored(Entity entity) {
    if (!MobOids.isOfSpawner(entity.oid())
        || entity.dossier.getRestored()
        || !places.world().rules().hasPersistentProperties()) {
      return true;
    }
    toRestore.add(entity.oid());
    return false;
  }

  /** Reads the store for those that wait. After a failure, the next call tries again. */
  void fetch() {
    if (reading || toRestore.isEmpty()) {
      return;
    }
    toRestore.removeIf(oid -> population.running(oid) == null);
    List<Long> oids = toRestore.stream().limit(BATCH_SIZE).toList();
    reading = !oids.isEmpty();
    if (reading) {
      context.inStore(
          "restore properties",
          db -> PropertyTable.read(db, oids),
          stored -> {
            reading = false;
            oids.forEach(
                oid -> restore(oid, stored.getOrDefault(oid, Dossier.getDefaultInstance())));
            fetch();
          },
          failure -> reading = false);
    }
  }

  private void restore(long oid, Dossier stored) {
    toRestore.remove(oid);
    Entity entity = population.running(oid);
    if (entity != null && !entity.dossier.getRestored()) {
      population.amend(
          entity,
          entity.dossier.toBuilder()
              .putAllProperties(stored.getPropertiesMap())
              .setRestored(true)
              .build());
      restamp(entity);
      onRestored.accept(entity);
    }
  }

  /**
   * A stored property stays stored without a declaration, so that a slip in a script loses nothing.
   */
  private Dossier.Property.Builder declared(String name, Dossier.Property property) {
    Dossier.Property declaration = places.world().rules().properties().get(name);
    return declaration == null
        ? property.toBuilder().clearVisibility()
        : declaration.toBuilder().setValue(property.getValue());
  }

  private static Dossier map(
      Dossier dossier, BiFunction<String, Dossier.Property, Dossier.Property> change) {
    Map<String, Dossier.Property> properties = new LinkedHashMap<>(dossier.getPropertiesMap());
    properties.replaceAll(change);
    return dossier.toBuilder().putAllProperties(properties).build();
  }

  static void requireWithin(int maxBytes, String what, Map<String, Datum> values) {
    if (bytes(values) > maxBytes) {
      throw new IllegalArgumentException(
          what + " would take " + bytes(values) + " bytes, and the limit is " + maxBytes);
    }
  }

  private static int bytes(Map<String, Datum> values) {
    return DatumMap.newBuilder().putAllFields(values).build().getSerializedSize();
  }
}
