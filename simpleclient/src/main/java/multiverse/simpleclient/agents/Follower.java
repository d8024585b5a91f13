package multiverse.simpleclient.agents;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import multiverse.simpleclient.agents.Messages.Answer;
import multiverse.simpleclient.agents.Messages.Ending;
import multiverse.simpleclient.agents.Messages.Enrolment;
import multiverse.simpleclient.agents.Messages.Join;
import multiverse.simpleclient.agents.Messages.Order;
import multiverse.simpleclient.agents.Messages.Progress;
import multiverse.simpleclient.agents.Messages.Report;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.report.verdict.Check;
import multiverse.simpleclient.report.verdict.Criterion;
import multiverse.simpleclient.report.verdict.Summary;
import multiverse.simpleclient.runner.LoadRun;
import multiverse.simpleclient.runner.Outcome;
import multiverse.simpleclient.runner.Phase;
import multiverse.simpleclient.runner.RunListener;
import multiverse.simpleclient.runner.StopKind;
import multiverse.simpleclient.scenario.Coordinator;
import org.jspecify.annotations.Nullable;

/**
 * Takes part in another agent's run. A thread of its own reports, and brings back the orders to go
 * and to stop.
 */
public final class Follower implements RunListener, Criterion {
  private static final long REPORT_PAUSE_MS = 200;
  private static final long ANSWER_MS = 2000;

  private final RunBus bus;
  private final AgentTimeouts timeouts;
  private final String id = UUID.randomUUID().toString();
  private final Enrolment enrolment;
  private final CompletableFuture<Order> stop = new CompletableFuture<>();
  private volatile boolean go;
  private volatile boolean leaderLost;
  private volatile boolean reporting = true;
  private Progress progress = Progress.LOADING;
  private Sample unreported = new Sample();
  private @Nullable Ending ending;
  private long startedMs;
  private boolean interrupted;

  /** Waits for a leader, and throws if none enrols it. */
  public Follower(RunBus bus, String name, int copies, AgentTimeouts timeouts) throws IOException {
    this.bus = bus;
    this.timeouts = timeouts;
    AtomicReference<@Nullable Enrolment> offer = new AtomicReference<>();
    timeouts.awaitAtStart(
        () -> {
          if (offer.get() == null) {
            offer.set(ask(new Join(id, name, copies), Enrolment.class));
          }
          return offer.get() != null;
        });
    Enrolment given = offer.get();
    if (given == null || given.refusal() != null) {
      throw new IOException(
          given == null
              ? "the run \"" + bus.run() + "\" has no leader: start one with --agents"
              : given.refusal());
    }
    enrolment = given;
    new Thread(this::keepReporting, "follower").start();
  }

  /** From 1. */
  public int number() {
    return enrolment.number();
  }

  /** The agents share the bots' ids evenly, and so the accounts. */
  public int idOffset() {
    return enrolment.number() * idsPerAgent(enrolment.agents());
  }

  /** A power of ten, so that an id shows its agent. */
  static int idsPerAgent(int agents) {
    return Account.BLOCK_SIZE / (agents <= 10 ? 10 : Leader.MAX_AGENTS);
  }

  public Coordinator coordinator() {
    return new SharedCoordinator(
        call ->
            bus.ask(
                call,
                Answer.class,
                Math.min(call.timeoutMs(), Integer.MAX_VALUE) + SharedCoordinator.ANSWER_MS),
        enrolment.number());
  }

  @Override
  public void onStart(LoadRun run) {
    stop.thenAccept(
        order -> run.stop(Objects.requireNonNull(order.stopBecause()), order.stopKind()));

    reach(Progress.READY);
    AgentTimeouts.await(() -> go || stop.isDone() || timeouts.interrupted().getAsBoolean());
  }

  @Override
  public synchronized void onStop(StopKind kind) {
    interrupted = kind == StopKind.ON_REQUEST && !stop.isDone();
  }

  @Override
  public synchronized void onPhase(Phase next) {
    if (next == Phase.RAMP) {
      startedMs = System.currentTimeMillis();
    }
    reach(next == Phase.RAMP ? Progress.RAMPING : Progress.RUNNING);
  }

  @Override
  public synchronized void onSample(Phase phase, Sample sample) {
    unreported.addAfter(sample);
  }

  @Override
  public Outcome onEnd(Outcome outcome) {
    synchronized (this) {
      ending = new Ending(outcome.loginSeconds(), outcome.fates(), outcome.shortfall());
      progress = Progress.ENDED;
    }
    AgentTimeouts.await(() -> !reporting);
    boolean isShort = stop.isDone() && stop.join().stopKind() == StopKind.CUT_SHORT;
    return outcome.withShortfall(isShort ? "the leader's run was cut short" : "");
  }

  @Override
  public List<Check> judge(Outcome outcome, Summary summary) {
    return List.of(
        new Check(
            "the leader has these figures",
            !leaderLost,
            leaderLost ? "lost the leader" : "it confirmed them"));
  }

  private synchronized void reach(Progress next) {
    progress = next;
  }

  private synchronized Report nextReport(long number) {
    Report report =
        new Report(
            id, number, progress, PackedSample.of(unreported, startedMs), interrupted, ending);
    unreported = new Sample();
    return report;
  }

  private void keepReporting() {
    try {
      Report report = nextReport(1);
      while (deliver(report) && report.ending() == null) {
        pause();
        report = nextReport(report.number() + 1);
      }
    } finally {
      reporting = false;
    }
  }

  /** Returns false if the leader is lost. */
  private boolean deliver(Report report) {
    long startNanos = System.nanoTime();
    Order order = ask(report, Order.class);
    while (order == null && AgentTimeouts.msSince(startNanos) < timeouts.silenceMs()) {
      order = ask(report, Order.class);
    }
    if (order == null || order.givenUp()) {
      leaderLost = true;
      stop.complete(new Order(false, "it lost its leader", StopKind.CUT_SHORT, true));
      return false;
    }
    go = order.go();
    if (order.stopBecause() != null) {
      stop.complete(order);
    }
    return true;
  }

  /** Null, after a pause, if no answer comes. */
  private <A> @Nullable A ask(Record request, Class<A> answerType) {
    CompletableFuture<A> answer = bus.ask(request, answerType, ANSWER_MS);
    if (answer.handle((unused, failure) -> failure == null).join()) {
      return answer.join();
    }
    pause();
    return null;
  }

  private static void pause() {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(REPORT_PAUSE_MS));
  }
}
