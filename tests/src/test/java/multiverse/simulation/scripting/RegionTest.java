package multiverse.simulation.scripting;

import static multiverse.simulation.harness.MobFinder.at;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.app.simulation.SimProcess;
import multiverse.geometry.Motion;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.simulation.harness.MobFinder;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Twenty regions, each 0.5 m deep, lie from x = 2 to x = -8, across a hand-off at x = -4. */
class RegionTest {
  private static final String WORLD =
      """
      world.marker('spawn', (10, 0))
      world.property('log', visibility='public')
      world.template('hare')

      def note(name, template):
          def noter(sign):
              def hook(entity):
                  entity['log'] = entity.get('log', '') + ' ' + sign + name
              return hook
          world.on_enter(name, template=template)(noter('+'))
          world.on_leave(name, template=template)(noter('-'))

      def strip(name, x, depth, z=0):
          world.region(name, [(x, z - 20), (x - depth, z - 20), (x - depth, z + 20), (x, z + 20)])
          note(name, None)
          note(name, 'hare')

      for i in range(20):
          strip(str(i), 2 - i * 0.5, 0.5)
      strip('wire', 30, 0.002)

      strip('trap', 20, 0.1, z=100)
      strip('gold', 19.8, 0.1, z=100)
      world.on_enter('trap')(lambda player: player.teleport((50, 100)))

      world.object('wall', at=(20, 200), size=(0.1, 40))
      strip('vault', 19.9, 5, z=200)
      world.region('kerb', [(9, 20.1), (8, 20.1), (8, 19.1), (9, 19.1)])
      note('kerb', None)
      """;

  private static final List<String> WESTWARD =
      IntStream.range(0, 20).boxed().flatMap(i -> Stream.of("+" + i, "-" + i)).toList();

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimClient player;

  @BeforeEach
  void start() {
    world = new ScriptedWorld(folder, WORLD);
    player = world.login();
  }

  @AfterEach
  void stop() throws Exception {
    assertThat(world.faults()).isEmpty();
    world.close();
  }

