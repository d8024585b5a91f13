package multiverse.tests.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The tar.gz, unpacked somewhere else by someone who is not root. */
class PackageTest {
  private static final Path JVMS = Path.of("/usr/lib/jvm");

  @AutoClose private final ScratchWorld world = new ScratchWorld();

  /** The one that runs the tests, and Java 25 where it is installed. */
  static Stream<Path> javaHomes() throws IOException {
    Optional<Path> newer = Optional.empty();
    if (Files.isDirectory(JVMS)) {
      try (Stream<Path> installed = Files.list(JVMS)) {
        newer =
            installed
                .filter(
                    home ->
                        home.toString().contains("-25-") && Files.exists(home.resolve("bin/java")))
                .findFirst();
      }
    }
    return Stream.concat(Stream.of(Path.of(System.getProperty("java.home"))), newer.stream());
  }

  @ParameterizedTest
  @MethodSource("javaHomes")
  void itsDemoRunsWithoutWarnings(Path javaHome) throws IOException {
    Path archive = ScratchWorld.HOME.resolve("dist/target/multiverse-1.0.0.tar.gz");
    Needs.that(Files.exists(archive), "needs the module dist to be built");
    Run.of("tar", "-xzf", archive.toString(), "-C", world.folder().toString()).succeeds();
    Path home = world.folder().resolve("multiverse-1.0.0");
    assertThat(
            Stream.of("LICENSE", "docs/operating.md", "scripts/scenarios/random_walk.py")
                .map(home::resolve))
        .allMatch(Files::exists);
    if (Needs.IS_ROOT) {
      Run.of("chown", "-R", "nobody", world.folder().toString()).succeeds();
      world.under(List.of(Needs.program("runuser"), "-u", "nobody", "--"));
    }
    world
        .environment("MV_HOME", "")
        .environment("MV_COMMON", "")
        .environment("JAVA_HOME", javaHome.toString());

    assertThat(
            world
                .multiverseOf(home, "demo", "--bots", "10", "--duration", "2")
                .passesUnlessStarved())
        .contains("10 logged in", "Stopped world")
        .doesNotContain("Building", "WARNING");
    assertThat(world.var().resolve("logs/world.out"))
        .content()
        .isEqualToIgnoringNewLines("world is ready");
  }
}
