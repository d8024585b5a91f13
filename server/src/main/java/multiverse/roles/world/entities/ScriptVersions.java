package multiverse.roles.world.entities;

import java.util.ArrayDeque;
import multiverse.cluster.messages.ScriptState;

/**
 * An entity's script state, the older one that its controller is known to hold, and the work that
 * waits for the controller to catch up. A failover starts from the controller's copy, so whatever
 * follows from a change must stay inside this world manager until then. Each version has the number
 * of the notice that carries it. Only {@link EntityRegistry} changes the state.
 */
public final class ScriptVersions {
  private record Version(long number, ScriptState state) {}

  private record Deferred(long number, Runnable action) {}

  private final ArrayDeque<Version> sent = new ArrayDeque<>(0);
  private final ArrayDeque<Deferred> deferred = new ArrayDeque<>(0);
  private Version present;
  private Version confirmed;

  ScriptVersions(ScriptState admitted) {
    present = new Version(0, admitted);
    confirmed = present;
  }

  public ScriptState state() {
    return present.state;
  }

  public long number() {
    return present.number;
  }

  public ScriptState confirmed() {
    return confirmed.state;
  }

  public long confirmedNumber() {
    return confirmed.number;
  }

  public boolean isConfirmed() {
    return present.number == confirmed.number;
  }

  public int deferredCount() {
    return deferred.size();
  }

  void set(long number, ScriptState state) {
    present = new Version(number, state);
  }

  void noteSent() {
    if (present.number > (sent.isEmpty() ? confirmed : sent.getLast()).number) {
      sent.add(present);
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

  void defer(Runnable action) {
    deferred.add(new Deferred(present.number, action));
  }

  /** Runs, in order, what waited for no more than is confirmed now. */
  void runDue() {
    while (!deferred.isEmpty() && deferred.getFirst().number <= confirmed.number) {
      deferred.removeFirst().action.run();
    }
  }
}
