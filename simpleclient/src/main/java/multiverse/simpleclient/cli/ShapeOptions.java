package multiverse.simpleclient.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.runner.Shape;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how many bots run, and for how long. */
public final class ShapeOptions {
  private static final long SEARCH_WARM_UP_MS = 10_000;
  private static final long SEARCH_DURATION_MS = 20_000;

  @Option(names = "--count", paramLabel = "N", description = "The same as N.")
  private @Nullable Integer count;

  @Option(
      names = "--duration",
      paramLabel = "SECONDS",
      converter = Durations.class,
      description = "Run this long after the ramp; also as 5m, 12h or 3d (default: until Ctrl-C).")
  private @Nullable Long durationMs;

  @Option(
      names = "--warmup",
      paramLabel = "SECONDS",
      converter = Durations.class,
      description = "Wait this long after the ramp before measuring.")
  private @Nullable Long warmUpMs;

  @Option(
      names = "--login-rate",
      paramLabel = "N",
      description =
          "Start at most this many a second (default: as fast as the server admits them).")
  private double startsPerS = Double.POSITIVE_INFINITY;

  @Option(
      names = "--seconds-between",
      paramLabel = "SECONDS",
      converter = Durations.class,
      description = "The same, as a pause between starts.")
  private long betweenMs;

  @Option(
      names = "--stages",
      paramLabel = "SECONDS:N",
      split = ",",
      description =
          "Instead of N: go to each number over each time. 30:500,2m:500,0:2000,20:2000 ramps, holds and spikes.")
  private List<String> stages = new ArrayList<>();

  @Option(names = "--max-errors", paramLabel = "N", description = "Stop after this many errors.")
  private long maxErrors = Long.MAX_VALUE;

  @Option(
      names = "--find-limit",
      paramLabel = "MAX",
      arity = "0..1",
      fallbackValue = "999999",
      description =
          "From N, raise the load until a threshold breaks (default: delay_p99_ms<=250), and report the largest that held. Each run has 10 s of warm-up and 20 s of measuring, unless you say otherwise.")
  private @Nullable Integer limitToFind;

  /** The most copies that a search may try, or null for a single run. */
  public @Nullable Integer limitToFind() {
    Validate.isTrue(
        limitToFind == null || (limitToFind > 0 && stages.isEmpty()),
        "--find-limit needs a number above zero, and does not go with --stages");
    return limitToFind;
  }

  public @Nullable Integer count() {
    return count;
  }

  public boolean hasStages() {
    return !stages.isEmpty();
  }

  /** Scenarios may be over before the ramp is, so they are measured from the start. */
  public Shape shape(int copies, boolean ofScenarios) {
    List<Shape.Stage> parsed = stages.stream().map(ShapeOptions::stage).toList();
    int most = parsed.stream().mapToInt(Shape.Stage::copies).max().orElse(copies);
    Validate.isTrue(
        most >= 1 && most < Account.BLOCK_SIZE,
        "the number of bots must be from 1 to %d",
        Account.BLOCK_SIZE - 1);
    Validate.isTrue(startsPerS >= 0.001, "--login-rate must be at least 0.001");
    Validate.isTrue(maxErrors > 0, "--max-errors must be above zero");
    Shape shape =
        new Shape(
            most,
            parsed,
            Math.min(startsPerS, 1000.0 / betweenMs),
            ofScenarios && warmUpMs == null && limitToFind == null,
            Objects.requireNonNullElse(warmUpMs, limitToFind == null ? 0 : SEARCH_WARM_UP_MS),
            Objects.requireNonNullElse(
                durationMs, limitToFind == null ? Shape.FOREVER : SEARCH_DURATION_MS),
            maxErrors);
    Validate.isTrue(
        shape.durationMs() >= shape.stagesMs() - shape.warmUpMs(),
        "--duration would end the run before its last stage: leave it out");
    Validate.isTrue(
        parsed.isEmpty() || shape.warmUpMs() == 0 || shape.warmUpMs() < shape.stagesMs(),
        "--warmup lasts as long as the stages, which leaves nothing to measure");
    return shape;
  }

  private static Shape.Stage stage(String text) {
    Validate.isTrue(text.matches("[^:]+:\\d{1,9}\\s*"), "the stage \"%s\" is not SECONDS:N", text);
    return new Shape.Stage(
        new Durations().convert(StringUtils.substringBefore(text, ':')),
        Integer.parseInt(StringUtils.substringAfter(text, ':').strip()));
  }
}
