package multiverse.simpleclient.runner;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotGroup;
import multiverse.simpleclient.bot.BotLoop;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.checker.GroundTruth;
import multiverse.simpleclient.measure.Names;
import org.jspecify.annotations.Nullable;

/**
 * Takes a load through its phases, on the calling thread. It waits for the bots' threads only with
 * deadlines, so it ends on time even if a script hangs.
 */
public final class LoadRun {
  private static final long POLL_MS = 10;
  private static final long SETTLE_MS = 10_000;
  private static final long SETTLE_POLL_MS = 200;

  /** Leaving is given up after this long in which no copy has left. */
  private static final long LEAVE_MS = 10_000;

  private static final long LOOP_WAIT_MS = 2_000;

  /** Agents start a moment apart, so one may be ended by another just before its last stage is. */
  private static final long STAGE_SLACK_MS = 2_000;

  /** Stages are not held if finished copies stand for more than this share of their load. */
  private static final double MAX_FINISHED_SHARE = 0.1;

  private record Stop(String reason, StopKind kind) {}

  private final Shape shape;
  private final List<RunListener> listeners;
  private final BotGroup group;
  private final GroundTruth groundTruth;
  private final RunBots runBots;
  private final Load load;
  private final CompletableFuture<Stop> stopped = new CompletableFuture<>();
  private final AtomicLong lastLoginNanos = new AtomicLong();
  private Phase phase = Phase.RAMP;

  public LoadRun(
      BotOptions options,
      RunBots.Rules rules,
      GroundTruth groundTruth,
      Shape shape,
      Load load,
      List<RunListener> listeners) {
    this.shape = shape;
    this.listeners = List.copyOf(listeners);
    this.groundTruth = groundTruth;
    this.load = load;
    group = new BotGroup(options.observe(this::noteLogin));
    runBots = new RunBots(rules, shape.copies(), groundTruth);
  }

  public BotGroup group() {
    return group;
  }

  /**
   * Ends the run in good order, on request. Any thread may call it, and the first reason counts.
   */
  public void stop(String reason) {
    stop(reason, StopKind.ON_REQUEST);
  }

  public void stop(String reason, StopKind kind) {
    stopped.complete(new Stop(reason, kind));
  }

  /** Call it once. */
  public Outcome run() {
    try (group) {
      listeners.forEach(listener -> listener.onStart(this));
      listeners.forEach(listener -> listener.onPhase(Phase.RAMP));
      long startedMs = System.currentTimeMillis();
      group.loops().forEach(loop -> loop.execute(new LagProbe(loop, groundTruth)::probe));
      Sampler sampler = new Sampler(group.loops(), runBots, listeners);
      Copies copies = new Copies(load, group.loops(), runBots, shape.startsPerS());
      long startNanos = System.nanoTime();
      lastLoginNanos.set(startNanos);
      String shortfall = drive(copies, sampler);
      StopKind kind = shortfall.isEmpty() ? stopped.join().kind : StopKind.CUT_SHORT;
      // A peak that lasts no time may fall between two looks at the clock.
      long unstarted =
          (long)
                  (kind == StopKind.CUT_SHORT || shape.stages().isEmpty()
                      ? shape.copies()
                      : copies.mostWanted())
              - copies.mostStarted();
      listeners.forEach(listener -> listener.onStop(kind));
      enter(Phase.END, sampler);
      checkStandingViews(copies, sampler);
      runBots.forEachOnItsLoop(Bot::failIfConnecting);
      answers(copies.caughtUp());
      runBots.closeBooks();
      dismiss(copies, sampler);
      boolean accounted = reportUnfinished(copies, kind);
      sampler.take(phase);
      Stream<BotEnding> absent =
          Stream.of(new BotEnding(BotState.NEW, "the run ended before its turn", unstarted))
              .filter(fate -> fate.bots() > 0);
      Outcome outcome =
          new Outcome(
                  shape.copies(),
                  (lastLoginNanos.get() - startNanos) / 1e9,
                  sampler.total,
                  sampler.measured,
                  sampler.series,
                  BotEnding.joined(Stream.concat(runBots.fates(), absent)),
                  stopped.join().reason,
                  startedMs,
                  shortfall)
              .withShortfall(
                  unstarted > 0
                      ? "the run ended before %d of its %d copies had started"
                          .formatted(unstarted, shape.copies())
                      : "")
              .withShortfall(unheldStages(copies, sampler))
              .withShortfall(
                  accounted
                      ? ""
                      : copies.unfinished() + " copies never ended, since their thread is stuck");
      for (RunListener listener : listeners) {
        outcome = listener.onEnd(outcome);
      }
      return outcome;
    }
  }

