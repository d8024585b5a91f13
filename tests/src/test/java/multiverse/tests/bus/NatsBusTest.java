package multiverse.tests.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.Int32Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import multiverse.bus.Broker;
import multiverse.bus.Bus;
import multiverse.bus.NatsBus;
import multiverse.bus.Topic;
import multiverse.settings.Settings;
import multiverse.tests.harness.NatsServer;
import multiverse.tests.harness.Run;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NatsBusTest extends BusContract {
  private static final Topic<BytesValue> BULK = new Topic<>("bulk", BytesValue.parser());

  private NatsServer server;
  private Settings settings;

  @Override
  Broker open() throws Exception {
    server = new NatsServer("--user", "world", "--pass", "right");
    settings =
        Settings.DEFAULTS
            .with("multiverse.bus_url", server.url(), "test")
            .with("multiverse.bus_user", "world", "test")
            .with("multiverse.bus_password", "right", "test");
    return NatsBus.open("test", settings);
  }

  @AfterEach
  @Override
  void disconnect() {
    if (server != null) {
      super.disconnect();
      server.close();
    }
  }

  private void comesThrough(Bus from, int number) {
    Run.eventually(
        () -> {
          from.publish(NUMBERS, Int32Value.of(number));
          turn();
          assertThat(heard).contains(number);
        });
  }

  @Test
  void aWrongPasswordIsNamed() {
    assertThatThrownBy(
            () -> NatsBus.open("test", settings.with("multiverse.bus_password", "wrong", "test")))
        .hasMessageContainingAll(server.url(), "Authorization");
  }

  @Test
  void anOversizedMessageIsCountedAndCostsNoOther() {
    listen(bus, NUMBERS);
    bus.publish(BULK, BytesValue.of(ByteString.copyFrom(new byte[2_000_000])));
    bus.publish(NUMBERS, Int32Value.of(1));
    hears(List.of(1));
    assertThat(broker.getDropped()).isEqualTo(1);
  }

  @Test
  void subscriptionsMadeDuringAnOutageWorkAfterIt() throws Exception {
    server.close();
    Run.eventually(() -> assertThat(broker.isConnected()).isFalse());
    listen(bus, NUMBERS);
    bus.publish(NUMBERS, Int32Value.of(1));
    Run.eventually(() -> assertThat(broker.getDropped()).isEqualTo(1));
    server.start();
    try (NatsBus other = NatsBus.open("other", settings)) {
      comesThrough(other.connect(loop::add), 2);
    }
    assertThat(heard).doesNotContain(1);
  }

  @Test
  void aFrozenServerNeitherBlocksPublishersNorFillsMemory() {
    listen(bus, NUMBERS);
    Run.signal(server.pid(), "STOP");
    BytesValue large = BytesValue.of(ByteString.copyFrom(new byte[500_000]));
    IntStream.range(0, 4000).forEach(i -> bus.publish(BULK, large));
    Run.eventually(() -> assertThat(broker.getDropped()).isGreaterThan(3500));
    Run.signal(server.pid(), "CONT");
    comesThrough(bus, 1);
  }

  @Test
  void tlsNeedsATrustedCertificate(@TempDir Path folder) throws Exception {
    Path store = folder.resolve("bus.p12");
    Run.of(
            Path.of(System.getProperty("java.home"), "bin/keytool").toString(),
            "-genkeypair",
            "-keyalg",
            "EC",
            "-alias",
            "bus",
            "-dname",
            "CN=bus",
            "-ext",
            "SAN=ip:127.0.0.1",
            "-keystore",
            store.toString(),
            "-storepass",
            "secret")
        .succeeds();
    KeyStore keys = KeyStore.getInstance(store.toFile(), "secret".toCharArray());
    String key =
        pem(folder, "PRIVATE KEY", keys.getKey("bus", "secret".toCharArray()).getEncoded());
    String certificate = pem(folder, "CERTIFICATE", keys.getCertificate("bus").getEncoded());
    try (NatsServer tls =
        new NatsServer(
            "--tlsverify", "--tlscert", certificate, "--tlskey", key, "--tlscacert", certificate)) {
      Settings untrusting =
          Settings.DEFAULTS.with("multiverse.bus_url", tls.url().replace("nats:", "tls:"), "test");
      assertThatThrownBy(() -> NatsBus.open("test", untrusting)).hasMessageContaining("certif");
      Settings trusting = untrusting;
      for (String use : List.of("multiverse.bus_truststore", "multiverse.bus_keystore")) {
        trusting =
            trusting.with(use, store.toString(), "test").with(use + "_password", "secret", "test");
      }
      try (NatsBus secured = NatsBus.open("test", trusting)) {
        Bus connection = secured.connect(loop::add);
        listen(connection, NUMBERS);
        comesThrough(connection, 1);
      }
    }
  }

  private static String pem(Path folder, String label, byte[] der) throws IOException {
    String text =
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(der), label);
    return Files.writeString(folder.resolve(label), text).toString();
  }
}
