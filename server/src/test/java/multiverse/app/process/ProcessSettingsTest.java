package multiverse.app.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import multiverse.game.accounts.AccountSettings;
import multiverse.settings.Setting;
import multiverse.settings.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "localhost,localhost",
    "GameBox,gamebox",
    "server.lan,server.lan",
    "game.example,game.example",
    "proxy-0.world.default.svc.cluster.local.,proxy-0.world.default.svc.cluster.local.",
    "4f2a9c0b,4f2a9c0b",
    "world_proxy_1,world_proxy_1",
    "10.0.0.7,10.0.0.7",
    "::1,::1",
    "[2001:db8::1],2001:db8::1"
  })
  void hostsNeedNoPublicSuffix(String typed, String host) {
    for (Setting<String> key : List.of(ProcessSettings.PROXY_HOST, AccountSettings.LOGIN_HOST)) {
      assertThat(Settings.DEFAULTS.with(key.key(), typed, "test").get(key)).isEqualTo(host);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gamebox:5050",
        "http://gamebox",
        "game box",
        "a..b",
        "-a",
        "10.0.0.256",
        "[::1]:5050",
        "[",
        "."
      })
  void whatIsNoHostIsRefused(String typed) {
    for (Setting<String> key : List.of(ProcessSettings.PROXY_HOST, AccountSettings.LOGIN_HOST)) {
      assertThatThrownBy(() -> Settings.DEFAULTS.with(key.key(), typed, "test").get(key))
          .hasMessageContaining("must be a host name");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "bind_address,0.0.0.0",
    "bind_address,192.0.2.7",
    "proxyserver,gamebox",
    "login_host,gamebox",
    "web_hosts,gamebox",
    "tls_certificate,cert.pem",
    "master_key,0123456789abcdef0123456789abcdef"
  })
  void settingsForOtherHostsAreSignsOfAPublicWorld(String key, String value) {
    assertThat(HostTrust.publicSign(Settings.DEFAULTS.with("multiverse." + key, value, "test")))
        .get()
        .asString()
        .contains(key);
  }

  @Test
  void theDefaultsAndMultiversesOwnShowNoSignOfAPublicWorld() {
    assertThat(
            HostTrust.publicSign(Settings.DEFAULTS.with("multiverse.proxyserver", ":same", "test")))
        .isEmpty();
  }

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
