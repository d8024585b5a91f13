package multiverse.simulation.roles.world;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.app.simulation.SimCluster;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.Report;
import multiverse.cluster.messages.Reports;
import multiverse.game.definition.Spawner;
import multiverse.geometry.Point;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Correction;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Refusal;
import multiverse.roles.world.WorldManager;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OwnershipTest {
  private static final int MOBS = 20;
  private static final Spawner WOLVES = SimWorld.wanderers("Wolf", MOBS, Point.ORIGIN, 40, 5, 1);

  private final SimWorld world =
      new SimWorld(1, SimWorld.definition(List.of(WOLVES)), Settings.DEFAULTS).start(2, 2);

  @AfterEach
  void close() throws Exception {
    world.close();
  }

  @Test
  void commandsApplyOnceAndInOrderAcrossBorderCrossings() {
    SimClient watcher = world.clientAt(0, 0);
    SimClient pacer = world.clientAt(-10, 0);
    world.bus.lossRate = 0.05;
    world.bus.maxDelayMs = 30;
    long commandsBefore = sum(WorldManagerMXBean::getCommandCount);
    long handOffsBefore = sum(WorldManagerMXBean::getHandOffCount);
    pacer.received.clear();
    List<Integer> sent = new ArrayList<>();
    for (int crossing = 0; crossing < 500; crossing++) {
      pacer.walk(crossing % 2 == 0 ? 10 : -10, 0);
      for (int i = 0; i < 10; i++) {
        sent.add(pacer.command("/getregion field"));
        world.run(200);
      }
    }
    pacer.walk(0, 0);
    world.run(10_000);
    assertThat(pacer.all(CommandReply.class))
        .allMatch(CommandReply::getOk)
        .extracting(CommandReply::getId)
        .isEqualTo(sent);
    assertThat(sum(WorldManagerMXBean::getCommandCount) - commandsBefore).isEqualTo(sent.size());
    assertThat(sum(WorldManagerMXBean::getHandOffCount) - handOffsBefore).isGreaterThan(500);
    assertThat(pacer.all(Correction.class)).isEmpty();
    assertThat(watcher.view.leaves).as("blinks of the pacer or the mobs").isEmpty();
  }

  @Test
  void aHandOffReleasesTheStateOnlyOnce() throws Exception {
    try (SimWorld empty = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS).start(1, 2)) {
      SimClient traveller = empty.clientAt(50, 0);
      empty.run(3000);
      List<Report> releases = new ArrayList<>();
      empty.bus.tap =
          (topic, message) -> {
            if (message instanceof Reports reports) {
              reports.getReportsList().stream().filter(Report::hasReleased).forEach(releases::add);
            }
          };

      traveller.teleport(-50, 0);
      empty.run(3000);

      assertThat(releases).hasSize(1);
      assertThat(empty.managers)
          .extracting(manager -> manager.role().mbean().getEntities())
          .containsExactly(1, 0);
    }
  }

  @Test
  void pacingAlongTheBorderIsNoHandOff() throws Exception {
    try (SimWorld empty = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS).start(1, 2)) {
      SimClient pacer = empty.clientAt(3, 0);
      for (int i = 0; i < 100; i++) {
        pacer.walk(i % 2 == 0 ? -6 : 6, 1);
        empty.run(1000);
      }
      assertThat(empty.managers)
          .extracting(manager -> manager.role().mbean().getHandOffCount())
          .containsOnly(0L);
      assertThat(empty.managers)
          .extracting(manager -> manager.role().mbean().getTerritory())
          .containsExactly("x < 0", "x >= 0");
    }
  }

  @Test
  void droppingTheClientAtEachStepOfAHandOffLeavesOneSaveAndNoEntity() {
    List<SimClient> clients = Stream.generate(() -> world.clientAt(50, 0)).limit(60).toList();
    world.bus.maxDelayMs = 20;
    for (int i = 0; i < clients.size(); i++) {
      SimClient client = clients.get(i);
      client.resumes = false;
      client.teleport(-50, 7);
      world.time.after(i / 2 * 4, i % 2 == 0 ? client::logout : client::dropLink);
    }
    world.run(35_000);
    assertThat(sum(WorldManagerMXBean::getPlayers)).isZero();
    assertThat(world.proxies).allMatch(proxy -> proxy.role().mbean().getSessions() == 0);
    assertThat(
            world
                .store
                .db()
                .select("SELECT x || ' ' || z FROM characters")
                .mapTo(String.class)
                .list())
        .hasSize(60)
        .containsOnly("-50.0 7.0");
    world.mobRoles.get(0).process().kill();
    world.run(40_000);
    assertThat(sum(WorldManagerMXBean::getEntities)).as("frozen copies too").isZero();
  }

  @Test
  void aStalledWorldManagerIsReplacedAndItsLateWorkRefused() {
    SimClient watcher = world.clientAt(10, 0);
    SimClient player = world.clientAt(-60, 0);
    player.walk(0, 1);
    SimCluster.Node<WorldManager> west = world.managers.get(0);
    world.run(1000);
    west.process().pause();
    int lost = player.command("/goto far");
    player.walk(1, 0);
    assertThat(world.runUntil(() -> player.last(CommandReply.class).getId() == lost))
        .isLessThan(10_000);
    assertThat(player.last(CommandReply.class).getText()).contains("may not have run");
    player.walk(0, 0);
    world.run(5000);
    west.process().resume();
    for (int i = 0; i < 200; i++) {
      world.run(25);
      assertThat(world.truth().size()).isLessThanOrEqualTo(MOBS + 2);
      assertThat(storedX(player)).isEqualTo(player.position().x());
      assertThat(watcher.view.entity(player.oid()).trajectory()).isEqualTo(player.motion());
    }
    assertThat(west.role().mbean().getExpulsionCount()).isEqualTo(1);
    assertThat(west.role().mbean().getPlayers()).isEqualTo(1);
    assertThat(player.all(LoginResponse.class)).hasSize(1);
    assertThat(watcher.view.leaves).isEmpty();
  }

  @Test
  void aDeadProxysClientsResumeUnseen() {
    List<SimClient> clients = Stream.generate(() -> world.clientAt(5, 5)).limit(10).toList();
    world.proxies.get(0).process().kill();
    world.run(60_000);
    assertThat(clients)
        .allMatch(SimClient::isPlaying)
        .anyMatch(client -> client.all(LoginResponse.class).size() == 2);
    assertThat(clients)
        .allMatch(client -> client.view.leaves.isEmpty() && client.view.oids().size() == 10 + MOBS);
  }

  @Test
  void mobsComeBackWithoutDoubling() {
    SimClient watcher = world.clientAt(0, 0);
    world.mobRoles.get(0).process().kill();
    world.run(8000);
    world.addMobRole();
    world.addMobRole();
    world.run(60_000);
    assertThat(watcher.view.enters).hasSize(1 + MOBS);
    assertThat(watcher.view.leaves).isEmpty();
    assertThat(world.mobRoles.subList(1, 3))
        .allMatch(node -> node.role().mbean().getPathCount() > 0);
    assertThat(
            world.mobRoles.subList(1, 3).stream()
                .mapToInt(node -> node.role().mbean().getMobs())
                .sum())
        .isEqualTo(MOBS);
  }

  @Test
  void aRollingRestartLosesNoSessionAndNoPosition() {
    List<SimClient> clients =
        IntStream.range(0, 10).mapToObj(i -> world.clientAt(i * 8 - 40, 0)).toList();
    for (int i = 0; i < 2; i++) {
      for (SimCluster.Node<?> node : List.of(world.managers.get(i), world.proxies.get(i))) {
        world.retire(node);
        world.runUntil(node.process()::isDead);
      }
      world.addManager();
      world.addProxy();
      world.run(3000);
    }
    assertThat(clients)
        .allMatch(SimClient::isPlaying)
        .allMatch(client -> client.view.leaves.isEmpty());
    assertThat(clients)
        .extracting(client -> client.position().x())
        .containsExactly(-40.0, -32.0, -24.0, -16.0, -8.0, 0.0, 8.0, 16.0, 24.0, 32.0);
  }

  @Test
  void aBusOutageRefusesLoginsAndExpiresNoLease() {
    SimClient watcher = world.clientAt(0, 0);
    SimClient walker = world.clientAt(-20, 0);
    world.run(100);
    world.bus.down = true;
    walker.walk(2, 0);
    world.run(20_000);
    walker.walk(0, 0);
    SimClient late = world.client();
    late.login();
    world.run(20_000);
    assertThat(late.last(Refusal.class).getText()).isEqualTo("the message bus is down");
    world.bus.down = false;
    world.run(5000);
    assertThat(late.isPlaying()).isTrue();
    assertThat(watcher.view.entity(walker.oid()).trajectory().positionAt(world.time.nowMs()))
        .isEqualTo(new Point(20, 0, 0));
    assertThat(sum(WorldManagerMXBean::getExpulsionCount)).isZero();
    assertThat(watcher.view.leaves).isEmpty();
  }

  @Test
  void aWalkerIsSavedEveryFiveSecondsAndThroughADatabaseOutage() {
    SimClient walker = world.clientAt(10, 0);
    walker.walk(1, 0);
    world.run(5000);
    for (int i = 0; i < 20; i++) {
      world.run(700);
      assertThat(walker.position().x() - storedX(walker)).isLessThan(5);
    }
    world.store.down = true;
    walker.walk(0, 0);
    walker.logout();
    world.run(90_000);
    assertThat(world.managers.get(1).role().unsaved()).containsExactly("bot-1 (OID 1)");
    world.store.down = false;
    world.run(1000);
    assertThat(storedX(walker)).isEqualTo(walker.position().x());
  }

  @Test
  void oidsSpreadEvenlyAndANewProxyTakesOnlyItsShare() {
    List<Member> four =
        IntStream.rangeClosed(1, 4)
            .mapToObj(i -> Member.newBuilder().setName("proxy_" + i).build())
            .toList();
    for (int count = 2; count <= 4; count++) {
      Map<Member, Integer> shares = new HashMap<>();
      for (long oid = 1; oid <= 2000; oid++) {
        Member picked = MemberIds.pick(four.subList(0, count), oid);
        shares.merge(picked, 1, Integer::sum);
        assertThat(picked)
            .isIn(MemberIds.pick(four.subList(0, count - 1), oid), four.get(count - 1));
      }
      double even = 2000.0 / count;
      assertThat(shares.values())
          .hasSize(count)
          .allMatch(share -> Math.abs(share - even) <= even / 10);
    }
  }

  private double storedX(SimClient client) {
    return world
        .store
        .db()
        .select("SELECT x FROM characters WHERE oid = ?", client.oid())
        .mapTo(Double.class)
        .one();
  }

  private long sum(ToLongFunction<WorldManagerMXBean> figure) {
    return world.managers.stream()
        .mapToLong(manager -> figure.applyAsLong(manager.role().mbean()))
        .sum();
  }
}
