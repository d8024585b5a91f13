package multiverse.tests.simpleclient.agents;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import multiverse.tests.harness.Excuses;
import multiverse.tests.harness.NatsServer;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Several processes of {@code multisimple.sh} as one run. */
class AgentsTest {
  @AutoClose private static final ScratchWorld WORLD = new ScratchWorld();

  @AutoClose private final NatsServer nats = new NatsServer();

  @BeforeAll
  static void startWorld() {
    WORLD.start();
  }

  private Run agent(String arguments) {
    return WORLD.client(
        "multisimple.sh", (arguments + " --max-lag 60000 --bus " + nats.url()).split(" "));
  }

  private static JsonObject read(String file) throws IOException {
    return JsonParser.parseString(Files.readString(WORLD.folder().resolve(file))).getAsJsonObject();
  }

  @Test
  void agentsWhoseClocksAreFiveMinutesApartAddUp() throws IOException {
    WORLD
        .environment("FAKETIME_DONT_FAKE_MONOTONIC", "1")
        .environment("FAKETIME_FORCE_MONOTONIC_FIX", "0")
        .under(List.of(Needs.program("faketime"), "-m", "-f", "-5m"));
    Run follower = agent("6 -a 5000 --join --duration 0 --json follower.json");
    WORLD.under(List.of());
    agent("4 -a 5000 --agents 2 --duration 5 --json run.json").succeeds();
    assertThat(follower.succeeds()).contains("its leader ended it");

    JsonObject run = read("run.json");
    assertThat(
            Stream.of("clients", "logged_in", "dropped", "mismatches")
                .map(key -> run.get(key).getAsInt()))
        .containsExactly(10, 10, 0, 0);
    Excuses.assertOnly(run);
    assertThat(run.getAsJsonObject("actions").getAsJsonObject("logout").get("count").getAsInt())
        .isEqualTo(10);
    assertThat(run.get("census_checks").getAsInt())
        .isGreaterThan(read("follower.json").get("census_checks").getAsInt());
    for (JsonObject figures : List.of(run, read("follower.json"))) {
      // Time is recorded as at least zero, so a negative delay would show as none at all.
      assertThat(figures.get("delay_max_ms").getAsDouble()).isPositive().isLessThan(60_000);
    }
  }

  @Test
  void aScenarioFindsItsRolesAndTicketsInAnotherProcess() throws IOException {
    Files.copy(
        ScratchWorld.HOME.resolve("scripts/scenarios/leader_and_followers.py"),
        WORLD.folder().resolve("team.py"));
    String scenario = " --scenario team.py --set seconds=1";
    Run follower = agent("3 --join" + scenario);
    agent("1 --agents 2 --json team.json" + scenario).succeeds();
    follower.succeeds();
    assertThat(read("team.json").get("scenarios_passed").getAsInt()).isEqualTo(4);
  }

  @Test
  void aLostAgentFailsTheRunAndItsBotsAreCounted() throws IOException {
    Run follower = agent("3 --join");
    Run leader = agent("2 --agents 2 --agent-timeout 3 --json lost.json").awaitOutput("5 in world");
    Run.signal(follower.pid(), "KILL");
    Run.signal(leader.pid(), "TERM");
    assertThat(leader.exitsWith(1))
        .contains("lost the agent " + follower.pid() + "@", "3 failed: its agent was lost");
    assertThat(read("lost.json").get("dropped").getAsInt()).isEqualTo(3);
  }
}
