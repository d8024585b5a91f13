package multiverse.simpleclient.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.cli.Setup;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.report.verdict.Result;
import multiverse.simpleclient.runner.LoadRun;
import multiverse.simpleclient.runner.RunBots;
import multiverse.simpleclient.runner.RunListener;
import multiverse.simpleclient.runner.Shape;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which copies may be still going when a run ends. In the sources, " / " ends a line. */
class UnfinishedTest {
  private static final long FOREVER = Long.MAX_VALUE;

  @TempDir Path folder;

  /** The source follows {@code def run(swarm):}, so its first line is the file's second. */
  private Result run(String source, long repeats, boolean timed) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("s.py"),
            "def run(swarm):\n " + source.replace(" // ", "\n").replace(" / ", "\n ") + "\n");
    long durationMs = timed ? 0 : Shape.FOREVER;
    Setup setup =
        new Setup(
            new BotOptions(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
            new Shape(1, List.of(), Double.POSITIVE_INFINITY, true, 0, durationMs, FOREVER),
            new RunBots.Rules(1, Account::of, 0, false));
    // The scenario says when it has come far enough, so that no test depends on its speed.
    var ready = setup.coordinator.take("ready", -1, 60_000);
    setup.listeners.add(
        new RunListener() {
          @Override
          public void onStart(LoadRun run) {
            if (!timed) {
              ready.thenRun(() -> run.stop("it was told to stop"));
            }
          }

          @Override
          public boolean isRamping() {
            return !ready.isDone();
          }
        });
    return setup.run(
        new Scenarios(
            List.of(new Scenarios.Weighted(file, 1)), Map.of(), repeats, 0, setup.coordinator));
  }

  private static String withCue(String source) {
    return source.replace("CUE", "swarm.spawn(swarm.place('ready', 1))");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          3 | 1     | true  | CUE / yield swarm.sleep(3600) / assert False
          3 | 1     | true  | CUE / yield swarm.sleep(3600); assert False
          3 | 1     | true  | CUE / yield swarm.take('q', timeout=None)
          3 | 1     | true  | CUE / yield swarm.sleep(3600), swarm.take('q', timeout=None)
          3 | 99    | true  | CUE / yield swarm.sleep(3600)
          3 | -1    | true  | CUE / yield swarm.take('q', timeout=None) / assert False
          4 | 1     | true  | CUE / while swarm.number == 0: /  yield swarm.sleep(0.001) / assert False
          4 | -1    | true  | CUE / while swarm.number == 0: /  yield swarm.sleep(0.001) / assert False
          4 | 1     | true  | CUE / while True: /  yield swarm.sleep(3600) /  assert False
          6 | 1     | true  | yield idle(swarm) / assert False // def idle(swarm): / CUE / yield swarm.sleep(3600)
          6 | 1     | true  | yield [check(swarm)] // def check(swarm): / CUE / pass / yield swarm.sleep(3600) / assert 0
          5 | 1     | true  | assert False // def setup(swarm): / CUE / yield swarm.sleep(3600)
          3 | 1     | false | CUE / yield swarm.sleep(3600)
          4 | 1     | false | for n in xrange(9999999): /  if n == 1: CUE /  yield swarm.sleep(0.001)
          """)
  void aCopyWithSomethingLeftToDoFailsAtTheLineWhereItWaits(
      int line, long repeats, boolean timed, String source) throws IOException {
    Result result = run(withCue(source), repeats < 0 ? FOREVER : repeats, timed);

    assertThat(result.outcome().total().failures())
        .singleElement()
        .extracting(Failure::describe)
        .asString()
        .contains("s.py:" + line + ": ", "still waiting");
    assertThat(result.verdict().describe()).contains("FAILED", "1 error", "s.py:" + line + ": ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1  | true  | CUE / yield swarm.sleep(3600)
          1  | true  | CUE / with swarm.scope('idle'): /  yield swarm.sleep(3600), swarm.sleep(3600)
          1  | false | CUE / yield swarm.sleep(float('inf'))
          1  | false | while True: /  yield swarm.sleep(0.001) /  CUE
          1  | true  | for n in xrange(9999999): /  yield swarm.sleep(0.001) /  CUE
          1  | true  | yield go(swarm) // def go(swarm): / while 1: /  yield swarm.sleep(0.001) /  CUE
          -1 | true  | yield swarm.sleep(0.001) / CUE
          -1 | false | for n in range(9): /  yield swarm.sleep(0.001) / CUE
          """)
  void aCopyThatGoesOnUntilTheEndByDesignPasses(long repeats, boolean timed, String source)
      throws IOException {
    Result result = run(withCue(source), repeats < 0 ? FOREVER : repeats, timed);

    assertThat(result.outcome().total().failures()).isEmpty();
  }

  @Test
  void aRepeatThatHangsWhereEarlierOnesDidNotFails() throws IOException {
    Result result =
        run(
            withCue(
                """
                swarm.turn += 1
                 yield swarm.take('q', timeout=None) if swarm.turn == 9 else None
                def setup(swarm):
                 swarm.turn = 0
                 swarm.spawn(outwait(swarm, swarm.time()))
                def outwait(swarm, began):
                 while swarm.turn < 9:
                  yield swarm.sleep(0.001)
                 yield swarm.sleep(max(3.1, 11 * (swarm.time() - began)))
                 CUE
                """),
            FOREVER,
            true);

    assertThat(result.outcome().total().failures())
        .singleElement()
        .extracting(Failure::describe)
        .asString()
        .contains("s.py:3: ", "still waiting");
  }
}
