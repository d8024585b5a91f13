package multiverse.simpleclient.report.verdict;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import multiverse.simpleclient.runner.Outcome;

/** Fails a run that is worse than an earlier one by more than a tolerance. */
public final class Baseline implements Criterion {
  /** Times this close differ by chance, however small they are. */
  private static final double NOISE_MS = 5;

  /** An action's p95 is compared only if it rests on this many. */
  private static final int MIN_ACTIONS = 100;

  private final JsonObject earlier;
  private final double tolerance;

  /** Throws IOException, also for a file that is not a summary. */
  public Baseline(Path file, double tolerancePercent) throws IOException {
    tolerance = tolerancePercent / 100;
    try {
      if (!(JsonParser.parseString(Files.readString(file)) instanceof JsonObject summary)
          || Double.isNaN(Summary.figure(summary, "clients"))) {
        throw new JsonParseException("it has no key \"clients\"");
      }
      earlier = summary;
    } catch (JsonParseException | CharacterCodingException e) {
      throw new IOException(
          file + " is not a summary in UTF-8, as --json writes it: " + e.getMessage(), e);
    }
  }

  /** Figures compare only between runs of one size. Of many agents, this is the leader's N. */
  public int clients() {
    return (int)
        Summary.figure(
            earlier.get("agents") instanceof JsonArray agents
                    && !agents.isEmpty()
                    && agents.get(0) instanceof JsonObject leader
                ? leader
                : earlier,
            "clients");
  }

  @Override
  public List<Check> judge(Outcome outcome, Summary summary) {
    List<String> keys =
        new ArrayList<>(
            List.of("delay_p50_ms", "delay_p99_ms", "bytes_per_client_s", "server_cores"));
    if (earlier.get("actions") instanceof JsonObject actions) {
      actions.keySet().stream()
          .filter(action -> Summary.figure(earlier, action + ".count") >= MIN_ACTIONS)
          .forEach(action -> keys.add(action + ".p95_ms"));
    }
    return keys.stream()
        .filter(key -> !Double.isNaN(Summary.figure(earlier, key)))
        .map(key -> compare(key, summary.figure(key)))
        .toList();
  }

  private Check compare(String key, double now) {
    double before = Summary.figure(earlier, key);
    boolean isTime = key.endsWith("_ms");
    double limit = before + Math.max(before * tolerance, isTime ? NOISE_MS : 0);
    return new Check(
        key + " against the baseline",
        now <= limit,
        "%s is %s, and was %s in the baseline"
            .formatted(
                key,
                Double.isNaN(now) ? "not measured" : Summary.format(now),
                Summary.format(before)),
        isTime && !Double.isNaN(now) ? now - limit : Double.POSITIVE_INFINITY);
  }
}
