package multiverse.simpleclient.agents;

import java.nio.ByteBuffer;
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
  static PackedSample of(Sample sample) {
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
    return new PackedSample(sample.counters(""), sample.gauges(""), timings, sample.failures());
  }

  /** It lasts no time of its own, and falls into whichever of the leader's samples is next. */
  Sample unpack() {
    Sample sample = new Sample();
    counters.forEach(sample::count);
    gauges.forEach(sample::gauge);
    failures.forEach(sample::fail);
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
