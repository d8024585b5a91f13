package multiverse.simulation.roles.world;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.app.simulation.SimCluster;
import multiverse.cluster.messages.AdminCommand;
import multiverse.cluster.messages.AdminReply;
import multiverse.cluster.territory.Territory;
import multiverse.cluster.territory.TerritoryTable;
import multiverse.geometry.Point;
import multiverse.protocol.Correction;
import multiverse.protocol.Goodbye;
import multiverse.protocol.Outage;
import multiverse.roles.world.WorldManager;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Borders and instances follow the load, with the default settings. */
class BalancingTest {
  private static final String SCRIPT =
      ScriptedWorld.SPAWN
          + """
          world.instance_template("tent", keep_empty=0.1).marker("spawn", (5, 5))
          world.on_command("tick")(lambda player, text: player.every(0.5, "tick"))

          @world.on_timer("tick")
          def tick(player):
              found = yield world.search(of=(3100, 3100), within=300)
              player.tell("%d at %d" % (len(found), world.now * 1000))
          """;

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimWorld sim;

  @BeforeEach
  void start() {
    world = new ScriptedWorld(folder, SCRIPT);
    sim = world.sim;
  }

  @AfterEach
  void stop() throws Exception {
    assertThat(world.faults()).isEmpty();
    world.close();
  }

  /** In rows of eight, 40 m apart, from that corner. */
  private List<SimClient> crowdAt(int count, int x, int z) {
    List<SimClient> crowd = Stream.generate(sim::client).limit(count).toList();
    crowd.forEach(SimClient::login);
    sim.runUntil(() -> crowd.stream().allMatch(SimClient::isPlaying));
    move(crowd, x, z);
    return crowd;
  }

  private void move(List<SimClient> crowd, int x, int z) {
    IntStream.range(0, crowd.size())
        .forEach(i -> crowd.get(i).teleport(x + i % 8 * 40, z + i / 8 * 40));
    sim.run(1500);
  }

  private Stream<WorldManagerMXBean> managers() {
    return sim.managers.stream()
        .filter(node -> !node.process().isDead())
        .map(node -> node.role().mbean());
  }

  private List<String> territories() {
    return managers().map(WorldManagerMXBean::getTerritory).toList();
  }

  /** Fails after a minute. */
  private void awaitEven(int players) {
    sim.runUntil(
        () ->
            managers().mapToInt(WorldManagerMXBean::getPlayers).sum() == players
                && managers()
                    .allMatch(it -> it.getPlayers() <= 1.3 * players / managers().count()));
  }

  private AdminReply order(SimCluster.Node<WorldManager> manager, AdminCommand.Balance order) {
    CompletableFuture<AdminReply> reply =
        manager.role().execute(AdminCommand.newBuilder().setBalance(order).build());
    sim.runUntil(reply::isDone);
    return reply.join();
  }

  @Test
  void aCrowdIsSharedUnnoticedByItsPlayersAndTheirScripts() {
    sim.addManager();
    sim.addManager();
    sim.run(1000);
    List<SimClient> crowd = crowdAt(48, 3000, 3000);
    List<SimClient> ticking = List.of(crowd.get(0), crowd.get(7), crowd.get(40), crowd.get(47));
    ticking.forEach(client -> client.command("/tick"));
    for (SimClient client : crowd) {
      client.received.clear();
      client.view.leaves.clear();
    }

    awaitEven(48);
    sim.run(10_000);
    long handOffs = world.sum(WorldManagerMXBean::getHandOffCount);
    sim.run(70_000);

    assertThat(world.sum(WorldManagerMXBean::getHandOffCount)).as("at rest").isEqualTo(handOffs);
    for (SimClient client : crowd) {
      world.assertViewIsRight(client);
      assertThat(client.view.leaves).isEmpty();
      assertThat(client.received)
          .doesNotHaveAnyElementsOfTypes(Correction.class, Goodbye.class, Outage.class);
    }
    for (SimClient client : ticking) {
      assertThat(client.heard())
          .as("others found")
          .hasSizeGreaterThan(160)
          .allMatch(line -> line.startsWith("47 at"));
      List<Long> timesMs =
          client.heard().stream().map(it -> Long.valueOf(it.substring(6))).toList();
      assertThat(
              IntStream.range(1, timesMs.size())
                  .mapToLong(i -> timesMs.get(i) - timesMs.get(i - 1)))
          .as("ms between the runs of a timer")
          .allMatch(gapMs -> gapMs < 900);
    }
  }

