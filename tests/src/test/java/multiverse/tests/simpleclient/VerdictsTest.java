package multiverse.tests.simpleclient;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.cli.Setup;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.report.verdict.Result;
import multiverse.simpleclient.report.verdict.Verdict;
import multiverse.simpleclient.runner.LoadRun;
import multiverse.simpleclient.runner.Phase;
import multiverse.simpleclient.runner.RunBots;
import multiverse.simpleclient.runner.RunListener;
import multiverse.simpleclient.runner.Shape;
import multiverse.simpleclient.scenario.Scenarios;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import org.junit.jupiter.api.Test;

/** A run tells the truth when the server, or the bots themselves, go wrong. */
class VerdictsTest extends BotsInAWorld {
  @Test
  void aProxyThatDropsUpdatesIsCaughtForBotsAndForMobs() throws IOException {
    LossyTransport transport = new LossyTransport();
    Setup setup =
        new Setup(
            new BotOptions(world.loginAddress()).transport(transport),
            new Shape(
                2, List.of(), Double.POSITIVE_INFINITY, false, 1_000, Run.PATIENCE.toMillis(), 1),
            new RunBots.Rules(1, id -> Account.of(8000 + id), 2, false));
    setup.listeners.add(
        new RunListener() {
          private LoadRun run;
          private final Set<String> subjects = new HashSet<>();

          @Override
          public void onStart(LoadRun started) {
            run = started;
          }

          @Override
          public void onSample(Phase phase, Sample sample) {
            transport.dropping |= sample.counter(Names.CENSUS_CHECKS) > 0;
            sample
                .failures()
                .forEach(failure -> subjects.add(failure.cause().replaceFirst(" \\d.*", "")));
            if (subjects.size() >= 2) {
              run.stop("two kinds of subject were wrong");
            }
          }
        });
    Path walk =
        Path.of(
            write(
                "market.py",
                """
        def run(swarm):
            bot = swarm.bot()
            yield bot.login()
            yield bot.wander(side=20)

        """));
    Result result =
        setup.run(
            new Scenarios(
                List.of(new Scenarios.Weighted(walk, 1)), Map.of(), 1, 0, setup.coordinator));

    assertThat(result.verdict().kind()).isEqualTo(Verdict.Kind.FAILED);
    assertThat(result.outcome().total().failures())
        .extracting(Failure::cause)
        .anyMatch(cause -> cause.startsWith("mismatch: bot"))
        .anyMatch(cause -> cause.startsWith("mismatch: entity"));
  }

  @Test
  void aStarvedAgentMakesTheRunInvalid() throws Exception {
    Run run =
        world
            .client("multisimple.sh", "10", "--threshold", "delay_p99_ms<100")
            .awaitOutput("measure");
    for (int stall = 0; stall < 4; stall++) {
      Run.signal(run.pid(), "STOP");
      Thread.sleep(1_200);
      Run.signal(run.pid(), "CONT");
      Thread.sleep(100);
    }
    Run.signal(run.pid(), "TERM");

    assertThat(run.exitsWith(3))
        .contains("INVALID: the bots themselves were the bottleneck")
        .doesNotContain("FAILED", "breaks");
  }

  @Test
  void aPauseOfTheServerCountsFromWhenActionsWereDue() throws Exception {
    int seconds = Needs.size(10, 50);
    String paced =
        write(
            "paced.py",
            """
        from java.lang import System

        def run(swarm):
            bot = swarm.bot()
            yield bot.login()
            start = System.nanoTime()
            pace = swarm.pace(0.02)
            print "pacing"
            waits = []
            for turn in range(50 * swarm.get("seconds", 0)):
                yield pace.next()
                yield bot.command("/who")
                waits.append((System.nanoTime() - start) / 1e6 - 20 * turn)
            for rank in 50, 95, 99:
                print "own p%d %f" % (rank, sorted(waits)[len(waits) * rank // 100])
        """);
    Run run =
        bots(
                "1",
                "--scenario",
                paced,
                "--set=seconds=" + seconds,
                "--expect-outages",
                "--json=paced.json")
            .awaitOutput("pacing");

    world.signal("world", "STOP");
    long pauseMs = seconds * 100L;
    try {
      Thread.sleep(pauseMs);
    } finally {
      world.signal("world", "CONT");
    }
    String output = run.succeeds();

    JsonObject who = json("paced.json").getAsJsonObject("actions").getAsJsonObject("/who");
    assertThat(who.get("count").getAsInt()).isEqualTo(50 * seconds);
    // A tenth of the actions fell due in the pause, evenly, so p99 is 0.9 of it and p95 is 0.5.
    assertThat(who.get("p99_ms").getAsDouble()).isGreaterThan(0.85 * pauseMs);
    assertThat(who.get("p95_ms").getAsDouble()).isGreaterThan(0.45 * pauseMs);
    // A busy machine adds to them, so the upper bounds are what the script timed by itself.
    for (int rank : List.of(50, 95, 99)) {
      Matcher own = Pattern.compile("own p" + rank + " ([0-9.]+)").matcher(output);
      assertThat(own.find()).as(output).isTrue();
      assertThat(who.get("p" + rank + "_ms").getAsDouble())
          .as("p%d", rank)
          .isLessThan(1.02 * Double.parseDouble(own.group(1)) + 1);
    }
  }

