package multiverse.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The shipped game loop, in a cluster that loses a social process while purchases are open. */
class GameLoopTest {
  private static final int BOTS = Needs.size(16, 2000);
  private static final int ROUNDS = 2;
  private static final String SCRIPT =
      """
      world.marker("spawn", (0, 0))
      world.item("bread", price=2)
      world.starting_inventory(coins=100)
      world.instance_template("arena").marker("spawn", (0, 0))
      world.match_mode("drill", size=4, instance="arena", duration=%d, reward={"coins": 10})
      """
          .formatted(Needs.size(2, 10));

  @AutoClose private final ScratchWorld world = new ScratchWorld();

  @Test
  void noActionFailsAndTheAuditBalancesThoughASocialProcessIsKilled() throws IOException {
    Needs.program("nats-server");
    Path folder = Files.createDirectory(world.folder().resolve("game"));
    Files.writeString(folder.resolve("world.py"), SCRIPT);
    world.start("--cluster", "--proxies=" + Needs.size(1, 2), "-w", folder.toString());
    world.multiverse("social").succeeds();
    Run bots =
        world.client(
            "multisimple.sh",
            "" + BOTS,
            "--scenario=" + ScratchWorld.HOME.resolve("scripts/scenarios/game_loop.py"),
            "--repeat=" + ROUNDS,
            "--bytes-only",
            "--timeout=120",
            "--max-lag=600000",
            "--json=run.json");

    Run.eventually(() -> assertThat(purchasesAt("social_1", "social_2")).isGreaterThan(BOTS / 2));
    world.signal("social_1", "KILL");
    long atTheSurvivor = purchasesAt("social_2");
    bots.succeeds();

    assertThat(purchasesAt("social_2")).as("after the kill").isGreaterThan(atTheSurvivor);
    JsonObject summary =
        JsonParser.parseString(Files.readString(world.folder().resolve("run.json")))
            .getAsJsonObject();
    int rounds = BOTS * ROUNDS;
    assertThat(summary.get("scenarios_passed").getAsInt()).isEqualTo(rounds);
    assertThat(summary.getAsJsonObject("actions").asMap())
        .containsKeys("buy", "invite", "join_queue")
        .allSatisfy(
            (name, action) ->
                assertThat(action.getAsJsonObject().get("errors").getAsInt()).as(name).isZero());
    assertThat(world.multiverse("audit", "-w", folder.toString()).succeeds())
        .containsPattern("bread +0 +0 +0 +%d +%d\n".formatted(rounds, rounds))
        .containsPattern("coins +\\d+ +%d +0 +%d ".formatted(10 * rounds, -2 * rounds));
  }

  private long purchasesAt(String... processes) {
    long purchases = 0;
    for (String process : processes) {
      purchases +=
          world.beans(process).counts("plugin=Inventory", "ChangesByKind").getOrDefault("buy", 0L);
    }
    return purchases;
  }
}
