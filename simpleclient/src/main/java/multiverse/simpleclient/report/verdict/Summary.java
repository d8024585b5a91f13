package multiverse.simpleclient.report.verdict;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import multiverse.simpleclient.measure.BotRecord;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.runner.BotEnding;
import multiverse.simpleclient.runner.Outcome;

/** A run's figures under the keys of its JSON. A figure that was not measured is null. */
public final class Summary {
  private static final double HOLDING_DELAY_MS = 250;
  private static final double HOLDING_SENDS_PER_S = 0.68;
  private static final double MIB = 1024 * 1024;

  /** Each timing is given at these percentiles. */
  private static final List<String> PERCENTILES = List.of("50", "90", "95", "99", "99.9");

  private final JsonObject json = new JsonObject();

  /** A load of walkers holds only if they really walked. */
  public Summary(Outcome outcome, boolean ofWalkers) {
    Sample total = outcome.total();
    Sample measured = outcome.measured();
    double botSeconds = measured.counter(Names.BOT_MS) / 1000.0;
    put("clients", outcome.clients());
    put("logged_in", total.counter(Names.LOGGED_IN));
    put("dropped", outcome.dropped());
    put("logins_per_s", total.counter(Names.LOGGED_IN) / outcome.loginSeconds());
    putTiming(json, "delay_", measured, Names.DELAY);
    putTiming(json, "near_delay_", measured, Names.NEAR_DELAY);
    put("near_delay_samples", measured.timing(Names.NEAR_DELAY).getTotalCount());
    ViewMetrics views = new ViewMetrics(outcome);
    views.addTo(this);
    for (String counter :
        List.of(Names.ERRORS, Names.RESUMES, Names.TRANSFERS, Names.CORRECTIONS)) {
      put(counter, total.counter(counter));
    }
    put("declined", total.counter(Names.REQUESTS_DECLINED));
    ScriptMetrics script = new ScriptMetrics(outcome);
    script.addTo(this);
    put("scenarios_passed", total.sum(Names.SCENARIOS_PASSED));
    put("scenarios_failed", total.sum(Names.SCENARIOS_FAILED));
    put("scenarios_stopped", total.sum(Names.SCENARIOS_STOPPED));
    put(
        "mean_in_view",
        (double) measured.counter(Names.IN_VIEW) / measured.counter(Names.VIEWS_COUNTED));
    put(
        "mean_mobs_in_view",
        (double) measured.counter(Names.MOBS_IN_VIEW) / measured.counter(Names.VIEWS_COUNTED));
    put(
        "events_per_client_s",
        (double) measured.counter(Names.EVENTS) / measured.counter(Names.VIEWS_COUNTED));
    put("sends_per_client_s", measured.counter(Names.SENDS) / botSeconds);
    put("bytes_per_client_s", measured.sum(Names.RECEIVED + Names.BYTES) / botSeconds);
    put("seconds", measured.seconds());
    put("bots_cores", measured.counter(Names.CPU_MS) / 1000.0 / measured.seconds());
    put(
        "bots_rss_mb",
        measured.seconds() == 0 ? Double.NaN : measured.gauge(Names.RSS_BYTES) / MIB);
    putTiming(json, "lag_", measured, Names.LAG);
    boolean completed = outcome.shortfall().isEmpty();
    json.addProperty(
        "holds", completed && script.faults() == 0 && views.areFlawless() && holds(ofWalkers));
    json.addProperty("completed", completed);
    json.addProperty("started", Instant.ofEpochMilli(outcome.startedMs()).toString());
    json.addProperty("ended_by", outcome.endedBy());
    json.add("bots", bots(outcome.fates()));
    json.add("actions", actions(total, measured));
    json.add("sent", traffic(total, Names.SENT));
    json.add("received", traffic(total, Names.RECEIVED));
    json.add("failures", failures(outcome));
  }

  /** The summary itself, to read or add to. */
  public JsonObject json() {
    return json;
  }

  /** NaN and infinity stand for a figure that was not measured. */
  public void put(String key, double value) {
    put(json, key, value);
  }

  public void put(String key, long count) {
    put(json, key, count);
  }

  public static void put(JsonObject object, String key, long count) {
    object.addProperty(key, count);
  }

  public static void put(JsonObject object, String key, double value) {
    object.addProperty(key, Double.isFinite(value) ? new BigDecimal(rounded(value, 3)) : null);
  }

  /** The figure for a key, or for an action's as in {@code login.p99_ms}; NaN if there is none. */
  public double figure(String key) {
    return figure(json, key);
  }

  /** On one line. */
  public String toJson() {
    return new GsonBuilder().serializeNulls().disableHtmlEscaping().create().toJson(json);
  }

