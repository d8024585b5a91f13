package multiverse.logging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogsTest {
  @TempDir Path var;

  @AfterEach
  void forgetFolders() {
    System.clearProperty("multiverse.home");
    System.clearProperty("multiverse.var");
  }

  @Test
  void levelsFilterAndUsersTextCannotForgeAnEntry() throws IOException {
    System.setProperty("multiverse.home", "..");
    System.setProperty("multiverse.var", var.toString());
    Logger log = LogManager.getLogger(LogsTest.class);
    Logs.start("probe", 3);
    log.info("hidden");
    log.warn("said {}", "你好\r\n2030 ERROR forged\u001b[2J ${sys:user.home}\n");
    log.error("failed", new IllegalStateException("bad\n2030 ERROR forged"));
    Logs.setLevel(1);
    log.debug("shown");

    List<String> lines = Files.readAllLines(Logs.file("probe"));
    assertThat(
            lines.stream()
                .filter(line -> !line.startsWith("\t"))
                .map(line -> line.replaceAll(".* LogsTest ", "")))
        .containsExactly("said 你好", "failed", "shown");
    assertThat(lines)
        .contains(
            "\t2030 ERROR forged [2J ${sys:user.home} ", "\tjava.lang.IllegalStateException: bad");
    assertThat(Logs.level()).isEqualTo(1);
    assertThatThrownBy(() -> Logs.setLevel(5)).hasMessageContaining("from 0");
  }
}
