package multiverse.roles.world.hooks;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import multiverse.cluster.messages.LedgerChange;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.ScriptStates;
import multiverse.cluster.messages.Visibility;
import multiverse.game.instances.WorldTemplates;
import multiverse.protocol.Datum;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.wire.Data;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Holds entities' properties to the script's declarations and the limits. */
public final class PropertyRules {
  private static final Logger LOG = LogManager.getLogger();

  private static final int MAX_BYTES = ScriptStates.MAX_PROPERTY_BYTES;

  /** Public ones travel with every enter, some hundreds to a message. */
  private static final int MAX_PUBLIC_BYTES = 2 * 1024;

  private final WorldTemplates templates;
  private final EntityRegistry registry;

  PropertyRules(WorldTemplates templates, EntityRegistry registry) {
    this.templates = templates;
    this.registry = registry;
  }

  static ScriptState with(ScriptState scriptState, Map<String, ScriptState.Property> changes) {
    ScriptState.Builder changed = scriptState.toBuilder();
    changes.forEach(
        (name, property) -> {
          if (ScriptStates.isRemoval(property)) {
            changed.removeProperties(name);
          } else {
            changed.putProperties(name, property);
          }
        });
    return changed.build();
  }

  /** A null value removes the property. Returns true if a persistent one has changed. */
  boolean set(Entity entity, String name, Datum value) {
    if (ScriptStates.value(entity.script.state(), name).equals(value)) {
      return false;
    }
    Map<String, ScriptState.Property> change = check(entity, Map.of(name, value));
    boolean persistent = change.values().iterator().next().getPersistent();
    entity.saves.notePropertyChange(persistent);
    registry.amend(entity, with(entity.script.state(), change));
    return persistent;
  }

  /** The properties that these values would make. Throws if that would pass a limit. */
  Map<String, ScriptState.Property> check(Entity entity, Map<String, Datum> values) {
    Map<String, ScriptState.Property> changes = new LinkedHashMap<>();
    boolean grows = false;
    for (Map.Entry<String, Datum> value : values.entrySet()) {
      ScriptState.Property before =
          entity
              .script
              .state()
              .getPropertiesOrDefault(value.getKey(), ScriptState.Property.getDefaultInstance());
      ScriptState.Property after =
          declared(value.getKey(), before).setValue(value.getValue()).build();
      changes.put(value.getKey(), after);
      grows |= after.getSerializedSize() > before.getSerializedSize();
    }
    if (grows) {
      ScriptState scriptState = with(atLargest(entity.script.state()), changes);
      requireWithin(MAX_BYTES, "properties", ScriptStates.allValues(scriptState));
      requireWithin(MAX_PUBLIC_BYTES, "public properties", ScriptStates.publicValues(scriptState));
    }
    return changes;
  }

  /** With whatever its open ledger changes may yet set, where that takes more room. */
  private static ScriptState atLargest(ScriptState scriptState) {
    ScriptState.Builder largest = scriptState.toBuilder();
    for (LedgerChange change : scriptState.getLedgerChangesList()) {
      change.getSetMap().forEach((name, property) -> keepLarger(largest, name, property));
    }
    return largest.build();
  }

  private static void keepLarger(
      ScriptState.Builder scriptState, String name, ScriptState.Property property) {
    ScriptState.Property before =
        scriptState.getPropertiesOrDefault(name, ScriptState.Property.getDefaultInstance());
    if (property.getValue().getSerializedSize() > before.getValue().getSerializedSize()) {
      scriptState.putProperties(name, property);
    }
  }

  /** Applies the declarations, which may have changed since the properties were set. */
  void restamp(Entity entity) {
    if (entity.script.state().getPropertiesCount() == 0) {
      return;
    }
    ScriptState scriptState =
        map(entity.script.state(), (name, property) -> declared(name, property).build());
    if (Data.bytesOf(ScriptStates.publicValues(scriptState)) > MAX_PUBLIC_BYTES) {
      LOG.warn(
          "The public properties of {} take more than {} bytes, so only it gets them",
          entity.appearance.getName(),
          MAX_PUBLIC_BYTES);
      scriptState =
          map(
              scriptState,
              (name, property) ->
                  property.getVisibility() == Visibility.PUBLIC
                      ? property.toBuilder().setVisibility(Visibility.PRIVATE).build()
                      : property);
    }
    // An earlier owner may have died before it saved them.
    entity.saves.notePropertyChange(
        !ScriptStates.persistentValues(entity.script.state()).isEmpty()
            || !ScriptStates.persistentValues(scriptState).isEmpty());
    if (!scriptState.equals(entity.script.state())) {
      amendHarmlessly(entity, scriptState);
    }
  }

  /** For a change that any later owner would make too, so that onlookers need not wait for it. */
  void amendHarmlessly(Entity entity, ScriptState scriptState) {
    boolean wasConfirmed = entity.script.isConfirmed();
    registry.amend(entity, scriptState);
    if (wasConfirmed) {
      registry.confirmAll(entity);
    }
  }

  /**
   * A stored property stays stored without a declaration, so that a slip in a script loses nothing.
   */
  private ScriptState.Property.Builder declared(String name, ScriptState.Property property) {
    ScriptState.Property declaration = templates.world().rules().properties().get(name);
    return declaration == null
        ? property.toBuilder().clearVisibility()
        : declaration.toBuilder().setValue(property.getValue());
  }

  private static ScriptState map(
      ScriptState scriptState,
      BiFunction<String, ScriptState.Property, ScriptState.Property> change) {
    Map<String, ScriptState.Property> properties =
        new LinkedHashMap<>(scriptState.getPropertiesMap());
    properties.replaceAll(change);
    return scriptState.toBuilder().putAllProperties(properties).build();
  }

  public static void requireWithin(int maxBytes, String what, Map<String, Datum> values) {
    if (Data.bytesOf(values) > maxBytes) {
      throw new IllegalArgumentException(
          what + " would take " + Data.bytesOf(values) + " bytes, and the limit is " + maxBytes);
    }
  }
}
