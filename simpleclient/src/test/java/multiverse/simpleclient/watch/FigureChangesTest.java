package multiverse.simpleclient.watch;

import static org.assertj.core.api.Assertions.assertThat;

import multiverse.protocol.ProcessFigures;
import multiverse.simpleclient.measure.Sample;
import org.junit.jupiter.api.Test;

class FigureChangesTest {
  private final FigureChanges changes = new FigureChanges();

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
    assertThat(take().gauge("server.rss_bytes.wmgr_1")).isZero();
  }
}