  /** Returns how the run fell short of its plan, or the empty string. */
  private String drive(Copies copies, Sampler sampler) {
    long startMs = monotonicMs();
    long rampEndMs = Long.MAX_VALUE;
    boolean staged = !shape.stages().isEmpty();

    while (!stopped.isDone()) {
      long elapsedMs = monotonicMs() - startMs;
      copies.adjustTo(shape.copiesAt(elapsedMs));
      boolean allStarted = copies.started() == shape.copies();
      if (staged
          || (allStarted
              && copies.areReady()
              && listeners.stream().noneMatch(RunListener::isRamping))) {
        rampEndMs = Math.min(rampEndMs, staged ? 0 : elapsedMs);
      }
      long sinceRampMs = elapsedMs - rampEndMs;
      if (shape.measuresRamp() || sinceRampMs >= shape.warmUpMs()) {
        enter(Phase.MEASURE, sampler);
      } else if (sinceRampMs >= 0) {
        enter(Phase.WARM_UP, sampler);
      }
      if (sinceRampMs >= 0 && sinceRampMs - shape.warmUpMs() >= shape.durationMs()) {
        stop("its time was up", StopKind.AS_PLANNED);
      } else if (staged && elapsedMs >= shape.stagesMs()) {
        stop("its last stage was over", StopKind.AS_PLANNED);
      } else if (!staged
          && allStarted
          && copies.unfinished() == 0
          && listeners.stream().noneMatch(RunListener::isRunning)) {
        stop("no bot had more to do", StopKind.AS_PLANNED);
      } else if (sampler.total.counter(Names.ERRORS) >= shape.maxErrors()) {
        stop("it reached the limit of " + shape.maxErrors() + " errors", StopKind.CUT_SHORT);
      } else if (sampler.total.counter(Names.ERRORS) >= Copies.MAX_STARTING
          && sampler.total.counter(Names.LOGGED_IN) == 0) {
        stop("no bot could get in", StopKind.CUT_SHORT);
      } else {
        pause(POLL_MS, sampler);
      }
    }
    long elapsedMs = monotonicMs() - startMs;
    return shortfall(stopped.join(), elapsedMs, Math.max(0, elapsedMs - rampEndMs));
  }

  private String shortfall(Stop stop, long elapsedMs, long sinceRampMs) {
    boolean staged = !shape.stages().isEmpty();
    boolean timed = shape.durationMs() != Shape.FOREVER;
    boolean isShort =
        switch (stop.kind) {
          case AS_PLANNED -> staged && elapsedMs < shape.stagesMs() - STAGE_SLACK_MS;
          case ON_REQUEST -> staged || timed;
          case CUT_SHORT -> true;
        };
    if (!isShort) {
      return "";
    }
    long plannedMs = staged ? shape.stagesMs() : shape.warmUpMs() + shape.durationMs();
    return "the run was cut short%s, because %s"
        .formatted(
            staged || timed
                ? " after %d s of its %s".formatted(sinceRampMs / 1000, BotLoop.seconds(plannedMs))
                : "",
            stop.reason);
  }

  /** A copy that failed has finished too, but then its error is the better explanation. */
  private String unheldStages(Copies copies, Sampler sampler) {
    return shape.stages().isEmpty()
            || copies.finishedShare() <= MAX_FINISHED_SHARE
            || sampler.total.counter(Names.ERRORS) > 0
        ? ""
        : "%d%% of the stages' load did not run, because copies had finished: give --repeat forever"
            .formatted(Math.round(100 * copies.finishedShare()));
  }

  /** Returns false if copies are left on a thread that does not answer. */
  private boolean reportUnfinished(Copies copies, StopKind kind) {
    if (kind != StopKind.CUT_SHORT) {
      BotLoop any = group.loops().get(0);
      load.unfinished(kind == StopKind.AS_PLANNED, !shape.stages().isEmpty())
          .forEach(failure -> any.execute(() -> any.meter().error(failure)));
    }
    runBots.forEachOnItsLoop(bot -> bot.fail(RunBots.hungCause(bot)));
    return answers(copies.abandonAll()) || copies.unfinished() == 0;
  }

  private void enter(Phase next, Sampler sampler) {
    if (next != phase) {
      sampler.take(phase);
      phase = next;
      listeners.forEach(listener -> listener.onPhase(next));
      if (next == Phase.MEASURE) {
        groundTruth.startChecks();
      }
    }
  }

  private void checkStandingViews(Copies copies, Sampler sampler) {
    if (!answers(groundTruth.stopChecks()) || !answers(copies.haltAll())) {
      return;
    }
    long untilMs = monotonicMs() + SETTLE_MS;
    boolean settled = false;
    while (!settled && copies.unfinished() > 0 && monotonicMs() < untilMs) {
      pause(SETTLE_POLL_MS, sampler);
      CompletableFuture<Integer> wrong = groundTruth.countWrong();
      settled = answers(wrong) && wrong.join() == 0 && !runBots.isAnyConnecting();
    }
    answers(groundTruth.checkExactly());
  }

  private void dismiss(Copies copies, Sampler sampler) {
    int unfinished = Integer.MAX_VALUE;
    long untilMs = 0;
    do {
      if (copies.unfinished() < unfinished) {
        unfinished = copies.unfinished();
        untilMs = monotonicMs() + LEAVE_MS;
      }
      copies.dismissSome();
      pause(POLL_MS, sampler);
    } while (copies.unfinished() > 0 && monotonicMs() < untilMs);
  }

  private void pause(long ms, Sampler sampler) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(ms));
    if (sampler.isDue()) {
      sampler.take(phase);
    }
  }

  private void noteLogin(
      int bot, String action, long dueNanos, long endNanos, @Nullable String error) {
    if (error == null && action.equals("login")) {
      lastLoginNanos.accumulateAndGet(endNanos, Math::max);
    }
  }

  private static boolean answers(CompletableFuture<?> loops) {
    return loops
        .thenApply(unused -> true)
        .completeOnTimeout(false, LOOP_WAIT_MS, TimeUnit.MILLISECONDS)
        .join();
  }

  private static long monotonicMs() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
