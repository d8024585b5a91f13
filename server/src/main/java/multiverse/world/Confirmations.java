package multiverse.world;

import java.util.ArrayDeque;
import multiverse.messages.Dossier;

/**
 * The dossier that an entity's controller is known to hold, and the work that waits for it to hold
 * a later one. A failover starts from the controller's copy, so whatever follows from a change must
 * stay inside this world manager until then. Dossiers go by the numbers of their notices.
 */
final class Confirmations {
  private record Sent(long number, Dossier dossier) {}

  private record Deferred(long number, Runnable action) {}

  private final ArrayDeque<Sent> sent = new ArrayDeque<>(0);
  private final ArrayDeque<Deferred> deferred = new ArrayDeque<>(0);
  private Sent confirmed;

  Confirmations(Dossier admitted) {
    confirmed = new Sent(0, admitted);
  }

  Dossier dossier() {
    return confirmed.dossier;
  }

  long number() {
    return confirmed.number;
  }

  int deferredCount() {
    return deferred.size();
  }

  void noteSent(long number, Dossier dossier) {
    if (number > (sent.isEmpty() ? confirmed : sent.getLast()).number) {
      sent.add(new Sent(number, dossier));
    }
  }

  /** Returns true if that confirms a later dossier. */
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
