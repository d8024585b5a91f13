package multiverse.tests.edge.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import multiverse.platform.role.Trust;
import multiverse.protocol.Reason;
import multiverse.tests.cluster.Hosts;
import multiverse.tests.harness.Certificates;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;

class PasswordsOffLoopbackTest {
  @Test
  void anotherHostsPasswordIsLookedAtOnlyUnderARealCertificate() throws IOException {
    try (Hosts hosts = new Hosts();
        ScratchWorld world = new ScratchWorld()) {
      Hosts.Host server = hosts.add();
      Hosts.Host client = hosts.add();
      world.under(server.prefix()).set("bind_address", server.address()).start("-w", "emptyworld");
      assertThat(refusals(client, world))
          .containsExactlyElementsOf(onEachTransport("NOT_TRUSTED " + Trust.CLEAR_TEXT_REFUSAL));
      world.multiverse("stop").succeeds();

      Certificates certificates = new Certificates(world.folder());
      Certificates.Pem served = certificates.issue("server", "IP:" + server.address());
      world.set("tls_certificate", served.certificate()).set("tls_key", served.key());
      world.start("-w", "emptyworld");
      assertThat(refusals(client, world, certificates.authority().toString()))
          .hasSize(3)
          .allMatch(line -> line.contains(": " + Reason.BAD_CREDENTIALS));
    }
  }

  private static List<String> onEachTransport(String refusal) {
    return List.of("tcp: " + refusal, "websocket: " + refusal, "quic: " + refusal);
  }

  private static List<String> refusals(Hosts.Host from, ScratchWorld world, String... authority) {
    List<String> command = new ArrayList<>(from.prefix());
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            PasswordSender.class.getName(),
            world.loginAddress().getHostString(),
            "" + world.port("worldmgrport"),
            "" + world.port("webport")));
    command.addAll(List.of(authority));
    try (Run sender = Run.of(command.toArray(String[]::new))) {
      return sender.succeeds().lines().filter(line -> line.matches("[a-z]+: .*")).toList();
    }
  }
}
