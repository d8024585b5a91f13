package multiverse.simpleclient.report.metrics;

import com.google.gson.JsonObject;
import java.util.List;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.report.verdict.Check;
import multiverse.simpleclient.report.verdict.Summary;
import multiverse.simpleclient.runner.Outcome;

/** Puts what the servers said of themselves in a run's summary. */
public final class ServerSummary {
  private static final double MIB = 1024 * 1024;

  private ServerSummary() {}

  /** Without the servers' figures, nobody knows whether the world's hooks failed. */
  public static List<Check> judge(Outcome outcome, Summary summary) {
    boolean came = !Double.isNaN(summary.figure("script_faults"));
    return List.of(
        new Check(
            "the servers gave their figures",
            came,
            came
                ? "they came from login"
                : "no figures came from the servers, so hooks were not checked: give --login and MV_BOT_KEY, or --no-server-figures"));
  }

  public static void add(Outcome outcome, Summary summary) {
    Sample measured = outcome.measured();
    JsonObject processes = new JsonObject();
    for (String name : measured.counters(Names.SERVER_CPU_MS).keySet()) {
      JsonObject process = new JsonObject();
      Summary.put(
          process,
          "cores",
          measured.counter(Names.SERVER_CPU_MS + name) / 1000.0 / measured.seconds());
      Long rssBytes = measured.gauges(Names.SERVER_RSS_BYTES).get(name);
      Summary.put(process, "rss_mb", rssBytes == null ? Double.NaN : rssBytes / MIB);
      processes.add(name, process);
    }
    boolean heard = !processes.isEmpty();
    long rssBytes =
        measured.gauges(Names.SERVER_RSS_BYTES).values().stream().mapToLong(Long::longValue).sum();
    summary.put(
        "server_cores",
        heard ? measured.sum(Names.SERVER_CPU_MS) / 1000.0 / measured.seconds() : Double.NaN);
    summary.put("server_rss_mb", rssBytes > 0 ? rssBytes / MIB : Double.NaN);
    summary.json().add("processes", processes);
  }
}
