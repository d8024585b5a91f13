package multiverse.app.check;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import multiverse.app.check.TestResult.Outcome;
import multiverse.app.process.ProcessSettings;
import multiverse.script.ScriptException;
import multiverse.scripting.jython.TestedWorld;
import multiverse.settings.Settings;

/**
 * Finds a world's tests and runs them, one after another. All Python code runs on a thread of its
 * own, which is abandoned if it hangs.
 */
final class WorldCheck {
  private static final String LOADING = "(loading)";

  /** The first world of a process loads classes for some seconds. That is no test's time. */
  private static final long MIN_SETUP_MS = 120_000;

  private record Test(String file, String name, TestedWorld.Test body) {}

  private final Path folder;
  private final Settings settings;
  private final CheckCommand.Options options;
  private final Consumer<TestResult> results;
  private final ExecutorService scriptThread =
      Executors.newSingleThreadExecutor(work -> new Thread(work, "check"));
  private boolean hung;

  /** Throws SettingException if there is no such world. */
  WorldCheck(Settings settings, CheckCommand.Options options, Consumer<TestResult> results) {
    this.settings = settings;
    this.options = options;
    this.results = results;
    folder = ProcessSettings.worldFolder(settings).toAbsolutePath().normalize();
  }

  void run() throws IOException, InterruptedException {
    List<Path> files = testFiles();
    if (files.isEmpty()) {
      reportNoTests("there is no test_*.py in " + folder);
      return;
    }
    TestedWorld world;
    try {
      world =
          within(
              Math.max(MIN_SETUP_MS, options.timeoutMs()),
              () -> new TestedWorld(folder, settings.get(ProcessSettings.WORLD_FILE)));
    } catch (ExecutionException | TimeoutException e) {
      results.accept(TestResult.notRun("world.py", LOADING, Outcome.ERROR, describe(e)));
      return;
    }
    List<Test> tests = new ArrayList<>();
    for (Path file : files) {
      if (!hung) {
        tests.addAll(load(world, file));
      }
    }
    List<Test> chosen =
        tests.stream()
            .filter(test -> (test.file + " " + test.name).contains(options.only))
            .toList();
    if (chosen.isEmpty() && !tests.isEmpty()) {
      reportNoTests("no test has \"" + options.only + "\" in its file or name");
    }
    for (Test test : chosen) {
      results.accept(
          hung
              ? TestResult.notRun(test.file, test.name, Outcome.SKIPPED, "an earlier test hung")
              : runInFreshWorld(world, test));
    }
  }

  private void reportNoTests(String why) {
    results.accept(TestResult.notRun("test_*.py", LOADING, Outcome.ERROR, why));
  }

  private List<Path> testFiles() throws IOException {
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return all.filter(file -> String.valueOf(file.getFileName()).matches("(?i)test_.*\\.py"))
          .filter(file -> !("/" + folder.relativize(file)).contains("/."))
          .sorted()
          .toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private List<Test> load(TestedWorld world, Path file) throws InterruptedException {
    String name = folder.relativize(file).toString();
    try {
      return within(options.timeoutMs(), () -> world.testsIn(file)).entrySet().stream()
          .map(test -> new Test(name, test.getKey(), test.getValue()))
          .toList();
    } catch (ExecutionException | TimeoutException e) {
      results.accept(TestResult.notRun(name, LOADING, Outcome.ERROR, describe(e, world)));
      return List.of();
    }
  }

  private TestResult runInFreshWorld(TestedWorld world, Test test) throws InterruptedException {
    Stopwatch watch = Stopwatch.createStarted();
    List<String> problems = new ArrayList<>();
    Outcome outcome = Outcome.ERROR;
    try (TestLog log = new TestLog()) {
      try {
        TestCluster cluster =
            within(Math.max(MIN_SETUP_MS, options.timeoutMs()), () -> start(world, log));
        problems.addAll(within(options.timeoutMs(), () -> play(test, cluster)));
        outcome = problems.isEmpty() ? Outcome.PASSED : Outcome.ERROR;
      } catch (ExecutionException | TimeoutException e) {
        problems.add(describe(e, world));
        if (e.getCause() instanceof ScriptException fault && TestedWorld.isAssertion(fault)) {
          outcome = Outcome.FAILED;
        }
      }
      if (!log.errors().isEmpty()) {
        // Whatever the test ran into afterwards most likely follows from these.
        problems.addAll(0, log.errors());
        outcome = Outcome.ERROR;
      }
      return new TestResult(
          test.file,
          test.name,
          outcome,
          String.join("\n", problems),
          List.copyOf(log.lines()),
          watch.elapsed(TimeUnit.MILLISECONDS) / 1000.0);
    }
  }

  private TestCluster start(TestedWorld world, TestLog log) {
    world.seedRandom(options.seed);
    TestCluster cluster = new TestCluster(world.source(), settings, options.seed, log);
    cluster.start();
    return cluster;
  }

  /** Returns what the audit of the ledger finds afterwards. */
  private static List<String> play(Test test, TestCluster cluster) throws SQLException {
    try (cluster) {
      test.body.run(cluster);
      return cluster.ledgerFaults();
    }
  }

  private <T> T within(long limitMs, Callable<T> work)
      throws InterruptedException, ExecutionException, TimeoutException {
    try {
      return scriptThread.submit(work).get(limitMs, TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      hung = true;
      throw new TimeoutException("still running after " + limitMs / 1000.0 + " s");
    }
  }

  private static String describe(Exception failure, TestedWorld world) {
    return describe(failure) + (failure instanceof TimeoutException ? world.currentCalls() : "");
  }

  private static String describe(Exception failure) {
    Throwable cause = failure.getCause();
    if (cause instanceof ScriptException fault) {
      return TestedWorld.describe(fault);
    }
    return cause == null
        ? String.valueOf(failure.getMessage())
        : Throwables.getStackTraceAsString(cause);
  }
}
