package multiverse.simpleclient.cli;

import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.runner.RunBots;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how the bots run and what they check. */
public final class MeasureOptions implements Setup.Part {
  /** Up to this many bots all check their views, which costs the square of their number. */
  private static final int MAX_ALL_OBSERVING = 200;

  private static final int SAMPLED_OBSERVERS = 20;
  private static final int BOTS_PER_THREAD = 1_000;
  private static final int MAX_THREADS = 256;

  @Option(
      names = "--observers",
      paramLabel = "N",
      description =
          "Bots that check their views throughout, while the others take turns (default: all of up to 200, or else 20). A run with none checks nothing, and fails.")
  private @Nullable Integer observers;

  @Option(
      names = "--bytes-only",
      description =
          "A scenario's other bots have no view and hear no chat, which is much cheaper. Without a scenario this is so anyway.")
  private boolean bytesOnly;

  @Option(
      names = "--no-census",
      description = "Do not ask the world managers about mobs and strangers.")
  private boolean noCensus;

  @Option(
      names = "--expect-outages",
      description =
          "The test stops or restarts servers on purpose. Outages and lost links are then counted, and excuse what looks wrong while they last. Without it they fail the run.")
  private boolean expectsOutages;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "The same seed gives the same walks and draws (default 0).")
  private long seed;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Event loops (default: one for 1,000 bots, up to half the cores).")
  private @Nullable Integer threads;

  @Option(
      names = "--log-bot",
      paramLabel = "ID",
      split = ",",
      description = "Log all that this bot does. Ids count from 1.")
  private Set<Integer> logged = new HashSet<>();

  public RunBots.Rules roster(int copies, boolean ofScenarios, IntFunction<Account> accounts) {
    Validate.isTrue(observers == null || observers >= 0, "--observers cannot be negative");
    return new RunBots.Rules(
        1,
        accounts,
        Objects.requireNonNullElse(
            observers, copies <= MAX_ALL_OBSERVING ? MAX_ALL_OBSERVING : SAMPLED_OBSERVERS),
        bytesOnly || !ofScenarios);
  }

  @Override
  public void addTo(Setup setup) {
    int byLoad =
        Math.min(
            1 + setup.shape.copies() / BOTS_PER_THREAD,
            Runtime.getRuntime().availableProcessors() / 2);
    int loops = Objects.requireNonNullElse(threads, Math.max(1, byLoad));
    Validate.isTrue(
        loops >= 1 && loops <= MAX_THREADS, "--threads must be from 1 to %d", MAX_THREADS);
    setup.bots.threads(loops).verbose(logged::contains);
    setup.seed = seed;
    setup.asksForCensus = !noCensus;
    setup.expectsOutages = expectsOutages;
  }
}