  @Test
  void everyBotIsAccountedForWhenSomeAreRefusedAndOneHangs() throws Exception {
    int asked = Needs.size(50, 500);
    int admitted = Needs.size(34, 340);
    String hanging =
        write(
            "hanging.py",
            """
        def run(swarm):
            swarm.me = swarm.bot()
            yield swarm.me.login()
            yield swarm.sleep(3600)

        def teardown(swarm):
            if swarm.me.state == "in_world":
                turn = yield swarm.role(*range(1000))
                yield swarm.sleep(0 if turn else 3600)
        """);
    Object limit = world.beans("world").get(PROXY, "MaxConcurrentUsers");
    world.beans("world").set(PROXY, "MaxConcurrentUsers", admitted);
    world.beans("world").set(PROXY, "MaxQueuedLogins", 0);
    try {
      assertThat(
              bots("" + asked, "--scenario", hanging, "--duration=1", "--json=some.json")
                  .exitsWith(1))
          .contains((admitted - 1) + " in_world", "1 failed: hung at exit")
          .containsPattern((asked - admitted) + " failed: .*WORLD_FULL");
    } finally {
      world.beans("world").set(PROXY, "MaxConcurrentUsers", limit);
    }
    assertThat(json("some.json").get("logged_in").getAsInt()).isEqualTo(admitted);
    assertThat(json("some.json").get("dropped").getAsInt()).isEqualTo(asked - admitted + 1);
  }

  @Test
  void aSearchThatIsInterruptedDoesNotPass() throws IOException {
    Run run =
        bots(
                "1",
                "--find-limit",
                "--warmup=0",
                "--duration=1",
                "--threshold=dropped==0",
                "--json=half.json")
            .awaitOutput("1: PASSED");
    Run.signal(run.pid(), "TERM");

    assertThat(run.exitsWith(1))
        .contains("FAILED: the run was cut short", "the limit may be higher");
    assertThat(json("half.json").get("limit").getAsInt()).isPositive();
  }

  @Test
  void aWarmUpMayNotOutlastTheStages() {
    assertThat(bots("--stages=5:2", "--warmup=5").exitsWith(2)).contains("nothing to measure");
  }

  @Test
  void aBotThatOnlyCountsBytesWaitsToHearItsOwnLine() throws IOException {
    String talk =
        write(
            "talk.py",
            """
            def run(swarm):
                observer, counter = swarm.bot(), swarm.bot()
                yield observer.login(), counter.login()
                yield counter.say(u"fine")
                try:
                    yield counter.say(u"two\\nlines")
                    assert False, "a refused line counted as said"
                except BotError as error:
                    assert "refused" in unicode(error), error
            """);

    bots("1", "--scenario", talk, "--bytes-only", "--observers=1").succeeds();
  }

  @Test
  void theSearchReportsTheLargestLoadThatHeld() throws IOException {
    String output =
        bots(
                "2",
                "--find-limit",
                "--warmup=0",
                "--duration=0",
                "--threshold=logged_in<=3",
                "--json=limit.json")
            .succeeds();

    assertThat(output)
        .contains("2: PASSED", "4: FAILED", "The largest load that held is 3; 4 did not");
    assertThat(json("limit.json").get("limit").getAsInt()).isEqualTo(3);
  }
}
