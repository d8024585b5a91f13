package multiverse.tests.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import multiverse.platform.bus.NatsBus;
import multiverse.settings.Settings;
import multiverse.store.Databases;
import multiverse.tests.harness.Ports;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A URL that does not work is named, without its password. Nothing listens on HOST. */
class SecretsInUrlsTest {
  private final String host = "127.0.0.1:" + Ports.free();

  private Settings with(String key, String url) {
    return Settings.DEFAULTS.with(key, url.replace("HOST", host), "test");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://HOST?password=SECRET",
        "jdbc:postgresql://HOST/world?password=SECRET",
        "jdbc:postgresql://HOST/world/?user=me&password=a@SECRET",
        "jdbc:postgresql://HOST/world?password=100%SECRET",
        "jdbc:postgresql://HOST/world;password=SECRET",
        "jdbc:postgresql://HOST&password=SECRET/world",
        "jdbc:postgresql://HOSTx/world?password=SECRET",
        "jdbc:postgresql://me:SECRET@HOST/world",
        "postgres://me:SECRET?/,SECRET@HOST/world",
        "host=HOST password=SECRET"
      })
  void ofTheDatabase(String url) {
    // The driver prints its complaints through the JDK's logging.
    Logger driver = Logger.getLogger("org.postgresql");
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    StreamHandler handler = new StreamHandler(printed, new SimpleFormatter());
    driver.addHandler(handler);
    Throwable failure =
        catchThrowable(() -> Databases.open(with("multiverse.db_url", url), Path.of("unused")));
    driver.removeHandler(handler);
    handler.flush();
    assertThat(failure).hasMessageContaining(host).hasMessageNotContaining("SECRET");
    assertThat(printed.toString(StandardCharsets.UTF_8)).doesNotContain("SECRET");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"nats://me:SECRET@HOST", "nats://me:SECRET SECRET@HOST", "http://me:SECRET@HOST"})
  void ofTheBus(String url) {
    assertThat(catchThrowable(() -> NatsBus.open("test", with("multiverse.bus_url", url))))
        .hasMessageContaining(host)
        .hasMessageNotContaining("SECRET");
  }
}
