package multiverse.simpleclient.report.verdict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.measure.Series;
import multiverse.simpleclient.report.metrics.ServerSummary;
import multiverse.simpleclient.runner.BotEnding;
import multiverse.simpleclient.runner.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

class VerdictTest {
  @TempDir Path folder;

  /** A run with that delay, in which the bots ran that late for that many hundredths of it. */
  private static Result run(long delayMs, long lagMs, int laggingPercent, Criterion... criteria) {
    Sample sample = new Sample();
    sample.count(Names.VIEW_CHECKS, 100);

    for (int i = 0; i < 100; i++) {
      sample.time(Names.DELAY, delayMs * 1_000_000);
      sample.timing(Names.LAG).recordValueWithCount(i < laggingPercent ? lagMs * 1_000 : 0, 30);
      sample.action("shop.buy", 2_000_000, i < 3);
    }
    Outcome outcome =
        new Outcome(
            5,
            1,
            sample,
            sample,
            new Series(),
            List.of(new BotEnding(BotState.IN_WORLD, "<é\u0001>", 5)),
            "");
    Summary summary = new Summary(outcome, false);
    return Result.of(outcome, summary, Verdict.of(outcome, summary, List.of(criteria), 100));
  }

  @ParameterizedTest
  @CsvSource({
    "delay_p99_ms<250, 0",
    "delay_p99_ms < 50, 1",
    "shop.buy.errors==3, 0",
    "shop.buy.error_percent<=1, 1",
    "shop.buy.p99_ms>1.5, 0",
    "never.p99_ms<5, 1",
    "holds==true, 1"
  })
  void aThresholdSetsTheExitCode(String threshold, int exitCode) {
    assertThat(run(100, 0, 0, Threshold.parse(threshold)).verdict().kind().exitCode())
        .isEqualTo(exitCode);
  }

  @Test
  void aMisspeltKeyIsRefusedWithTheNearest() {
    assertThatThrownBy(() -> Threshold.parse("dealy_p99_ms<1"))
        .hasMessageContaining("the nearest is delay_p99_ms");
  }

  @ParameterizedTest
  @CsvSource({"100, 20, INVALID", "100, 2, PASSED", "400, 2, INVALID", "4000, 2, FAILED"})
  void theBotsAreBlamedOnlyForWhatTheirLagExplains(
      long delayMs, int laggingPercent, Verdict.Kind kind) {
    assertThat(
            run(delayMs, 300, laggingPercent, Threshold.parse("delay_p99_ms<250")).verdict().kind())
        .isEqualTo(kind);
  }

  @ParameterizedTest
  @CsvSource({"0, PASSED, 1", "300, INVALID, 0"})
  void anInvalidRunDoesNotHold(long lagMs, Verdict.Kind kind, int holds) {
    Outcome outcome = run(100, lagMs, 20).outcome();
    outcome.total().count(Names.LOGGED_IN, 5);
    Summary summary = new Summary(outcome, false);
    Result result = Result.of(outcome, summary, Verdict.of(outcome, summary, List.of(), 100));
    assertThat(result.verdict().kind()).isEqualTo(kind);
    assertThat(result.summary().figure("holds")).isEqualTo(holds);
  }

  @Test
  void aRunWithAnErrorDoesNotHold() {
    Outcome outcome = run(100, 0, 0).outcome();
    outcome.total().count(Names.LOGGED_IN, 5);
    outcome.total().count(Names.ERRORS, 1);

    assertThat(new Summary(outcome, false).figure("holds")).isZero();
  }

  @Test
  void aRareErrorIsNotRoundedAway() {
    Outcome outcome = run(100, 0, 0).outcome();
    outcome.total().timing(Names.ACTION + "shop.buy").recordValueWithCount(1, 999_900);

    assertThat(judge(outcome, Threshold.parse("shop.buy.error_percent==0")))
        .startsWith("FAILED: shop.buy.error_percent is 0.0003,");
  }

  @Test
  void aRunWhoseMovesWereMostlyRefusedFailsUnlessAThresholdAllowsIt() {
    Outcome outcome = run(100, 0, 0).outcome();
    outcome.total().count(Names.SENT + Names.FRAMES + "move", 100);
    outcome.total().count(Names.CORRECTIONS, 20);
    assertThat(judge(outcome)).startsWith("PASSED");

    outcome.total().count(Names.CORRECTIONS, 70);
    assertThat(judge(outcome)).startsWith("FAILED: the world refused 90 of 100 moves");
    assertThat(judge(outcome, Threshold.parse("corrections<100"))).startsWith("PASSED");
  }

