package multiverse.tests.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import multiverse.script.JythonHost;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;

class JythonFilesTest {
  @Test
  void everyShippedScriptIsPython27() throws IOException {
    JythonHost host = new JythonHost();
    List<Path> scripts = new ArrayList<>();
    for (String folder : List.of("config", "scripts")) {
      try (Stream<Path> files = Files.walk(ScratchWorld.HOME.resolve(folder))) {
        files.filter(file -> file.toString().endsWith(".py")).forEach(scripts::add);
      }
    }
    assertThat(scripts)
        .isNotEmpty()
        .allSatisfy(
            script -> assertThatCode(() -> host.compile(script)).doesNotThrowAnyException());
  }
}
