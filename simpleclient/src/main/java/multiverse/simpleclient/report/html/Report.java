package multiverse.simpleclient.report.html;

import static j2html.TagCreator.body;
import static j2html.TagCreator.code;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.document;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.head;
import static j2html.TagCreator.header;
import static j2html.TagCreator.html;
import static j2html.TagCreator.li;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.style;
import static j2html.TagCreator.text;
import static j2html.TagCreator.title;
import static j2html.TagCreator.ul;

import j2html.tags.DomContent;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import multiverse.simpleclient.report.verdict.Check;
import multiverse.simpleclient.report.verdict.Result;
import multiverse.simpleclient.report.verdict.Verdict;
import multiverse.simpleclient.runner.Outcome;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;

/** A run as one page that needs no other file and runs no script. The verdict comes first. */
public final class Report {
  private static final String STYLE_SHEET = "/multiverse/simpleclient/report/html/report.css";

  private final Result result;
  private final String verdict;

  private Report(Result result) {
    this.result = result;
    verdict = result.verdict().kind().name().toLowerCase(Locale.ROOT);
  }

  /** {@code world} says where the bots logged in. */
  public static String of(Result result, String world, Instant ended) throws IOException {
    return new Report(result).render(world, ended.truncatedTo(ChronoUnit.SECONDS));
  }

  private String render(String world, Instant ended) throws IOException {
    Tables tables = new Tables(result);
    Outcome outcome = result.outcome();
    Failures failures = new Failures(outcome);
    Charts charts =
        new Charts(
            outcome.series().points(),
            outcome.failuresInOrder().stream().mapToDouble(outcome::secondsAt).findFirst());
    return document(
        html(
                head(
                    meta().withCharset("utf-8"),
                    meta()
                        .attr("http-equiv", "Content-Security-Policy")
                        .withContent("default-src 'none'; style-src 'unsafe-inline'"),
                    meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                    title("Load test " + verdict + ", " + ended),
                    style(IOUtils.resourceToString(STYLE_SHEET, StandardCharsets.UTF_8))),
                body(
                    banner(world, ended, failures),
                    headlines(),
                    failures.all(),
                    tables.checks(),
                    div(
                            column("Seen by the bots", charts.ofBots()),
                            column("Inside the server", charts.ofServer()))
                        .withId("charts"),
                    tables.bots(),
                    tables.actions(),
                    tables.requests(),
                    tables.traffic(),
                    SummaryTable.of(result.summary().json())))
            .withLang("en"));
  }

  private DomContent banner(String world, Instant ended, Failures failures) {
    Outcome outcome = result.outcome();
    boolean passed = result.verdict().kind() == Verdict.Kind.PASSED;
    boolean isOnlyShort =
        result.verdict().kind() == Verdict.Kind.FAILED
            && !outcome.shortfall().isEmpty()
            && outcome.total().failures().isEmpty()
            && !(result.summary().figure("script_faults") > 0);
    List<String> findings =
        passed
            ? result.verdict().allowances().stream()
                .map(allowed -> "in spite of " + allowed)
                .toList()
            : result.verdict().reasons().stream().map(Check::finding).toList();
    return header(
            h1(StringUtils.capitalize(verdict) + (isOnlyShort ? ": cut short" : "")),
            ul(each(findings, finding -> li(finding))),
            failures.pointer(),
            isOnlyShort && result.summary().figure("mismatches") == 0
                ? p("Until then no bot had failed, and no view was wrong.").withId("first")
                : text(""),
            p(
                "Ran against %2$s for %3$s, of which %4$s were measured. It ended at %1$s, because %5$s."
                    .formatted(
                        ended,
                        world,
                        Numbers.duration(outcome.total().seconds()),
                        Numbers.duration(outcome.measured().seconds()),
                        outcome.endedBy())))
        .with(
            Stream.ofNullable(result.summary().json().get("command"))
                .map(command -> p(code(command.getAsString()))))
        .withClass(verdict);
  }

  private DomContent headlines() {
    return dl(
        headline("Logged in", "logged_in", false),
        headline("Dropped", "dropped", true),
        headline("Mismatches", "mismatches", true),
        headline("Errors", "errors", true),
        headline("Script faults", "script_faults", true),
        headline("Lost links", "resumes", true),
        headline("Announced outages", "outages", true),
        headline("Excused", "excused", true),
        headline("Bots checked, %", "checked_bots_percent", false),
        headline("Delay p50, ms", "delay_p50_ms", false),
        headline("Delay p99, ms", "delay_p99_ms", false),
        headline("Players in view", "mean_in_view", false));
  }

  private DomContent headline(String label, String key, boolean shouldBeZero) {
    double figure = result.summary().figure(key);
    return div(dt(label), dd(Numbers.show(figure)))
        .withTitle(key)
        .withCondClass(shouldBeZero && figure > 0, "alarm");
  }

  private static DomContent column(String heading, List<Chart> charts) {
    return section(
        h2(heading),
        charts.isEmpty() ? p("No figures came from there.") : each(charts, Chart::render));
  }
}
