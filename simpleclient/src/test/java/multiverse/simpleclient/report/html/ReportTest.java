package multiverse.simpleclient.report.html;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.measure.Series;
import multiverse.simpleclient.report.verdict.Result;
import multiverse.simpleclient.report.verdict.Summary;
import multiverse.simpleclient.report.verdict.Verdict;
import multiverse.simpleclient.runner.BotEnding;
import multiverse.simpleclient.runner.Outcome;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

class ReportTest {
  private static final long MS = 1_000_000;

  @Test
  void aGoodRunChartsBothSidesInTheirUnits() throws IOException {
    String page =
        report(
            10,
            2,
            (sample, i) -> {
              sample.gauge(Names.BOTS + "in_world", 15L * i);
              sample.count(Names.VIEW_CHECKS, 100);
              sample.time(Names.DELAY, 20 * MS);
              sample.action("login", 8 * MS, false);
              sample.count(Names.RECEIVED + Names.FRAMES + "perception", 100);
              sample.count(Names.RECEIVED + Names.BYTES + "perception", 4000);
              sample.count(Names.RECEIVED + Names.PAYLOAD_BYTES + "perception", 3800);
              sample.count(Names.SERVER_CPU_MS + "world", 500);
              sample.count(Names.SERVER_REQUESTS + "move", 40);
              sample.count(Names.SERVER_REQUEST_MICROS + "move", 2000);
              sample.count(Names.SERVER_STORE_CALLS + "world", 4);
              sample.count(Names.SERVER_STORE_MICROS + "world", 12_000);
              sample.count(Names.SERVER_POOL_BUSY_MICROS + "world", 3_000_000);
              sample.gauge(Names.SERVER_RSS_BYTES + "world", 300L << 20);
              sample.gauge(Names.SERVER_TICK_MICROS + "world", 1500);
              sample.gauge(Names.SERVER_QUEUE + "bus.world", 7);
            });

    assertThat(words(page)).startsWith("Passed ");
    assertThat(chart(page, "Bots by state")).endsWith("20s in world peak 135");
    assertThat(chart(page, "Delay")).endsWith("p99 peak 20.1");
    assertThat(chart(page, "CPU")).endsWith("world peak 0.25");
    assertThat(chart(page, "Memory")).endsWith("world resident peak 300");
    assertThat(chart(page, "Tick time")).endsWith("world peak 1.5");
    assertThat(chart(page, "Queue depths")).endsWith("bus.world peak 7");
    assertThat(chart(page, "Time per request")).endsWith("move peak 0.05");
    assertThat(chart(page, "Store time")).endsWith("world peak 3");
    assertThat(chart(page, "Store pool")).endsWith("world peak 1.5");
    assertThat(words(page))
        .contains("login 10 0 0 8 8 8 8 8", "perception, received 1,000 38,000 2,000 5 40");
  }

  @Test
  void aFailedRunLeadsWithItsCausesWhichStayText() throws IOException {
    String page =
        report(
            3,
            1,
            (sample, i) -> {
              sample.count(Names.VIEW_CHECKS, 100);
              sample.action("<b>trade", MS, true);
              sample.count(Names.ERRORS, 1);
              sample.fail(
                  new Failure(
                      "<script>no gold in slot " + i,
                      "trade.py:12",
                      1,
                      40 + i,
                      List.of("said </pre><img>")));
            });

    assertThat(words(page))
        .startsWith("Failed 3 errors")
        .containsSubsequence(
            "&lt;script&gt;no gold in slot 0",
            "Look at bot 40",
            "trade.py:12 3 times",
            "Last events of bot 40",
            "said &lt;/pre&gt;&lt;img&gt;",
            "Bots by state",
            "No figures came from there",
            "&lt;b&gt;trade 3 3");
    assertThat(page).doesNotContain("<script", "<img", "src=", "href=", "url(");
  }

  @Test
  void starvedBotsMakeItInvalid() throws IOException {
    // Each reading of lag stands for 20 ms of the run.
    assertThat(words(report(150, 0.02, (sample, i) -> sample.time(Names.LAG, 900 * MS))))
        .startsWith("Invalid the bots themselves were the bottleneck");
  }

  @Test
  void aSilentServerLeavesAGapAndNoZero() throws IOException {
    String page =
        report(
            5,
            1,
            (sample, i) -> {
              if (i != 2) {
                sample.count(Names.SERVER_CPU_MS + "world", 1000);
              }
            });

    assertThat(
            StringUtils.substringBetween(
                page.substring(page.indexOf("<figcaption>CPU")), " d=\"", "\""))
        .matches("(M[\\d.]+ 8.0L[\\d.]+ 8.0){2}");
  }

