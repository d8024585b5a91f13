package multiverse.tests.simpleclient;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import multiverse.tests.harness.Excuses;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;

/** Real bots in the sample village, with a world file laid over it. */
class BotsAmongBuildingsTest {
  /** Straight lines would lead through the house at (-45, 20). */
  private static final String ERRAND =
      """
      def run(swarm):
          leader, follower = swarm.bot(), swarm.bot()
          for bot in leader, follower:
              yield bot.login()
              yield bot.teleport((-45, 0, 8))
          yield leader.walk_to((-45, 0, 32), speed=15)
          yield follower.follow(leader, distance=2, seconds=8, speed=15)
          assert follower.position[2] > 28, follower.position

          # The follower has no time to go round the wall.
          yield leader.teleport("gate")
          yield leader.command("/gate")
          yield swarm.sleep(0.5)
          yield leader.walk_to((0, 0, 96), speed=15)
          yield follower.teleport((0, 0, 84))
          yield swarm.sleep(0.5)
          yield follower.follow(leader, distance=2, seconds=2.5, speed=15)
          assert follower.position[2] > 92, follower.position
      """;

  @Test
  void botsWalkRoundFootprintsUncorrected() throws IOException {
    try (ScratchWorld world = new ScratchWorld()) {
      world
          .set("mvwfile", Path.of("src/test/resources/worlds/town/town.mvw").toAbsolutePath())
          .start();
      Files.writeString(world.folder().resolve("errand.py"), ERRAND);
      List<Run> runs =
          List.of(
              bots(
                  world,
                  "0.json",
                  "30",
                  "-a=100",
                  "--duration=8",
                  "-X",
                  "--polygon_region harbour"),
              bots(world, "1.json", "1", "-a=200", "--scenario=errand.py"));
      runs.forEach(Run::exitCode);
      for (int i = 0; i < runs.size(); i++) {
        JsonObject summary =
            JsonParser.parseString(Files.readString(world.folder().resolve(i + ".json")))
                .getAsJsonObject();
        assertThat(summary.get("dropped").getAsInt()).as(runs.get(i).output()).isZero();

        runs.get(i).succeeds();
        assertThat(summary.get("corrections").getAsInt()).as(runs.get(i).output()).isZero();
        assertThat(summary.get("mismatches").getAsInt()).isZero();
        Excuses.assertOnly(summary);
        assertThat(summary.get("sends_per_client_s").getAsDouble()).isPositive();
      }
    }
  }

  private static Run bots(ScratchWorld world, String json, String... arguments) {
    return world.client(
        "multisimple.sh",
        Stream.concat(Stream.of(arguments), Stream.of("--json=" + json, "--max-lag=600000"))
            .toArray(String[]::new));
  }
}
