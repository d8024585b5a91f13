package multiverse.tests.simpleclient;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launchers that bring their own world, or need none. */
class BotLaunchersTest {
  private final ScratchWorld world = new ScratchWorld();

  @AfterEach
  void stop() throws IOException {
    world.close();
  }

  static Stream<String> workloads() {
    return Needs.FULL
        ? Stream.of(
            "crowd", "field", "fight", "chat", "logins", "scripted", "soak", "online", "instances")
        : Stream.of("chat", "fight");
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.MethodSource("workloads")
  void aBenchmarkEndsWithItsFigures(String workload) {
    // A run in which no bot has made its request fails, and those come every 13 s.
    String seconds = workload.equals("online") ? "14" : "2";

    String output =
        world
            .launch(
                "scripts/bench.sh", workload, "10", seconds, "--warmup=0", "--", "--max-lag=600000")
            .succeeds();

    JsonObject summary =
        JsonParser.parseString(output.lines().reduce((earlier, last) -> last).orElseThrow())
            .getAsJsonObject();
    assertThat(summary.keySet())
        .contains(
            "logins_per_s",
            "delay_p50_ms",
            "delay_p99_ms",
            "mean_in_view",
            "sends_per_client_s",
            "bytes_per_client_s",
            "server_cores",
            "near_delay_p99_ms",
            "bots_cores",
            "bots_rss_mb",
            "holds");
    assertThat(summary.get("workload").getAsString()).isEqualTo(workload);
    assertThat(summary.get(workload.equals("instances") ? "instances" : "logged_in").getAsInt())
        .isGreaterThanOrEqualTo(10);
    assertThat(summary.get("server_rss_mb").getAsDouble()).isPositive();
    assertThat(summary.get("gc_pause_max_ms").getAsDouble()).isNotNegative();
    if (workload.equals("fight")) {
      assertThat(List.of("strike_p99_ms", "strikes_landed", "events_per_client_s"))
          .allSatisfy(key -> assertThat(summary.get(key).getAsDouble()).as(key).isPositive());
    }
  }

  @Test
  void aLoginCheckNamesTheCause() {
    assertThat(world.client("simpleclient.sh", "--exit-after-login").exitsWith(1))
        .contains("cannot connect to login at 127.0.0.1:");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "async def walk(): pass | 2 | bot.py:2: SyntaxError | scripts are Python 2.7",
        "PlayerClient('--sqare_side 5') | 1 | bot.py:2: | no option --sqare_side",
        " | 2 | bot.py: | no such file"
      })
  void aBadScriptIsNamedWithItsLine(String line, int exitCode, String place, String cause)
      throws IOException {
    if (line != null) {
      Files.writeString(world.folder().resolve("bot.py"), "# A bot.\n" + line + "\n");
    }

    assertThat(
            world.client("multisimple.sh", "-s", "bot.py", "--max-lag=600000").exitsWith(exitCode))
        .contains(place, cause);
  }

  @Test
  void aScriptMayChooseTheExitCode() throws IOException {
    Files.writeString(world.folder().resolve("bot.py"), "System.exit(42)");

    world.client("simpleclient.sh", "-s", "bot.py").exitsWith(42);
  }

  @Test
  void aMisspeltFlagIsBadUsage() {
    assertThat(world.client("multisimple.sh", "--duraton", "5").exitsWith(2))
        .contains("--duraton", "--duration");
  }

  @Test
  void theLauncherSaysWhichLimitToRaise() {
    world.under(List.of(Needs.program("prlimit"), "--nofile=256"));

    assertThat(world.client("multisimple.sh", "1000").exitsWith(2))
        .contains("limit of 256", "ulimit -n 1");
  }
}
