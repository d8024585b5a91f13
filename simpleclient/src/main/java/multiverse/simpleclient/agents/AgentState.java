package multiverse.simpleclient.agents;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Objects;
import multiverse.simpleclient.agents.Messages.Ending;
import multiverse.simpleclient.agents.Messages.Progress;
import multiverse.simpleclient.agents.Messages.Report;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.report.verdict.Summary;
import multiverse.simpleclient.runner.BotEnding;
import org.jspecify.annotations.Nullable;

/** What the leader knows of one agent, which may be itself. */
final class AgentState {
  final int number;
  final String name;
  final int copies;
  Progress progress = Progress.LOADING;
  boolean wasReady;
  boolean lost;
  long heardNanos = System.nanoTime();

  /** For the lag and CPU of this agent alone. */
  private final Sample measured = new Sample();

  private Sample unmerged = new Sample();
  private long lastReport;
  private @Nullable Ending ending;

  AgentState(int number, String name, int copies) {
    this.number = number;
    this.name = name;
    this.copies = copies;
  }

  void hear(Report report, long startedMs) {
    heardNanos = System.nanoTime();
    if (!lost && report.number() > lastReport) {
      unmerged.addAfter(report.sample().unpack(startedMs));
      lastReport = report.number();
      progress = report.progress();
      wasReady |= progress != Progress.LOADING;
      ending = report.ending();
    }
  }

  /** What came since the last call. Gauges hold until the next report. */
  Sample take() {
    Sample taken = unmerged;
    unmerged = new Sample();
    taken.gauges("").forEach((gauge, value) -> unmerged.gauge(gauge, lost ? 0 : value));
    return taken;
  }

  void measure(Sample own, double seconds) {
    measured.timing(Names.LAG).add(own.timing(Names.LAG));
    measured.count(Names.CPU_MS, own.counter(Names.CPU_MS));
    measured.setSeconds(measured.seconds() + seconds);
  }

  boolean isBefore(Progress stage) {
    return !lost && progress.compareTo(stage) < 0;
  }

  double lagMs(double percentile) {
    return Objects.requireNonNullElse(measured.percentileMs(Names.LAG, percentile), Double.NaN);
  }

  Ending ending() {
    return ending != null
        ? ending
        : new Ending(0, List.of(new BotEnding(BotState.FAILED, "its agent was lost", copies)), "");
  }

  JsonObject describe() {
    JsonObject row = new JsonObject();
    row.addProperty("name", name);
    row.addProperty("clients", copies);
    row.addProperty("lost", lost);
    Summary.put(row, "cores", measured.counter(Names.CPU_MS) / 1000.0 / measured.seconds());
    Summary.put(row, "lag_p99_ms", lagMs(99));
    return row;
  }
}
