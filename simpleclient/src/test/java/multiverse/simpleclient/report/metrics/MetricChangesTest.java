package multiverse.simpleclient.report.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import multiverse.protocol.ProcessFigures;
import multiverse.simpleclient.measure.Sample;
import org.junit.jupiter.api.Test;

class MetricChangesTest {
  private final MetricChanges changes = new MetricChanges();

  private void hear(String process, long startedMs, long moves) {
    changes.add(
        ProcessFigures.newBuilder()
            .setName(process)
            .setStartedMs(startedMs)
            .putCounters("requests.move", moves)
            .putGauges("rss_bytes." + process, 7)
            .build());
  }

  private Sample take() {
    Sample sample = new Sample();
    changes.moveTo(sample);
    return sample;
  }

  @Test
  void countersAddUpOverProcessesAndAcrossARestart() {
    hear("wmgr_1", 1, 1000);
    hear("wmgr_2", 1, 500);
    assertThat(take().counter("server.requests.move")).isZero();
    hear("wmgr_1", 1, 1030);
    hear("wmgr_2", 2, 4);
    assertThat(take().counter("server.requests.move")).isEqualTo(34);
    assertThat(take().counter("server.requests.move")).isZero();
  }

  @Test
  void gaugesOutlastALateAnswerButNotTheirProcess() {
    hear("wmgr_1", 1, 0);
    take();
    assertThat(take().gauge("server.rss_bytes.wmgr_1")).isEqualTo(7);
    take();
    Sample run = new Sample();
    run.gauge("server.rss_bytes.wmgr_1", 7);
    run.addAfter(take());
    assertThat(run.gauge("server.rss_bytes.wmgr_1")).isZero();
    assertThat(run.gauges("server.")).as("a gap, and not a zero").isEmpty();
  }

  @Test
  void onlyFaultsOfTheRunCountAndThoseOfAProcessThatJoinedItAllDo() throws InterruptedException {
    hearFaults("wmgr_1", 3_600_000, 50);
    hearFaults("wmgr_1", 3_600_000, 60);
    changes.begin();
    Thread.sleep(2);
    hearFaults("wmgr_1", 3_600_000, 61);
    hearFaults("wmgr_2", 3_600_000, 400);
    hearFaults("wmgr_3", 1, 2);

    assertThat(take().counter("server.script_faults.on_login")).isEqualTo(3);
  }

  private void hearFaults(String process, long uptimeMs, long faults) {
    changes.add(
        ProcessFigures.newBuilder()
            .setName(process)
            .putCounters("uptime_ms." + process, uptimeMs)
            .putCounters("script_faults.on_login", faults)
            .build());
  }
}
