package multiverse.simpleclient.scenario;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import multiverse.script.Script;
import multiverse.script.ScriptException;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.bot.BotLoop;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.measure.BotRecord;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.runner.Load;
import multiverse.simpleclient.runner.RunBots;
import org.apache.logging.log4j.LogManager;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyObject;
import org.python.core.PyStringMap;

/** One copy of a scenario: its setup, its repeats of run, and its teardown. For its loop. */
final class ScenarioCopy implements Load.Copy, BotListener {
  /** A copy that has begun no login after this long no longer holds up the ramp. */
  private static final long FIRST_LOGIN_WAIT_MS = 1_000;

  /** So that a scenario which fails at once does not spin. */
  private static final long PAUSE_AFTER_FAILURE_MS = 1_000;

  /**
   * A repeat hangs if it takes this many times as long as any before it, and at least this long.
   */
  private static final int OVERDUE_FACTOR = 10;

  private static final long MIN_OVERDUE_NANOS = TimeUnit.SECONDS.toNanos(3);

  private enum Part {
    SETUP,
    RUN,
    TEARDOWN
  }

  final int number;

  private final Scenarios scenarios;
  private final Script script;
  private final ScenarioContext context;
  private final BotLoop loop;
  private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
  private final CompletableFuture<Boolean> done = new CompletableFuture<>();
  private PyObject namespace = new PyStringMap();
  private PyObject swarm = Py.None;
  private ScenarioContext.Mark afterSetup = ScenarioContext.Mark.START;
  private Part part = Part.SETUP;
  private @Nullable Wait running;
  private long repeatsLeft;
  private long begunNanos;
  private boolean halted;

  ScenarioCopy(Scenarios scenarios, Script script, int number, BotLoop loop, RunBots runBots) {
    this.scenarios = scenarios;
    this.script = script;
    this.number = number;
    this.loop = loop;
    context = new ScenarioContext(scenarios, this, loop, runBots);
    repeatsLeft = scenarios.repeats;
  }

  @Override
  public CompletableFuture<?> ready() {
    return ready;
  }

  @Override
  public CompletableFuture<?> done() {
    return done;
  }

  @Override
  public void start() {
    loop.after(FIRST_LOGIN_WAIT_MS, this::checkReady);
    try {
      swarm = context.library.newSwarm(context);
      namespace = context.library.limit.run(() -> script.run(context.library.globals));
      if (namespace.__finditem__("run") == null) {
        throw new ScriptException(
            script.file().toString(), 0, "a scenario needs a function run(swarm)", null);
      }
      begin(Part.SETUP);
    } catch (ScriptException e) {
      record(e);
      begin(Part.TEARDOWN);
    }
  }

  @Override
  public void halt() {
    if (!halted && part != Part.TEARDOWN) {
      halted = true;
      if (running != null && running.outcome.isDone()) {
        // Its end is queued behind this call, and must not be lost.
        conclude(
            running
                .outcome
                .handle((value, failure) -> Optional.ofNullable(explain(failure)))
                .join()
                .orElse(null));
      }
      if (running != null) {
        count(Names.SCENARIOS_STOPPED);
        noteStopped(rest(repeatsLeft - 1), running.waitLocations().distinct().toList());
        stopRunning();
      } else if (part == Part.SETUP || repeatsLeft > 0) {
        noteStopped(
            rest(repeatsLeft), List.of(new WaitLocation(List.of(), WaitLocation.Kind.EVER)));
      }
      context.stopSince(ScenarioContext.Mark.START);
    }
  }

  @Override
  public void leave() {
    halt();
    if (part != Part.TEARDOWN) {
      begin(Part.TEARDOWN);
    }
  }

  @Override
  public void abandon() {
    if (running != null) {
      record(
          "the teardown was still waiting here when the run ended",
          running
              .waitLocations()
              .findFirst()
              .map(each -> each.place(script.file()))
              .orElse(script.file().toString()));
    }
  }

  @Override
  public void onStateChange(BotState previous, BotState next) {
    if (previous == BotState.LOGGING_IN) {
      checkReady();
    }
  }

  /** Something in the background failed. */
  void fail(ScriptException failure) {
    if (running != null) {
      end(failure);
    } else if (!halted && !done.isDone()) {
      record(failure);
    }
  }

  private void checkReady() {
    if (!ready.isDone() && !context.isLoggingIn()) {
      ready.complete(true);
    }
  }

