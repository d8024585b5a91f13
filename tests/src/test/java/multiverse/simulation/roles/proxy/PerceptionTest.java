package multiverse.simulation.roles.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import multiverse.app.simulation.SimCluster;
import multiverse.cluster.messages.Census;
import multiverse.game.definition.Spawner;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Chat;
import multiverse.protocol.Correction;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.MapRequest;
import multiverse.protocol.WorldMap;
import multiverse.roles.proxy.ProxyMXBean;
import multiverse.roles.world.WorldManager;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PerceptionTest {
  private static final boolean FULL = Boolean.getBoolean("full");

  private SimWorld world;

  private void start(int proxies, int managers) {
    world = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS).start(proxies, managers);
  }

  @AfterEach
  void close() throws Exception {
    world.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 45, 90, 135, 180, 225, 270, 315})
  void walkingOutOfRangeInSilenceIsOneLeaveOnBothSides(int degrees) {
    start(2, 2);
    double dx = Math.sin(Math.toRadians(degrees));
    double dz = Math.cos(Math.toRadians(degrees));
    SimClient still = world.clientAt(-30 * dx, -30 * dz);
    SimClient walker = world.clientAt(-30 * dx, -30 * dz);
    world.run(500);
    walker.walk(7 * dx, 7 * dz);
    world.runUntil(() -> !still.sees(walker));
    assertThat(still.position().groundDistanceTo(walker.position())).isBetween(100.0, 105.0);
    world.run(40_000);
    assertThat(still.view.leaves).containsExactly(walker.oid());
    assertThat(walker.view.leaves).containsExactly(still.oid());
    assertThat(walker.all(Correction.class)).extracting(Correction::getCause).containsExactly("");
  }

  @Test
  void wobblingOnTheEdgeIsOneEnterAndNoLeave() {
    start(1, 1);
    SimClient wobbler = world.clientAt(1101, 0);
    SimClient still = world.clientAt(1000, 0);
    for (int i = 0; i < 2000; i++) {
      wobbler.walk(i % 2 == 0 ? -10 : 10, 0);
      world.run(200);
    }
    assertThat(still.view.enters).containsOnlyOnce(wobbler.oid());
    assertThat(still.view.leaves).isEmpty();
  }

  @Test
  void teleportingNextToAnIdlePlayerShowsBothWithinTwoFlushes() {
    start(2, 2);
    SimClient idle = world.clientAt(-3010, 2000);
    SimClient jumper = world.clientAt(500, 0);
    world.run(2000);
    int settledBefore = jumper.view.settledCount;
    assertThat(jumper.ask("/goto FAR").getOk()).isTrue();
    // A tick and two flushes of 10 ms each, and the simulated links.
    assertThat(world.runUntil(() -> idle.sees(jumper) && jumper.sees(idle)))
        .isLessThanOrEqualTo(35);
    world.run(100);
    assertThat(jumper.view.settledCount).isEqualTo(settledBefore + 1);
  }

  @ParameterizedTest
  @ValueSource(ints = {40, 100, 1000})
  void joiningWhileOthersMoveGivesTheServersViews(int rangeM) {
    world =
        new SimWorld(
                rangeM,
                SimWorld.EMPTY,
                Settings.DEFAULTS.with("multiverse.perceiver_range", "" + rangeM, "test"))
            .start(1, 2);
    List<SimClient> clients = new ArrayList<>();
    for (int step = 0; step < 600; step++) {
      if (clients.size() < 200) {
        clients.add(
            world.clientAt(world.random.nextDouble(-200, 200), world.random.nextDouble(-200, 200)));
      }
      for (int i = 0; i < 5; i++) {
        clients
            .get(world.random.nextInt(clients.size()))
            .walk(world.random.nextDouble(-14, 14), world.random.nextDouble(-14, 14));
      }
      world.run(15);
    }
    clients.forEach(client -> client.walk(0, 0));
    world.run(500);
    Map<Long, Census.Entry> truth = world.truth();
    clients.forEach(
        client -> client.view.assertMatches(truth, client.position(), rangeM, world.time.nowMs()));
  }

  @Test
  void aHandleIsReusedOnlyOnceEveryViewerHasHadItsLeave() {
    start(1, 1);
    SimClient prompt = world.clientAt(0, 0);
    SimClient stalled = world.clientAt(0, 0);
    SimClient current = world.clientAt(5, 0);
    world.run(100);
    stalled.setReading(false);
    for (int i = 0; i < 10; i++) {
      SimClient next = world.client();
      current.logout();
      next.login();
      current = next;
      world.run(700);
      assertThat(prompt.view.oids()).containsExactly(prompt.oid(), stalled.oid(), current.oid());
      if (i == 4) {
        stalled.setReading(true);
      }
    }
    assertThat(stalled.view.oids()).isEqualTo(prompt.view.oids());
    assertThat(world.proxies.get(0).role().mbean().getHandles()).isLessThanOrEqualTo(2 * 4);
  }

  @Test
  void teleportingIntoACrowdSpreadsEntersNearestFirst() {
    Spawner crowd = SimWorld.wanderers("Sheep", 2000, new Point(1000, 0, 0), 90, 0.01, 86_400);
    world = new SimWorld(1, SimWorld.definition(List.of(crowd)), Settings.DEFAULTS).start(1, 1);
    SimClient jumper = world.clientAt(1000, 0);
    world.run(1000);
    assertThat(jumper.view.oids()).hasSize(2001);
    assertThat(jumper.view.entersByFrame).allMatch(enters -> enters <= 400);
    assertThat(
            jumper.view.enters.stream()
                .map(
                    oid ->
                        (float)
                            jumper
                                .view
                                .entity(oid)
                                .trajectory()
                                .positionAt(0)
                                .groundDistanceTo(jumper.position()))
                .map(Math::round)
                .toList())
        .isSorted();
    assertThat(jumper.all(LoginResponse.class)).hasSize(1);
  }

  @Test
  void travelAndLoginsLeaveNothingBehind() {
    Spawner sheep = SimWorld.wanderers("Sheep", 5, new Point(40, 0, 40), 10, 1, 5);
    world = new SimWorld(1, SimWorld.definition(List.of(sheep)), Settings.DEFAULTS).start(1, 2);
    world.run(70_000);
    List<Integer> before = sizes();
    SimClient traveller = world.clientAt(0, 0);
    for (int i = 0; i < (FULL ? 100_000 : 2000); i++) {
      traveller.teleport(i % 1000 * 40 - 20_000, i / 1000 * 300);
      world.run(10);
    }
    traveller.ask("/goto spawn");
    for (int i = 0; i < (FULL ? 10_000 : 300); i++) {
      traveller.logout();
      world.runUntil(() -> !traveller.isPlaying());
      traveller.received.clear();
      traveller.login();
      world.runUntil(traveller::isPlaying);
    }
    assertThat(sizes()).isNotEqualTo(before);
    traveller.logout();
    world.run(70_000);
    assertThat(sizes()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void inAWorldThatMostlyStandsStillEveryChangeIsSeen(int seed) {
    Spawner dozer = SimWorld.wanderers("Sloth", 1, new Point(240, 0, 0), 40, 5, 20);
    world = new SimWorld(seed, SimWorld.definition(List.of(dozer)), Settings.DEFAULTS).start(1, 2);
    List<SimClient> clients =
        Stream.generate(() -> world.clientAt(anywhere(), anywhere() / 3)).limit(16).toList();
    for (int event = 0; event < (FULL ? 500 : 60); event++) {
      SimClient actor = clients.get(world.random.nextInt(clients.size()));
      int choice = world.random.nextInt(4);
      if (!actor.isPlaying()) {
        actor.login();
      } else if (choice == 0) {
        actor.logout();
      } else if (choice == 1) {
        actor.teleport(anywhere(), anywhere() / 3);
      } else {
        actor.walk(world.random.nextDouble(-14, 14), world.random.nextDouble(-14, 14));
        world.run(world.random.nextInt(4000));
        actor.walk(0, 0);
      }
      world.run(500);
      // The mob's latest turn may still be on its way.
      world.runUntil(
          () ->
              world.truth().values().stream()
                  .allMatch(entry -> world.time.nowMs() - entry.getMotion().getStartMs() > 100));
      Map<Long, Census.Entry> truth = world.truth();
      clients.stream()
          .filter(SimClient::isPlaying)
          .forEach(
              client ->
                  client.view.assertMatches(truth, client.position(), 100, world.time.nowMs()));
    }
  }

  @Test
  void inACrowdThoseWhoShareTheirUpdatesAndThoseWhoDoNotSeeTheTruth() {
    Settings settings = Settings.DEFAULTS.with(RoleSettings.FLUSH_INTERVAL_MS.key(), "0.5", "test");
    world = new SimWorld(1, SimWorld.EMPTY, settings).start(1, 1);
    // Those in the middle see everyone, and those at the ends do not.
    List<SimClient> crowd =
        Stream.generate(() -> world.clientAt(world.random.nextDouble(130, 270), 50))
            .limit(100)
            .toList();
    for (int turn = 0; turn < 1500; turn++) {
      SimClient actor = crowd.get(world.random.nextInt(crowd.size()));
      if (!actor.wantsToPlay()) {
        actor.login();
      } else if (turn % 100 == 0) {
        actor.logout();
      } else if (actor.isPlaying()) {
        actor.walk(world.random.nextDouble(-6, 6), world.random.nextDouble(-6, 6));
      }
      world.run(3);
    }
    world.run(500);
    crowd.stream().filter(SimClient::isPlaying).forEach(client -> client.walk(0, 0));
    world.run(2000);

    Map<Long, Census.Entry> truth = world.truth();
    assertThat(crowd)
        .filteredOn(SimClient::isPlaying)
        .hasSizeGreaterThan(90)
        .allSatisfy(
            client -> client.view.assertMatches(truth, client.position(), 100, world.time.nowMs()));
  }

  @Test
  void aLargeViewFillsInAFewFlushes() {
    Spawner crowd = SimWorld.wanderers("Sheep", 6000, new Point(1000, 0, 0), 90, 0.01, 86_400);
    world = new SimWorld(1, SimWorld.definition(List.of(crowd)), Settings.DEFAULTS).start(1, 1);
    SimClient jumper = world.clientAt(1000, 0);
    world.run(1000);
    assertThat(jumper.view.oids()).hasSize(6001);
    assertThat(jumper.view.entersByFrame).filteredOn(enters -> enters > 1).hasSizeLessThan(9);
  }

  private double anywhere() {
    return world.random.nextDouble(-400, 400);
  }

  @Test
  void loggingInAgainGivesNoFreshBurstOfChat() {
    start(1, 1);
    SimClient listener = world.clientAt(0, 0);
    SimClient spammer = world.clientAt(0, 0);
    long startMs = world.time.nowMs();
    for (int login = 0; login < 5; login++) {
      Stream.generate(() -> "spam").limit(60).forEach(spammer::say);
      world.run(50);
      spammer.logout();
      world.runUntil(() -> !spammer.isPlaying());
      spammer.login();
      world.runUntil(spammer::isPlaying);
    }
    long earned = (world.time.nowMs() - startMs) / 100;
    assertThat((long) listener.all(Chat.class).size()).isBetween(50L, 50 + earned);
  }

  @Test
  void turningOnTheSpotIsSeen() {
    start(1, 1);
    SimClient watcher = world.clientAt(0, 0);
    SimClient turner = world.clientAt(3, 3);
    turner.move(Motion.standing(turner.position(), 2, world.time.nowMs()));
    world.run(100);
    assertThat(watcher.view.entity(turner.oid()).trajectory()).isEqualTo(turner.motion());
  }

  @Test
  void chatReachesThoseInRangeUnchangedAndInOrder() {
    start(2, 2);
    SimClient speaker = world.client();
    speaker.name = "Zoë 龙 🐉";
    speaker.login();
    SimClient near = world.clientAt(-90, 0);
    SimClient far = world.clientAt(0, 110);
    List<String> lines =
        List.of("你好 <b>café</b> 😀", "'); DROP TABLE characters; --", "${jndi:x}\t");
    lines.forEach(speaker::say);
    world.run(200);
    assertThat(near.all(Chat.class)).extracting(Chat::getText).isEqualTo(lines);
    assertThat(near.last(Chat.class).getSenderName()).isEqualTo("Zoë 龙 🐉");
    assertThat(speaker.all(Chat.class)).isEqualTo(near.all(Chat.class));
    assertThat(far.all(Chat.class)).isEmpty();
  }

  @Test
  void aThinLinkGetsTheNearestFirstAndCatchesUp() {
    Settings thin = Settings.DEFAULTS.with("multiverse.client_bytes_per_second", "1000", "test");
    world = new SimWorld(1, SimWorld.EMPTY, thin).start(1, 1);
    SimClient viewer = world.clientAt(0, 0);
    SimClient near = world.clientAt(2, 0);
    List<SimClient> far = Stream.generate(() -> world.clientAt(80, 0)).limit(30).toList();
    world.run(3000);
    long bytesBefore = viewer.view.bytes;
    for (int i = 0; i < 100; i++) {
      double speed = i % 2 == 0 ? 5 : -5;
      near.walk(0, speed);
      far.forEach(client -> client.walk(0, speed));
      world.run(100);
      assertThat(world.time.nowMs() - viewer.view.entity(near.oid()).trajectory().startMs())
          .isLessThanOrEqualTo(500);
    }
    assertThat(viewer.view.bytes - bytesBefore)
        .as("bytes in 10 s, with a burst of 1 s")
        .isLessThan(11_400);
    near.walk(0, 0);
    far.forEach(client -> client.walk(0, 0));
    world.run(2000);
    viewer.view.assertMatches(world.truth(), viewer.position(), 100, world.time.nowMs());
  }

  @Test
  void aSpectatorSeesWithoutBeingSeen() {
    start(1, 1);
    SimClient player = world.clientAt(0, 0);
    SimClient spectator = world.client();
    spectator.spectate(new Point(10, 0, 0));
    world.runUntil(() -> spectator.sees(player));
    spectator.send(MapRequest.getDefaultInstance());
    spectator.move(Motion.standing(new Point(500, 0, 0), 0, 0));
    world.runUntil(() -> !spectator.sees(player));
    assertThat(player.view.enters).containsExactly(player.oid());
    assertThat(spectator.last(WorldMap.class).getMarkersList())
        .extracting(WorldMap.Marker::getName)
        .contains("spawn");
  }

  private List<Integer> sizes() {
    ProxyMXBean proxy = world.proxies.get(0).role().mbean();
    List<Integer> sizes =
        new ArrayList<>(
            List.of(
                world.bus.subscriptionCount(),
                proxy.getEntities(),
                proxy.getHandles(),
                proxy.getWatchedBlocks(),
                proxy.getSessions(),
                proxy.getCurrentUsers(),
                proxy.getHandshakes()));
    for (SimCluster.Node<WorldManager> manager : world.managers) {
      WorldManagerMXBean figures = manager.role().mbean();
      sizes.addAll(
          List.of(
              figures.getEntities(),
              figures.getBlocks(),
              figures.getFences(),
              figures.getSaveQueueDepth()));
    }
    return sizes;
  }
}
