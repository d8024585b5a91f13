package multiverse.simpleclient.scenario;

import com.google.protobuf.MessageLite;
import java.util.concurrent.CompletableFuture;
import multiverse.protocol.PropertyChange;
import multiverse.script.ScriptException;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotException;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.bot.BotState;
import multiverse.wire.PerceptionReader.Seen;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyObject;

/** Tries a scenario's condition as a bot's surroundings change, until it is true. For its loop. */
final class Condition implements BotListener {
  /** Positions change with no message. */
  private static final long POLL_MS = 100;

  private final ScenarioContext context;
  private final Bot bot;
  private final PyObject test;
  private final CompletableFuture<PyObject> met = new CompletableFuture<>();
  private boolean isTryQueued;

  private Condition(ScenarioContext context, Bot bot, PyObject test) {
    this.context = context;
    this.bot = bot;
    this.test = test;
  }

  /** Gives the first result of {@code test} that is true. */
  static Wait await(ScenarioContext context, Bot bot, PyObject test, long timeoutMs) {
    Condition condition = new Condition(context, bot, test);
    bot.addListener(condition);
    condition.met.whenComplete((value, failure) -> bot.removeListener(condition));
    condition.poll();
    return Wait.cancelling(
        context.loop.within(timeoutMs, "the condition did not come true", condition.met));
  }

  @Override
  public void onStateChange(BotState previous, BotState next) {
    trySoon();
  }

  @Override
  public void onMessage(MessageLite message) {
    if (message instanceof PropertyChange) {
      // The next message may change the property again.
      tryNow();
    } else {
      trySoon();
    }
  }

  @Override
  public void onEnter(Seen entity) {
    trySoon();
  }

  @Override
  public void onLeave(Seen entity) {
    trySoon();
  }

  /** A generator or an action would count as true, whatever its answer. */
  static PyException notAtOnce() {
    return Py.TypeError("a condition must answer at once, so it cannot yield or start actions");
  }

  private void poll() {
    tryNow();
    if (!met.isDone()) {
      context.loop.after(POLL_MS, this::poll);
    }
  }

  /** One try serves all the changes of a frame, and finds the view whole. */
  private void trySoon() {
    if (!isTryQueued) {
      isTryQueued = true;
      context.loop.execute(
          () -> {
            isTryQueued = false;
            tryNow();
          });
    }
  }

  private void tryNow() {
    if (met.isDone()) {
      return;
    }
    try {
      context.library.limit.run(
          () -> {
            PyObject result = test.__call__();
            return context.canYield(result)
                ? met.completeExceptionally(notAtOnce())
                : result.__nonzero__() && met.complete(result);
          });
    } catch (ScriptException e) {
      met.completeExceptionally(e);
    }
    if (bot.state() == BotState.FAILED) {
      met.completeExceptionally(new BotException(bot.cause()));
    }
  }
}
