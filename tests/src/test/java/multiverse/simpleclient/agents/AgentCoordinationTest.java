package multiverse.simpleclient.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import multiverse.protocol.Datum;
import multiverse.simpleclient.bot.BotException;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.report.verdict.Check;
import multiverse.simpleclient.report.verdict.Summary;
import multiverse.simpleclient.runner.Outcome;
import multiverse.simpleclient.runner.Phase;
import multiverse.simpleclient.scenario.Coordinator;
import multiverse.tests.harness.NatsServer;
import multiverse.tests.harness.Run;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Agents without bots, on a real NATS server. */
class AgentCoordinationTest {
  private static final long MILLISECOND_NS = 1_000_000;
  private static final long LONG_MS = Run.PATIENCE.toMillis();
  private static final AgentTimeouts PATIENT = new AgentTimeouts(LONG_MS, LONG_MS, () -> false);

  private final NatsServer nats = new NatsServer();
  private final List<RunBus> buses = new ArrayList<>();
  private final List<Follower> followers = new ArrayList<>();

  private RunBus bus() throws IOException {
    buses.add(RunBus.open(nats.url(), "test"));
    return buses.get(buses.size() - 1);
  }

  private Follower follower() throws IOException {
    followers.add(new Follower(bus(), "follower", 7, PATIENT));
    return followers.get(followers.size() - 1);
  }

  @AfterEach
  void close() {
    followers.forEach(follower -> follower.onEnd(Outcome.empty()));
    buses.forEach(RunBus::close);
    nats.close();
  }

  private static Sample delays(int count, long ms) {
    Sample sample = new Sample();
    for (int i = 0; i < count; i++) {
      sample.time(Names.DELAY, ms * MILLISECOND_NS);
    }
    return sample;
  }

  private static Datum ticket(String text) {
    return Datum.newBuilder().setText(text).build();
  }

  @Test
  void histogramsAreMergedOnceEachEvenAcrossAnOutage() throws IOException {
    Leader leader = new Leader(bus(), 2, "leader", 1, PATIENT);
    Follower follower = follower();
    follower.onSample(Phase.MEASURE, delays(20, 1000));
    nats.close();
    follower.onSample(Phase.MEASURE, delays(30, 1000));
    nats.start();
    follower.onEnd(Outcome.empty());

    Sample merged = delays(9950, 1);
    leader.addTo(merged);
    leader.addTo(merged);
    assertThat(merged.timing(Names.DELAY).getTotalCount()).isEqualTo(10_000);
    assertThat(merged.percentileMs(Names.DELAY, 99)).isCloseTo(1, withinPercentage(0.2));
    assertThat(merged.percentileMs(Names.DELAY, 99.9)).isCloseTo(1000, withinPercentage(0.2));
  }

  @Test
  void oneStarvedAgentSetsTheLagOfTheWholeRun() throws IOException {
    Leader leader = new Leader(bus(), 2, "leader", 1, PATIENT);
    Follower follower = follower();
    Sample late = new Sample();
    late.time(Names.LAG, 900 * MILLISECOND_NS);
    follower.onSample(Phase.MEASURE, late);
    follower.onEnd(Outcome.empty());
    Outcome outcome = Outcome.empty();
    outcome.measured().timing(Names.LAG).recordValueWithCount(1, 1000);
    leader.onPhase(Phase.MEASURE);
    leader.addTo(outcome.measured());

    Summary summary = new Summary(outcome, false);
    leader.summarise(summary);
    assertThat(summary.figure("lag_p90_ms")).isCloseTo(900, withinPercentage(1));
  }

  @Test
  void ticketsAndTurnsAreSharedAndNobodyTakesTheirOwn() throws IOException {
    Coordinator here = new Leader(bus(), 2, "leader", 1, PATIENT).coordinator();
    Coordinator there = follower().coordinator();
    assertThat(
            List.of(
                here.nextTurn("r").join(), there.nextTurn("r").join(), here.nextTurn("r").join()))
        .containsExactly(0L, 1L, 2L);

    String queue = "any text > * .";
    there.place(queue, 0, ticket("é")).join();
    assertThatThrownBy(() -> there.take(queue, 0, 50).join())
        .hasCauseInstanceOf(BotException.Timeout.class);
    assertThat(here.take(queue, 0, LONG_MS).join()).isEqualTo(ticket("é"));

    // Whether or not the ticket was on its way, a take that is cancelled leaves it for another.
    for (int i = 0; i < 50; i++) {
      here.place(queue, 0, ticket("" + i)).join();
      CompletableFuture<Datum> take = there.take(queue, 0, LONG_MS);
      assertThat((take.cancel(false) ? there.take(queue, 1, LONG_MS) : take).join())
          .isEqualTo(ticket("" + i));
    }
  }

  @Test
  void aWrongPasswordIsNamedButNotShown() {
    try (NatsServer guarded = new NatsServer("--user", "bots", "--pass", "right")) {
      assertThatThrownBy(() -> RunBus.open(guarded.url().replace("//", "//bots:guess@"), "test"))
          .hasMessageContaining("Authorization")
          .hasMessageNotContaining("guess");
    }
  }

  @Test
  void aRunHasOneLeaderAndOnlyItsNumberOfAgents() throws IOException {
    AgentTimeouts brief = new AgentTimeouts(0, LONG_MS, () -> false);
    assertThatThrownBy(() -> new Follower(bus(), "early", 1, brief))
        .hasMessageContaining("no leader");
    Leader leader = new Leader(bus(), 2, "leader", 1, brief);
    assertThat(follower().idOffset()).isEqualTo(100_000);
    assertThatThrownBy(() -> new Leader(bus(), 2, "second", 1, PATIENT))
        .hasMessageContaining("has a leader already");
    assertThatThrownBy(this::follower).hasMessageContaining("2 agents already");

    assertThat(leader.gather()).as("the follower never got ready").isFalse();
    assertThat(leader.judge(Outcome.empty(), null))
        .filteredOn(check -> !check.passed())
        .extracting(Check::name)
        .containsExactly("every agent came");
  }
}
