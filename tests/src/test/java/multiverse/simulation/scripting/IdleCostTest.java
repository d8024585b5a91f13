package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import multiverse.game.instances.InstanceTable;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The world managers' periodic jobs look only at what is active, and still miss nothing. */
class IdleCostTest {
  private static final String SCRIPT =
      ScriptedWorld.SPAWN
          + """
          world.property("entered", visibility="public")
          world.property("fed", persistent=True)
          world.template("sheep")
          world.region("square", [(0, -10), (20, -10), (20, 10), (0, 10)])
          glade = world.instance_template("glade", keep_empty=3600)
          glade.marker("spawn", (0, 0))
          glade.region("pasture", [(-20, -20), (20, -20), (20, 20), (-20, 20)])
          glade.object("well", at=(12, 5), size=(3, 3))
          glade.spawner("flock", "sheep", region="pasture", count=3,
                        behaviour=glade.wander(region="pasture", stride=8, speed=2))

          def note(region, template=None):
              @world.on_enter(region, template=template)
              def hook(entity):
                  entity["entered"] = entity.get("entered", "") + region + " "
          note("square")
          note("pasture", "sheep")

          @world.on_spawn("sheep")
          def feed(sheep):
              sheep["fed"] = True
              sheep.after(3600, "hungry")
          world.on_timer("hungry")(lambda sheep: None)

          @world.on_command("make")
          def make(player, names):
              for name in names.split():
                  yield world.create_instance(name, "glade")
          """;

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimClient player;

  @BeforeEach
  void start() {
    world = new ScriptedWorld(folder, SCRIPT);
    player = world.login();
  }

  @AfterEach
  void stop() throws Exception {
    assertThat(world.faults()).isEmpty();
    world.close();
  }

  @Test
  void idleInstancesAndStandingPlayersAreNotLookedAt() {
    makeGlades(0, 30);
    // Its sheep wake, walk, and fall asleep at the ends of their routes.
    world.run(player, "/instance glade-0");
    world.sim.run(10_000);
    world.run(player, "/instance");
    world.sim.run(200_000);

    assertThat(world.sum(WorldManagerMXBean::getInstances)).isEqualTo(30);
    assertThat(world.sum(WorldManagerMXBean::getMobs)).isEqualTo(90);
    assertThat(world.sum(WorldManagerMXBean::getPlayers)).isEqualTo(1);
    assertThat(visitsDuring(() -> world.sim.run(30_000))).isZero();
  }

  @Test
  void aNewInstanceTakesNoMoreWorkAmongMany() {
    world.sim.run(10_000);
    long amongNone = visitsDuring(() -> makeGlades(0, 1));
    makeGlades(1, 60);

    assertThat(visitsDuring(() -> makeGlades(60, 61))).isBetween(1L, 2 * amongNone);
  }

  @Test
  void aWalkerIsLookedAtFarLessOftenThanEachRound() {
    world.moveTo(player, 40, 40);
    player.walk(1, 1);
    world.sim.run(1000);

    long rounds = 600;
    assertThat(visitsDuring(() -> world.sim.run(rounds * 100))).isBetween(1L, rounds / 10);
  }

  @Test
  void aRegionThatAReloadAddsCountsFromThenOn() {
    SimClient walker = world.login();
    world.moveTo(player, 100, 100);
    world.moveTo(walker, 100, 0);
    walker.walk(10, 0);
    world.sim.run(2000);

    world.reload(
        SCRIPT
            + """
            for name, x, z in [("behind", 110, 0), ("ahead", 140, 0), ("around", 100, 100)]:
                world.region(name, [(x - 2, z - 2), (x + 2, z - 2), (x + 2, z + 2), (x - 2, z + 2)])
                note(name)
            """);
    world.sim.run(3000);

    assertThat(player.propertiesOf(player.oid())).containsEntry("entered", "square around ");
    assertThat(walker.propertiesOf(walker.oid())).containsEntry("entered", "square ahead ");
  }

  @Test
  void rolesThatAreTooFarBehindForTheChangesReadTheWholeList() {
    makeGlades(0, 2);
    world.run(player, "/instance glade-0");
    long destroyed = world.instanceOf(player);
    world
        .sim
        .store
        .db()
        .useTransaction(
            db -> {
              InstanceTable.remove(db, destroyed);
              for (int i = 0; i < InstanceTable.VERSIONS_REMEMBERED; i++) {
                InstanceTable.remove(
                    db, InstanceTable.addNumbered(db, "brief-", "glade", 9).orElseThrow());
              }
            });
    makeGlades(2, 3);

    assertThat(world.instanceOf(player)).isZero();
    assertThat(world.sum(WorldManagerMXBean::getInstances)).isEqualTo(2);
    assertThat(world.withTemplate("sheep"))
        .hasSize(6)
        .noneMatch(sheep -> sheep.getInstance() == destroyed);
  }

  /** Waits until they have settled. */
  private void makeGlades(int from, int to) {
    world.run(
        player,
        IntStream.range(from, to)
            .mapToObj(i -> " glade-" + i)
            .collect(Collectors.joining("", "/make", "")));
    world.sim.run(15_000);
  }

  private long visitsDuring(Runnable action) {
    long before = world.sum(WorldManagerMXBean::getVisitCount);
    action.run();
    return world.sum(WorldManagerMXBean::getVisitCount) - before;
  }
}
