package multiverse.tests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;

class HelpTest {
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
}
