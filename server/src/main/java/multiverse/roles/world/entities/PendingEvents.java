package multiverse.roles.world.entities;

import java.util.ArrayDeque;
import java.util.Map;
import multiverse.cluster.messages.Notice;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.ScriptStates;
import multiverse.protocol.Extension;
import org.jspecify.annotations.Nullable;

/** The events that an entity has emitted, until its controller has confirmed their notices. */
final class PendingEvents {
  /** The script state is the one that the entity had when it emitted the event. */
  record Event(long noticeNumber, Extension extension, ScriptState scriptState) {}

  private final ArrayDeque<Event> events = new ArrayDeque<>(0);

  boolean isEmpty() {
    return events.isEmpty();
  }

  boolean hasAnyThrough(long noticeNumber) {
    return !isEmpty() && events.getFirst().noticeNumber <= noticeNumber;
  }

  /** Describes an event that is about to be added. */
  Notice.Event.Builder toNotice(Extension extension, ScriptState scriptState) {
    Map<String, ScriptState.Property> before =
        isEmpty() ? Map.of() : ScriptStates.ownProperties(events.getLast().scriptState);
    return Notice.Event.newBuilder()
        .setExtension(extension)
        .setFollows(!isEmpty())
        .putAllChanges(
            ScriptStates.changes(
                before,
                ScriptStates.ownProperties(scriptState),
                ScriptState.Property.getDefaultInstance()));
  }

  void add(long noticeNumber, Extension extension, ScriptState scriptState) {
    events.add(new Event(noticeNumber, extension, scriptState));
  }

  /** Removes the oldest, if its notice is among those up to that number. */
  @Nullable Event takeThrough(long noticeNumber) {
    return hasAnyThrough(noticeNumber) ? events.removeFirst() : null;
  }
}
