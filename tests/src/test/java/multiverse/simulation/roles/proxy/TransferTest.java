package multiverse.simulation.roles.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import multiverse.protocol.Goodbye;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.QueuePlace;
import multiverse.protocol.Ticket;
import multiverse.protocol.Transfer;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Players drift to a proxy that has too few. */
class TransferTest {
  @AutoClose
  private final SimWorld world = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS).start(1, 1);

  /** In pairs that see each other. */
  private List<SimClient> players(int count, boolean acceptTransfer) {
    List<SimClient> players =
        IntStream.range(0, count)
            .mapToObj(
                i -> {
                  SimClient client = world.client();
                  client.acceptsTransfer = acceptTransfer;
                  client.login();
                  world.runUntil(client::isPlaying);
                  client.teleport(i / 2 * 300, i % 2);
                  return client;
                })
            .toList();
    world.run(11_000);
    for (SimClient player : players) {
      player.received.clear();
      player.view.leaves.clear();
    }
    return players;
  }

  private int usersOn(int proxy) {
    return world.proxies.get(proxy).role().mbean().getCurrentUsers();
  }

  private static long count(List<SimClient> players, Class<?> type) {
    return players.stream().mapToLong(player -> player.all(type).size()).sum();
  }

  @Test
  void aNewProxyGetsItsShareAtAPaceAndNobodyLeavesAView() {
    List<SimClient> players = players(300, true);
    world.addProxy();
    for (int second = 1; second <= 15; second++) {
      world.run(1000);
      assertThat(usersOn(1)).isLessThanOrEqualTo(20 * second);
    }
    assertThat(usersOn(1)).as("within 10% of the mean").isBetween(135, 165);
    world.run(30_000);

    assertThat(count(players, Transfer.class)).isEqualTo(usersOn(1));
    assertThat(count(players, LoginResponse.class)).isEqualTo(usersOn(1));
    assertThat(count(players, Goodbye.class)).isZero();
    for (SimClient player : players) {
      assertThat(player.view.leaves).isEmpty();
      player.view.assertMatches(world.truth(), player.position(), 100, world.time.nowMs());
    }
  }

  @Test
  void aTransferIsCountedAsOneThoughTheNewProxyIsHeardOfBeforeTheOldLinksEnd() {
    List<SimClient> players = players(20, true);
    players.forEach(player -> player.keepsTicket = true);
    world.addProxy();
    world.runUntil(() -> count(players, Ticket.class) > 0);
    SimClient asked =
        players.stream().filter(player -> !player.all(Ticket.class).isEmpty()).findAny().get();

    world.client().present(asked.ticket);
    world.runUntil(() -> usersOn(0) == 19);

    assertThat(world.proxies.get(0).role().mbean().getDisconnectsByReason())
        .isEqualTo(Map.of("transferred", 1L));
  }

  @Test
  void aClientThatIgnoredTheRequestLongAgoIsNotCountedAsTransferred() {
    List<SimClient> players = players(20, true);
    players.forEach(player -> player.keepsTicket = true);
    var second = world.addProxy();
    world.runUntil(() -> count(players, Transfer.class) > 0);
    second.role().mbean().setMaxConcurrentUsers(1);
    world.run(90_000);

    for (SimClient player : players) {
      player.resumes = false;
      player.dropLink();
    }
    world.run(100);

    assertThat(world.proxies.get(0).role().mbean().getDisconnectsByReason())
        .isEqualTo(Map.of("link_lost", 20L));
  }

  @Test
  void aClientThatCannotResumeIsLeftAlone() {
    List<SimClient> players = players(20, false);
    world.addProxy();
    world.run(30_000);
    assertThat(usersOn(0)).isEqualTo(20);
    assertThat(players).allSatisfy(player -> assertThat(player.received).isEmpty());
  }

  @Test
  void playersStayInTheWorldWhileTheyCanGetNoTicket() {
    List<SimClient> players = players(20, true);
    world.addProxy();
    // A proxy serves only once it has read the mutes.
    world.run(100);
    world.store.down = true;
    for (int step = 0; step < 150; step++) {
      world.run(100);
      assertThat(usersOn(0)).isEqualTo(20);
    }
    assertThat(count(players, Transfer.class)).isPositive();
    world.store.down = false;
    world.runUntil(() -> usersOn(1) >= 5);
  }

  @Test
  void nobodyIsSentIntoAQueue() {
    List<SimClient> players = players(40, true);
    world.addProxy().role().mbean().setMaxConcurrentUsers(5);
    world.run(30_000);
    assertThat(count(players, QueuePlace.class)).isZero();
    assertThat(players).allMatch(SimClient::isPlaying);
  }
}
