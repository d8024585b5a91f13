package multiverse.simulation.roles.world;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Correction;
import multiverse.protocol.MapRequest;
import multiverse.protocol.MapTile;
import multiverse.protocol.Refusal;
import multiverse.protocol.SpeedLimit;
import multiverse.protocol.TileRequest;
import multiverse.protocol.WorldMap;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.simulation.harness.HeightMaps;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.terrain.Ground;
import multiverse.terrain.Terrain;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The ground is 10 m high at the origin and rises along +Z. A ridge runs along x = 50 to z = 40.
 */
class TerrainTest {
  private static final String WORLD =
      """
      world.marker('spawn', (10, 0))
      world.marker('north', (10, 99, 40))
      assert round(world.height_at('north')) == 14
      world.object('stone', at=(-10, 77, 20))
      cave = world.instance_template('cave')
      cave.terrain(base=-7)
      cave.marker('spawn', (0, 0))
      world.instance_template('attic').marker('spawn', (0, 3, 0))

      def rounded(value):
          return tuple(round(n, 1) for n in value) if type(value) is tuple else value

      @world.on_command('eval')
      def evaluate(player, text):
          return str(rounded(eval(text)))

      @world.on_command('find')
      def find(player, text):
          found = yield world.search(name=text)
          yield str(rounded(found[0].position))

      @world.on_command('fly')
      def fly(player, text):
          player.can_fly = text == 'on'
      """;

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimClient player;

  private void open(String more) {
    String terrain =
        HeightMaps.write(
            folder, 200, (x, z) -> 10 + z / 10 + (x == 50 && Math.abs(z) <= 40 ? 20 : 0));
    world = new ScriptedWorld(folder, terrain + WORLD + more);
    player = world.login();
  }

  @AfterEach
  void close() throws SQLException {
    if (world != null) {
      assertThat(world.faults()).isEmpty();
      world.close();
    }
  }

  private String eval(String python) {
    return world.run(player, "/eval " + python);
  }

  private Point shown() {
    return player.view.entity(player.oid()).trajectory().positionAt(world.sim.time.nowMs());
  }

  private List<String> causes() {
    return player.all(Correction.class).stream()
        .map(Correction::getCause)
        .filter(cause -> !cause.isEmpty())
        .toList();
  }

  private void climb(double fromM, double mPerS) {
    Motion now = player.motion().restartedAt(world.sim.time.nowMs());
    player.move(now.withVertical((int) (fromM * 1000), (int) (mPerS * 1000)));
  }

  @Test
  void everythingStandsOnTheGroundAndScriptsGetItsTrueHeight() {
    open("");
    assertThat(eval("player.position")).isEqualTo("(10.0, 10.0, 0.0)");
    assertThat(world.run(player, "/find stone")).isEqualTo("(-10.0, 12.0, 20.0)");
    assertThat(eval("tuple(map(world.height_at, [(0, -100), (0, 5000), player]))"))
        .as("the first row lies towards -Z")
        .isEqualTo("(0.0, 20.0, 10.0)");

    eval("player.teleport((10, 57, 30))");
    assertThat(eval("player.position")).isEqualTo("(10.0, 13.0, 30.0)");
    assertThat(world.run(player, "/goto north")).isEqualTo("Moved to (10.0, 14.0, 40.0) m");
    assertThat(shown()).isEqualTo(new Point(10, 0, 40));

    world.run(player, "/instance cave");
    assertThat(eval("player.position")).isEqualTo("(0.0, -7.0, 0.0)");
    world.run(player, "/instance attic");
    climb(3, 10);
    world.sim.run(5000);
    assertThat(shown().y()).as("without terrain").isCloseTo(53, within(0.1));
    assertThat(causes()).isEmpty();
  }

