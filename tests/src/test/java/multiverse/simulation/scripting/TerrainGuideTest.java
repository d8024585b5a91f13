package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import multiverse.geometry.Point;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each example of docs/terrain.md, on two world managers. */
class TerrainGuideTest {
  @TempDir Path folder;
  private ScriptedWorld world;
  private SimClient player;
  private final List<Runnable> checks =
      List.of(this::heightMap, this::flight, this::sight, this::doors);

  static List<String> examples() throws IOException {
    return Pattern.compile("^```python\n(.*?)^```", Pattern.MULTILINE | Pattern.DOTALL)
        .matcher(Files.readString(ScratchWorld.HOME.resolve("docs/terrain.md")))
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  static IntStream numbers() throws IOException {
    return IntStream.range(0, examples().size());
  }

  @ParameterizedTest
  @MethodSource("numbers")
  void theExampleDoesWhatTheGuideSays(int number) throws Exception {
    assertThat(examples()).hasSameSizeAs(checks);
    Files.copy(
        ScratchWorld.HOME.resolve("config/sampleworld/hills.png"), folder.resolve("hills.png"));
    try (ScriptedWorld running = new ScriptedWorld(folder, examples().get(number))) {
      world = running;
      player = world.login();
      checks.get(number).run();
      assertThat(world.faults()).isEmpty();
    }
  }

  private void heightMap() {
    assertThat(world.run(player, "/goto spawn"))
        .matches("Moved to \\(200.0, \\d\\d.\\d, 150.0\\) m");
    assertThat(ScriptedWorld.load(folder).current().main().definition().ground().isEmpty())
        .as("all of the sample's hills can be walked on")
        .isTrue();
  }

  private void flight() {
    world.run(player, "/soar");
    world.sim.run(9000);
    assertThat(player.position().y()).isEqualTo(30);
    world.sim.run(11_000);
    assertThat(player.position().y()).isZero();
  }

  private void sight() {
    world.sim.run(3000);
    assertThat(world.run(player, "/look")).isEqualTo("At a height of 0 m, you see 0.");
    assertThat(world.withTemplate("wolf").get(0).getMotion().getZMm()).isEqualTo(20_000);
    world.moveTo(player, 25, 5);
    world.sim.run(8000);
    assertThat(world.withTemplate("wolf").get(0).getMotion().getXMm()).isGreaterThan(20_000);
    assertThat(world.run(player, "/look")).endsWith("you see 1.");
  }

  private void doors() {
    world.run(player, "/open");
    assertThat(walk(0, 4).z()).isEqualTo(12);
    world.sim.run(8000);
    assertThat(walk(0, -4).z()).isBetween(5.1, 5.3);
    world.run(player, "/barricade");
    assertThat(walk(4, 0).x()).isBetween(2.4, 2.6);
  }

  private Point walk(double vx, double vz) {
    player.walk(vx, vz);
    world.sim.run(3000);
    player.walk(0, 0);
    return player.position();
  }
}
