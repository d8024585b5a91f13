package multiverse.tests.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import multiverse.app.cli.Multiverse;
import multiverse.simpleclient.MultiSimple;
import multiverse.simpleclient.SimpleClient;
import multiverse.simpleclient.bench.Bench;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class HelpTest {
  private static final Path HELP = ScratchWorld.HOME.resolve("bin/help");

  @Test
  void everyCommandHasHelpAndDoesNothingElseForIt() throws IOException {
    try (ScratchWorld world = new ScratchWorld();
        Stream<Path> launchers = Files.list(ScratchWorld.HOME.resolve("bin"));
        Stream<Path> scripts = Files.list(ScratchWorld.HOME.resolve("scripts"))) {
      List<Path> commands =
          Stream.concat(launchers, scripts)
              .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
              .toList();
      assertThat(commands).hasSizeGreaterThan(5);
      for (Path command : commands) {
        assertThat(world.launch(command.toString(), "--help").succeeds())
            .contains("Usage: ", command.getFileName().toString());
      }
      assertThat(world.multiverse("start", "--help").succeeds()).contains("Usage: ");
      assertThat(world.multiverse("account", "--help").succeeds()).contains("Usage: ", "account");
      assertThat(world.var().resolve("run")).doesNotExist();
    }
  }

  static Stream<Arguments> helpFiles() {
    return Stream.of(
        arguments("multiverse.txt", Multiverse.class, List.of("--help")),
        arguments("account.txt", Multiverse.class, List.of("account", "--help")),
        arguments("multisimple.txt", MultiSimple.class, List.of("--help")),
        arguments("bench.txt", Bench.class, List.of("--help")));
  }

  @ParameterizedTest
  @MethodSource("helpFiles")
  void eachHelpFileIsWhatItsCommandPrints(String file, Class<?> main, List<String> flags)
      throws IOException {
    Path current =
        Files.createDirectories(ScratchWorld.HOME.resolve("tests/target/help")).resolve(file);
    Files.writeString(current, printedBy(main, flags));

    assertThat(HELP.resolve(file))
        .as("bin/help is out of date: run cp tests/target/help/* bin/help")
        .hasSameTextualContentAs(current);
  }

  @Test
  void helpNeedsNeitherJavaNorABuild() throws IOException {
    try (ScratchWorld world = new ScratchWorld()) {
      world.environment("JAVA_HOME", world.folder().resolve("no-java").toString());

      assertThat(world.multiverse("start", "-h").succeeds()).isEqualTo(help("multiverse.txt"));
      assertThat(world.multiverse("account", "add", "--help").succeeds())
          .isEqualTo(help("account.txt"));
      assertThat(world.client("multisimple.sh", "5", "-h").succeeds())
          .isEqualTo(help("multisimple.txt"));
      assertThat(world.client("simpleclient.sh", "--help").succeeds())
          .isEqualTo(printedBy(SimpleClient.class, List.of("--help")));
      assertThat(world.launch("scripts/bench.sh", "-h").succeeds()).isEqualTo(help("bench.txt"));
      // After "--" it is an operand, so the launcher goes on to run Java.
      assertThat(world.multiverse("backup", "--", "-h").exitsWith(1)).contains("Cannot find");
    }
  }

  private static String help(String file) throws IOException {
    return Files.readString(HELP.resolve(file));
  }

  private static String printedBy(Class<?> main, List<String> flags) {
    Stream<String> java =
        Stream.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Dpicocli.ansi=false",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName());
    ProcessBuilder builder = new ProcessBuilder(Stream.concat(java, flags.stream()).toList());
    // The JVM would announce these in the output.
    builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    return new Run(builder).succeeds();
  }
}
