package multiverse.simpleclient.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.measure.Series;
import org.junit.jupiter.api.Test;

class LongRunTest {
  @Test
  void stagesRampHoldAndSpike() {
    Shape shape =
        new Shape(
            900,
            List.of(
                new Shape.Stage(10_000, 100),
                new Shape.Stage(5_000, 100),
                new Shape.Stage(0, 900),
                new Shape.Stage(1_000, 0)),
            1,
            false,
            0,
            Shape.FOREVER,
            1);

    assertThat(Stream.of(0, 5_000, 14_999, 15_000, 15_500, 20_000).map(shape::copiesAt))
        .containsExactly(0, 50, 100, 900, 450, 0);
  }

  @Test
  void aHundredMillionSamplesFitASmallHeap() throws Exception {
    Process process =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-Xmx64m",
                "-cp",
                System.getProperty("java.class.path"),
                Recorder.class.getName())
            .redirectErrorStream(true)
            .start();

    assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip())
        .isEqualTo("100000000 100000000");
  }

  /** Records as a run does, with a new action and a new kind of failure in each of its seconds. */
  static final class Recorder {
    public static void main(String[] arguments) {
      Sample total = new Sample();
      Series series = new Series();
      SplittableRandom random = new SplittableRandom(1);
      for (int second = 0; second < 2_000; second++) {
        Sample sample = new Sample();
        for (int i = 0; i < 50_000; i++) {
          sample.time(Names.DELAY, random.nextLong(300_000_000));
        }
        sample.action("action " + second, 1_000_000, true);
        sample.fail(new Failure("cause " + (char) (0x4e00 + second), "", 1, 1, List.of()));
        total.addAfter(sample);
        series.add(sample);
      }
      System.out.println(
          total.timing(Names.DELAY).getTotalCount()
              + " "
              + series.points().stream()
                  .mapToLong(point -> point.timing(Names.DELAY).getTotalCount())
                  .sum());
    }
  }
}
