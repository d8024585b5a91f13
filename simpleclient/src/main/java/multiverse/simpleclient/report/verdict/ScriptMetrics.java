package multiverse.simpleclient.report.verdict;

import com.google.gson.Gson;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.runner.Outcome;

/** How often the world's hooks and behaviours failed during a run, by the servers' own count. */
final class ScriptMetrics {
  static final String KEY = "script_faults";

  private static final int MAX_NAMED = 5;

  private final Sample total;
  private final Map<String, Long> byHook = new LinkedHashMap<>();

  ScriptMetrics(Outcome outcome) {
    total = outcome.total();
    total.counters(Names.SERVER_SCRIPT_FAULTS).entrySet().stream()
        .filter(hook -> hook.getValue() > 0)
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .forEach(hook -> byHook.put(hook.getKey(), hook.getValue()));
  }

  void addTo(Summary summary) {
    summary.put(KEY, isKnown() ? (double) faults() : Double.NaN);
    summary.json().add(KEY + "_by_hook", new Gson().toJsonTree(byHook));
  }

  /** None if the servers did not say, or if a threshold of the user's takes its place. */
  List<Check> checks(List<Criterion> criteria) {
    return isKnown() && !Threshold.isGiven(KEY, criteria)
        ? List.of(new Check("no hook of the world failed", faults() == 0, describe()))
        : List.of();
  }

  /** What a run may pass in spite of. Bots without the bot key get no figures. */
  List<String> allowances() {
    if (!isKnown()) {
      return List.of("unchecked hooks, since no figures came from the servers");
    }
    return faults() == 0 ? List.of() : List.of("script faults within their threshold: " + faults());
  }

  String describe() {
    if (!isKnown()) {
      return "the world's script was not checked, since no figures came from the servers";
    }
    long faults = faults();
    return faults == 0
        ? "the world's script never failed"
        : "the world's script failed %s: %s%s (the server's log has the tracebacks)"
            .formatted(
                faults == 1 ? "once" : faults + " times",
                byHook.entrySet().stream()
                    .limit(MAX_NAMED)
                    .map(hook -> hook.getValue() + " in " + hook.getKey())
                    .collect(Collectors.joining(", ")),
                byHook.size() > MAX_NAMED
                    ? ", and in " + (byHook.size() - MAX_NAMED) + " more"
                    : "");
  }

  long faults() {
    return total.sum(Names.SERVER_SCRIPT_FAULTS);
  }

  private boolean isKnown() {
    return !total.counters(Names.SERVER_UPTIME_MS).isEmpty();
  }
}
