package multiverse.simpleclient.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import multiverse.script.ScriptException;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.cli.Setup;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.report.verdict.Result;
import multiverse.simpleclient.report.verdict.Verdict;
import multiverse.simpleclient.runner.RunBots;
import multiverse.simpleclient.runner.Shape;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The runner's side of scenarios, which needs no world. */
class ScenarioTest {
  @TempDir Path folder;

  private Scenarios.Weighted scenario(String name, String source, double weight)
      throws IOException {
    return new Scenarios.Weighted(Files.writeString(folder.resolve(name), source), weight);
  }

  private static Result run(Shape shape, long repeats, Scenarios.Weighted... mix) {
    Setup setup =
        new Setup(
            new BotOptions(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
            shape,
            new RunBots.Rules(1, Account::of, 0, false));
    return setup.run(
        new Scenarios(
            List.of(mix),
            Map.of("count", "3", "word", "héllo", "on", "True"),
            repeats,
            0,
            setup.coordinator));
  }

  private static Shape shape(int copies, long durationMs, long maxErrors) {
    return new Shape(copies, List.of(), Double.POSITIVE_INFINITY, true, 0, durationMs, maxErrors);
  }

  private Result run(int copies, long repeats, String source) throws IOException {
    return run(shape(copies, 60_000, Long.MAX_VALUE), repeats, scenario("s.py", source, 1));
  }

  private static void assertPassed(Result result, int times) {
    assertThat(result.outcome().total().failures()).isEmpty();
    assertThat(result.summary().figure("scenarios_passed")).isEqualTo(times);
  }

  @Test
  void generatorsNestRunTogetherReturnAndCatch() throws IOException {
    Result result =
        run(
            1,
            1,
            """
        from java.util.concurrent import CompletableFuture

        def double(swarm, number):
            yield swarm.sleep(0.01)
            raise Return(2 * number)

        def run(swarm):
            a, b = yield double(swarm, 1), double(swarm, swarm.get("count", 0))
            assert (a, b) == (2, 6) and swarm.get("word") == "héllo" and swarm.get("on", False) is True
            try:
                with swarm.scope("waiting"):
                    yield swarm.take("nothing", timeout=0.01)
                assert False
            except Timeout as late:
                assert "nothing" in str(late)
            answer = yield swarm.bot().timed("service", CompletableFuture.supplyAsync(lambda: 42))
            assert answer == 42
            for number in range(5000):
                answer = yield CompletableFuture.completedFuture(number)
                assert answer == number
        """);

    assertPassed(result, 1);
    assertThat(result.summary().figure("waiting.errors")).isEqualTo(1);
    assertThat(result.summary().figure("service.count")).isEqualTo(1);
  }

  @Test
  void setupAndTeardownRunOnceAroundTheRepeats() throws IOException {
    Result result =
        run(
            2,
            3,
            """
        calls = []
        def setup(swarm):
            calls.append("setup")
        def run(swarm):
            calls.append(swarm.bot().id <= 2)
            yield swarm.sleep(0)
        def teardown(swarm):
            with swarm.scope("teardown"):
                yield swarm.sleep(0)
                assert calls == ["setup", True, True, True], calls
        """);

    assertPassed(result, 6);
    assertThat(result.summary().figure("teardown.count")).isEqualTo(2);
  }

  @Test
  void ticketsGoToOthersAndRolesGoRound() throws IOException {
    Result result =
        run(
            6,
            1,
            """
        def run(swarm):
            role = yield swarm.role("tank", "healer", "healer")
            with swarm.scope(role):
                queue = "pair %d" % (swarm.number // 2)
                yield swarm.place(queue, {"from": swarm.number, "list": [1, "é"]})
                ticket = yield swarm.take(queue)
                assert ticket == {"from": swarm.number ^ 1, "list": [1, "é"]}, ticket
        """);

    assertPassed(result, 6);
    assertThat(result.summary().figure("tank.count")).isEqualTo(2);
    assertThat(result.summary().figure("healer.count")).isEqualTo(4);
  }

  @Test
  void scenariosShareTheCopiesByWeight() throws IOException {
    String source = "def run(swarm): pass";
    Result result =
        run(shape(8, 60_000, 1), 1, scenario("a.py", source, 3), scenario("b.py", source, 1));

    assertThat(result.outcome().total().counters(Names.SCENARIOS_PASSED))
        .isEqualTo(Map.of("a.py", 6L, "b.py", 2L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "swarm.sleep(1) | forgotten yield",
        "pause = swarm.sleep(1) | forgotten yield",
        "assert 1 == 2, 'sums' | AssertionError: sums",
        "yield swarm.take('q', timeout=0) | Timeout: no ticket",
        "yield swarm.bot().say('early') | not in the world",
        "yield swarm.bot().wander() | not in the world",
        "swarm.spawn(swarm.take('q', timeout=0)); yield swarm.sleep(60) | Timeout: no ticket",
        "swarm.bot().on('caht', len) | no event",
        "yield swarm.sleep(-1) | not a number of seconds",
        "yield 5 | cannot yield",
        "yield swarm.bot().until(lambda: [], timeout=0.01) | Timeout: the condition",
        "yield swarm.bot().until(lambda: 1 / 0) | ZeroDivisionError",
        "yield swarm.bot().until(False) | until(lambda:",
        "swarm.bot().until(lambda: 1) | forgotten yield",
        "swarm.get('word', 1) | --set word=héllo"
      })
  void aFailureNamesItsLine(String line, String cause) throws IOException {
    Result result =
        run(
            1,
            1,
            "def run(swarm):\r\n    yield swarm.sleep(0)\r\n    "
                + line
                + "\r\n    yield swarm.sleep(0)\r\n");

    assertThat(result.verdict().kind()).isEqualTo(Verdict.Kind.FAILED);
    assertThat(result.outcome().total().failures())
        .singleElement()
        .extracting(Failure::describe)
        .asString()
        .contains("s.py:3: ", cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "run(swarm) | forgotten yield",
        "time.sleep(1) | swarm.sleep",
        "print(f'{swarm}') | Python 2.7",
        "assert 1 in (yield) | on a line of its own"
      })
  void someMistakesAreFoundBeforeTheRun(String line, String cause) {
    assertThatThrownBy(() -> run(1, 1, "def run(swarm):\n    yield\n    " + line + "\n"))
        .isInstanceOf(ScriptException.class)
        .hasMessageContainingAll("s.py:3: ", cause);
  }

  @Test
  void aFailureShowsAllTheBotsOfItsCopy() throws IOException {
    Result result =
        run(
            1,
            1,
            """
            def run(swarm):
                first, second = swarm.bot(), swarm.bot()
                yield first.timed("cast", swarm.sleep(0))
                yield second.timed("dodge", swarm.sleep(0))
                assert first.state == "in_world"
            """);
    assertThat(result.summary().json().get("failures").toString())
        .containsSubsequence("\"id\":1", "cast", "\"id\":2", "dodge");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pass", "yield swarm.sleep(0)", "yield swarm.role(1)"})
  void aSearchThatFindsNothingDoesNotEndAScenarioAsIfItHadPassed(String before) throws IOException {
    Result result =
        run(
            1,
            1,
            """
            def run(swarm):
                %s
                guard = next(name for name in ["frog"] if name == "guard")
                yield swarm.sleep(0)
                assert False
            """
                .formatted(before));

    assertThat(result.verdict().describe()).contains("s.py:3: ", "StopIteration");
  }

  @Test
  void listenersThatFailTogetherFailOneRunAndLeaveItsTeardownAlone() throws IOException {
    Result result =
        run(
            1,
            1,
            """
            def run(swarm):
                bot = swarm.bot()
                for unused in range(3):
                    bot.on("state", lambda state: 1 / 0)
                yield bot.login()
            def teardown(swarm):
                yield swarm.sleep(0.05)
                with swarm.scope("teardown"):
                    pass
            """);

    assertThat(result.summary().figure("scenarios_failed")).isEqualTo(1);
    assertThat(result.summary().figure("teardown.count")).isEqualTo(1);
  }

  @Test
  void backgroundWorkThatFailsAsTheScenarioEndsIsNotLost() throws IOException {
    Result result =
        run(
            1,
            1,
            """
            from java.util.concurrent import CompletableFuture
            def check(event):
                yield event
                assert False, "wrong"
            def run(swarm):
                event = CompletableFuture()
                swarm.spawn(check(event))
                yield swarm.sleep(0.01)
                event.complete(1)
            """);

    assertThat(result.verdict().describe()).contains("s.py:4: ", "wrong");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bot.until(never)", "bot.once('state', never), bot.login()"})
  void aConditionThatYieldsIsNotTakenForTrue(String wait) throws IOException {
    Result result =
        run(
            1,
            1,
            """
            def run(swarm):
                def never(*event):
                    yield swarm.sleep(0)
                    raise Return(False)
                bot = swarm.bot()
                yield %s
            """
                .formatted(wait));

    assertThat(result.verdict().describe()).contains("s.py:6: ", "must answer at once");
  }

  @Test
  void aScenarioThatGotNoCopyFailsTheRun() throws IOException {
    String source = "def run(swarm): pass";
    Result result =
        run(shape(2, 60_000, 1), 1, scenario("a.py", source, 10), scenario("b.py", source, 1));

    assertThat(result.verdict().describe()).contains("b.py: no copy ran this scenario");
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "3600, 1"})
  void stagesAreHeldOnlyByCopiesThatAreStillGoing(int sleepS, int completed) throws IOException {
    List<Shape.Stage> stages = List.of(new Shape.Stage(0, 2), new Shape.Stage(1_500, 2));
    Result result =
        run(
            new Shape(2, stages, Double.POSITIVE_INFINITY, true, 0, Shape.FOREVER, 1),
            1,
            scenario("s.py", "def run(swarm): yield swarm.sleep(%d)".formatted(sleepS), 1));

    assertThat(result.summary().figure("completed")).isEqualTo(completed);
  }

  @Test
  void copiesThatNeverStartedFailTheRunButAreNotDropped() throws IOException {
    List<Shape.Stage> stages = List.of(new Shape.Stage(0, 5), new Shape.Stage(200, 5));
    Result result =
        run(
            new Shape(5, stages, 0.001, true, 0, Shape.FOREVER, 1),
            1,
            scenario("s.py", "def run(swarm): yield swarm.sleep(3600)", 1));

    assertThat(result.verdict().describe()).contains("before 4 of its 5 copies had started");
    assertThat(result.summary().figure("dropped")).isZero();
  }

  @Test
  void aRunStopsAfterTooManyErrors() throws IOException {
    Result result =
        run(shape(3, 60_000, 3), Long.MAX_VALUE, scenario("s.py", "def run(swarm): 1 / 0", 1));

    assertThat(result.outcome().endedBy()).contains("3 errors");
  }
}
