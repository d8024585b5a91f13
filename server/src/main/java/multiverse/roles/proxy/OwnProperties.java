package multiverse.roles.proxy;

import java.util.LinkedHashMap;
import java.util.Map;
import multiverse.cluster.messages.Notice;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.ScriptState.Property;
import multiverse.cluster.messages.ScriptStates;
import multiverse.cluster.messages.Visibility;
import multiverse.protocol.PropertyChange;
import org.jspecify.annotations.Nullable;

/** What a client has been told of its own character's properties. Null means no news. */
final class OwnProperties {
  private Map<String, Property> sent = Map.of();
  private Map<String, Property> atLastEvent = Map.of();

  @Nullable PropertyChange changeTo(ScriptState scriptState) {
    return changeTo(ScriptStates.ownProperties(scriptState));
  }

  /** Brings them to what they were when the event was emitted. */
  @Nullable PropertyChange changeTo(Notice.Event event) {
    atLastEvent = new LinkedHashMap<>(event.getFollows() ? atLastEvent : Map.of());
    atLastEvent.putAll(event.getChangesMap());
    atLastEvent.values().removeIf(ScriptStates::isRemoval);
    return changeTo(atLastEvent);
  }

  private @Nullable PropertyChange changeTo(Map<String, Property> next) {
    Map<String, Property> changes = ScriptStates.changes(sent, next, Property.getDefaultInstance());
    sent = next;
    if (changes.isEmpty()) {
      return null;
    }
    PropertyChange.Builder change = PropertyChange.newBuilder();
    changes.forEach(
        (name, property) -> {
          change.putValues(name, property.getValue());
          if (property.getVisibility() == Visibility.PUBLIC) {
            change.addPublicNames(name);
          }
        });
    return change.build();
  }
}
