package multiverse.tests.platform.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.Int32Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import multiverse.cluster.messages.BlockAnnouncements;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.BlockNumbers;
import multiverse.cluster.messages.Topics;
import multiverse.platform.bus.Broker;
import multiverse.platform.bus.Bus;
import multiverse.platform.bus.NatsBus;
import multiverse.platform.bus.Topic;
import multiverse.settings.Settings;
import multiverse.tests.harness.Certificates;
import multiverse.tests.harness.NatsServer;
import multiverse.tests.harness.Ports;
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
  void theNumbersOfAHundredThousandBlocksAllArrive() {
    Map<BlockKey, Long> sent = new HashMap<>();
    for (int i = 0; i < 100_000; i++) {
      sent.put(new BlockKey(1_000_000 + i / 4, i % 2, -i % 4), 1_000_000_000L + i);
    }
    List<BlockNumbers> parts = new ArrayList<>();
    bus.subscribe(Topics.BLOCK_NUMBERS, parts::add);
    listen(bus, NUMBERS);
    BlockAnnouncements.of("wmgr", sent).forEach(part -> bus.publish(Topics.BLOCK_NUMBERS, part));
    comesThrough(bus, 1);
    Map<BlockKey, Long> received = new HashMap<>();
    for (BlockNumbers part : parts) {
      for (int i = 0; i < part.getBlocksCount(); i++) {
        BlockKey block = BlockKey.fromWire(part.getBlocks(i));
        if (parts.stream()
            .allMatch(
                any ->
                    BlockAnnouncements.covers(any, block) == (any.getIndex() == part.getIndex()))) {
          received.put(block, part.getNumbers(i));
        }
      }
    }
    assertThat(received.equals(sent)).as("each is covered by its own part alone").isTrue();
    assertThat(parts.stream().mapToInt(BlockNumbers::getSerializedSize).sum())
        .isGreaterThan(1 << 20);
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

  @Test
  void subscriptionsOutlastAPasswordThatIsRefusedForAWhile() {
    listen(bus, NUMBERS);
    comesThrough(bus, 1);
    server.refuseThePasswordForAWhile();
    comesThrough(bus, 2);
  }

  private static Settings trusting(Certificates certificates, String url) throws Exception {
    return Settings.DEFAULTS
        .with("multiverse.bus_url", url, "test")
        .with("multiverse.bus_truststore", certificates.truststore("secret").toString(), "test")
        .with("multiverse.bus_truststore_password", "secret", "test");
  }

  @Test
  void aTrustedCertificateForAnotherNameIsRefused(@TempDir Path folder) throws Exception {
    Certificates certificates = new Certificates(folder);
    try (NatsServer tls = NatsServer.withTls(certificates.issue("bus", "DNS:other.test"))) {
      for (String host : List.of("localhost", "127.0.0.1")) {
        Settings mistaken = trusting(certificates, "tls://" + host + ":" + tls.port());
        assertThatThrownBy(() -> NatsBus.open("test", mistaken).close())
            .hasMessageContaining("matching " + (host.contains(".") ? "IP address " : "") + host);
      }
    }
  }

  @Test
  void aPeerThatIsKnownByItsAddressTakesOverUnderTheSameName(@TempDir Path folder)
      throws Exception {
    Certificates certificates = new Certificates(folder);
    Certificates.Pem pem = certificates.issue("bus", "DNS:localhost");
    String route = "nats://127.0.0.1:" + Ports.free();
    try (NatsServer first = NatsServer.withTls(pem, "--cluster_name", "c", "--cluster", route);
        NatsServer second =
            NatsServer.withTls(
                pem, "--cluster_name", "c", "--cluster", "nats://127.0.0.1:-1", "--routes", route);
        NatsBus near =
            NatsBus.open("a", trusting(certificates, "tls://localhost:" + first.port()));
        NatsBus far =
            NatsBus.open("b", trusting(certificates, "tls://localhost:" + second.port()))) {
      listen(near.connect(loop::add), NUMBERS);
      Bus sender = far.connect(loop::add);
      comesThrough(sender, 1);
      Run.signal(first.pid(), "KILL");
      comesThrough(sender, 2);
    }
  }

  private static String pem(Path folder, String label, byte[] der) throws IOException {
    String text =
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(der), label);
    return Files.writeString(folder.resolve(label), text).toString();
  }
}
