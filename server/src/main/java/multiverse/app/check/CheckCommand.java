package multiverse.app.check;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import multiverse.app.check.TestResult.Outcome;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code multiverse.sh check}. */
public final class CheckCommand {
  /** Its flags. */
  public static final class Options {
    public static final List<String> NAMES = List.of("--junit", "--only", "--seed", "--timeout");

    @Option(
        names = "--junit",
        paramLabel = "FILE",
        description = "Write check's results as JUnit XML.")
    @Nullable Path junit;

    @Option(
        names = "--only",
        paramLabel = "TEXT",
        description = "Check only the tests with this in their file or name.")
    String only = "";

    @Option(
        names = "--seed",
        paramLabel = "N",
        description = "What check draws random numbers from (default 1).")
    long seed = 1;

    @Option(
        names = "--timeout",
        paramLabel = "SECONDS",
        description = "The real time that one test may take (default 60).")
    public double timeoutS = 60;

    long timeoutMs() {
      return (long) (timeoutS * 1000);
    }
  }

  /** Classes load during the first hooks, which the usual limit could take for overruns. */
  private static final String HOOK_TIME_LIMIT_S = "5";

  private CheckCommand() {}

  /** Returns true if there were tests, and all passed. A thread of a hung test may live on. */
  public static boolean run(Settings given, Options options)
      throws IOException, InterruptedException {
    Settings settings =
        given
                .get(RoleSettings.HOOK_TIME_LIMIT_MS)
                .equals(Settings.DEFAULTS.get(RoleSettings.HOOK_TIME_LIMIT_MS))
            ? given.with(RoleSettings.HOOK_TIME_LIMIT_MS.key(), HOOK_TIME_LIMIT_S, "check")
            : given;
    String world = settings.get(RoleSettings.WORLD_NAME);
    if (options.junit != null) {
      // An earlier run's report must not stand for one that is cut short.
      Files.createDirectories(options.junit.toAbsolutePath().resolve("..").normalize());
      String unfinished = "the check did not finish";
      JUnitReport.write(
          options.junit,
          world,
          List.of(TestResult.notRun("check", "(run)", Outcome.ERROR, unfinished)));
    }
    TestLog.takeOver();

    List<TestResult> results = new ArrayList<>();
    WorldCheck check =
        new WorldCheck(
            settings,
            options,
            result -> {
              results.add(result);
              print(result);
            });
    Thread failOnExit = new Thread(CheckCommand::haltUnfinished);
    Runtime.getRuntime().addShutdownHook(failOnExit);
    try {
      check.run();
    } finally {
      Runtime.getRuntime().removeShutdownHook(failOnExit);
    }
    if (options.junit != null) {
      JUnitReport.write(options.junit, world, results);
    }
    long passed = TestResult.count(results, Outcome.PASSED);
    System.out.printf("%d of %d passed%n", passed, results.size());
    return passed > 0 && passed == results.size();
  }

  /** A script that ends the process, even with code 0, has not passed. */
  private static void haltUnfinished() {
    System.err.println("multiverse.sh: the check was ended before it had finished");
    Runtime.getRuntime().halt(1);
  }

  private static void print(TestResult result) {
    System.out.printf(
        Locale.ROOT,
        "%-7s %s %s (%.1f s)%n",
        result.outcome() == Outcome.PASSED ? "ok" : result.outcome(),
        result.file(),
        result.name(),
        result.seconds());
    if (result.outcome() != Outcome.PASSED) {
      System.out.print(result.problem().indent(8));
      result.log().forEach(line -> System.out.print(("log: " + line).indent(8)));
    }
  }
}
