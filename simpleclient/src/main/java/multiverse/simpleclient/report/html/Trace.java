package multiverse.simpleclient.report.html;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.stream.Collectors;
import multiverse.simpleclient.measure.ActionObserver;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Keeps a run's latest actions, and writes them in the Trace Event Format. Thread-safe. */
public final class Trace implements ActionObserver {
  private static final int MAX_ERROR_CHARS = 200;

  private record Slice(
      int bot, String name, long dueNanos, long endNanos, @Nullable String error) {}

  private record Taken(int row, long untilNanos) {}

  private final Deque<Slice> slices = new ArrayDeque<>();
  private final int maxActions;
  private long originNanos;
  private long dropped;

  public Trace(int maxActions) {
    this.maxActions = maxActions;
  }

  /** Sets the trace's time 0, on {@link System#nanoTime}'s clock. */
  public synchronized void startAt(long originNanos) {
    this.originNanos = originNanos;
  }

  @Override
  public synchronized void onAction(
      int bot, String name, long dueNanos, long endNanos, @Nullable String error) {
    if (slices.size() == maxActions) {
      slices.removeFirst();
      dropped++;
    }
    slices.addLast(
        new Slice(bot, name, dueNanos, endNanos, StringUtils.abbreviate(error, MAX_ERROR_CHARS)));
  }

  /** How many earlier actions made way for later ones. */
  public synchronized long dropped() {
    return dropped;
  }

  public synchronized void writeTo(Writer out) throws IOException {
    Map<Integer, List<Slice>> byBot =
        slices.stream()
            .sorted(
                Comparator.comparingLong(Slice::dueNanos)
                    .thenComparingLong(slice -> -slice.endNanos))
            .collect(Collectors.groupingBy(Slice::bot, TreeMap::new, Collectors.toList()));
    JsonWriter json = new JsonWriter(out);
    json.beginObject().name("traceEvents").beginArray();
    writeName(json, "process_name", 1, "bots");
    // Thread 1 would be taken for the process's main thread.
    int nextThread = 2;
    for (List<Slice> timeline : byBot.values()) {
      nextThread += writeTimeline(json, timeline, nextThread);
    }
    json.endArray().endObject().flush();
  }

  /**
   * Viewers cannot show slices that partly overlap on one thread, so a bot that does several things
   * at once gets several rows. Returns how many.
   */
  private int writeTimeline(JsonWriter json, List<Slice> timeline, int firstThread)
      throws IOException {
    Queue<Taken> taken = new PriorityQueue<>(Comparator.comparingLong(Taken::untilNanos));
    BitSet busy = new BitSet();
    int rows = 0;
    for (Slice slice : timeline) {
      while (!taken.isEmpty() && taken.element().untilNanos <= slice.dueNanos) {
        busy.clear(taken.remove().row);
      }
      int row = busy.nextClearBit(0);
      busy.set(row);
      taken.add(new Taken(row, slice.endNanos));
      if (row == rows) {
        writeName(
            json,
            "thread_name",
            firstThread + rows++,
            slice.bot == 0 ? "scopes" : "bot " + slice.bot);
      }
      long startMicros = micros(slice.dueNanos);
      beginEvent(
          json,
          "X",
          slice.error == null ? slice.name : slice.name + " (failed)",
          firstThread + row);
      json.name("ts")
          .value(startMicros)
          .name("dur")
          .value(Math.max(0, micros(slice.endNanos) - startMicros));
      if (slice.error != null) {
        json.name("args").beginObject().name("error").value(slice.error).endObject();
      }
      json.endObject();
    }
    return rows;
  }

  private long micros(long nanos) {
    return Math.max(0, nanos - originNanos) / 1000;
  }

  private static void writeName(JsonWriter json, String kind, int thread, String name)
      throws IOException {
    beginEvent(json, "M", kind, thread);
    json.name("args").beginObject().name("name").value(name).endObject().endObject();
  }

  private static void beginEvent(JsonWriter json, String phase, String name, int thread)
      throws IOException {
    json.beginObject().name("ph").value(phase).name("name").value(name);
    json.name("pid").value(1).name("tid").value(thread);
  }
}
