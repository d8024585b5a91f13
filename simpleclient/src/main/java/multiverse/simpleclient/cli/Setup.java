package multiverse.simpleclient.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.checker.GroundTruth;
import multiverse.simpleclient.report.verdict.Criterion;
import multiverse.simpleclient.report.verdict.Result;
import multiverse.simpleclient.report.verdict.Summary;
import multiverse.simpleclient.report.verdict.Verdict;
import multiverse.simpleclient.runner.Load;
import multiverse.simpleclient.runner.LoadRun;
import multiverse.simpleclient.runner.Outcome;
import multiverse.simpleclient.runner.RunBots;
import multiverse.simpleclient.runner.RunListener;
import multiverse.simpleclient.runner.Shape;
import multiverse.simpleclient.scenario.Coordinator;
import multiverse.simpleclient.scenario.LocalCoordinator;

/** The parts of one run, while the groups of flags put them together. */
public final class Setup {
  /** A group of flags. Bad ones throw IllegalArgumentException, before any bot starts. */
  @FunctionalInterface
  public interface Part {
    void addTo(Setup setup) throws IOException;
  }

  public final BotOptions bots;
  public final List<RunListener> listeners = new ArrayList<>();

  /** These add keys to the summary, before it is judged. */
  public final List<BiConsumer<Outcome, Summary>> summarisers = new ArrayList<>();

  public final List<Criterion> criteria = new ArrayList<>();
  public final List<Result.Writer> writers = new ArrayList<>();

  public Shape shape;
  public RunBots.Rules roster;

  /** The tickets and roles that scenarios share. */
  public Coordinator coordinator = new LocalCoordinator();

  public long seed;
  public boolean asksForCensus = true;
  public boolean expectsOutages;
  public double maxLagMs = Double.POSITIVE_INFINITY;

  public Setup(BotOptions bots, Shape shape, RunBots.Rules roster) {
    this.bots = bots;
    this.shape = shape;
    this.roster = roster;
  }

  /** Checks now, rather than after a long run, that a result can be written there. */
  public static Path writable(Path file) throws IOException {
    Path folder = Objects.requireNonNullElse(file.toAbsolutePath().getParent(), file);
    Files.createDirectories(folder.toFile().getCanonicalFile().toPath());
    if (Files.isDirectory(file) || !Files.isWritable(Files.exists(file) ? file : folder)) {
      throw new IOException("cannot write to " + file);
    }
    return file;
  }

  /** Runs the load and judges it. The writers have yet to be called. */
  public Result run(Load load) {
    Outcome outcome =
        new LoadRun(
                bots,
                roster,
                new GroundTruth(asksForCensus, expectsOutages),
                shape,
                load,
                listeners)
            .run();
    Summary summary = new Summary(outcome, load.isOfWalkers());
    summarisers.forEach(summariser -> summariser.accept(outcome, summary));
    return Result.of(outcome, summary, Verdict.of(outcome, summary, criteria, maxLagMs));
  }
}
