package multiverse.simpleclient.bench;

import java.util.List;
import multiverse.simpleclient.MultiSimple;
import multiverse.simpleclient.cli.Setup;
import multiverse.simpleclient.runner.Interruption;

/** Fills a world with instances, and adds what that took to the run in which they stand idle. */
final class InstanceLoad implements Setup.Part {
  private final int count;
  private double atFiftyMs = Double.NaN;
  private double atCountMs = Double.NaN;

  InstanceLoad(int count) {
    this.count = count;
  }

  /** Returns the exit code of the run that makes them. */
  int create(BenchWorld world, Interruption interruption) {
    return MultiSimple.run(
        List.of(
            "1",
            "--login=" + world.loginAddress(),
            "-a=1",
            "--no-census",
            "--scenario=" + Workload.benchmarkFile("instances_bot.py"),
            "--set=instances=" + count),
        interruption,
        setup -> {
          setup.maxLagMs = Double.POSITIVE_INFINITY;
          setup.summarisers.add(
              (outcome, summary) -> {
                atFiftyMs = summary.figure("create_at_50.p50_ms");
                atCountMs = summary.figure("create_at_n.p50_ms");
              });
        });
  }

  @Override
  public void addTo(Setup setup) {
    setup.summarisers.add(
        (outcome, summary) -> {
          summary.put("instances", count);
          summary.put("create_at_50_ms", atFiftyMs);
          summary.put("create_at_n_ms", atCountMs);
        });
  }
}
