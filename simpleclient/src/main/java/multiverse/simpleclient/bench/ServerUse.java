package multiverse.simpleclient.bench;

import com.google.gson.JsonObject;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import multiverse.metrics.ProcessUse;
import multiverse.simpleclient.report.verdict.Summary;
import multiverse.simpleclient.runner.Phase;
import multiverse.simpleclient.runner.RunListener;

/** The CPU that a world's processes use while a run measures, and their memory at the end. */
final class ServerUse implements RunListener {
  private static final double MIB = 1024 * 1024;

  private record Use(double cores, double rssMb) {}

  private final Map<String, ProcessHandle> processes;

  private final Map<String, Long> cpuMsAtStart = new HashMap<>();
  private final Map<String, Use> uses = new TreeMap<>();
  private long startNanos;

  ServerUse(Map<String, ProcessHandle> processes) {
    this.processes = processes;
  }

  @Override
  public void onPhase(Phase next) {
    if (next == Phase.MEASURE) {
      startNanos = System.nanoTime();
      processes.forEach((name, process) -> cpuMsAtStart.put(name, ProcessUse.cpuMs(process)));
    } else if (!cpuMsAtStart.isEmpty() && uses.isEmpty()) {
      double elapsedMs = (System.nanoTime() - startNanos) / 1e6;
      processes.forEach(
          (name, process) ->
              uses.put(
                  name,
                  new Use(
                      (ProcessUse.cpuMs(process) - cpuMsAtStart.getOrDefault(name, 0L)) / elapsedMs,
                      ProcessUse.rssBytes(process) / MIB)));
    }
  }

  void addTo(Summary summary) {
    summary.put(
        "server_cores",
        uses.values().stream().mapToDouble(Use::cores).reduce(Double::sum).orElse(Double.NaN));
    summary.put(
        "server_rss_mb",
        uses.values().stream().mapToDouble(Use::rssMb).reduce(Double::sum).orElse(Double.NaN));
    JsonObject byName = new JsonObject();
    uses.forEach(
        (name, use) -> {
          JsonObject row = new JsonObject();
          Summary.put(row, "cores", use.cores);
          Summary.put(row, "rss_mb", use.rssMb);
          byName.add(name, row);
        });
    summary.json().add("processes", byName);
  }
}
