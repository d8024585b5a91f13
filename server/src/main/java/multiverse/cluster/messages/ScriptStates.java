package multiverse.cluster.messages;

import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import multiverse.protocol.Datum;

/** Makes script states, and reads their properties. */
public final class ScriptStates {
  /** What a despawned mob leaves behind, in case its mob role dies before storing the death. */
  public static final ScriptState OF_DESPAWNED_MOB =
      ScriptState.newBuilder().setDespawned(true).setEnded(true).build();

  /** Of all of one entity's properties. */
  public static final int MAX_PROPERTY_BYTES = 16 * 1024;

  /** The field of an extension that carries the answer to a call of a mob's behaviour. */
  public static final String ANSWER_FIELD = "answer";

  private ScriptStates() {}

  /** A new entity's first properties. Its world manager looks up who may see them. */
  public static ScriptState of(Map<String, Datum> values) {
    ScriptState.Builder scriptState = ScriptState.newBuilder();
    values.forEach(
        (name, value) ->
            scriptState.putProperties(
                name, ScriptState.Property.newBuilder().setValue(value).build()));
    return scriptState.build();
  }

  /** Null if it is not set. */
  public static Datum value(ScriptState scriptState, String name) {
    return scriptState
        .getPropertiesOrDefault(name, ScriptState.Property.getDefaultInstance())
        .getValue();
  }

  /** A view, so that reading one property costs the same however many there are. */
  public static Map<String, Datum> allValues(ScriptState scriptState) {
    return Maps.transformValues(scriptState.getPropertiesMap(), ScriptState.Property::getValue);
  }

  private static Map<String, Datum> values(
      ScriptState scriptState, Predicate<ScriptState.Property> wanted) {
    Map<String, Datum> values = new LinkedHashMap<>();
    scriptState
        .getPropertiesMap()
        .forEach(
            (name, property) -> {
              if (wanted.test(property)) {
                values.put(name, property.getValue());
              }
            });
    return values;
  }

  public static Map<String, Datum> publicValues(ScriptState scriptState) {
    return values(scriptState, property -> property.getVisibility() == Visibility.PUBLIC);
  }

  /** True if their public properties are the same. It copies none of them. */
  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  public static boolean lookAlike(ScriptState first, ScriptState second) {
    return first == second || (showsAllOf(first, second) && showsAllOf(second, first));
  }

  private static boolean showsAllOf(ScriptState scriptState, ScriptState other) {
    for (Map.Entry<String, ScriptState.Property> entry : other.getPropertiesMap().entrySet()) {
      if (entry.getValue().getVisibility() == Visibility.PUBLIC) {
        ScriptState.Property property =
            scriptState.getPropertiesOrDefault(
                entry.getKey(), ScriptState.Property.getDefaultInstance());
        if (property.getVisibility() != Visibility.PUBLIC
            || !property.getValue().equals(entry.getValue().getValue())) {
          return false;
        }
      }
    }
    return true;
  }

  public static Map<String, Datum> persistentValues(ScriptState scriptState) {
    return values(scriptState, ScriptState.Property::getPersistent);
  }

  /** What differs, with a null for each property that was removed. */
  public static Map<String, Datum> changes(Map<String, Datum> before, Map<String, Datum> after) {
    return changes(before, after, Datum.getDefaultInstance());
  }

  /** What differs, with {@code removal} for each property that was removed. */
  public static <V> Map<String, V> changes(Map<String, V> before, Map<String, V> after, V removal) {
    Map<String, V> changes = new LinkedHashMap<>(2);
    after.forEach(
        (name, value) -> {
          if (!value.equals(before.get(name))) {
            changes.put(name, value);
          }
        });
    for (String name : before.keySet()) {
      if (!after.containsKey(name)) {
        changes.put(name, removal);
      }
    }
    return changes;
  }

  /** Those that the entity's own client gets, in a map that the caller may change. */
  public static Map<String, ScriptState.Property> ownProperties(ScriptState scriptState) {
    Map<String, ScriptState.Property> own = new LinkedHashMap<>(scriptState.getPropertiesMap());
    own.values().removeIf(property -> property.getVisibility() == Visibility.SERVER);
    return own;
  }

  public static boolean isRemoval(ScriptState.Property property) {
    return property.getValue().getKindCase() == Datum.KindCase.KIND_NOT_SET;
  }
}
