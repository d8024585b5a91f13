package multiverse.simulation.roles.world;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Correction;
import multiverse.protocol.LoginResponse;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A player starts at x = 10, with the border at 0, a thin region at -2 and a wall at -12. */
class SpeedAndPushTest {
  private static final String WORLD =
      ScriptedWorld.SPAWN
          + """
          world.object('wall', at=(-13, 0), size=(2, 10))
          world.region('trap', [(-2, -5), (-2.1, -5), (-2.1, 5), (-2, 5)])
          world.region('beyond', [(-12.1, -5), (-30, -5), (-30, 5), (-12.1, 5)])
          @world.on_enter('trap')
          def trap(player):
              player.tell('snap')
          @world.on_enter('beyond')
          def beyond(player):
              player.tell('beyond')
          @world.on_command('do')
          def do(player, text):
              exec text
          @world.on_timer('sink')
          def sink(player):
              player.max_speed -= 0.01
          """;

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimClient player;
  private SimClient onlooker;

  @BeforeEach
  void open() {
    world = new ScriptedWorld(folder, WORLD);
    player = world.login();
    onlooker = world.login();
    world.moveTo(onlooker, 30, 30);
  }

  @AfterEach
  void close() throws Exception {
    assertThat(world.faults()).isEmpty();
    world.close();
  }

  private Point seen() {
    return onlooker.view.entity(player.oid()).trajectory().positionAt(world.sim.time.nowMs());
  }

  private List<String> causes() {
    return player.all(Correction.class).stream().map(Correction::getCause).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "3.5", "3.5; player.every(0.1, 'sink')"})
  void aMoveThatIsUnderWayIsStoppedWhenItsGraceIsOver(String limit) {
    player.walk(0, 10);
    world.run(player, "/do player.max_speed = " + limit);
    world.sim.run(2000);
    assertThat(causes()).containsExactly("too fast");
    assertThat(seen().z()).isBetween(6.0, 6.5);
    player.walk(0, 3.6);
    world.sim.run(500);
    assertThat(causes()).hasSize(2);
  }

  @Test
  void aFailoverDoesNotLengthenTheGrace() {
    world.moveTo(onlooker, -30, 30);
    player.walk(0, 10);
    player.ask("/do player.max_speed = 0");
    world.ownerOf(player.oid()).process().kill();
    world.sim.run(10_000);
    assertThat(seen().z()).isBetween(6.0, 6.5);
  }

  @Test
  void aRootedPlayerCannotCreepAway() {
    world.run(player, "/do player.max_speed = 0");
    for (int i = 0; i < 60; i++) {
      player.move(Motion.standing(player.position().ahead(0, 0.4), 0, world.sim.time.nowMs()));
      world.sim.run(500);
    }
    assertThat(seen().z()).isLessThan(3);
  }

  @Test
  void aHasteOutlastsAHandOffAFailoverAndAResumeButNotALogout() {
    world.run(player, "/do player.max_speed = 30");
    world.moveTo(player, -50, 50);
    world.ownerOf(player.oid()).process().kill();
    world.sim.run(8000);
    player.dropLink();
    world.sim.runUntil(player::isPlaying);
    assertThat(player.last(LoginResponse.class).getSpeedLimit().getMaxSpeedMPerS()).isEqualTo(30);
    player.walk(30, 0);
    world.sim.run(1000);
    player.walk(0, 0);
    world.sim.run(1000);
    assertThat(seen().x()).isEqualTo(-20);
    world.logout(player);
    assertThat(world.login(player).last(LoginResponse.class).hasSpeedLimit()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"nothing", "a move", "a lost link", "a twin", "a failover"})
  void aPushCrossesTheBorderAndARegionAndEndsAtTheWallDespite(String trouble) {
    player.ask("/do player.push(30, away_from=(20, 0))");
    Correction push = player.last(Correction.class);
    assertThat(push.getPush().getVxMmPerS()).isEqualTo(-15_000);
    world.sim.run(200);
    assertThat(seen().x()).isBetween(6.0, 7.0);
    switch (trouble) {
      case "a move" -> player.move(Motion.standing(seen(), 0, world.sim.time.nowMs()));
      case "a lost link" -> player.dropLink();
      case "a twin" -> player = world.login(player.twin());
      case "a failover" -> world.ownerOf(player.oid()).process().kill();
      default -> {}
    }
    world.sim.run(10_000);
    assertThat(seen())
        .isEqualTo(Motion.fromWire(push.getMotion()).position())
        .isEqualTo(player.position());
    assertThat(seen().x()).isBetween(-12.0, -11.9);
    // What was told to an earlier link may have gone with it.
    if (!trouble.equals("a lost link") && !trouble.equals("a twin")) {
      assertThat(player.heard()).containsExactly("snap");
    }
    assertThat(player.heard()).doesNotContain("beyond");
    int corrections = causes().size();
    player.walk(5, 0);
    world.sim.run(1000);
    assertThat(causes()).hasSize(corrections);
    world.assertViewIsRight(onlooker);
  }

  @Test
  void aPullEndsAtItsGoalAndATeleportReplacesAPush() {
    world.run(player, "/do player.push(20, towards=(13, 4))");
    assertThat(seen().groundDistanceTo(new Point(13, 0, 4))).isLessThan(0.01);
    world.run(player, "/do player.push(20, towards=(90, 0)); player.teleport((40, 40))");
    world.sim.run(2000);
    assertThat(seen()).isEqualTo(new Point(40, 0, 40)).isEqualTo(player.position());
  }
}
