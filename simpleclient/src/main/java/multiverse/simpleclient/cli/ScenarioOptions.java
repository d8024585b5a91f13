package multiverse.simpleclient.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import multiverse.simpleclient.runner.Load;
import multiverse.simpleclient.scenario.Scenarios;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose scenarios. */
public final class ScenarioOptions {
  private static final Pattern WEIGHTED = Pattern.compile("(.+):(\\d+\\.?\\d*)");

  @Option(
      names = "--scenario",
      paramLabel = "FILE[:WEIGHT]",
      description = "Run N copies of this instead of walkers. Several share N by weight.")
  private List<String> scenarios = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "key=value",
      description = "For the scenarios' swarm.get(). Repeatable.")
  private Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--repeat",
      paramLabel = "N|forever",
      description = "How often each copy runs (default 1).")
  private @Nullable String repeats;

  public boolean hasScenarios() {
    Validate.isTrue(
        !scenarios.isEmpty() || (settings.isEmpty() && repeats == null),
        "--set and --repeat need --scenario");
    return !scenarios.isEmpty();
  }

  /** Throws ScriptException. */
  public Load load(Setup setup, Consumer<String> notices) {
    Scenarios load =
        new Scenarios(
            scenarios.stream().map(ScenarioOptions::weighted).toList(),
            settings,
            repeats(),
            setup.seed,
            setup.coordinator);
    setup.summarisers.add(
        (outcome, summary) ->
            load.unreadSettings()
                .forEach(key -> notices.accept("no scenario asked for --set " + key)));
    return load;
  }

  private long repeats() {
    String text = Objects.requireNonNullElse(repeats, "1");
    Validate.isTrue(
        text.matches("forever|[1-9]\\d{0,15}"), "--repeat takes a number above zero, or forever");
    return text.equals("forever") ? Long.MAX_VALUE : Long.parseLong(text);
  }

  private static Scenarios.Weighted weighted(String text) {
    Matcher parts = WEIGHTED.matcher(text);
    double weight = parts.matches() ? Double.parseDouble(parts.group(2)) : 1;
    Validate.isTrue(weight > 0, "the weight in %s must be above zero", text);
    return new Scenarios.Weighted(Path.of(parts.matches() ? parts.group(1) : text), weight);
  }
}
