package multiverse.simulation.roles.login;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Ticket;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ProxyChoiceTest {
  @AutoClose
  private final SimWorld world = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS).start(2, 1);

  private final List<SimClient> clients = Stream.generate(world::client).limit(20).toList();

  private List<String> proxiesOfTickets() {
    return clients.stream()
        .flatMap(client -> client.all(Ticket.class).stream())
        .map(Ticket::getProxyName)
        .toList();
  }

  @Test
  void noTicketNamesAProxyThatHasJustDied() {
    world.proxies.get(0).process().kill();
    clients.forEach(SimClient::login);
    assertThat(world.runUntil(() -> clients.stream().allMatch(SimClient::isPlaying)))
        .isLessThan(1200);
    assertThat(proxiesOfTickets()).hasSize(20).containsOnly("proxy_2");
  }

  @Test
  void aClientIsToldWhenTheLastProxyHasJustDied() {
    world.proxies.forEach(proxy -> proxy.process().kill());
    clients.get(0).login();
    world.run(6000);
    assertThat(proxiesOfTickets()).isEmpty();
    assertThat(clients.get(0).all(Refusal.class).get(0))
        .extracting(Refusal::getReason, Refusal::getText)
        .containsExactly(Reason.UNAVAILABLE, "no proxy answers");
  }

  @Test
  void lostProbesChangeNobodysProxy() {
    clients.forEach(client -> client.keepsTicket = true);
    clients.forEach(SimClient::login);
    world.run(500);
    List<String> hashed = proxiesOfTickets();
    clients.forEach(client -> client.received.clear());
    world.bus.lossRate = 0.1;
    for (SimClient client : clients) {
      client.login();
      world.run(600);
    }
    assertThat(proxiesOfTickets()).isEqualTo(hashed).contains("proxy_1", "proxy_2");
  }
}
