package multiverse.simpleclient.report.verdict;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import multiverse.logging.Logs;
import multiverse.simpleclient.measure.BotRecord;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.runner.BotEnding;
import org.apache.commons.lang3.StringUtils;

/** A result for the terminal. The verdict comes last, where the eye is. */
public final class SummaryText {
  private static final int MAX_FAILURES = 10;

  private final Result result;
  private final StringBuilder text = new StringBuilder();

  private SummaryText(Result result) {
    this.result = result;
  }

  public static String of(Result result) {
    SummaryText page = new SummaryText(result);
    page.figures();
    page.table(
        "Action", "actions", "count", "errors", "declined", "p50_ms", "p95_ms", "p99_ms", "max_ms");
    page.table("Sent", "sent", "messages", "bytes");
    page.table("Received", "received", "messages", "bytes");
    page.failures();
    page.line("");
    page.line(result.verdict().describe());
    return page.text.toString();
  }

  /** Only the errors, and the bots of the first. */
  static String ofFailures(Result result) {
    SummaryText page = new SummaryText(result);
    page.failures();
    return page.text.toString();
  }

  private void figures() {
    line(
        "The run ended because "
            + result.outcome().endedBy()
            + ". It measured for "
            + figure("seconds")
            + " s.");
    line("");
    line(
        "Bots     %s logged in at %s a second, %s dropped"
            .formatted(figure("logged_in"), figure("logins_per_s"), figure("dropped")));
    for (BotEnding fate : result.outcome().fates()) {
      line(
          "%8d %s%s"
              .formatted(
                  fate.bots(),
                  fate.state().label(),
                  fate.cause().isEmpty() ? "" : ": " + fate.cause()));
    }
    line(
        "Delay    p50 %s ms, p99 %s ms, max %s ms"
            .formatted(figure("delay_p50_ms"), figure("delay_p99_ms"), figure("delay_max_ms")));
    if (result.summary().figure("near_delay_samples") > 0) {
      line(
          "Near     p50 %s ms, p99 %s ms, of %s moves within 15 m"
              .formatted(
                  figure("near_delay_p50_ms"),
                  figure("near_delay_p99_ms"),
                  figure("near_delay_samples")));
    }
    new ViewMetrics(result.outcome()).lines(result.summary()).forEach(this::line);
    line(
        "Each bot saw %s players and %s mobs; it sent %s changes and received %s bytes a second"
            .formatted(
                figure("mean_in_view"),
                figure("mean_mobs_in_view"),
                figure("sends_per_client_s"),
                figure("bytes_per_client_s")));
    line(
        "The bots used %s cores and %s MiB".formatted(figure("bots_cores"), figure("bots_rss_mb")));
    if (!Double.isNaN(result.summary().figure("server_cores"))) {
      line(
          "The server used %s cores and %s MiB"
              .formatted(figure("server_cores"), figure("server_rss_mb")));
    }
    line(StringUtils.capitalize(new ScriptMetrics(result.outcome()).describe()));
    if (Stream.of("passed", "failed", "stopped")
        .anyMatch(end -> result.summary().figure("scenarios_" + end) > 0)) {
      line(
          "Scenarios: %s passed, %s failed, %s were still going"
              .formatted(
                  figure("scenarios_passed"),
                  figure("scenarios_failed"),
                  figure("scenarios_stopped")));
    }
  }

  private void table(String heading, String key, String... columns) {
    JsonObject rows = result.summary().json().getAsJsonObject(key);
    if (!rows.isEmpty()) {
      line("");
      row(heading, Stream.of(columns).map(column -> column.replace('_', ' ')));
      for (String name : rows.keySet()) {
        row(
            name,
            Stream.of(columns)
                .map(column -> Summary.format(Summary.figure(rows.getAsJsonObject(name), column))));
      }
    }
  }

  private void row(String name, Stream<String> cells) {
    line("%-18s".formatted(name) + cells.map(" %10s"::formatted).collect(Collectors.joining()));
  }

  private void failures() {
    List<Failure> failures = result.outcome().failuresInOrder();
    if (!failures.isEmpty()) {
      line("");
      line("Errors, the earliest first; the log is in " + Logs.folder());
    }
    for (Failure failure : failures.subList(0, Math.min(MAX_FAILURES, failures.size()))) {
      line(
          "%8d %s [%s s%s]"
              .formatted(
                  failure.count(),
                  failure.describe(),
                  Summary.format(result.outcome().secondsAt(failure)),
                  failure.bots().isEmpty() ? "" : ", " + failure.bots().get(0).describe()));
    }
    if (failures.size() > MAX_FAILURES) {
      line("         and " + (failures.size() - MAX_FAILURES) + " more kinds");
    }
    for (BotRecord bot : failures.isEmpty() ? List.<BotRecord>of() : failures.get(0).bots()) {
      line("");
      line("Before the first of these, " + bot.describe() + ":");
      bot.lastEvents().forEach(event -> line("         " + event));
    }
  }

  private String figure(String key) {
    return Summary.format(result.summary().figure(key));
  }

  /** Causes quote players and scripts, whose text must not drive the terminal. */
  private void line(String line) {
    text.append(line.replaceAll("\\p{Cc}", " ")).append('\n');
  }
}
