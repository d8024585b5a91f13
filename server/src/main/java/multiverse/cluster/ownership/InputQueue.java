package multiverse.cluster.ownership;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import multiverse.cluster.messages.Input;
import multiverse.cluster.messages.Notice;
import multiverse.cluster.reliable.SendWindow;

/** An entity's inputs that its owner has yet to acknowledge or to answer. */
final class InputQueue {
  /** More than a client may send during a failover. */
  static final int LIMIT = 2048;

  /** The most that may be on their way at once. It also bounds the owner's unconfirmed notices. */
  private static final int WINDOW = 256;

  final SendWindow<Input> window = new SendWindow<>(WINDOW, input -> 1);

  /**
   * Commands, messages and lines that the owner has applied, and whose hooks have yet to answer.
   */
  private final ArrayDeque<Input> unanswered = new ArrayDeque<>(0);

  /** Returns true if that acknowledged anything new. */
  boolean acknowledge(long applied) {
    return window.acknowledge(applied, this::onApplied);
  }

  void noteAnswer(Notice notice) {
    for (Iterator<Input> oldestFirst = unanswered.iterator(); oldestFirst.hasNext(); ) {
      if (answers(notice, oldestFirst.next())) {
        oldestFirst.remove();
        return;
      }
    }
  }

  /** Takes out what a lost owner may have applied, and that must not happen twice. */
  List<Input> removeInDoubt() {
    List<Input> inDoubt = new ArrayList<>(unanswered);
    unanswered.clear();
    inDoubt.addAll(
        window.rewindWithout(
            input ->
                input.hasCommand() || input.hasSay() || input.hasLine() || input.hasExtension()));
    return inDoubt;
  }

  private static boolean answers(Notice notice, Input input) {
    return switch (input.getBodyCase()) {
      case COMMAND -> notice.hasReply() && notice.getReply().getId() == input.getCommand().getId();
      case LINE ->
          notice.hasChatVerdict()
              && notice.getChatVerdict().getChannel() == input.getLine().getChannel()
              && notice.getChatVerdict().getId() == input.getLine().getId();
      default -> notice.getExtension().getId() == input.getExtension().getId();
    };
  }

  private void onApplied(Input input) {
    if ((input.hasCommand() || input.hasLine() || input.getExtension().getId() != 0)
        && unanswered.size() < LIMIT) {
      unanswered.add(input);
    }
  }
}
