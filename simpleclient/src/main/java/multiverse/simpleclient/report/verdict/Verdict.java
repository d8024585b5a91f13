package multiverse.simpleclient.report.verdict;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.runner.Outcome;

/**
 * Whether a run passed, and why.
 *
 * @param allowances the outages, lost links and excuses, in spite of which it may have passed
 */
public record Verdict(Kind kind, List<Check> checks, List<String> allowances) {
  /** A JVM may be late for this long while it loads its classes, which spoils no short run. */
  private static final double START_UP_S = 2;

  /** A scenario may provoke a few corrections on purpose, and do little else. */
  private static final long FEW_CORRECTIONS = 10;

  /** What the run says of the server. */
  public enum Kind {
    PASSED(0),
    FAILED(1),
    /** The bots were the bottleneck, so it says nothing. */
    INVALID(3);

    private final int exitCode;

    Kind(int exitCode) {
      this.exitCode = exitCode;
    }

    public int exitCode() {
      return exitCode;
    }
  }

  /**
   * The bots were the bottleneck if they ran later than the limit for a tenth of the time, or for a
   * hundredth and by enough to account for a time that failed.
   */
  public static Verdict of(
      Outcome outcome, Summary summary, List<Criterion> criteria, double maxLagMs) {
    List<Check> checks = new ArrayList<>(basics(outcome));
    checks.addAll(new ScriptMetrics(outcome).checks(criteria));
    if (!Threshold.isGiven(Names.CORRECTIONS, criteria)) {
      checks.add(moves(outcome.total()));
    }
    criteria.forEach(criterion -> checks.addAll(criterion.judge(outcome, summary)));
    double lagMs = summary.figure("lag_p99_ms");
    boolean starved =
        (summary.figure("lag_p90_ms") > maxLagMs && outcome.lateSeconds(maxLagMs) > START_UP_S)
            || (lagMs > maxLagMs
                && checks.stream().anyMatch(check -> !check.passed() && check.excessMs() <= lagMs));
    Kind kind =
        starved
            ? Kind.INVALID
            : checks.stream().allMatch(Check::passed) ? Kind.PASSED : Kind.FAILED;
    String lag = "their threads ran " + Summary.format(lagMs) + " ms late at p99";
    checks.add(
        0,
        new Check(
            "the bots kept up",
            !starved,
            starved
                ? "the bots themselves were the bottleneck: "
                    + lag
                    + ". Give them more CPU, more --threads or more machines"
                : lag));
    List<String> allowances = new ArrayList<>(new ViewMetrics(outcome).allowances());
    allowances.addAll(new ScriptMetrics(outcome).allowances());
    return new Verdict(kind, List.copyOf(checks), List.copyOf(allowances));
  }

  /** What went wrong. For an invalid run that is only the bots' own slowness. */
  public List<Check> reasons() {
    return kind == Kind.INVALID
        ? checks.subList(0, 1)
        : checks.stream().filter(check -> !check.passed()).toList();
  }

  /** On one line. */
  public String describe() {
    if (kind == Kind.PASSED && !allowances.isEmpty()) {
      return kind + ", with " + String.join("; ", allowances);
    }
    return kind
        + (reasons().isEmpty() ? "" : ": ")
        + reasons().stream().map(Check::finding).collect(Collectors.joining("; "));
  }

  private static List<Check> basics(Outcome outcome) {
    List<Check> checks = new ArrayList<>();
    checks.add(
        new Check(
            "the run went on as planned",
            outcome.shortfall().isEmpty(),
            outcome.shortfall().isEmpty()
                ? "it ended because " + outcome.endedBy()
                : outcome.shortfall()));
    checks.add(new Check("every bot got in and stayed", outcome.dropped() == 0, dropped(outcome)));
    checks.addAll(new ViewMetrics(outcome).checks());
    long errors = outcome.total().counter(Names.ERRORS);
    checks.add(
        new Check(
            "no bot or script failed",
            errors == 0,
            errors + (errors == 1 ? " error" : " errors") + firstOfAScript(outcome)));
    return checks;
  }

  /** Bots whose moves are refused stand still, which is not the load that was planned. */
  private static Check moves(Sample total) {
    long sent = total.counter(Names.SENT + Names.FRAMES + "move");
    long refused = total.counter(Names.CORRECTIONS);
    return new Check(
        "the world accepted most moves",
        refused <= Math.max(FEW_CORRECTIONS, sent / 2),
        "the world refused %d of %d moves%s"
            .formatted(refused, sent, refused == 0 ? "" : " (--log-bot 1 logs the causes)"));
  }

  /** Errors that have no place in a script are those of dropped bots, whose cause is given. */
  private static String firstOfAScript(Outcome outcome) {
    return outcome.failuresInOrder().stream()
        .filter(failure -> !failure.place().isEmpty())
        .findFirst()
        .map(failure -> ", as at " + failure.describe())
        .orElse("");
  }

  private static String dropped(Outcome outcome) {
    long dropped = outcome.dropped();
    return dropped
        + " dropped"
        + outcome.fates().stream()
            .filter(fate -> fate.isDropped() && !fate.cause().isEmpty())
            .findFirst()
            .map(
                most ->
                    (most.bots() == dropped
                            ? ": "
                            : ", " + most.bots() + " of them for one cause: ")
                        + most.cause())
            .orElse("");
  }
}
