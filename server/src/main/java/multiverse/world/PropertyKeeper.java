package multiverse.world;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import multiverse.messages.Dossier;
import multiverse.messages.Dossiers;
import multiverse.messages.LedgerChange;
import multiverse.messages.Visibility;
import multiverse.places.Places;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumMap;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Holds entities' properties to the script's declarations and the limits. */
final class PropertyKeeper {
  private static final Logger LOG = LogManager.getLogger();

  private static final int MAX_BYTES = 16 * 1024;

  /** Public ones travel with every enter, some hundreds to a message. */
  private static final int MAX_PUBLIC_BYTES = 2 * 1024;

  private final Places places;
  private final Population population;

  PropertyKeeper(Places places, Population population) {
    this.places = places;
    this.population = population;
  }

  static boolean isRemoval(Dossier.Property property) {
    return property.getValue().getKindCase() == Datum.KindCase.KIND_NOT_SET;
  }

  static Dossier with(Dossier dossier, Map<String, Dossier.Property> changes) {
    Dossier.Builder changed = dossier.toBuilder();
    changes.forEach(
        (name, property) -> {
          if (isRemoval(property)) {
            changed.removeProperties(name);
          } else {
            changed.putProperties(name, property);
          }
        });
    return changed.build();
  }

  /** A null value removes the property. Returns true if a persistent one has changed. */
  boolean set(Entity entity, String name, Datum value) {
    if (Dossiers.value(entity.dossier, name).equals(value)) {
      return false;
    }
    Map<String, Dossier.Property> change = check(entity, Map.of(name, value));
    boolean persistent = change.values().iterator().next().getPersistent();
    entity.propertiesUnsaved |= persistent;
    population.amend(entity, with(entity.dossier, change));
    return persistent;
  }

  /** The properties that these values would make. Throws if that would pass a limit. */
  Map<String, Dossier.Property> check(Entity entity, Map<String, Datum> values) {
    Map<String, Dossier.Property> changes = new LinkedHashMap<>();
    boolean grows = false;
    for (Map.Entry<String, Datum> value : values.entrySet()) {
      Dossier.Property before =
          entity.dossier.getPropertiesOrDefault(
              value.getKey(), Dossier.Property.getDefaultInstance());
      Dossier.Property after = declared(value.getKey(), before).setValue(value.getValue()).build();
      changes.put(value.getKey(), after);
      grows |= after.getSerializedSize() > before.getSerializedSize();
    }
    if (grows) {
      Dossier dossier = with(atLargest(entity.dossier), changes);
      requireWithin(MAX_BYTES, "properties", Dossiers.values(dossier, property -> true));
      requireWithin(MAX_PUBLIC_BYTES, "public properties", Dossiers.publicValues(dossier));
    }
    return changes;
  }

  /** With whatever its open ledger changes may yet set, where that takes more room. */
  private static Dossier atLargest(Dossier dossier) {
    Dossier.Builder largest = dossier.toBuilder();
    for (LedgerChange change : dossier.getLedgerChangesList()) {
      change.getSetMap().forEach((name, property) -> keepLarger(largest, name, property));
    }
    return largest.build();
  }

  private static void keepLarger(Dossier.Builder dossier, String name, Dossier.Property property) {
    Dossier.Property before =
        dossier.getPropertiesOrDefault(name, Dossier.Property.getDefaultInstance());
    if (property.getValue().getSerializedSize() > before.getValue().getSerializedSize()) {
      dossier.putProperties(name, property);
    }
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
      amendHarmlessly(entity, dossier);
    }
  }

  /** For a change that any later owner would make too, so that onlookers need not wait for it. */
  void amendHarmlessly(Entity entity, Dossier dossier) {
    boolean wasConfirmed = entity.dossierNotice == entity.confirmations.number();
    population.amend(entity, dossier);
    if (wasConfirmed) {
      population.confirmAll(entity);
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
