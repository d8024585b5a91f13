package multiverse.simpleclient.cli;

import java.io.IOException;
import java.util.Objects;
import multiverse.simpleclient.report.verdict.LimitSearch;
import multiverse.simpleclient.report.verdict.Summary;
import multiverse.simpleclient.report.verdict.SummaryText;
import multiverse.simpleclient.report.verdict.Verdict;
import multiverse.simpleclient.runner.Interruption;

/** {@code --find-limit}: runs a load at one size after another, and keeps the largest that held. */
public final class LimitFinder {
  /** Makes one run of that size. */
  @FunctionalInterface
  public interface Trials {
    Trial run(int copies) throws IOException;
  }

  private LimitFinder() {}

  /**
   * Returns the trial to report: the largest that held, or the one that left the search without an
   * answer.
   */
  public static Trial find(LimitSearch search, Trials trials, Interruption interruption)
      throws IOException {
    Trial kept = null;
    String bound = null;
    while (bound == null) {
      int copies = search.next();
      Trial trial = trials.run(copies);
      Verdict verdict = trial.result().verdict();
      System.out.println(copies + ": " + verdict.describe());
      // After a signal the next run is cut short, if this one was not.
      boolean counts =
          verdict.kind() == Verdict.Kind.PASSED
              || (verdict.kind() == Verdict.Kind.FAILED && !interruption.hasCome());
      if (counts) {
        search.record(verdict.kind() == Verdict.Kind.PASSED);
      }
      if (search.held() == 0 || search.held() == copies || !counts) {
        kept = trial;
      }
      if (!counts) {
        bound = "the run of " + copies + " settled nothing, so the limit may be higher";
      } else if (search.next() == 0) {
        bound =
            search.broke() == 0
                ? "that is the most that could be tried"
                : search.broke() + " did not";
      }
    }
    Summary summary = Objects.requireNonNull(kept).result().summary();
    summary.put("limit", search.held());
    summary.put("first_broken", search.broke() == 0 ? Double.NaN : search.broke());
    System.out.println();
    System.out.print(SummaryText.of(kept.result()));
    System.out.println("The largest load that held is " + search.held() + "; " + bound);
    return kept;
  }
}