  @Test
  void oneWhoWalksInSilenceIsHandedOffAtABorderInsideABlock() {
    List<SimClient> crowd = crowdAt(16, 3080, 3000);
    awaitEven(16);
    assertThat(territories()).containsExactlyInAnyOrder("x < 3232", "x >= 3232");
    SimClient walker = crowd.get(3);
    sim.run(5000);
    String first = world.ownerOf(walker.oid()).name();
    walker.walk(5, 0);
    sim.run(7000);
    assertThat(world.ownerOf(walker.oid()).name()).as("3 m over").isEqualTo(first);
    sim.run(1500);
    assertThat(world.ownerOf(walker.oid()).name()).isNotEqualTo(first);
  }

  @Test
  void oneWhoCrossesABorderDoesNotWaitBehindThoseThatItHasDisplaced() {
    List<SimClient> crowd = crowdAt(80, 3000, 3000);
    WorldManager full = world.ownerOf(crowd.get(0).oid()).role();
    sim.runUntil(() -> full.mbean().getRebalanceCount() == 1);
    Territory moved = new Territory(TerritoryTable.read(sim.store.db()));
    Map<Boolean, List<SimClient>> byStays =
        crowd.stream()
            .collect(
                Collectors.partitioningBy(
                    one ->
                        moved
                            .ownerAt(0, one.position().x(), one.position().z())
                            .equals(full.id())));
    SimClient traveller = byStays.get(true).get(0);
    Point abroad =
        byStays.get(false).stream()
            .map(SimClient::position)
            .max(Comparator.comparingDouble(traveller.position()::groundDistanceTo))
            .orElseThrow();
    long before = full.mbean().getHandOffCount();
    traveller.teleport(abroad.x(), abroad.z());
    sim.run(300);
    assertThat(world.ownerOf(traveller.oid()).role()).isNotSameAs(full);
    assertThat(full.mbean().getHandOffCount() - before)
        .as("the displaced take turns")
        .isLessThan(8);
    awaitEven(crowd.size());
  }

  @Test
  void instancesMoveWithTheirPlayersAndAreNotTakenForEmpty() {
    List<SimClient> campers = new ArrayList<>(crowdAt(40, 0, 0));
    IntStream.range(0, 40).forEach(i -> campers.get(i).command("/instance t" + i / 2 + " tent"));
    sim.run(2000);
    String fuller = world.ownerOf(campers.get(0).oid()).name();
    for (SimClient camper : List.copyOf(campers)) {
      if (!world.ownerOf(camper.oid()).name().equals(fuller)) {
        camper.logout();
        campers.remove(camper);
      }
    }
    List<Long> instances = campers.stream().map(world::instanceOf).toList();
    sim.store.maxDelayMs = 1500;
    sim.run(2000);
    awaitEven(campers.size());
    sim.run(20_000);
    assertThat(campers).map(world::instanceOf).isEqualTo(instances).doesNotContain(0L);
    campers.forEach(world::assertViewIsRight);
  }

  @Test
  void aPauseHoldsTheBordersAndBothOutlastARestart() {
    List<SimClient> crowd = crowdAt(24, 3000, 3000);
    awaitEven(24);
    List<String> moved = territories();
    assertThat(moved).doesNotContain("x < 0");
    sim.store.down = true;
    assertThat(order(sim.managers.get(1), AdminCommand.Balance.PAUSE).getError())
        .contains("database");
    sim.store.down = false;
    assertThat(order(sim.managers.get(1), AdminCommand.Balance.PAUSE).getShares(0).getPaused())
        .isTrue();

    world.restart(crowd.toArray(SimClient[]::new));
    assertThat(territories()).containsExactlyInAnyOrderElementsOf(moved);
    crowdAt(24, -3000, -3000);
    sim.run(60_000);
    assertThat(managers()).allMatch(WorldManagerMXBean::isBalancingPaused);
    assertThat(managers().map(WorldManagerMXBean::getPlayers)).containsExactlyInAnyOrder(0, 24);

    order(sim.managers.get(2), AdminCommand.Balance.RESUME);
    awaitEven(24);
  }

  @Test
  void eighteenShareACrowdAndAnotherProposesWhenTheFirstHasDied() {
    IntStream.range(0, 17).forEach(i -> sim.addManager());
    sim.run(1000);
    assertThat(territories()).hasSize(19).doesNotHaveDuplicates().doesNotContain("nothing");
    sim.managers.get(0).process().kill();
    sim.run(7000);
    crowdAt(18 * 7, 3000, 3000);
    awaitEven(18 * 7);
  }
}
