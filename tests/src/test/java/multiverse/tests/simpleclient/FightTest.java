package multiverse.tests.simpleclient;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;

/** The bots of the fight benchmark notice rules that are broken for all of them alike. */
class FightTest {
  /** Each player meets one fault, and strikes itself so that it is sure to. */
  private static final String SCRIPT =
      """
      world.marker("spawn", (0, 0))
      world.property("hp", visibility="public")

      @world.on_message("strike")
      def strike(player, fields):
          fault = int(player.name[-1])
          if fault == 1:
              raise Declined("Too tired")
          if fault == 2:
              return {}
          player["hp"] = player.get("hp", 100) - 1
          if fault == 3:
              player.emit("hit")
              player.emit("hit")
          return {"victim": 0}
      """;

  @Test
  void aWrongAnswerOrAWrongNumberOfHitsFailsTheRun() throws IOException {
    try (ScratchWorld world = new ScratchWorld()) {
      Path game = Files.createDirectory(world.folder().resolve("game"));
      Files.writeString(game.resolve("world.py"), SCRIPT);
      world.start("-w", game.toString());

      String output =
          world
              .client(
                  "multisimple.sh",
                  "4",
                  "-a=1",
                  "--duration=5",
                  "--max-lag=600000",
                  "-s=" + ScratchWorld.HOME.resolve("config/common/playerclient.py"),
                  "-s=" + ScratchWorld.HOME.resolve("scripts/benchmarks/fight_bot.py"))
              .exitsWith(1);

      assertThat(output)
          .contains(
              "a strike failed: Too tired",
              "a strike failed: its answer was {}",
              "hit event came twice",
              "hit event was lost");
    }
  }
}