  private void begin(Part next) {
    part = next;
    begunNanos = System.nanoTime();
    Wait wait = call(namespace.__finditem__(next.name().toLowerCase(Locale.ROOT).intern()));
    running = wait;
    wait.outcome.whenCompleteAsync(
        (value, failure) -> {
          if (wait.equals(running)) {
            end(explain(failure));
          }
        },
        loop);
  }

  private Wait call(@Nullable PyObject function) {
    try {
      return context.library.limit.run(
          () -> {
            PyObject returned = function == null ? Py.None : function.__call__(swarm);
            return returned.equals(Py.None)
                ? Wait.of(CompletableFuture.completedFuture(returned))
                : context.waitFor(returned);
          });
    } catch (ScriptException e) {
      return Wait.of(CompletableFuture.failedFuture(e));
    }
  }

  /** Why a part that has ended, with that failure or with none, has failed. */
  private @Nullable ScriptException explain(@Nullable Throwable failure) {
    return failure == null
        ? context.forgottenYield(true)
        : withForgottenYield(context.describe(failure));
  }

  private StoppedCopies.Rest rest(long laterRepeats) {
    if (part == Part.SETUP) {
      return StoppedCopies.Rest.RUN;
    }
    if (scenarios.repeats != Long.MAX_VALUE) {
      return laterRepeats > 0 ? StoppedCopies.Rest.REPEATS : StoppedCopies.Rest.NOTHING;
    }
    long longestNanos = scenarios.longestRunNanos(script);
    return longestNanos > 0
            && System.nanoTime() - begunNanos
                > Math.max(MIN_OVERDUE_NANOS, OVERDUE_FACTOR * longestNanos)
        ? StoppedCopies.Rest.OVERDUE_REPEAT
        : StoppedCopies.Rest.ENDLESS_REPEATS;
  }

  private void noteStopped(StoppedCopies.Rest rest, List<WaitLocation> waitLocations) {
    scenarios.stopped.add(
        new StoppedCopies.Position(script.file(), rest, waitLocations), context::botRecords);
  }

  /** An action that nothing waited for is the likeliest cause of what came after. */
  private ScriptException withForgottenYield(ScriptException failure) {
    ScriptException forgotten = context.forgottenYield(false);
    return forgotten == null
        ? failure
        : failure.withNote("nothing had yielded the action at " + forgotten.place());
  }

  private void conclude(@Nullable ScriptException failure) {
    stopRunning();
    if (failure != null) {
      record(failure);
    } else if (part == Part.RUN) {
      count(Names.SCENARIOS_PASSED);
      scenarios.noteRun(script, System.nanoTime() - begunNanos);
    }
    if (part == Part.RUN) {
      repeatsLeft--;
    }
  }

  private void end(@Nullable ScriptException failure) {
    conclude(failure);
    if (part == Part.SETUP && failure == null) {
      afterSetup = context.mark();
      begin(Part.RUN);
    } else if (part == Part.RUN && repeatsLeft > 0) {
      context.stopSince(afterSetup);
      context
          .dismissSince(afterSetup)
          .thenRun(() -> loop.after(failure == null ? 0 : PAUSE_AFTER_FAILURE_MS, this::repeat));
    } else if (part != Part.TEARDOWN) {
      context.stopSince(ScenarioContext.Mark.START);
      begin(Part.TEARDOWN);
    } else {
      context.stopSince(ScenarioContext.Mark.START);
      context
          .dismissSince(ScenarioContext.Mark.START)
          .thenRun(
              () -> {
                ready.complete(true);
                done.complete(true);
              });
    }
  }

  private void repeat() {
    if (!halted) {
      begin(Part.RUN);
    }
  }

  private void stopRunning() {
    Wait last = running;
    running = null;
    if (last != null) {
      last.cancel.run();
    }
  }

  private void record(ScriptException failure) {
    record(failure.reason(), failure.place());
  }

  private void record(String cause, String place) {
    List<BotRecord> bots = context.botRecords();
    LogManager.getLogger("bot")
        .warn(
            "{}: {}{}",
            place,
            cause,
            bots.stream()
                .map(bot -> "\n" + bot.describe() + ":\n" + String.join("\n", bot.lastEvents()))
                .collect(Collectors.joining()));
    loop.meter().error(new Failure(cause, place, 1, bots, System.currentTimeMillis()));
    count(Names.SCENARIOS_FAILED);
  }

  private void count(String counter) {
    loop.meter().count(counter + script.file().getFileName());
  }
}
