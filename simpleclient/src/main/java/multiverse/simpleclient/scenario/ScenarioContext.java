package multiverse.simpleclient.scenario;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import multiverse.script.ScriptException;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotException;
import multiverse.simpleclient.bot.BotLoop;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.measure.BotRecord;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.runner.RunBots;
import multiverse.wire.Data;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyFrame;
import org.python.core.PyGenerator;
import org.python.core.PyObject;
import org.python.core.PySequenceList;

/**
 * What one copy of a scenario acts through: its bots, timers and tasks. The Python class Swarm is
 * its face, and the only caller of its public methods. For the copy's loop.
 */
public final class ScenarioContext {
  private static final int MAX_BOTS = 10_000;
  private static final int MAX_UNYIELDED = 2 * MAX_BOTS;
  private static final int MAX_BACKGROUND_TASKS = 2 * MAX_BOTS;

  private static final int MAX_BOTS_SHOWN = 16;

  private record Call(String file, int line, String function) {}

  final BotLoop loop;
  final Library library;

  private final Scenarios scenarios;
  private final ScenarioCopy copy;
  private final RunBots runBots;
  private final SplittableRandom random;
  private final List<BotDriver> drivers = new ArrayList<>(2);
  private final Map<Wait, Call> unyielded = new LinkedHashMap<>(2);
  private final Set<Wait> background = new LinkedHashSet<>(2);

  /** The bot whose action failed last. */
  private @Nullable Bot suspect;

  private boolean listenerFailurePending;

  ScenarioContext(Scenarios scenarios, ScenarioCopy copy, BotLoop loop, RunBots runBots) {
    this.scenarios = scenarios;
    this.copy = copy;
    this.loop = loop;
    this.runBots = runBots;
    library = scenarios.library;
    random = new SplittableRandom(scenarios.seed * Account.BLOCK_SIZE + copy.number);
  }

  public int number() {
    return copy.number;
  }

  /** From 0 to 1, following the seed. */
  public double nextFraction() {
    return random.nextDouble();
  }

  public @Nullable String setting(String key) {
    return scenarios.setting(key);
  }

  /** An empty name stands for the run's own choice. */
  public BotDriver newBot(String name, Map<String, String> properties) {
    if (drivers.size() == MAX_BOTS) {
      throw new IllegalStateException(
          "a copy of a scenario has at most "
              + MAX_BOTS
              + " bots; to start afresh each time, use --repeat");
    }
    Bot bot =
        runBots.enlist(
            loop,
            usual ->
                name.isEmpty() && properties.isEmpty()
                    ? usual
                    : usual.playing(
                        name.isEmpty() ? usual.characterName() : name + "-" + usual.id(),
                        properties.isEmpty() ? usual.properties() : Map.copyOf(properties)));
    bot.addListener(copy);
    BotDriver driver = new BotDriver(this, bot, random.split());
    drivers.add(driver);
    return driver;
  }

  /** Starts what the scenario has asked for, and holds it to yielding the result. */
  public Wait track(PyObject yieldable, @Nullable Bot bot) {
    PyFrame frame = Py.getFrame();
    String function = "";
    for (;
        frame != null && ScriptException.isLibrary(frame.f_code.co_filename);
        frame = frame.f_back) {
      function = frame.f_code.co_name;
    }
    Wait wait = waitFor(yieldable);
    if (bot != null) {
      wait.outcome.whenComplete(
          (value, failure) -> {
            if (failure != null && !wait.outcome.isCancelled()) {
              suspect = bot;
            }
          });
    }
    if (frame != null) {
      Call call = new Call(frame.f_code.co_filename, frame.f_lineno, function);
      if (library.forgottenYields.dropsResult(call.file, call.line, function)) {
        wait.cancel.run();
        throw ForgottenYields.error(call.file, call.line, function);
      }
      unyielded.put(wait, call);
      if (unyielded.size() > MAX_UNYIELDED) {
        throw Objects.requireNonNull(forgottenYield(true));
      }
    }
    return wait;
  }

  /** Runs it beside the scenario, which fails if it does. */
  public Wait spawn(PyObject yieldable) {
    if (background.size() == MAX_BACKGROUND_TASKS) {
      throw new IllegalStateException(
          "a copy of a scenario has at most " + MAX_BACKGROUND_TASKS + " things in the background");
    }
    Call origin =
        yieldable.__tojava__(Wait.class) instanceof Wait started ? unyielded.get(started) : null;
    Wait wait = waitFor(yieldable);
    background.add(wait);
    wait.outcome.whenCompleteAsync(
        (value, failure) -> {
          if (background.remove(wait)
              && failure != null
              && !(BotException.unwrap(failure) instanceof CancellationException)) {
            ScriptException described = describe(failure);
            copy.fail(
                origin == null || described.hasUsersLine()
                    ? described
                    : new ScriptException(origin.file, origin.line, described.reason(), described));
          }
        },
        loop);
    return wait;
  }

  public boolean canYield(PyObject value) {
    Object java = value.__tojava__(Object.class);
    return value instanceof PyGenerator || java instanceof Wait || java instanceof CompletionStage;
  }

  public void cancel(Wait wait) {
    unyielded.remove(wait);
    background.remove(wait);
    wait.cancel.run();
  }

  /** Completes at that reading of {@link System#nanoTime}. */
  public Wait at(long dueNanos) {
    CompletableFuture<PyObject> due = new CompletableFuture<>();
    Future<?> timer = loop.at(dueNanos, () -> due.complete(Py.None));
    Wait wait =
        new Wait(
            due,
            () -> {
              timer.cancel(false);
              due.cancel(false);
            });
    wait.dueNanos = dueNanos;
    return wait.passingTime((dueNanos - System.nanoTime()) / 1e9);
  }

