package multiverse.simulation.roles.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.QueuePlace;
import multiverse.protocol.Reason;
import multiverse.roles.proxy.ProxyMXBean;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A world with room for one, and a line for three. */
class LoginQueueTest {
  private final SimWorld world =
      new SimWorld(
              1,
              SimWorld.EMPTY,
              Settings.DEFAULTS
                  .with("multiverse.max_concurrent_users", "1", "test")
                  .with("multiverse.max_queued_logins", "3", "test"))
          .start(1, 1);
  private final ProxyMXBean proxy = world.proxies.get(0).role().mbean();
  private final SimClient inside = world.clientAt(0, 0);

  @AfterEach
  void close() throws SQLException {
    world.close();
  }

  @Test
  void eachIsToldItsPlaceAndEntersInTurn() {
    List<SimClient> line = List.of(arrive(), arrive(), arrive());
    assertThat(arrive().last(LoginResponse.class).getReason()).isEqualTo(Reason.WORLD_FULL);

    world.run(120_000);
    assertThat(line)
        .map(client -> client.last(QueuePlace.class).getPlace())
        .containsExactly(1, 2, 3);
    assertThat(proxy.getQueuedLoginCount()).as("none timed out and came again").isEqualTo(3);
    assertThat(proxy.getHandshakes()).isZero();
    assertThat(inside.ask("/who").getOk()).isTrue();

    line.get(0).logout();
    inside.logout();
    world.run(3000);
    assertThat(line).map(SimClient::isPlaying).containsExactly(false, true, false);
    assertThat(line.get(2).last(QueuePlace.class).getPlace()).isEqualTo(1);

    proxy.setMaxConcurrentUsers(2);
    world.runUntil(line.get(2)::isPlaying);
    assertThat(proxy.getLoginQueueDepth()).isZero();
    assertThat(proxy.getPeakUsers()).isEqualTo(2);
  }

  @Test
  void aPlayerWhoLosesItsLinkKeepsItsRoomUntilTheGraceEnds() {
    SimClient waiting = arrive();
    inside.dropLink();
    world.runUntil(inside::isPlaying);
    assertThat(inside.all(QueuePlace.class)).isEmpty();

    inside.resumes = false;
    inside.dropLink();
    assertThat(world.runUntil(waiting::isPlaying)).isBetween(30_000L, 31_000L);
  }

  @Test
  void aSecondLoginTakesOverThePlaceInLine() {
    SimClient first = arrive();
    SimClient behind = arrive();
    SimClient twin = first.twin();
    twin.login();
    world.run(3000);
    assertThat(first.last(LoginResponse.class).getReason()).isEqualTo(Reason.SUPERSEDED);

    inside.logout();
    world.runUntil(twin::isPlaying);
    assertThat(behind.isPlaying()).isFalse();
  }

  private SimClient arrive() {
    SimClient client = world.client();
    client.resumes = false;
    client.login();
    world.run(500);
    return client;
  }
}
