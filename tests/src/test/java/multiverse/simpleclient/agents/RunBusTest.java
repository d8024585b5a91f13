package multiverse.simpleclient.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import multiverse.tests.harness.Certificates;
import multiverse.tests.harness.NatsServer;
import multiverse.tests.harness.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class RunBusTest {
  record Echo(String text) {}

  private static void answersItself(RunBus bus) {
    Run.eventually(
        () ->
            assertThat(bus.ask(new Echo("hello"), Echo.class, 1000))
                .succeedsWithin(Run.PATIENCE)
                .isEqualTo(new Echo("hello")));
  }

  private static RunBus serving(String url) throws IOException {
    RunBus bus = RunBus.open(url, "test");
    bus.serve(Echo.class, CompletableFuture::completedFuture);
    return bus;
  }

  @Test
  void aTrustedCertificateMustNameTheHost(@TempDir Path folder) throws Exception {
    Certificates certificates = new Certificates(folder);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(KeyStore.getInstance(certificates.truststore("").toFile(), new char[0]));
    SSLContext trusting = SSLContext.getInstance("TLS");
    trusting.init(null, trust.getTrustManagers(), null);
    SSLContext before = SSLContext.getDefault();
    SSLContext.setDefault(trusting);
    try (NatsServer nats = NatsServer.withTls(certificates.issue("bus", "DNS:localhost"))) {
      assertThatThrownBy(() -> RunBus.open("tls://127.0.0.1:" + nats.port(), "test").close())
          .hasMessageContaining("No subject alternative names matching IP address 127.0.0.1");
      try (RunBus bus = serving("tls://localhost:" + nats.port())) {
        answersItself(bus);
      }
    } finally {
      SSLContext.setDefault(before);
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "full", matches = "true")
  void itServesAgainAfterItsPasswordWasRefusedForAWhile() throws IOException {
    try (NatsServer nats = new NatsServer("--user", "bots", "--pass", "right");
        RunBus bus = serving(nats.url().replace("//", "//bots:right@"))) {
      answersItself(bus);
      nats.refuseThePasswordForAWhile();
      answersItself(bus);
    }
  }
}