  public Wait sleep(double seconds) {
    return at(System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(toMs(seconds)));
  }

  /** When something that starts now was due. */
  public long dueNanos() {
    return loop.dueNanos();
  }

  public void recordScope(String name, long dueNanos, @Nullable String error, boolean declined) {
    loop.meter().action(0, name, dueNanos, error, declined);
  }

  public void recordDelay(long dueNanos) {
    loop.meter().sample().time(Names.DELAY, System.nanoTime() - dueNanos);
  }

  public Wait place(String queue, @Nullable Object ticket) {
    return Wait.of(scenarios.coordinator.place(queue, copy.number, Data.encode(ticket)));
  }

  /** Gives a Datum. */
  public Wait take(String queue, double timeoutS) {
    return Wait.cancelling(scenarios.coordinator.take(queue, copy.number, toMs(timeoutS)));
  }

  public Wait nextTurn(String name) {
    return Wait.of(scenarios.coordinator.nextTurn(name));
  }

  /** For ever becomes a time that can still be added to a reading of the clock in nanoseconds. */
  static long toMs(double seconds) {
    if (!(seconds >= 0)) {
      throw new IllegalArgumentException(seconds + " is not a number of seconds from 0 up");
    }
    return Math.min(Math.round(seconds * 1000), TimeUnit.DAYS.toMillis(10_000));
  }

  /** Throws a Python TypeError for what cannot be yielded. */
  Wait waitFor(PyObject yielded) {
    if (yielded instanceof PyGenerator generator) {
      return Task.start(this, generator);
    }
    if (yielded instanceof PySequenceList several) {
      return Wait.all(
          Stream.of(several.getArray()).limit(several.size()).map(this::waitFor).toList());
    }
    Object java = yielded.__tojava__(Object.class);
    if (java instanceof Wait wait) {
      unyielded.remove(wait);
      return wait;
    }
    if (java instanceof Converted converted) {
      Wait first = waitFor(converted.work());
      return new Wait(
          first.outcome.thenApply(value -> converted.convert().__call__(Py.java2py(value))),
          first.cancel,
          first::waitLocations);
    }
    if (java instanceof CompletionStage<?> future) {
      return Wait.of(future.toCompletableFuture());
    }
    throw Py.TypeError(
        "cannot yield a value of type "
            + yielded.getType().getName()
            + ": yield an action, a generator, a Java future, or a tuple or list of them");
  }

  /** Calls a script's listener. A failure fails the scenario, and gives None. */
  PyObject callBack(Supplier<PyObject> listener) {
    try {
      return library.limit.run(listener);
    } catch (ScriptException e) {
      // The first ends the run. Any that came with it would end the teardown too.
      if (!listenerFailurePending) {
        listenerFailurePending = true;
        loop.execute(
            () -> {
              listenerFailurePending = false;
              copy.fail(e);
            });
      }
      return Py.None;
    }
  }

  ScriptException describe(Throwable failure) {
    return ScriptException.of(library.toPython(BotException.unwrap(failure)));
  }

  /** The oldest result that was never yielded. After a failure, one of once() rightly is not. */
  @Nullable ScriptException forgottenYield(boolean includingOnce) {
    return unyielded.values().stream()
        .filter(call -> includingOnce || !call.function.equals("once"))
        .findFirst()
        .map(call -> ForgottenYields.error(call.file, call.line, call.function))
        .orElse(null);
  }

  /** The bots to show with a failure. Those that have had trouble come first. */
  List<BotRecord> botRecords() {
    return drivers.stream()
        .map(BotDriver::bot)
        .sorted(
            Comparator.comparing((Bot bot) -> !bot.equals(suspect))
                .thenComparing(bot -> bot.state() != BotState.FAILED))
        .limit(MAX_BOTS_SHOWN)
        .map(Bot::toRecord)
        .toList();
  }

  boolean isLoggingIn() {
    return drivers.stream().anyMatch(driver -> driver.bot().state() == BotState.LOGGING_IN);
  }

  /** Notes what exists now, so that later additions can be undone. */
  Mark mark() {
    return new Mark(
        drivers.size(),
        Set.copyOf(background),
        drivers.stream().flatMap(BotDriver::subscriptions).collect(Collectors.toSet()));
  }

  record Mark(int bots, Set<Wait> background, Set<BotDriver.Subscription> subscriptions) {
    static final Mark START = new Mark(0, Set.of(), Set.of());
  }

  /** Stops the tasks and listeners that were added since the mark, and its newer bots' walking. */
  void stopSince(Mark mark) {
    Stream.concat(unyielded.keySet().stream(), background.stream())
        .filter(wait -> !mark.background.contains(wait))
        // Its failure is queued behind this call, and must not be lost.
        .filter(wait -> !(background.contains(wait) && wait.outcome.isDone()))
        .toList()
        .forEach(this::cancel);
    drivers.stream()
        .flatMap(BotDriver::subscriptions)
        .filter(each -> !mark.subscriptions.contains(each))
        .toList()
        .forEach(BotDriver.Subscription::cancel);
    drivers.subList(mark.bots, drivers.size()).forEach(BotDriver::stop);
  }

  /** Logs out the bots that were added since the mark, and frees their accounts. */
  CompletableFuture<?> dismissSince(Mark mark) {
    List<BotDriver> leaving = drivers.subList(mark.bots, drivers.size());
    CompletableFuture<?>[] gone =
        leaving.stream()
            .map(BotDriver::bot)
            .map(runBots::dismiss)
            .toArray(CompletableFuture<?>[]::new);
    leaving.clear();
    return CompletableFuture.allOf(gone);
  }
}
