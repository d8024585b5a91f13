package multiverse.simpleclient.measure;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A run's samples over time. When it is full, neighbours are joined, so days fit as well as
 * seconds.
 */
public final class Series {
  public static final int MAX_POINTS = 300;

  private final List<Sample> points = new ArrayList<>();
  private long samplesPerPoint = 1;
  private long samples;

  public void add(Sample sample) {
    if (samples++ % samplesPerPoint != 0) {
      points.get(points.size() - 1).addAfter(sample.condensed());
      return;
    }
    if (points.size() == MAX_POINTS) {
      for (int i = 0; i < points.size(); i++) {
        points.get(i).addAfter(points.remove(i + 1));
      }
      samplesPerPoint *= 2;
    }
    points.add(sample.condensed());
  }

  /** {@linkplain Sample#condensed Condensed} samples, each starting where the last ends. */
  public List<Sample> points() {
    return Collections.unmodifiableList(points);
  }
}
