package multiverse.simulation.roles.world;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import multiverse.app.simulation.SimCluster;
import multiverse.geometry.Point;
import multiverse.geometry.Route;
import multiverse.protocol.FootprintUpdate;
import multiverse.protocol.MapRequest;
import multiverse.protocol.WorldMap;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.terrain.Ground;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A wall runs along z = 10, with a door on the border between two world managers. Each test's
 * player is west of that border, and the door east of it.
 */
class DoorTest {
  private static final String WORLD =
      """
      world.marker('spawn', (-6, 0))
      world.object('wall', at=(-58, 10), size=(100, 1))
      world.object('door', at=(0.5, 10), size=(17, 1))
      world.object('wall', at=(59, 10), size=(100, 1))
      world.template('barricade', kind='object', size=(10, 1), height=2)
      world.template('guard', sleeps=False)
      world.spawner('guard', 'guard', at=(-6, -20))

      @world.on_command('on')
      def on(player, text):
          name, code = text.split(' ', 1)
          found = yield world.search(name=name, limit=1)
          yield found[0].call('run', code=code)

      @world.on_call('run')
      def run(it, code):
          exec code in {'it': it, 'world': world}

      @world.on_command('sees')
      def sees(player, text):
          return str(world.line_of_sight((-6, 0), (-6, 20)))
      """;

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimClient player;

  @BeforeEach
  void open() {
    world = new ScriptedWorld(folder, WORLD);
    player = world.login();
    world.sim.run(1000);
  }

  @AfterEach
  void close() throws SQLException {
    assertThat(world.faults()).isEmpty();
    world.close();
  }

  /** By the move check, by sight, and by what the client has been told. */
  private void assertWayIsOpen(boolean open) {
    world.moveTo(player, -6, 0);
    player.walk(0, 10);
    world.sim.run(2500);
    assertThat(player.position().z() > 20).as("got to %s", player.position()).isEqualTo(open);
    assertThat(world.run(player, "/sees")).isEqualTo(open ? "True" : "False");

    player.send(MapRequest.getDefaultInstance());
    world.sim.run(200);
    Ground known =
        Ground.of(null, player.last(WorldMap.class).getStructuresList())
            .with(player.footprintChanges());
    assertThat(known.isOpen(new Point(-6, 0, 0), new Point(-6, 0, 20))).isEqualTo(open);
  }

  @Test
  void aDoorOpensShutsMovesAndGoesWhenItIsDespawned() {
    assertThat(world.ownerOf(player.oid()))
        .isNotEqualTo(world.ownerOf(world.withTemplate("door").get(0).getAppearance().getOid()));
    assertWayIsOpen(false);
    world.run(player, "/on door it.solid = False");
    assertWayIsOpen(true);
    world.run(player, "/on door assert not it.solid; it.solid = True");
    assertWayIsOpen(false);
    world.run(player, "/on door it.teleport((17, 11))");
    assertWayIsOpen(true);
    world.run(player, "/on door it.teleport((0.5, 15))");
    assertWayIsOpen(false);
    world.run(player, "/on door it.despawn()");
    assertWayIsOpen(true);
  }

  @Test
  void aSpawnedObjectBlocksUntilItIsDespawned() {
    world.run(player, "/on door it.solid = False; world.spawn('barricade', (-2, 5), facing=90)");
    assertWayIsOpen(true);
    world.run(player, "/on barricade it.despawn(); world.spawn('barricade', (-2, 5))");
    assertWayIsOpen(false);
    world.run(player, "/on barricade it.despawn()");
    assertWayIsOpen(true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"it.solid = False", "it.despawn()"})
  void itStaysOpenWhileEveryProcessIsReplacedInTurn(String opening) {
    world.run(player, "/on door " + opening);
    SimClient watcher = world.login();
    for (SimCluster.Node<?> node : List.copyOf(world.sim.managers)) {
      node.process().kill();
      world.sim.addManager();
      world.sim.run(12_000);
      assertWayIsOpen(true);
    }
    world.sim.mobRoles.forEach(node -> node.process().kill());
    world.sim.addMobRole();
    world.sim.run(30_000);
    assertWayIsOpen(true);
    assertThat(watcher.all(FootprintUpdate.class)).as("no flicker").hasSize(1);

    world.sim.proxies.forEach(node -> node.process().kill());
    world.sim.addProxy();
    world.sim.run(20_000);
    assertWayIsOpen(true);
  }

  @Test
  void aDoorThatShutsWhileItsMobRoleIsDownIsShutAfterwards() {
    world.run(player, "/on door it.solid = False");
    world.sim.mobRoles.forEach(node -> node.process().kill());
    player.command("/on door it.solid = True");
    world.sim.run(500);
    world.sim.addMobRole();
    world.sim.run(20_000);
    assertWayIsOpen(false);
  }

  @Test
  void aRunnerIsStoppedByADoorThatShutsAheadButNotByOneThatShutsBehind() {
    for (int leadMs : new int[] {0, 3000}) {
      world.run(player, "/on door it.solid = False");
      world.moveTo(player, -6, 0);
      player.walk(0, 5);
      world.sim.run(leadMs);
      world.run(player, "/on door it.solid = True");
      world.sim.run(4000);
      assertThat(player.position().z() > 10).isEqualTo(leadMs > 0);
    }
  }

  @Test
  void neitherAPlayerInAShutDoorNorAMobInABarricadeGetsIntoTheWall() {
    world.run(player, "/on door it.solid = False");
    world.moveTo(player, -6, 10);
    world.run(player, "/on door it.solid = True");
    player.walk(-10, 0);
    world.sim.run(2000);
    assertThat(player.position().x()).isBetween(-8.0, -7.8);
    player.walk(0, -10);
    world.sim.run(1000);
    assertThat(player.position().z()).isLessThan(1);

    long guard = world.withTemplate("guard").get(0).getAppearance().getOid();
    world.run(player, "/on guard it.teleport((-30, 8.8))");
    world.run(player, "/on door [world.spawn('barricade', (-30, z)) for z in 7, 8.3]");
    world.run(player, "/on guard it.walk_to((-30, 30), speed=5, stay=True)");
    assertThat(((Route) player.view.entity(guard).trajectory()).toWire().getPointsMmList())
        .as("round the end of the wall")
        .anyMatch(mm -> mm < -108_000);
  }

  @Test
  void aMobTakesTheOpenDoorAndTurnsAsideWhenItShuts() {
    long guard = world.withTemplate("guard").get(0).getAppearance().getOid();
    world.run(player, "/on door it.solid = False");
    world.run(player, "/on guard it.walk_to((-6, 30), speed=5, stay=True)");
    assertThat(((Route) player.view.entity(guard).trajectory()).toWire().getPointsMmCount())
        .isEqualTo(6);

    world.run(player, "/on door it.solid = True");
    assertThat(((Route) player.view.entity(guard).trajectory()).toWire().getPointsMmList())
        .anyMatch(mm -> mm < -108_000);
  }

  @Test
  void aClientHearsOnlyOfChangesNearItAndInItsInstance() {
    world.run(player, "/on door it.solid = False");
    assertThat(player.footprintChanges()).hasSize(1);
    world.moveTo(player, 1000, 0);
    assertThat(player.footprintChanges()).isEmpty();
    assertWayIsOpen(true);
    world.run(player, "/instance copy");
    assertWayIsOpen(false);
  }
}
