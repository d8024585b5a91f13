package multiverse.simpleclient.agents;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.DataFormatException;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.measure.Sample;
import org.HdrHistogram.Histogram;

/**
 * A sample on its way to the leader. Whole histograms travel, since percentiles cannot be added up.
 */
record PackedSample(
    Map<String, Long> counters,
    Map<String, Long> gauges,
    Map<String, String> timings,
    List<Failure> failures) {
  /** Only so many kinds keep all their bots, so that a report fits in one message. */
  private static final int MAX_KINDS_IN_FULL = 20;

  /** The failures' times travel as the time since {@code startedMs}, since clocks may differ. */
  static PackedSample of(Sample sample, long startedMs) {
    Map<String, String> timings = new HashMap<>();
    sample
        .timings("")
        .forEach(
            (name, timing) -> {
              ByteBuffer bytes = ByteBuffer.allocate(timing.getNeededByteBufferCapacity());
              int length = timing.encodeIntoCompressedByteBuffer(bytes);
              timings.put(
                  name, Base64.getEncoder().encodeToString(Arrays.copyOf(bytes.array(), length)));
            });
    List<Failure> failures = new ArrayList<>();
    for (Failure each : sample.failures()) {
      int bots = failures.size() < MAX_KINDS_IN_FULL ? each.bots().size() : 1;
      failures.add(
          new Failure(
              each.cause(),
              each.place(),
              each.count(),
              each.bots().stream().limit(bots).toList(),
              each.timeMs() - startedMs));
    }
    return new PackedSample(sample.counters(""), sample.gauges(""), timings, failures);
  }

  /** It lasts no time of its own, and falls into whichever of the leader's samples is next. */
  Sample unpack(long startedMs) {
    Sample sample = new Sample();
    counters.forEach(sample::count);
    gauges.forEach(sample::gauge);
    failures.forEach(failure -> sample.fail(failure.shiftedBy(startedMs)));
    timings.forEach(
        (name, text) -> {
          try {
            sample
                .timing(name)
                .add(
                    Histogram.decodeFromCompressedByteBuffer(
                        ByteBuffer.wrap(Base64.getDecoder().decode(text)), 0));
          } catch (DataFormatException e) {
            throw new IllegalArgumentException("the histogram " + name + " is malformed", e);
          }
        });
    return sample;
  }
}
