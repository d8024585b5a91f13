package multiverse.simpleclient.agents;

import com.google.gson.JsonArray;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import multiverse.simpleclient.agents.Messages.Call;
import multiverse.simpleclient.agents.Messages.Enrolment;
import multiverse.simpleclient.agents.Messages.Join;
import multiverse.simpleclient.agents.Messages.Order;
import multiverse.simpleclient.agents.Messages.Progress;
import multiverse.simpleclient.agents.Messages.Report;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.report.verdict.Check;
import multiverse.simpleclient.report.verdict.Criterion;
import multiverse.simpleclient.report.verdict.Summary;
import multiverse.simpleclient.runner.BotEnding;
import multiverse.simpleclient.runner.LoadRun;
import multiverse.simpleclient.runner.Outcome;
import multiverse.simpleclient.runner.Phase;
import multiverse.simpleclient.runner.RunListener;
import multiverse.simpleclient.runner.StopKind;
import multiverse.simpleclient.scenario.Coordinator;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** Starts and ends all the agents of a run together, and adds the followers' figures to its own. */
public final class Leader implements RunListener, Criterion {
  public static final int MAX_AGENTS = 100;

  private static final long PROBE_MS = 5000;

  private final int agents;
  private final AgentTimeouts timeouts;
  private final AgentState self;
  private final LeaderCoordinator coordinator = new LeaderCoordinator();
  private final Map<String, AgentState> followers = new LinkedHashMap<>();
  private Phase phase = Phase.RAMP;
  private boolean started;
  private @Nullable String stopBecause;
  private StopKind stopKind = StopKind.CUT_SHORT;
  private long startedMs;

  /** Completes with the name of a follower that was told to stop. */
  private final CompletableFuture<String> interrupted = new CompletableFuture<>();

  /** Throws if the run has a leader already. {@code agents} counts this one. */
  public Leader(RunBus bus, int agents, String name, int copies, AgentTimeouts timeouts)
      throws IOException {
    this.agents = agents;
    this.timeouts = timeouts;
    self = new AgentState(0, name, copies);
    if (bus.ask(new Join("", name, 0), Enrolment.class, PROBE_MS)
        .handle((enrolment, failure) -> enrolment != null)
        .join()) {
      throw new IOException(
          "the run \"" + bus.run() + "\" has a leader already: give this one another --run");
    }
    Validate.isTrue(copies <= Follower.idsPerAgent(agents), tooMany());
    bus.serve(Join.class, join -> CompletableFuture.completedFuture(enrol(join)));
    bus.serve(Report.class, report -> CompletableFuture.completedFuture(hear(report)));
    bus.serve(Call.class, coordinator::answer);
  }

  public Coordinator coordinator() {
    return new SharedCoordinator(coordinator::answer, 0);
  }

  @Override
  public void onStart(LoadRun run) {
    if (!gather()) {
      run.stop("not every agent came", StopKind.CUT_SHORT);
    }
    // Without one of its agents the run would go on under a lighter load than it reports.
    interrupted.thenAccept(name -> run.stop("the agent " + name + " was told to stop"));
  }

  /** Returns false, and calls the run off, unless all the followers get ready. */
  boolean gather() {
    boolean complete = timeouts.awaitAtStart(this::areAllReady);
    synchronized (this) {
      started = complete;
      stopBecause = complete ? null : "not every agent came";
    }
    return complete;
  }

  @Override
  public synchronized boolean isRamping() {
    return anyIsBefore(Progress.RUNNING);
  }

  @Override
  public synchronized boolean isRunning() {
    return anyIsBefore(Progress.ENDED);
  }

  @Override
  public synchronized void onStop(StopKind kind) {
    stopKind = kind;
  }

  @Override
  public synchronized void onPhase(Phase next) {
    phase = next;
    if (next == Phase.RAMP) {
      startedMs = System.currentTimeMillis();
    }
    if (next == Phase.END && stopBecause == null) {
      stopBecause = "its leader ended it";
    }
  }

  @Override
  public synchronized void addTo(Sample sample) {
    noteLosses();
    if (phase == Phase.MEASURE) {
      self.measure(sample, sample.seconds());
    }
    for (AgentState follower : followers.values()) {
      Sample theirs = follower.take();
      if (phase == Phase.MEASURE) {
        follower.measure(theirs, sample.seconds());
      }
      sample.addBeside(theirs);
    }
  }