  static double figure(JsonObject summary, String key) {
    JsonElement value = summary.get(key);
    int dot = key.lastIndexOf('.');
    if (value == null
        && dot > 0
        && summary.get("actions") instanceof JsonObject actions
        && actions.get(key.substring(0, dot)) instanceof JsonObject action) {
      value = action.get(key.substring(dot + 1));
    }
    if (!(value instanceof JsonPrimitive figure) || figure.isString()) {
      return Double.NaN;
    }
    return figure.isNumber() ? figure.getAsDouble() : figure.getAsBoolean() ? 1 : 0;
  }

  /** The keys that each action has. */
  static Set<String> actionKeys() {
    return action(new Sample(), new Sample(), "").keySet();
  }

  private boolean holds(boolean ofWalkers) {
    return figure("logged_in") > 0
        && figure("dropped") == 0
        && figure(Names.ERRORS) == 0
        && figure("mismatches") == 0
        && !(figure("delay_p99_ms") > HOLDING_DELAY_MS)
        && (!ofWalkers || figure("sends_per_client_s") >= HOLDING_SENDS_PER_S);
  }

  private static JsonArray bots(List<BotEnding> fates) {
    JsonArray rows = new JsonArray();
    for (BotEnding fate : fates) {
      JsonObject row = new JsonObject();
      row.addProperty("state", fate.state().label());
      row.addProperty("cause", fate.cause());
      row.addProperty("count", fate.bots());
      rows.add(row);
    }
    return rows;
  }

  private static JsonArray failures(Outcome outcome) {
    Gson gson =
        new GsonBuilder()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .create();
    JsonArray rows = new JsonArray();
    for (Failure failure : outcome.total().failures()) {
      BotRecord first =
          failure.bots().stream().findFirst().orElse(new BotRecord(0, "", 0, List.of()));
      JsonObject row = new JsonObject();
      row.addProperty("cause", failure.cause());
      row.addProperty("place", failure.place());
      row.addProperty("count", failure.count());
      row.addProperty("time", Instant.ofEpochMilli(failure.timeMs()).toString());
      put(row, "at_seconds", outcome.secondsAt(failure));
      row.addProperty("bot", first.id());
      row.add("last_events", gson.toJsonTree(first.lastEvents()));
      row.add("bots", gson.toJsonTree(failure.bots()));
      rows.add(row);
    }
    return rows;
  }

  private static JsonObject actions(Sample total, Sample measured) {
    JsonObject actions = new JsonObject();
    total
        .timings(Names.ACTION)
        .keySet()
        .forEach(name -> actions.add(name, action(total, measured, name)));
    return actions;
  }

  /** Times leave out the ramp and the warm-up, except for actions that happen only there. */
  private static JsonObject action(Sample total, Sample measured, String name) {
    String timing = Names.ACTION + name;
    long count = total.timing(timing).getTotalCount();
    long errors = total.counter(Names.ACTION_ERRORS + name);
    JsonObject action = new JsonObject();
    put(action, "count", count);
    put(action, "errors", errors);
    put(action, "error_percent", 100.0 * errors / count);
    put(action, "declined", total.counter(Names.ACTION_DECLINED + name));
    putTiming(action, "", measured.percentileMs(timing, 100) == null ? total : measured, timing);
    return action;
  }

  private static JsonObject traffic(Sample total, String direction) {
    JsonObject types = new JsonObject();
    for (String type : total.counters(direction + Names.FRAMES).keySet()) {
      JsonObject row = new JsonObject();
      put(row, "messages", total.counter(direction + Names.FRAMES + type));
      put(row, "bytes", total.counter(direction + Names.BYTES + type));
      put(row, "payload_bytes", total.counter(direction + Names.PAYLOAD_BYTES + type));
      types.add(type, row);
    }
    return types;
  }

  private static void putTiming(JsonObject object, String prefix, Sample sample, String timing) {
    for (String percentile : PERCENTILES) {
      put(
          object,
          prefix + "p" + percentile.replace(".", "") + "_ms",
          Objects.requireNonNullElse(
              sample.percentileMs(timing, Double.parseDouble(percentile)), Double.NaN));
    }
    put(
        object,
        prefix + "max_ms",
        Objects.requireNonNullElse(sample.percentileMs(timing, 100), Double.NaN));
  }

  /** For messages. */
  static String format(double figure) {
    return Double.isFinite(figure)
        ? rounded(figure, Math.abs(figure) >= 100 ? 0 : Math.abs(figure) >= 1 ? 2 : 3)
        : "-";
  }

  /** A tiny figure keeps one digit, since a threshold would take it for zero. */
  private static String rounded(double figure, int decimals) {
    BigDecimal exact = BigDecimal.valueOf(figure);
    BigDecimal rounded = exact.setScale(decimals, RoundingMode.HALF_EVEN);
    return (rounded.signum() == 0 ? exact.round(new MathContext(1)) : rounded)
        .stripTrailingZeros()
        .toPlainString();
  }
}
