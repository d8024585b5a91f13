package multiverse.tests.ops.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import multiverse.protocol.CharacterList;
import multiverse.protocol.CreateCharacter;
import multiverse.protocol.Goodbye;
import multiverse.protocol.Logout;
import multiverse.protocol.Refusal;
import multiverse.protocol.TraceParent;
import multiverse.tests.harness.BlockingClient;
import multiverse.tests.harness.Http;
import multiverse.tests.harness.Ports;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import multiverse.tests.harness.Walkers;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A world and a run of bots, as Prometheus, Grafana and a trace collector see them. */
class ObservabilityTest {
  private static final Set<String> PROMQL = Set.of("sum", "max", "by", "rate", "__rate_interval");
  private static final Pattern NAME = Pattern.compile("(?<![\\w\"])[a-z_]\\w*");

  private static final TraceParent SAMPLED =
      TraceParent.newBuilder()
          .setHeader("00-" + "1".repeat(32) + "-" + "2".repeat(16) + "-01")
          .build();

  @AutoClose private final ScratchWorld world = new ScratchWorld();
  @AutoClose private final Collector collector = new Collector();

  ObservabilityTest() throws IOException {}

  @Test
  void metricsTracesAndTheServersFiguresAllArrive() throws IOException {
    world.set("otlp_endpoint", collector.url()).start();
    assertThat(world.get("world", "/health")).isEqualTo("200 ok");
    assertThat(world.get("world", "/")).startsWith("404").contains("/metrics");
    try (BlockingClient visitor = BlockingClient.enter(world, 1)) {
      visitor.send(TraceParent.newBuilder().setHeader("not a header").build()).teleport(1, 1);
      for (int i = 0; i < 30; i++) {
        visitor.send(SAMPLED).teleport(1, i);
      }
      visitor.send(Logout.getDefaultInstance()).await(Goodbye.class);
    }
    assertThat(world.sum("type=Requests", "IgnoredTraces", "world"))
        .as("of a trusted login")
        .isZero();
    checkThatLoginTracesOnlyAFewOfAClientsRequests();

    int botsPort = Ports.free();
    Walkers walkers =
        new Walkers(
            world, 5, "--metrics", "" + botsPort, "--otlp", collector.url(), "--otlp-sample", "1");
    walkers.awaitAllOn(world, "world");
    Run.eventually(
        () -> {
          String server = world.get("world", "/metrics");
          String bots = Http.get(botsPort, "/metrics");
          assertThat(server).contains("multiverse_proxy_current_users{process=\"world\"} 5.0");
          assertThat(bots)
              .containsPattern("multiverse_bots_count_by_state.*state=\"in.world\"} 5.0");
          assertThat(Http.get(botsPort, "/health")).isEqualTo("200 ok");
          checkDashboard((server + "\n" + bots).lines().toList());
          assertThat(collector.treesOfBot(3))
              .contains(
                  "bots:move(world:proxy.move(world:wmgr.move))",
                  "bots:teleport(world:proxy.command(world:wmgr.command))",
                  "bots:login(world:login.create_character world:login.select_character world:login.sign_in world:proxy.login_request)");
        });
    Run.eventually(() -> assertThat(collector.treesOfBot(3)).hasSizeGreaterThan(5));
    collector.close();
    Run.eventually(() -> assertThat(world.log("world")).contains("Traces: Failed to export"));
    JsonObject figures = walkers.finish();
    assertThat(figures.get("server_cores").getAsDouble()).isPositive();
    assertThat(
            figures
                .getAsJsonObject("processes")
                .getAsJsonObject("world")
                .get("rss_mb")
                .getAsDouble())
        .isPositive();
  }

  private void checkThatLoginTracesOnlyAFewOfAClientsRequests() throws IOException {
    try (BlockingClient stranger = new BlockingClient(world.loginAddress())) {
      stranger.signIn(1).await(CharacterList.class);
      for (int i = 0; i < 60; i++) {
        stranger
            .send(SAMPLED)
            .send(CreateCharacter.newBuilder().setName("").build())
            .await(Refusal.class);
      }
    }
    long ignored = world.sum("type=Requests", "IgnoredTraces", "world");
    assertThat(ignored).isBetween(20L, 50L);
    Run.eventually(
        () -> assertThat(collector.spansOf("login.create_character")).isEqualTo(60 - ignored));
  }

  /** Each name in a query or a legend must be a metric, or a label of that query's metrics. */
  private static void checkDashboard(List<String> series) throws IOException {
    JsonObject dashboard =
        JsonParser.parseString(
                Files.readString(ScratchWorld.HOME.resolve("config/grafana/dashboard.json")))
            .getAsJsonObject();
    List<JsonElement> queries = new ArrayList<>();
    for (JsonElement panel : dashboard.getAsJsonArray("panels")) {
      if (panel.getAsJsonObject().has("targets")) {
        queries.addAll(panel.getAsJsonObject().getAsJsonArray("targets").asList());
      }
    }
    assertThat(queries).hasSizeGreaterThan(20);
    for (JsonElement query : queries) {
      String text =
          query.getAsJsonObject().get("expr").getAsString()
              + " "
              + query
                  .getAsJsonObject()
                  .get("legendFormat")
                  .getAsString()
                  .replaceAll("(^|(?<=}}))[^{]+", " ");
      List<String> names =
          NAME.matcher(text)
              .results()
              .map(MatchResult::group)
              .filter(name -> !PROMQL.contains(name))
              .toList();
      List<String> matched =
          series.stream().filter(line -> names.contains(line.replaceFirst("\\{.*", ""))).toList();
      assertThat(names)
          .allSatisfy(
              name ->
                  assertThat(matched)
                      .as("%s of %s", name, text)
                      .anyMatch(
                          line -> line.startsWith(name + "{") || line.contains(name + "=\"")));
    }
  }
}
