package multiverse.simulation.roles.mob;

import static multiverse.simulation.harness.MobFinder.at;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Correction;
import multiverse.simulation.harness.MobFinder;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ObjectTest {
  private static final String WORLD =
      """
      world.marker('spawn', (10, 0))
      world.object('pane', at=(20, 0), size=(0.06, 2000))
      world.object('west wall', at=(-20, 0), size=(1, 2000))
      world.object('tower', at=(3000, 0), perception_radius=500)
      world.object('coin', at=(3000, 0), perception_radius=5)
      world.instance_template('cave').marker('spawn', (3000, 0))
      @world.on_command('cave')
      def cave(player, text):
          yield player.enter('cave', template='cave')
      """;

  @TempDir Path folder;
  private ScriptedWorld world;
  private MobFinder objects;
  private SimClient player;

  @BeforeEach
  void start() {
    world = new ScriptedWorld(folder, WORLD);
    objects = new MobFinder(world);
    player = world.login();
  }

  @AfterEach
  void stop() throws Exception {
    world.close();
  }

  @Test
  void anObjectIsSeenWithinItsOwnRadiusAndInstance() {
    long tower = objects.oid("tower");
    world.moveTo(player, 2490, 0);
    assertThat(player.view.oids()).containsExactly(player.oid());
    world.moveTo(player, 2510, 0);
    world.moveTo(player, 2490, 0);
    world.moveTo(player, 2990, 0);
    assertThat(player.view.oids()).containsExactlyInAnyOrder(player.oid(), tower);
    world.moveTo(player, 2998, 0);
    assertThat(player.view.oids()).contains(objects.oid("coin"));

    world.ownerOf(tower).process().kill();
    world.sim.run(20_000);
    assertThat(player.view.enters).containsOnlyOnce(tower);
    assertThat(player.view.leaves).doesNotContain(tower);
    world.run(player, "/cave");
    world.sim.run(2000);
    assertThat(player.view.oids()).containsExactly(player.oid());
    world.run(player, "/instance main");
    world.moveTo(player, 2510, 0);
    assertThat(player.view.oids()).contains(tower);
    world.reload(ScriptedWorld.SPAWN);
    world.sim.run(1000);
    assertThat(player.view.oids()).containsExactly(player.oid());
  }

  @Test
  void aSilentRunnerIsStoppedEvenAfterAHandOff() {
    player.walk(-15, 0);
    world.sim.run(5000);
    assertThat(causes()).containsExactly("blocked by a footprint");
    assertThat(player.position().x()).isBetween(-19.5, -19.4);
  }

  @Test
  void aTurnInTimeThatArrivesLateIsAccepted() {
    player.walk(10, 0);
    world.sim.run(950);
    Motion turn = player.motion().headed(at(0, 5), world.sim.time.nowMs());
    world.sim.run(600);
    assertThat(truePlace().x()).as("while the turn is on its way").isBetween(19.9, 19.97);
    player.move(turn);
    world.sim.run(3000);
    assertThat(causes()).isEmpty();
    assertThat(truePlace()).isEqualTo(player.position());
  }

  @Test
  void whoeverIsPutInsideWalksOut() {
    world.moveTo(player, -20, 0);
    player.walk(-5, 0);
    world.sim.run(3000);
    assertThat(causes()).isEmpty();
    assertThat(truePlace().x()).isLessThan(-30);
  }

  /** Glancing runs, jumps within the allowance, false dates and dropped links, at a thin pane. */
  @Test
  void noSequenceOfMovesGetsThroughAWall() {
    var random = world.sim.random;
    for (int i = 0; i < 3000; i++) {
      long nowMs = world.sim.time.nowMs();
      Point here = player.position();
      if (player.isPlaying()) {
        switch (random.nextInt(40)) {
          case 0 -> player.dropLink();
          case 1, 2, 3, 4 ->
              player.move(
                  Motion.standing(at(here.x() + random.nextDouble(0.3), here.z()), 0, nowMs));
          case 5, 6, 7, 8 ->
              player.move(player.motion().headed(at(15, 0), nowMs + random.nextInt(-3000, 300)));
          case 9 -> player.walk(50, 0);
          default ->
              player.walk(Math.pow(10, random.nextDouble(-3, 1)), random.nextDouble(-10, 10));
        }
      }
      world.sim.run(random.nextInt(150));
      // For a moment of a resume or a hand-off, nobody has the player.
      if (world.sim.truth().containsKey(player.oid())) {
        assertThat(truePlace().x()).as("after move %d", i).isLessThan(20);
      }
    }
    assertThat(causes()).filteredOn("blocked by a footprint"::equals).hasSizeGreaterThan(100);
  }

  private Point truePlace() {
    return objects.place(world.sim.truth().get(player.oid()));
  }

  private List<String> causes() {
    return player.all(Correction.class).stream()
        .map(Correction::getCause)
        .filter(cause -> !cause.isEmpty())
        .toList();
  }
}
