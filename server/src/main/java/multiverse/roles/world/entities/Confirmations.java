package multiverse.roles.world.entities;

import java.util.ArrayDeque;
import multiverse.cluster.messages.ScriptState;

/**
 * The script state that an entity's controller is known to hold, and the work that waits for it to
 * hold a later one. A failover starts from the controller's copy, so whatever follows from a change
 * must stay inside this world manager until then. Script states go by the numbers of their notices.
 */
public final class Confirmations {
  private record Sent(long number, ScriptState scriptState) {}

  private record Deferred(long number, Runnable action) {}

  private final ArrayDeque<Sent> sent = new ArrayDeque<>(0);
  private final ArrayDeque<Deferred> deferred = new ArrayDeque<>(0);
  private Sent confirmed;

  Confirmations(ScriptState admitted) {
    confirmed = new Sent(0, admitted);
  }

  public ScriptState scriptState() {
    return confirmed.scriptState;
  }

  public long number() {
    return confirmed.number;
  }

  public int deferredCount() {
    return deferred.size();
  }

  void noteSent(long number, ScriptState scriptState) {
    if (number > (sent.isEmpty() ? confirmed : sent.getLast()).number) {
      sent.add(new Sent(number, scriptState));
    }
  }

  /** Returns true if that confirms a later script state. */
  boolean confirmThrough(long number) {
    long before = confirmed.number;
    while (!sent.isEmpty() && sent.getFirst().number <= number) {
      confirmed = sent.removeFirst();
    }
    return confirmed.number > before;
  }

  void defer(long number, Runnable action) {
    deferred.add(new Deferred(number, action));
  }

  /** Runs, in order, what waited for no more than is confirmed now. */
  void runDue() {
    while (!deferred.isEmpty() && deferred.getFirst().number <= confirmed.number) {
      deferred.removeFirst().action.run();
    }
  }
}