  @Test
  void aRowRunsAlongXUnlessItIsMirrored() {
    String terrain = HeightMaps.write(folder, 20, (x, z) -> 10 + x);
    for (String mirrored : List.of("False", "True")) {
      ScriptedWorld.write(
          folder, ScriptedWorld.SPAWN + terrain.replace(")", ", mirror_x=" + mirrored + ")"));
      Ground ground = ScriptedWorld.load(folder).current().main().definition().ground();
      assertThat(ground.heightAt(new Point(7, 0, 3)))
          .isCloseTo(mirrored.equals("True") ? 3 : 17, within(0.001));
    }
  }

  @Test
  void theRidgeBlocksSightAndWalkersButNotFlyers() {
    open("");
    assertThat(
            eval(
                "[world.line_of_sight(player, b) for b in [(45, 0), (60, 0), (60, 45, 0), (60, 70)]]"))
        .isEqualTo("[True, False, True, True]");

    player.walk(10, 0);
    world.sim.run(6000);
    assertThat(causes()).containsExactly("too steep");
    assertThat(shown().x()).isBetween(47.9, 48.0);

    world.run(player, "/fly on");
    assertThat(player.last(SpeedLimit.class).getMayFly()).isTrue();
    player.walk(10, 0);
    climb(0, 10);
    world.sim.run(3000);
    assertThat(shown().x()).isGreaterThan(77);
    assertThat(shown().y()).isCloseTo(30, within(0.1));
    assertThat(causes()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 250})
  void aJumpAtTopSpeedOverABorderIsNotCorrectedEvenIfItsMovesAreLate(int lateMs) {
    open("");
    world.moveTo(player, 12, -20);
    Motion run = player.motion().headed(new Point(-20, 0, 0), world.sim.time.nowMs());
    int[][] legs = {{0, 6000}, {1200, 1500}, {1500, -1500}, {1200, -6000}, {0, 0}};
    world.sim.run(lateMs);
    for (int leg = 0; leg < 4 * legs.length; leg++) {
      int[] vertical = legs[leg % legs.length];
      player.move(
          run.restartedAt(run.startMs() + 200L * leg).withVertical(vertical[0], vertical[1]));
      world.sim.run(200);
      assertThat(shown().y()).isLessThan(2.5);
    }
    world.sim.run(2000);
    assertThat(causes()).isEmpty();
    assertThat(world.sum(WorldManagerMXBean::getHandOffCount)).isPositive();
  }

  @Test
  void nobodyHoversOrBurrows() {
    open("");
    climb(57, 0);
    world.sim.run(300);
    assertThat(causes()).containsExactly("too high");

    climb(1.5, 0);
    world.sim.run(1000);
    assertThat(shown().y()).isEqualTo(1.5);
    world.sim.run(2500);
    assertThat(shown().y()).isZero();
    assertThat(causes()).containsExactly("too high", "too high");

    climb(-5, -3);
    world.sim.run(300);
    assertThat(shown().y()).isZero();

    // Dated back, it arrives just below the limit, and rising as fast as is allowed.
    player.move(player.motion().stoppedAt(world.sim.time.nowMs() - 60).withVertical(0, 20_000));
    world.sim.run(60);
    assertThat(Double.parseDouble(eval("player.position[1] - world.height_at(player)")))
        .isBetween(1.0, 1.8);
  }

  @Test
  void flightOutlastsAFailoverAndWhoeverLosesItFalls() {
    open("");
    world.run(player, "/fly on");
    eval("player.teleport((10, 60, 0))");
    world.ownerOf(player.oid()).process().kill();
    world.sim.run(12_000);
    assertThat(eval("player.position + (player.can_fly,)")).isEqualTo("(10.0, 60.0, 0.0, 1.0)");

    world.run(player, "/fly off");
    world.sim.run(3000);
    assertThat(shown().y()).isBetween(20.0, 45.0);
    world.sim.run(6000);
    assertThat(player.position()).isEqualTo(shown()).isEqualTo(new Point(10, 0, 0));
  }

