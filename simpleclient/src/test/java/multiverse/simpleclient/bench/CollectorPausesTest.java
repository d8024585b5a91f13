package multiverse.simpleclient.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectorPausesTest {
  @Test
  void theLongestPauseOfAnyProcessInTheWindowCounts(@TempDir Path folder) throws IOException {
    assertThat(CollectorPauses.longestMs(folder, 2_000, 5_000)).isNaN();
    Files.writeString(
        folder.resolve("1.log"),
        """
        [1000ms] Using Serial
        [1900ms] GC(0) Pause Full (Allocation Failure) 90M->40M(200M) 140.000ms
        [3000ms] GC(1) Pause Young (Allocation Failure) 70M->41M(200M) 12.500ms
        [4000ms] GC(2) Concurrent Mark Cycle 300.000ms
        [6000ms] GC(3) Pause Young (Allocation Failure) 70M->41M(200M) 50.000ms
        """);
    assertThat(CollectorPauses.longestMs(folder, 2_000, 5_000)).isEqualTo(12.5);
    assertThat(CollectorPauses.longestMs(folder, 7_000, 8_000)).isZero();

    Files.writeString(
        folder.resolve("2.log"), "[5010ms] GC(7) Pause Remark 9M->9M(32M) 20,250ms\n");
    assertThat(CollectorPauses.longestMs(folder, 2_000, 5_000)).isEqualTo(20.25);
  }
}
