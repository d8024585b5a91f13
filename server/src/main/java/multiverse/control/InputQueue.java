package multiverse.control;

import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Predicate;
import multiverse.messages.Input;

/** An entity's inputs that its owner has not acknowledged, numbered by their place in line. */
final class InputQueue {
  /** More than a client may send during a failover. */
  static final int LIMIT = 2048;

  /** The most that may be on their way at once. It also bounds the owner's unconfirmed notices. */
  private static final int WINDOW = 256;

  /** Takes an input to be sent. */
  interface Sender {
    void send(long number, Input input);
  }

  private final ArrayDeque<Input> sent = new ArrayDeque<>(2);
  private final ArrayDeque<Input> unsent = new ArrayDeque<>(2);
  private long acknowledged;

  int size() {
    return sent.size() + unsent.size();
  }

  void add(Input input) {
    unsent.add(input);
  }

  /** Returns true if that acknowledged anything new. */
  boolean acknowledge(long applied) {
    boolean progress = applied > acknowledged;
    for (; acknowledged < applied; acknowledged++) {
      (sent.isEmpty() ? unsent : sent).remove();
    }
    return progress;
  }

  void sendNew(Sender sender) {
    while (!unsent.isEmpty() && sent.size() < WINDOW) {
      Input input = unsent.remove();
      sent.add(input);
      sender.send(acknowledged + sent.size(), input);
    }
  }

  /** Makes everything that was sent due again. */
  void rewind() {
    while (!sent.isEmpty()) {
      unsent.addFirst(sent.removeLast());
    }
  }

  /** Takes out what a lost owner may have applied, and that must not happen twice. */
  List<Input> removeInDoubt() {
    Predicate<Input> onceOnly =
        input -> input.hasCommand() || input.hasSay() || input.hasExtension();
    List<Input> inDoubt = sent.stream().filter(onceOnly).toList();
    sent.removeIf(onceOnly);
    rewind();
    return inDoubt;
  }
}