  @Test
  void figuresThatCatchUpAfterASilenceMakeNoPeak() throws IOException {
    String page =
        report(
            5,
            1,
            (sample, i) -> {
              if (i == 0 || i == 4) {
                sample.count(Names.SERVER_UPTIME_MS + "world", i == 0 ? 1000 : 4000);
                sample.count(Names.SERVER_CPU_MS + "world", i == 0 ? 500 : 3000);
              }
            });

    assertThat(chart(page, "CPU")).endsWith("peak 0.75");
    assertThat(chart(page, "Errors")).doesNotContain("mismatches");
  }

  @Test
  void thePageHasEveryKeyOfTheJsonAndSaysWhatAPassWasInSpiteOf() throws IOException {
    Result result =
        result(
            2,
            1,
            (sample, i) -> {
              sample.count(Names.VIEW_CHECKS, 5);
              sample.count(Names.RESUMES, 10);
              sample.count(Names.EXCUSED + "outage", 7);
              sample.action("login", MS, false);
            });
    result.summary().json().addProperty("command", "multisimple.sh 5 '<b>'");
    result.summary().json().add("agents", JsonParser.parseString("[{name: left, cores: null}]"));
    String page = words(Report.of(result, "localhost:5040", Instant.EPOCH));

    Set<String> keys = new HashSet<>(result.summary().json().keySet());
    keys.removeAll(Set.of("failures", "reasons", "command", "bots"));
    assertThat(StringUtils.substringAfter(page, "All figures").split(" ")).containsAll(keys);
    assertThat(page)
        .startsWith("Passed in spite of 20 lost links in spite of 14 excused")
        .contains(
            "multisimple.sh 5 &#x27;&lt;b&gt;",
            "name cores 1 left –",
            "delay_p99_ms –",
            "error_percent");
  }

  @Test
  void aSliverOfASecondMakesNoPeak() throws IOException {
    String page =
        report(
            2,
            0,
            (sample, i) -> {
              sample.setSeconds(i == 0 ? 0.99 : 0.01);
              sample.count(Names.SERVER_CPU_MS + "world", 100);
            });

    assertThat(chart(page, "CPU")).endsWith("peak 0.2");
  }

  @Test
  void noSamplesAndDaysOfThemBothMakeASmallSoundPage() throws IOException {
    String days =
        report(
            4320,
            60,
            (sample, i) -> {
              for (int process = 0; process < 20; process++) {
                sample.count(Names.SERVER_CPU_MS + "proxy_" + process, i % 977 * process);
              }
            });

    assertThat(days).hasSizeLessThan(300_000).doesNotContain("NaN", "Infinity");
    assertThat(chart(days, "CPU"))
        .contains("2d 12h 3d", "proxy_19", "and 12 lower")
        .doesNotContain("proxy_11");
    assertThat(report(0, 0, null))
        .contains("Nothing was measured")
        .doesNotContain("NaN", "Infinity");
  }

  private static String report(int samples, double secondsEach, ObjIntConsumer<Sample> fill)
      throws IOException {
    return Report.of(result(samples, secondsEach, fill), "localhost:5040", Instant.EPOCH);
  }

  private static Result result(int samples, double secondsEach, ObjIntConsumer<Sample> fill) {
    Sample total = new Sample();
    Series series = new Series();
    for (int i = 0; i < samples; i++) {
      Sample sample = new Sample();
      sample.setSeconds(secondsEach);
      fill.accept(sample, i);
      total.addAfter(sample);
      series.add(sample);
    }
    Outcome outcome =
        new Outcome(
            1,
            1,
            total,
            total,
            series,
            List.of(new BotEnding(BotState.IN_WORLD, "", 1)),
            "its time was up");
    Summary summary = new Summary(outcome, false);
    return Result.of(outcome, summary, Verdict.of(outcome, summary, List.of(), 100));
  }

  private static String chart(String page, String title) {
    return withoutTags(StringUtils.substringBetween(page, "<figcaption>" + title, "</figure>"));
  }

  private static String words(String page) {
    return withoutTags(StringUtils.substringAfter(page, "<body>"));
  }

  private static String withoutTags(String html) {
    return StringUtils.normalizeSpace(html.replaceAll("<[^>]*>", " "));
  }
}
