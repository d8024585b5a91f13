package multiverse.simpleclient.report.verdict;

import com.google.gson.Gson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.runner.Outcome;

/** What the observers checked and found, for the summary and the verdict. */
final class ViewMetrics {
  private final Sample total;
  private final Sample measured;

  ViewMetrics(Outcome outcome) {
    total = outcome.total();
    measured = outcome.measured();
  }

  void addTo(Summary summary) {
    summary.put("mismatches", isUnchecked() ? Double.NaN : (double) mismatches());
    summary.json().add("mismatches_by_kind", new Gson().toJsonTree(kinds()));
    summary.put("excused", total.sum(Names.EXCUSED));
    summary.json().add("excused_by_cause", new Gson().toJsonTree(total.counters(Names.EXCUSED)));
    summary.put("outages", total.gauge(Names.OUTAGES));
    summary.put("outage_seconds", total.gauge(Names.OUTAGE_MS) / 1000.0);
    summary.put("lost_link_max_seconds", longestLossS());
    summary.put("view_checks", total.counter(Names.VIEW_CHECKS));
    summary.put("census_checks", total.counter(Names.CENSUS_CHECKS));
    summary.put("line_checks", total.counter(Names.LINE_CHECKS));
    summary.put("event_checks", total.counter(Names.EVENT_CHECKS));
    summary.put(
        "checked_bots_percent",
        100.0 * total.gauge(Names.CHARACTERS_CHECKED) / total.gauge(Names.CHARACTERS));
    // The two times are read at different moments of each second.
    summary.put(
        "checked_time_percent",
        measured.counter(Names.BOT_MS) == 0
            ? Double.NaN
            : Math.min(
                100, 100.0 * measured.counter(Names.CHECKED_MS) / measured.counter(Names.BOT_MS)));
  }

  /** True if views were checked and right, with no outage and no excuse. */
  boolean areFlawless() {
    return checks().stream().allMatch(Check::passed) && allowances().isEmpty();
  }

  List<Check> checks() {
    long unexpectedLosses = total.counter(Names.UNEXPECTED_LOST_LINKS);
    boolean unexpectedOutage = total.counter(Names.UNEXPECTED_OUTAGES) > 0;
    List<String> troubles = new ArrayList<>();
    if (unexpectedOutage) {
      troubles.add(outages());
    }
    if (unexpectedLosses > 0) {
      troubles.add(lostLinks(unexpectedLosses));
    }
    return List.of(
        views(),
        new Check(
            "no outage came unexpected",
            troubles.isEmpty(),
            troubles.isEmpty()
                ? outages() + " and " + lostLinks(total.counter(Names.RESUMES))
                : String.join(" and ", troubles) + ", which only --expect-outages allows"));
  }

  /** What a run may pass in spite of. */
  List<String> allowances() {
    List<String> allowed = new ArrayList<>();
    if (total.gauge(Names.OUTAGES) > 0) {
      allowed.add(outages());
    }
    if (total.counter(Names.RESUMES) > 0) {
      allowed.add(lostLinks(total.counter(Names.RESUMES)));
    }
    if (total.sum(Names.EXCUSED) > 0) {
      allowed.add(excused());
    }
    return allowed;
  }

  /** For the terminal. */
  List<String> lines(Summary summary) {
    if (isUnchecked()) {
      return List.of("Views    none was checked");
    }
    List<String> lines = new ArrayList<>();
    lines.add("Views    " + found() + "; " + excused());
    lines.add(
        "Checked  %s%% of the bots and %s%% of all bots' time: %d views, %d censuses, %d lines, %d events"
            .formatted(
                Summary.format(summary.figure("checked_bots_percent")),
                Summary.format(summary.figure("checked_time_percent")),
                total.counter(Names.VIEW_CHECKS),
                total.counter(Names.CENSUS_CHECKS),
                total.counter(Names.LINE_CHECKS),
                total.counter(Names.EVENT_CHECKS)));
    return lines;
  }

  private Check views() {
    String name = "the views were checked, and were right";
    if (isUnchecked()) {
      return new Check(
          name,
          false,
          total.counter(Names.LOGGED_IN) == 0
              ? "no bot logged in, so no view was checked"
              : "no view was checked, which takes --observers above 0 and a bot that stays in");
    }
    return new Check(
        name,
        mismatches() == 0,
        found() + (total.sum(Names.EXCUSED) == 0 ? "" : ", and " + excused()));
  }

  private boolean isUnchecked() {
    return mismatches() == 0 && total.counter(Names.VIEW_CHECKS) == 0;
  }

  private long mismatches() {
    return total.counter(Names.MISMATCHES);
  }

  private Map<String, Long> kinds() {
    return total.counters(Names.MISMATCHES_BY_KIND);
  }

  private String found() {
    return mismatches() + (mismatches() == 1 ? " mismatch" : " mismatches") + breakdown(kinds());
  }

  private String excused() {
    return plural(total.sum(Names.EXCUSED), "excused finding")
        + breakdown(total.counters(Names.EXCUSED));
  }

  private String outages() {
    long count = total.gauge(Names.OUTAGES);
    if (count == 0) {
      return "no announced outage";
    }
    return plural(count, "outage")
        + " of "
        + Summary.format(total.gauge(Names.OUTAGE_MS) / 1000.0)
        + " s"
        + (count > 1 ? " in all" : "");
  }

  /** A server that is down announces nothing, so this is all that shows how long it was away. */
  private String lostLinks(long count) {
    return plural(count, "lost link")
        + (Double.isNaN(longestLossS())
            ? ""
            : " of up to " + Summary.format(longestLossS()) + " s");
  }

  private double longestLossS() {
    return Objects.requireNonNullElse(total.percentileMs(Names.LOST_LINK, 100), Double.NaN) / 1000;
  }

  private static String breakdown(Map<String, Long> counts) {
    return counts.isEmpty()
        ? ""
        : counts.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .map(count -> count.getKey() + " " + count.getValue())
            .collect(Collectors.joining(", ", " (", ")"));
  }

  private static String plural(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