  @Override
  public Outcome onEnd(Outcome own) {
    AgentTimeouts.await(() -> !isRunning());
    return merge(own);
  }

  /** The run is invalid if any one agent was starved, however well the others kept up. */
  public synchronized void summarise(Summary summary) {
    JsonArray rows = new JsonArray();
    everyone().forEach(member -> rows.add(member.describe()));
    summary.json().add("agents", rows);
    for (int percentile : List.of(90, 99)) {
      summary.put(
          "lag_p" + percentile + "_ms",
          everyone()
              .mapToDouble(member -> member.lagMs(percentile))
              .filter(Double::isFinite)
              .max()
              .orElse(Double.NaN));
    }
  }

  @Override
  public synchronized List<Check> judge(Outcome outcome, Summary summary) {
    List<String> lost =
        followers.values().stream()
            .filter(member -> member.lost)
            .map(member -> member.name)
            .toList();
    int came = followers.size() + 1;
    long ready = 1 + followers.values().stream().filter(member -> member.wasReady).count();
    return List.of(
        new Check(
            "every agent came",
            started,
            started
                ? agents + " agents"
                : "the run did not start: "
                    + came
                    + " of "
                    + agents
                    + " agents joined, and "
                    + ready
                    + " got ready"),
        new Check(
            "every agent stayed",
            lost.isEmpty(),
            lost.isEmpty() ? "no agent was lost" : "lost the agent " + String.join(" and ", lost)));
  }

  private synchronized Outcome merge(Outcome own) {
    Sample rest = new Sample();
    List<BotEnding> fates = new ArrayList<>(own.fates());
    double loginSeconds = own.loginSeconds();
    String shortfall = own.shortfall();
    for (AgentState follower : followers.values()) {
      rest.addBeside(follower.take());
      fates.addAll(follower.ending().fates());
      if (shortfall.isEmpty() && !follower.ending().shortfall().isEmpty()) {
        shortfall = "at the agent " + follower.name + ", " + follower.ending().shortfall();
      }
      loginSeconds = Math.max(loginSeconds, follower.ending().loginSeconds());
    }
    // The total has the followers' gauges already.
    own.total().gauges("").forEach(rest::gauge);
    own.total().addAfter(rest);
    return new Outcome(
        everyone().mapToInt(member -> member.copies).sum(),
        loginSeconds,
        own.total(),
        own.measured(),
        own.series(),
        BotEnding.joined(fates.stream()),
        own.endedBy(),
        own.startedMs(),
        shortfall);
  }

  private synchronized Enrolment enrol(Join join) {
    AgentState member = followers.get(join.id());
    if (member == null) {
      if (join.copies() == 0 || stopBecause != null || followers.size() == agents - 1) {
        return new Enrolment(
            0, agents, "the run has its " + agents + " agents already, or is over");
      }
      if (join.copies() > Follower.idsPerAgent(agents)) {
        return new Enrolment(0, agents, tooMany());
      }
      member = new AgentState(followers.size() + 1, join.name(), join.copies());
      followers.put(join.id(), member);
    }
    return new Enrolment(member.number, agents, null);
  }

  private String tooMany() {
    return "each of " + agents + " agents has room for " + Follower.idsPerAgent(agents) + " bots";
  }

  private synchronized Order hear(Report report) {
    AgentState member = followers.get(report.id());
    if (member == null || member.lost) {
      return new Order(false, null, stopKind, true);
    }
    member.hear(report, startedMs);
    if (report.interrupted()) {
      interrupted.complete(member.name);
    }
    return new Order(started, stopBecause, stopKind, false);
  }

  private synchronized boolean areAllReady() {
    return followers.size() == agents - 1 && !anyIsBefore(Progress.READY);
  }

  private boolean anyIsBefore(Progress stage) {
    noteLosses();
    return followers.values().stream().anyMatch(member -> member.isBefore(stage));
  }

  private void noteLosses() {
    for (AgentState member : followers.values()) {
      if (member.isBefore(Progress.ENDED)
          && AgentTimeouts.msSince(member.heardNanos) > timeouts.silenceMs()) {
        member.lost = true;
        coordinator.forget(member.number);
      }
    }
  }

  private Stream<AgentState> everyone() {
    return Stream.concat(Stream.of(self), followers.values().stream());
  }
}
