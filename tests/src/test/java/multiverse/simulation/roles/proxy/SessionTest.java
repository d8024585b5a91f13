package multiverse.simulation.roles.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.app.simulation.SimCluster;
import multiverse.geometry.Point;
import multiverse.protocol.Chat;
import multiverse.protocol.Goodbye;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Ticket;
import multiverse.roles.proxy.Proxy;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SessionTest {
  private final SimWorld world = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS).start(2, 2);

  @AfterEach
  void close() throws Exception {
    world.close();
  }

  @Test
  void ofTwoRacingLoginsOneSurvivesAndTheOtherIsTold() {
    SimClient first = world.clientAt(0, 0);
    first.logout();
    world.bus.maxDelayMs = 20;
    for (int gapMs = 0; gapMs < 150; gapMs += 3) {
      List<SimClient> rivals = List.of(first.twin(), first.twin());
      for (SimClient rival : rivals) {
        rival.login();
        world.run(gapMs);
      }
      world.run(3000);
      assertThat(rivals).filteredOn(SimClient::isPlaying).hasSize(1);
      assertThat(world.truth()).hasSize(1);
      SimClient loser = rivals.get(rivals.get(0).isPlaying() ? 1 : 0);
      assertThat(loser.received.get(loser.received.size() - 1).toString())
          .contains("logged in somewhere else");
      loser.present(loser.ticket);
      world.run(300);
      assertThat(loser.last(LoginResponse.class).getReason()).isEqualTo(Reason.BAD_TICKET);
    }
  }

  @Test
  void aLoginThroughAnotherProxyEndsTheFirstSession() {
    List<SimClient> firsts = Stream.generate(() -> world.clientAt(0, 0)).limit(12).toList();
    world.addProxy();
    world.run(2000);
    List<SimClient> seconds = firsts.stream().map(SimClient::twin).toList();
    seconds.forEach(SimClient::login);
    world.run(500);
    assertThat(seconds)
        .allMatch(SimClient::isPlaying)
        .anyMatch(client -> client.ticket.getProxyName().equals("proxy_3"));
    assertThat(firsts)
        .allMatch(client -> client.last(Goodbye.class).getReason() == Reason.SUPERSEDED);
  }

  @Test
  void resumingWhileTheOldSocketLooksOpenShowsNoLeave() {
    SimClient watcher = world.clientAt(0, 0);
    SimClient player = world.clientAt(20, 0);
    long oid = player.oid();
    player.vanish();
    world.runUntil(() -> player.isPlaying() && player.view.oids().size() == 2);
    world.run(70_000);
    assertThat(player.oid()).isEqualTo(oid);
    assertThat(player.position()).isEqualTo(new Point(20, 0, 0));
    assertThat(player.all(LoginResponse.class)).hasSize(2);
    assertThat(watcher.view.leaves).isEmpty();
    assertThat(watcher.view.enters).containsOnlyOnce(oid);
  }

  @Test
  void aLostLinkStopsThePlayerForTheGraceAndALogoutIsImmediate() {
    SimClient watcher = world.clientAt(0, 0);
    SimClient dropper = world.clientAt(20, 0);
    SimClient leaver = world.clientAt(20, 0);
    dropper.resumes = false;
    dropper.walk(7, 0);
    dropper.dropLink();
    leaver.logout();
    assertThat(world.runUntil(() -> !watcher.sees(leaver))).isLessThan(50);
    assertThat(world.runUntil(() -> !watcher.sees(dropper))).isBetween(29_900L, 30_100L);
  }

  @Test
  void aClientThatStopsReadingGetsFreshStateOrIsDropped() {
    SimClient walker = world.clientAt(0, 0);
    SimClient slow = world.clientAt(5, 0);
    SimClient stuck = world.clientAt(5, 5);
    slow.resumes = false;
    stuck.resumes = false;
    world.run(100);
    slow.setReading(false);
    stuck.setReading(false);
    long bytesBefore = slow.view.bytes;
    for (int i = 0; i < 100; i++) {
      walker.walk(i % 2 == 0 ? 5 : -5, 0);
      world.run(100);
    }
    slow.setReading(true);
    world.run(100);
    assertThat(slow.view.entity(walker.oid()).trajectory()).isEqualTo(walker.motion());
    assertThat(slow.view.bytes - bytesBefore).as("bytes for 100 changes").isLessThan(60);
    world.run(11_000);
    assertThat(List.of(walker.isPlaying(), slow.isPlaying(), stuck.isPlaying()))
        .containsExactly(true, true, false);
    assertThat(disconnects("slow_reader")).isEqualTo(1);
  }

  @Test
  void ticketsAreSingleUseShortLivedAndForOneProxy() {
    SimClient client = world.client();
    client.keepsTicket = true;
    Ticket ticket = ticketOf(client);
    String otherProxy = ticket.getProxyName().equals("proxy_1") ? "proxy_2" : "proxy_1";
    assertThat(admits(client, ticket.toBuilder().setProxyName(otherProxy).build())).isFalse();
    assertThat(admits(client, ticket.toBuilder().setSecret(ticket.getResumeToken()).build()))
        .isFalse();
    assertThat(admits(client, ticket.toBuilder().setOid(world.clientAt(0, 0).oid()).build()))
        .isFalse();
    assertThat(admits(client, ticket)).isTrue();
    assertThat(admits(client, ticket)).isFalse();
    Ticket stale = ticketOf(client);
    world.run(31_000);
    assertThat(admits(client, stale)).isFalse();
  }

  @Test
  void namesAreCheckedAndUniqueWhateverTheirCase() {
    world.clientAt(0, 0);
    Map.of("BOT-1", "is taken", " ", "1 to 40", "a\nb", "control", "x".repeat(41), "1 to 40")
        .forEach(
            (name, cause) -> {
              SimClient client = world.client();
              client.name = name;
              client.login();
              world.run(100);
              assertThat(client.last(Refusal.class).getText()).contains(cause);
            });
  }

  @Test
  void limitsCostOnlyTheirSender() {
    SimClient bystander = world.clientAt(0, 0);
    SimClient chatter = world.clientAt(0, 0);
    SimClient flooder = world.clientAt(0, 0);
    flooder.resumes = false;
    IntStream.range(0, 60).forEach(i -> chatter.say("line"));
    IntStream.range(0, 1100).forEach(i -> flooder.walk(0, 0));
    world.run(200);
    assertThat(bystander.all(Chat.class)).hasSize(50);
    assertThat(chatter.all(Refusal.class))
        .hasSize(10)
        .allMatch(refusal -> refusal.getReason() == Reason.TOO_FAST);
    assertThat(flooder.last(Goodbye.class).getReason()).isEqualTo(Reason.TOO_FAST);
    assertThat(bystander.view.oids()).containsExactly(bystander.oid(), chatter.oid());
  }

  @Test
  void writableLimitsTakeEffect() {
    SimClient silent = world.clientAt(0, 0);
    SimClient idle = world.clientAt(0, 0);
    silent.resumes = false;
    idle.resumes = false;
    silent.vanish();
    for (SimCluster.Node<Proxy> proxy : world.proxies) {
      proxy.role().mbean().setSilenceTimeout(5);
      proxy.role().mbean().setIdleTimeout(10);
      proxy.role().mbean().setMaxConcurrentUsers(0);
      proxy.role().mbean().setMaxQueuedLogins(0);
    }
    SimClient late = world.client();
    late.resumes = false;
    late.login();
    world.run(11_000);
    assertThat(late.last(LoginResponse.class).getReason()).isEqualTo(Reason.WORLD_FULL);
    assertThat(idle.last(Goodbye.class).getReason()).isEqualTo(Reason.IDLE);
    assertThat(disconnects("silence")).isEqualTo(1);
  }

  @Test
  void aDrainingProxySendsItsClientsAwayAFewAtATimeUnlessItIsTheLast() {
    List<SimClient> clients =
        IntStream.range(0, 150).mapToObj(i -> world.clientAt(i * 10, 0)).toList();
    int moving = world.proxies.get(0).role().mbean().getCurrentUsers();
    assertThat(moving).isGreaterThan(40);

    world.retire(world.proxies.get(0));
    world.runUntil(() -> disconnects("shutdown") > 0);
    assertThat(disconnects("shutdown")).isEqualTo(20);
    world.run(3000);
    assertThat(disconnects("shutdown")).isEqualTo(moving);
    assertThat(clients).allMatch(SimClient::isPlaying);

    world.retire(world.proxies.get(1));
    world.runUntil(() -> disconnects("shutdown") > moving);
    assertThat(disconnects("shutdown")).isEqualTo(moving + clients.size());
  }

  private long disconnects(String reason) {
    return world.proxies.stream()
        .mapToLong(proxy -> proxy.role().mbean().getDisconnectsByReason().getOrDefault(reason, 0L))
        .sum();
  }

  private Ticket ticketOf(SimClient client) {
    client.login();
    world.runUntil(() -> client.ticket != null);
    return client.ticket;
  }

  private boolean admits(SimClient client, Ticket ticket) {
    client.present(ticket);
    world.run(100);
    return client.last(LoginResponse.class).getOk();
  }
}