  @Test
  void aPassSaysHowLongLinksWereLost() {
    Outcome outcome = run(100, 0, 0).outcome();
    outcome.total().count(Names.RESUMES, 20);
    outcome.total().time(Names.LOST_LINK, 20_000_000_000L);

    assertThat(judge(outcome)).containsPattern("PASSED, with 20 lost links of up to 20[.\\d]* s");
  }

  @Test
  void aRunThatAskedForTheServersFiguresFailsWithoutThem() {
    Outcome outcome = run(100, 0, 0).outcome();
    assertThat(judge(outcome, ServerSummary::judge)).startsWith("FAILED: no figures came");

    outcome.total().count(Names.SERVER_UPTIME_MS + "world", 1000);
    assertThat(judge(outcome, ServerSummary::judge)).isEqualTo("PASSED");
  }

  private static String judge(Outcome outcome, Criterion... criteria) {
    return Verdict.of(outcome, new Summary(outcome, false), List.of(criteria), 100).describe();
  }

  @Test
  void onlyARegressionFailsAgainstABaseline() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("base.json"), "\ufeff" + run(100, 0, 0).summary().toJson() + "\r\n");
    Baseline baseline = new Baseline(file, 25);

    assertThat(run(20, 0, 0, baseline).verdict().kind()).isEqualTo(Verdict.Kind.PASSED);
    assertThat(run(120, 0, 0, baseline).verdict().kind()).isEqualTo(Verdict.Kind.PASSED);
    assertThat(run(130, 0, 0, baseline).verdict().describe())
        .contains("FAILED", "delay_p99_ms is 130, and was 100");
    assertThatThrownBy(() -> new Baseline(Files.writeString(file, "[1]"), 25))
        .hasMessageContaining("is not a summary");
  }

  @Test
  void junitXmlIsWellFormedWhateverTheCausesHold() throws Exception {
    Path file = folder.resolve("junit.xml");
    new JUnitXml(file).write(run(400, 0, 0, Threshold.parse("delay_p99_ms<250")));

    Document xml =
        DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().parse(file.toFile());
    assertThat(xml.getDocumentElement().getAttribute("failures")).isEqualTo("1");
    assertThat(
            xml.getElementsByTagName("failure")
                .item(0)
                .getAttributes()
                .getNamedItem("message")
                .getNodeValue())
        .contains("breaks delay_p99_ms<250");
    assertThat(xml.getElementsByTagName("failure").item(0).getTextContent())
        .contains("breaks delay_p99_ms<250");
    assertThat(xml.getDocumentElement().getTextContent()).contains("<é");
  }

  @Test
  void faultsOfTheWorldsScriptFailARunUnlessAThresholdAllowsThem() {
    Outcome outcome = run(100, 0, 0).outcome();
    assertThat(new Summary(outcome, false).figure("script_faults")).as("unheard").isNaN();
    assertThat(run(100, 0, 0).verdict().describe()).startsWith("PASSED, with unchecked hooks");
    outcome.total().count(Names.SERVER_UPTIME_MS + "world", 1000);
    outcome.total().count(Names.SERVER_SCRIPT_FAULTS + "on_timer tick", 3);
    Summary summary = new Summary(outcome, false);

    assertThat(Verdict.of(outcome, summary, List.of(), 100).describe())
        .contains("FAILED", "3 in on_timer tick");
    assertThat(
            Verdict.of(outcome, summary, List.of(Threshold.parse("script_faults<=3")), 100)
                .describe())
        .isEqualTo("PASSED, with script faults within their threshold: 3");
    assertThat(
            Verdict.of(outcome, summary, List.of(Threshold.parse("script_faults<3")), 100).kind())
        .isEqualTo(Verdict.Kind.FAILED);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 37, 100, 3_333, 9_999, 50_000})
  void theSearchEndsJustUnderTheLimit(int limit) {
    LimitSearch search = new LimitSearch(100, 10_000);
    for (int trials = 1; search.next() > 0; trials++) {
      assertThat(trials).isLessThan(16);
      search.record(search.next() <= limit);
    }
    int reachable = Math.min(limit, 10_000);
    assertThat(search.held()).isBetween((int) (reachable / 1.1), reachable);
  }
}