  @Test
  void aRunnerEntersAndLeavesEachOnceInOrderAcrossAHandOff() {
    player.walk(-19, 0);
    world.sim.run(2000);

    assertThat(log()).isEqualTo(WESTWARD);
    assertThat(world.sum(WorldManagerMXBean::getHandOffCount)).isPositive();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 150, 250})
  void soDoesOneWhoseTurnsArriveLate(int lagMs) {
    for (int lap = 0; lap < 5; lap++) {
      world.moveTo(player, 15, 0);
      Motion own = player.motion();
      for (int turn = 0; turn < 40; turn++) {
        own =
            own.headed(
                at(-world.sim.random.nextDouble(15, 19), world.sim.random.nextDouble(-4, 4)),
                world.sim.time.nowMs());
        Motion sent = own;
        world.sim.time.after(lagMs, () -> player.move(sent));
        world.sim.run(world.sim.random.nextInt(30, 90));
      }
      world.sim.run(1000);
      assertThat(log()).hasSize(40 * (lap + 1)).endsWith(WESTWARD.toArray(String[]::new));
    }
  }

  @Test
  void aPathThatIsToldLateCountsInFull() {
    world.moveTo(player, 3, 0);
    long nowMs = world.sim.time.nowMs();
    player.move(player.motion().headed(at(-20, 0), nowMs - 175));
    player.move(player.motion().headed(at(20, 0), nowMs - 90));
    player.move(player.motion().stoppedAt(nowMs));
    world.sim.run(2000);

    assertThat(log()).containsSubsequence("+0", "-0", "+1", "-1", "+0", "-0").endsWith("-0");
  }

  @Test
  void aLateMoveThatMeetsOneMoreRegionRepeatsNoneOfTheOthers() {
    world.moveTo(player, 15, 19);
    Motion run = player.motion().headed(at(-19, 0), world.sim.time.nowMs());
    player.move(run);
    world.sim.run(1400);
    player.move(run.headed(at(-19, 0.5), run.startMs() + 1));
    world.sim.run(1000);

    assertThat(log()).startsWith(WESTWARD.toArray(String[]::new)).hasSize(42);
    assertThat(log()).endsWith("+kerb", "-kerb");
  }

  @Test
  void swappingBetweenTwoPastPathsRepeatsNone() {
    world.moveTo(player, 15, 19);
    Motion run = player.motion().headed(at(-19, 0), world.sim.time.nowMs());
    player.move(run);
    world.sim.run(1400);
    for (int i = 0; i < 3; i++) {
      player.move(run.headed(at(-19, 4), run.startMs()));
      world.sim.run(30);
      player.move(run);
      world.sim.run(30);
    }
    world.sim.run(1000);
    assertThat(log()).filteredOn(hook -> !hook.contains("kerb")).isEqualTo(WESTWARD);
  }

  @Test
  void oneWhoStoppedShortLeavesTheRegionThatItWasSeenToReach() {
    player.walk(-10, 0);
    world.sim.run(750);
    Motion stop = player.motion().stoppedAt(world.sim.time.nowMs());
    world.sim.run(250);
    player.move(stop);
    world.sim.run(1000);

    List<String> log = log();
    assertThat(log).isEqualTo(WESTWARD.subList(0, log.size())).last().asString().startsWith("-");
  }

  @Test
  void neitherDriftNorASecondLoginStepsOverAWire() {
    world.moveTo(player, 29, 0);
    player.move(Motion.standing(at(30.5, 0), 0, world.sim.time.nowMs()));
    world.sim.run(500);
    assertThat(log()).containsExactly("+wire", "-wire");

    player.walk(-20, 0);
    world.sim.run(25);
    player = world.login(player.twin());
    assertThat(log()).containsExactly("+wire", "-wire", "+wire", "-wire");
  }

  @Test
  void aFailoverNeitherRepeatsNorSkipsAny() {
    player.walk(-5, 0);
    world.sim.run(2000);
    world.ownerOf(player.oid()).process().kill();
    world.sim.run(3000);
    player.walk(0, 0);
    world.sim.run(10_000);

    assertThat(log()).isEqualTo(WESTWARD);
  }

  @Test
  void aTeleportCrossesNothingBetweenItsEnds() {
    world.run(player, "/setloc 1750 0 0");
    world.run(player, "/setloc -7750 0 0");
    world.moveTo(player, 40, 0);

    assertThat(log()).containsExactly("+0", "-0", "+19", "-19");
  }

  @Test
  void aHookThatTeleportsEndsThePathThere() {
    world.moveTo(player, 25, 100);
    player.walk(-20, 0);
    world.sim.run(1000);

    assertThat(log()).containsExactly("+trap", "-trap");
  }

  @Test
  void aWallEndsThePathEvenIfTheWorldManagerStalls() {
    world.moveTo(player, 25, 200);
    player.walk(-20, 0);
    world.sim.run(50);
    SimProcess owner = world.ownerOf(player.oid()).process();
    owner.pause();
    world.sim.run(500);
    owner.resume();
    world.sim.run(3000);

    assertThat(log()).isEmpty();
  }

  @Test
  void aMobFollowsEveryLegOfItsRoute() {
    world.reload(
        WORLD
                .replace("world.template('hare')", "")
                .replace(
                    "def note(",
                    """
                    def run(mob):
                        yield mob.walk_to((-15, 0), speed=19)
                        yield 1000
                    world.template('hare', behaviour=run)
                    def note(\
                    """)
            + "world.object('rock', at=(-2, 0), size=(3, 6))\n"
            + "world.spawner('hares', 'hare', at=(15, 0))\n");
    world.sim.run(5000);

    assertThat(log(new MobFinder(world).oid("hare"))).isEqualTo(WESTWARD);
  }

  private List<String> log() {
    return log(player.oid());
  }

  private List<String> log(long oid) {
    String log = (String) player.propertiesOf(oid).getOrDefault("log", "");
    return Stream.of(log.split(" ")).skip(1).toList();
  }
}
