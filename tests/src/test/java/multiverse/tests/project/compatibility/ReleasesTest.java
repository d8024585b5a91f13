package multiverse.tests.project.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.stream.Stream;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a release documented or stored works today. See docs/compatibility.md. */
class ReleasesTest {
  private static final Path OUTPUT = ScratchWorld.HOME.resolve("tests/target");

  static Stream<Path> releases() throws IOException {
    return Files.list(ScratchWorld.HOME.resolve("tests/src/test/resources/releases"));
  }

  @ParameterizedTest
  @MethodSource("releases")
  void whatItsManualShowsIsStillThere(Path release) throws IOException {
    SortedSet<String> today = Surface.today();
    Files.write(OUTPUT.resolve("surface.txt"), today);
    List<String> breaks = Breaks.read(ScratchWorld.HOME).lines();
    assertThat(breaks).as("breaks that broke nothing").noneMatch(today::contains);
    assertThat(Files.readAllLines(release.resolve("surface.txt")))
        .isNotEmpty()
        .filteredOn(line -> !today.contains(line) && !breaks.contains(line))
        .as("what is gone, and is not in breaks.txt")
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("releases")
  void itsDatabaseWorldClientAndScenarioRun(Path release) throws IOException {
    try (ScratchWorld world = new ScratchWorld().set("hook_time_limit", 20)) {
      Files.copy(
          release.resolve("world.db"),
          Files.createDirectories(world.var().resolve("db")).resolve("world.db"));
      world.start("-w", release.resolve("world").toString());

      List<String> breaks = Breaks.read(ScratchWorld.HOME).lines();
      try (Replay replay = new Replay(world.loginAddress(), world.botKey(), breaks)) {
        for (String line : Files.readAllLines(release.resolve("conversation.txt"))) {
          replay.play(line);
        }
        Files.write(OUTPUT.resolve("conversation.txt"), replay.recording());
      }

      String scenario = release.resolve("scenario.py").toString();
      world
          .client("multisimple.sh", "1", "-a", "1", "--scenario", scenario, "--max-lag", "60000")
          .succeeds();
      assertThat(world.log("world")).doesNotContain("ERROR");
    }
  }
}
