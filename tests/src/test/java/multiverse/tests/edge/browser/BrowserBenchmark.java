package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import multiverse.simpleclient.report.verdict.Summary;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;

/** What a crowd costs the page. Only scripts/bench-browser.sh runs it. */
class BrowserBenchmark {
  private static final int BOTS = Integer.getInteger("bots", 2000);
  private static final int SECONDS = Integer.getInteger("seconds", 60);
  private static final long WARM_UP_MS = 20_000;
  private static final int HEAP_SAMPLES = 4;

  /** Drawing a crowd in software takes seconds a frame, so each call is made with no vertices. */
  private static final String EMPTY_DRAW_CALLS =
      """
      const gl = WebGL2RenderingContext.prototype;
      const countAt = { drawArrays: 2, drawArraysInstanced: 2, drawElements: 1, drawElementsInstanced: 1 };
      for (const [name, index] of Object.entries(countAt)) {
        const draw = gl[name];
        gl[name] = function (...values) { values[index] = 0; draw.apply(this, values); };
      }
      """;

  @Test
  void watchesACrowd() throws IOException, InterruptedException {
    try (ScratchWorld world = new ScratchWorld().set("perceiver_range", 1000).start()) {
      world.client("multisimple.sh", String.valueOf(BOTS), "--observers", "0");
      eventually(
          () ->
              assertThat(world.beans("world").count("plugin=Proxy", "CurrentUsers"))
                  .isEqualTo(BOTS));
      try (Browser browser = new Browser(Browser.addressOf(world), true, 0)) {
        browser.run(EMPTY_DRAW_CALLS);
        eventually(() -> assertThat(inView(browser)).isGreaterThanOrEqualTo(BOTS));
        Files.writeString(Path.of("target/browser-benchmark.json"), measure(browser) + "\n");
      }
    }
  }

  private static JsonObject measure(Browser browser) throws InterruptedException {
    // The main thread's CPU time, which leaves out waiting for a software GPU or a busy core.
    browser.devTools("Performance.enable", Map.of("timeDomain", "threadTicks"));
    browser.run(
        "window.framesDrawn = 0; (function count() { framesDrawn++; requestAnimationFrame(count); })();");
    Thread.sleep(WARM_UP_MS);

    JsonObject heapsMb = new JsonObject();
    Map<String, Double> first = figures(browser);
    Map<String, Double> last = first;
    for (int i = 0; i <= HEAP_SAMPLES; i++) {
      if (i > 0) {
        Thread.sleep(1000L * SECONDS / HEAP_SAMPLES);
        last = figures(browser);
      }
      Summary.put(
          heapsMb, SECONDS * i / HEAP_SAMPLES + "s", last.get("JSHeapUsedSize") / (1 << 20));
    }

    double frames = last.get("frames") - first.get("frames");
    JsonObject result = new JsonObject();
    Summary.put(result, "in_view", inView(browser));
    Summary.put(
        result,
        "script_ms_per_frame",
        1000 * (last.get("ScriptDuration") - first.get("ScriptDuration")) / frames);
    Summary.put(result, "frames_per_s", frames / (last.get("Timestamp") - first.get("Timestamp")));
    result.add("heap_mb", heapsMb);
    Summary.put(result, "nodes_added", last.get("Nodes") - first.get("Nodes"));
    return result;
  }

  /** Chromium's own, after a collection of garbage. Script time includes decoding the network. */
  private static Map<String, Double> figures(Browser browser) {
    browser.devTools("HeapProfiler.collectGarbage", Map.of());
    Map<String, Double> figures = new HashMap<>();
    for (Object entry :
        (List<?>) browser.devTools("Performance.getMetrics", Map.of()).get("metrics")) {
      Map<?, ?> metric = (Map<?, ?>) entry;
      figures.put((String) metric.get("name"), ((Number) metric.get("value")).doubleValue());
    }
    figures.put("frames", ((Number) browser.run("return framesDrawn;")).doubleValue());
    return figures;
  }

  private static long inView(Browser browser) {
    return (Long) browser.run("return world.cast.actors.length;");
  }
}
