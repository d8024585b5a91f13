package multiverse.roles.login;

import static multiverse.edge.link.Client.refusal;

import com.google.protobuf.MessageLite;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.QueuePlace;
import multiverse.protocol.Reason;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jdbi.v3.core.Handle;

/** One request to the master, from its arrival to its one answer. Use it on the loop. */
final class Attempt {
  private static final Logger LOG = LogManager.getLogger();

  /** What the limits count as the client's address. */
  final String source;

  final Consumer<QueuePlace> onWaiting;

  private final RoleContext context;
  private final Consumer<MessageLite> onAnswer;
  private Runnable afterAnswer = () -> {};

  Attempt(
      RoleContext context,
      String source,
      Consumer<QueuePlace> onWaiting,
      Consumer<MessageLite> onAnswer) {
    this.context = context;
    this.source = source;
    this.onWaiting = onWaiting;
    this.onAnswer = onAnswer;
  }

  void afterAnswer(Runnable action) {
    afterAnswer = action;
  }

  void answer(MessageLite answer) {
    onAnswer.accept(answer);
    afterAnswer.run();
  }

  void refuse(Reason reason, String text) {
    answer(refusal(reason, text));
  }

  /** Refuses the attempt if a limit makes it wait. */
  boolean passes(long waitMs, String limit) {
    if (waitMs > 0) {
      refuse(Reason.TOO_FAST, limit + ": try again in " + (waitMs + 999) / 1000 + " s");
    }
    return waitMs == 0;
  }

  <T> void inStore(String callName, Function<Handle, T> work, Consumer<T> next) {
    context.inStore(callName, work, next, this::onStoreFailure);
  }

  /** For a change that the player is told of, which must outlast a power cut. */
  <T> void inStoreDurably(String callName, Function<Handle, T> work, Consumer<T> next) {
    context.inStoreDurably(callName, work, next, this::onStoreFailure);
  }

  /** Goes on when work on another thread has ended. */
  <T> void await(CompletableFuture<T> work, Consumer<T> next) {
    context.onLoop(work, next, this::onFault);
  }

  void onFault(Throwable failure) {
    LOG.error("Cannot check a sign-in", failure);
    refuse(Reason.UNAVAILABLE, "the sign-in cannot be checked");
  }

  private void onStoreFailure(Throwable failure) {
    LOG.debug("A request to the master failed", failure);
    refuse(Reason.UNAVAILABLE, "the database is down or overloaded");
  }
}