  @Test
  void mobsGoRoundTheRidgeAndMayWaitUntilTheySee() {
    open(
        """
        def greet(mob, other):
            mob.say('%s sees you from %.0f: %s'
                    % (mob.name, mob.position[1], world.line_of_sight(mob, other)))
        world.template('hound', behaviour=world.follow('player', within=90, speed=10))
        world.template('seer', behaviour=world.react('player', within=90, run=greet))
        world.template('sentry', behaviour=world.react('player', within=90, run=greet, sight=True))
        for name in 'hound', 'seer', 'sentry':
            world.spawner(name, name, at=(60, 5, 0))
        """);
    long hound = world.withTemplate("hound").get(0).getAppearance().getOid();
    double furthestM = 0;
    for (int step = 0; step < 150; step++) {
      world.sim.run(100);
      Point at = player.view.entity(hound).trajectory().positionAt(world.sim.time.nowMs());
      assertThat(at.y()).isZero();
      furthestM = Math.max(furthestM, Math.abs(at.z()));
    }
    assertThat(furthestM).isBetween(41.0, 46.0);
    assertThat(world.run(player, "/find hound")).matches("\\(1[01]\\..*");
    assertThat(player.heard()).noneMatch(line -> line.startsWith("sentry"));

    world.moveTo(player, 80, 0);
    world.sim.run(1000);
    assertThat(player.heard()).contains("sentry sees you from 10: True");
  }

  @Test
  void aReloadThatBringsTerrainPutsEveryoneOnIt() {
    String flat = "world.marker('spawn', (10, 30, 0))\nworld.object('stone', at=(0, 77, 20))\n";
    world = new ScriptedWorld(folder, flat);
    player = world.login();

    assertThat(world.reload("world.terrain()\n" + flat).ok()).isTrue();
    world.sim.run(8000);

    assertThat(player.view.entities())
        .hasSize(2)
        .allMatch(seen -> seen.trajectory().positionAt(world.sim.time.nowMs()).y() == 0);
  }

  @Test
  void heightsAndTooManyFootprintsComeInTilesThoughTheBusLosesMessages() {
    open(
        """
        import math
        for i in range(60):
            world.object('tower', footprint=[(100 + 10 * i + math.sin(a / 160.0), math.cos(a / 160.0))
                                             for a in range(1000)])
        """);
    player.send(MapRequest.getDefaultInstance());
    world.sim.run(500);
    WorldMap map = player.last(WorldMap.class);
    List<Long> digests = map.getTilesList().stream().map(WorldMap.Tile::getDigest).toList();
    assertThat(map.getStructuresList()).isEmpty();

    world.sim.bus.lossRate = 0.2;
    player.send(TileRequest.newBuilder().addAllDigests(digests).addDigests(42).build());
    world.sim.runUntil(() -> player.all(MapTile.class).size() > digests.size());

    List<MapTile> tiles = player.all(MapTile.class);
    assertThat(tiles)
        .filteredOn(MapTile::getMissing)
        .extracting(MapTile::getDigest)
        .containsExactly(42L);
    assertThat(tiles).flatMap(MapTile::getStructuresList).hasSize(60);
    assertThat(Terrain.fromTiles(map.getTerrain(), tiles).heightAt(50, 10))
        .isCloseTo(31, within(0.001));

    player.send(TileRequest.newBuilder().addAllDigests(Collections.nCopies(65, 1L)).build());
    world.sim.run(100);
    assertThat(player.last(Refusal.class).getText()).contains("64 tiles");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "world.terrain('nowhere.png', size=9, height=9) | nowhere.png does not exist",
        "world.terrain('ground.r16', height=9) | terrain() needs size",
        "world.terrain('ground.r16', size=9, height=0) | height must be a number from 0.01",
        "world.terrain(); world.terrain() | there is a terrain already",
        "world.template('ox', size=(1, 2)) | can have a size or a footprint",
      })
  void aWrongDeclarationIsNamedWithItsLine(String line, String cause) {
    HeightMaps.write(folder, 8, (x, z) -> 0);
    ScriptedWorld.write(folder, ScriptedWorld.SPAWN + line);

    assertThatThrownBy(() -> ScriptedWorld.load(folder))
        .hasMessageContainingAll("world.py:2", cause);
  }
}
