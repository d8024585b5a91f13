package multiverse.simpleclient.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import multiverse.simpleclient.report.verdict.Baseline;
import multiverse.simpleclient.report.verdict.JUnitXml;
import multiverse.simpleclient.report.verdict.Threshold;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what passes, and where the result goes. */
public final class VerdictOptions implements Setup.Part {
  @Option(
      names = "--threshold",
      paramLabel = "TEST",
      description =
          "Fail unless this is met, as in 'delay_p99_ms<250' or 'login.errors==0'. Repeatable.")
  private List<String> thresholds = new ArrayList<>();

  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      description = "Fail if the run is worse than this earlier --json.")
  private @Nullable Path baseline;

  @Option(
      names = "--tolerance",
      paramLabel = "PERCENT",
      description = "How much worse than the baseline passes (default 25).")
  private double tolerancePercent = 25;

  @Option(
      names = "--max-lag",
      paramLabel = "MS",
      description = "Bots that run later than this make the run invalid (default 100).")
  private double maxLagMs = 100;

  @Option(names = "--json", paramLabel = "FILE", description = "Write the summary as JSON.")
  private @Nullable Path json;

  @Option(names = "--junit", paramLabel = "FILE", description = "Write the verdict as JUnit XML.")
  private @Nullable Path junit;

  public boolean hasThresholds() {
    return !thresholds.isEmpty();
  }

  @Override
  public void addTo(Setup setup) throws IOException {
    Validate.isTrue(
        tolerancePercent >= 0 && maxLagMs > 0,
        "--tolerance cannot be negative, and --max-lag must be above zero");
    thresholds.forEach(text -> setup.criteria.add(Threshold.parse(text)));
    setup.maxLagMs = maxLagMs;
    if (baseline != null) {
      Baseline earlier = new Baseline(baseline, tolerancePercent);
      Validate.isTrue(
          earlier.clients() == setup.shape.copies(),
          "%s is of a run with N = %d, so it says nothing about %d",
          baseline,
          earlier.clients(),
          setup.shape.copies());
      setup.criteria.add(earlier);
    }
    if (json != null) {
      Path file = Setup.writable(json);
      setup.writers.add(result -> Files.writeString(file, result.summary().toJson() + "\n"));
    }
    if (junit != null) {
      setup.writers.add(new JUnitXml(Setup.writable(junit)));
    }
  }
}
