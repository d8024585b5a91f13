package multiverse.cluster.ownership;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import multiverse.cluster.messages.Input;
import multiverse.cluster.messages.Notice;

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

  /** Commands and messages that the owner has applied, and whose hooks have yet to answer. */
  private final ArrayDeque<Input> unanswered = new ArrayDeque<>(0);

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
      Input input = (sent.isEmpty() ? unsent : sent).remove();
      if ((input.hasCommand() || input.getExtension().getId() != 0) && unanswered.size() < LIMIT) {
        unanswered.add(input);
      }
    }
    return progress;
  }

  void noteAnswer(Notice notice) {
    for (Iterator<Input> oldestFirst = unanswered.iterator(); oldestFirst.hasNext(); ) {
      Input input = oldestFirst.next();
      if (input.hasCommand()
          ? notice.hasReply() && notice.getReply().getId() == input.getCommand().getId()
          : notice.getExtension().getId() == input.getExtension().getId()) {
        oldestFirst.remove();
        return;
      }
    }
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
    List<Input> inDoubt =
        Stream.concat(unanswered.stream(), sent.stream().filter(onceOnly)).toList();
    unanswered.clear();
    sent.removeIf(onceOnly);
    rewind();
    return inDoubt;
  }
}
