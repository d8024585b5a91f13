package multiverse.simpleclient.bot;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import multiverse.simpleclient.measure.Names;
import multiverse.tracing.Step;
import org.jspecify.annotations.Nullable;

/** Runs a bot's actions on its thread, and times, traces and journals them. */
final class Actions {
  private final BotLoop loop;
  private final int botId;
  private final Account account;
  private final Journal journal;
  private Step acting = Step.UNTRACED;

  /** The actions that wait for a transfer to end, or null if none is under way. */
  private @Nullable List<Runnable> held;

  Actions(BotLoop loop, int botId, Account account, Journal journal) {
    this.loop = loop;
    this.botId = botId;
    this.account = account;
    this.journal = journal;
  }

  /** The traced action that is sending its first request, if any. */
  Step current() {
    return acting;
  }

  /** The time counts from when the action was due, however late the thread is. */
  <T extends @Nullable Object> CompletableFuture<T> time(
      String name, Supplier<CompletableFuture<T>> action) {
    return onLoop(
        () -> {
          long dueNanos = loop.dueNanos();
          journal.note(name, "");
          CompletableFuture<T> result = new CompletableFuture<>();
          Step step = sampleTrace(name, dueNanos);
          runAs(step, action)
              .whenCompleteAsync(
                  (value, failure) -> {
                    String error = failure == null ? null : BotException.describe(failure);
                    boolean declined =
                        failure != null
                            && BotException.unwrap(failure) instanceof BotException.Declined;
                    loop.meter().action(botId, name, dueNanos, error, declined);
                    if (declined) {
                      loop.meter().count(Names.REQUESTS_DECLINED);
                    }
                    step.end(error);
                    if (failure == null) {
                      result.complete(value);
                    } else {
                      journal.note(
                          name + (declined ? " was declined:" : " failed:"), String.valueOf(error));
                      result.completeExceptionally(BotException.unwrap(failure));
                    }
                  },
                  loop);
          return result;
        });
  }

  /** Runs it without timing. A BotException fails the future. */
  <T extends @Nullable Object> CompletableFuture<T> onLoop(Supplier<CompletableFuture<T>> action) {
    if (!loop.isCurrent()) {
      return loop.call(() -> onLoop(action)).thenCompose(Function.identity());
    }
    if (held != null) {
      CompletableFuture<Boolean> released = new CompletableFuture<>();
      held.add(() -> released.complete(true));
      return released.thenCompose(unused -> onLoop(action));
    }
    try {
      return action.get();
    } catch (BotException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** New actions wait from now on. */
  void hold() {
    if (held == null) {
      held = new ArrayList<>();
    }
  }

  /** Runs {@code first}, and then the actions that have waited. */
  void release(Runnable first) {
    List<Runnable> waited = held == null ? List.of() : held;
    held = null;
    first.run();
    waited.forEach(Runnable::run);
  }

  Step sampleTrace(String action, long dueNanos) {
    double share = loop.options.tracedShare;
    return share > 0 && ThreadLocalRandom.current().nextDouble() < share
        ? loop.options.tracing.begin(
            action, dueNanos, Map.of("bot.id", "" + botId, "bot.account", "" + account.id()))
        : Step.UNTRACED;
  }

  private <T extends @Nullable Object> CompletableFuture<T> runAs(
      Step step, Supplier<CompletableFuture<T>> action) {
    Step outer = acting;
    acting = step;
    try {
      return onLoop(action);
    } finally {
      acting = outer;
    }
  }
}
