package multiverse.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import multiverse.settings.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessSettingsTest {
  @Test
  void multiversesOwnKeysAreToldApartFromMisspeltOnes(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("multiverse.properties"),
            """
            multiverse.proxyserver=:same
            multiverse.voiceport=5051
            multiverse.jdbcJarPath=c:\\mysql\\connector.jar
            multiverse.plugin_dep.Login=ObjectManager,Instance
            log4j.appender.FILE.MaxFileSize=50MB
            multiverse.proxy_port=5050
            """);
    assertThat(ProcessSettings.check(Settings.DEFAULTS.withFile(file)))
        .containsExactly(
            file + ": unknown key multiverse.proxy_port; the nearest is multiverse.proxyport",
            "these keys of Multiverse have no effect here: log4j.appender.file.maxfilesize,"
                + " multiverse.jdbcjarpath, multiverse.plugin_dep.login, multiverse.voiceport");
  }
}
