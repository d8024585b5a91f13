package multiverse.simpleclient.report.verdict;

import com.google.gson.Gson;
import java.io.IOException;
import java.util.Locale;
import multiverse.simpleclient.runner.Outcome;

/** A run, summed up and judged. */
public record Result(Outcome outcome, Summary summary, Verdict verdict) {
  /** Puts a result somewhere. */
  @FunctionalInterface
  public interface Writer {
    void write(Result result) throws IOException;
  }

  /** The summary gets the verdict too. */
  public static Result of(Outcome outcome, Summary summary, Verdict verdict) {
    if (verdict.kind() == Verdict.Kind.INVALID) {
      summary.json().addProperty("holds", false);
    }
    summary.json().addProperty("verdict", verdict.kind().name().toLowerCase(Locale.ROOT));
    summary
        .json()
        .add(
            "reasons",
            new Gson().toJsonTree(verdict.reasons().stream().map(Check::finding).toList()));
    return new Result(outcome, summary, verdict);
  }
}
