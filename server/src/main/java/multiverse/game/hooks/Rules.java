package multiverse.game.hooks;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import multiverse.cluster.messages.ScriptState;

/**
 * A script's hooks and properties.
 *
 * @param properties those that were declared, without values
 */
public record Rules(Map<Trigger, List<Hook>> hooks, Map<String, ScriptState.Property> properties) {
  public static final Rules NONE = new Rules(Map.of(), Map.of());

  public Rules {
    hooks = Collections.unmodifiableMap(new LinkedHashMap<>(hooks));
    properties = Map.copyOf(properties);
  }

  public List<Hook> on(Trigger trigger) {
    return hooks.getOrDefault(trigger, List.of());
  }

  public Stream<Trigger> triggers(Trigger.Kind... kinds) {
    return hooks.keySet().stream().filter(trigger -> List.of(kinds).contains(trigger.kind()));
  }

  public Stream<String> names(Trigger.Kind kind) {
    return triggers(kind).map(Trigger::name);
  }

  public boolean isPersistent(String property) {
    return properties
        .getOrDefault(property, ScriptState.Property.getDefaultInstance())
        .getPersistent();
  }

  public boolean hasPersistentProperties() {
    return properties.values().stream().anyMatch(ScriptState.Property::getPersistent);
  }
}
