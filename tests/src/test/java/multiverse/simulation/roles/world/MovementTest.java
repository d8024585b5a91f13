package multiverse.simulation.roles.world;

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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Single ways to gain ground. {@link HostileMovesTest} combines them. */
class MovementTest {
  private static final String WORLD =
      """
      world.marker('spawn', (10, 0))
      world.object('pane', at=(20, 0), size=(0.06, 40))
      world.object('border pane', at=(-4.5, 500), size=(0.06, 40))
      """;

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
    world.close();
  }

  @Test
  void aRefusalDoesNotRunAFutureMoveBackwards() {
    world.moveTo(player, 18, 0);
    for (int i = 0; i < 20; i++) {
      player.move(player.motion().headed(at(-20, 0), nowMs() + 240));
      player.walk(50, 0);
      world.sim.run(300);
      assertThat(truePlace().x()).isLessThanOrEqualTo(18);
    }
  }

  @Test
  void aMoveFromAClockThatIsAheadBeginsAtItsDateAndKeepsItsPlaceInLine() {
    Motion run = player.motion().headed(at(0, 20), nowMs() + 200);
    player.move(run);
    world.sim.run(150);
    assertThat(truePlace()).isEqualTo(at(10, 0));

    assertThat(player.ask("/who").getOk()).isTrue();
    assertThat(Motion.fromWire(world.sim.truth().get(player.oid()).getMotion())).isEqualTo(run);
  }

  @Test
  void aLineThatWaitsBehindAnEarlyMoveOutlivesALogout() {
    SimClient listener = world.login();
    player.move(player.motion().headed(at(0, 20), nowMs() + 200));
    player.say("bye");
    world.logout(player);

    assertThat(listener.heard()).containsExactly("bye");
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 1})
  void timeCannotBeSavedUpAndSpentAtOnceOrInSteps(int stepMPerS) {
    world.sim.run(3000);
    Motion standing = player.motion();
    for (int speed = stepMPerS; speed <= 20; speed += stepMPerS) {
      player.move(standing.headed(at(0, speed), nowMs() - 2900));
    }
    player.walk(0, 0);
    world.sim.run(100);

    assertThat(causes()).containsExactly("dated too far back");
    assertThat(truePlace().z()).isLessThan(12);
  }

  @Test
  void aRunCannotBeTakenBack() {
    player.walk(0, 20);
    world.sim.run(3000);
    player.move(player.motion().stoppedAt(nowMs() - 2900));
    world.sim.run(100);

    assertThat(truePlace().z()).isBetween(60.0, 61.0);
  }

  @Test
  void aHandOffDoesNotRenewTheAllowanceForLateMoves() {
    world.moveTo(player, 5, 100);
    world.sim.run(3000);
    Motion standing = player.motion();
    player.move(standing.headed(at(-10, 0), nowMs() - 1000));
    player.move(standing.headed(at(-20, 0), nowMs() - 1000));
    world.sim.run(100);
    assertThat(truePlace().x()).isBetween(5.0 - 12, -4.0);
  }

  @Test
  void aNewSessionDoesNotRenewTheAllowanceForDrift() {
    long startMs = nowMs();
    for (int i = 0; i < 20; i++) {
      player.move(Motion.standing(player.position().ahead(0, 1.9), 0, nowMs()));
      logInAgain();
    }

    assertThat(truePlace().z()).isBetween(1.9, 2 + (nowMs() - startMs) / 1000.0);
  }

  @Test
  void norDoesALoginJustAfterALogout() {
    long startMs = nowMs();
    for (int i = 0; i < 20; i++) {
      player.move(Motion.standing(player.position().ahead(0, 1.9), 0, nowMs()));
      player.logout();
      world.sim.run(60);
      logInAgain();
    }
    assertThat(truePlace().z()).isBetween(1.9, 2 + (nowMs() - startMs) / 1000.0);
  }

  @Test
  void aSecondLoginDoesNotCarryARunnerThroughAWall() {
    world.sim.bus.maxDelayMs = 40;
    for (int waitMs = 0; waitMs < 250; waitMs += 10) {
      world.moveTo(player, 15, 0);
      player.walk(20, 0);
      world.sim.run(waitMs);
      logInAgain();
      assertThat(player.position().x()).as("after %d ms", waitMs).isLessThan(20);
    }
  }

  @Test
  void roundingDoesNotPutAStopInsideAWall() {
    world.moveTo(player, 21, 0);
    player.move(Motion.of(at(20.011, 0), at(-0.001, 0), 0, nowMs()));
    world.sim.run(300);
    player.walk(500, 0);
    world.sim.run(100);
    player.walk(-5, 0);
    world.sim.run(2000);

    assertThat(truePlace().x()).isGreaterThan(20);
  }

  @Test
  void aRunnerWhoIsHandedOffAtAWallIsStillTold() {
    world.moveTo(player, 5, 500);
    player.move(player.motion().headed(at(-20, 0), nowMs() - 480));
    world.sim.run(3000);

    assertThat(causes()).containsExactly("blocked by a footprint");
    assertThat(player.position().x()).isBetween(-4.5, -4.3);
  }

  @Test
  void aWallThatAReloadBringsStopsThoseWhoAreWalkingButPullsNobodyBack() {
    player.walk(-1, 10);
    world.sim.run(3000);
    world.reload(
        WORLD
            + "world.object('behind', at=(10, 5), size=(40, 1))\n"
            + "world.object('ahead', at=(10, 60), size=(40, 1))\n");
    world.sim.run(6000);

    assertThat(truePlace().z()).isBetween(59.0, 59.52);
  }

  @ParameterizedTest
  @ValueSource(strings = {"999990000 0 0", "0 999990000 0"})
  void leavingBeyondTheEdgeOfTheWorldIsNoWayToTheSpawnPoint(String millimetres) {
    world.run(player, "/setloc " + millimetres);
    Point from = player.position();
    Point velocity = new Point(Math.signum(from.x()) * 20, Math.signum(from.y()) * 20, 0);
    player.move(player.motion().headed(velocity, nowMs()));
    world.sim.run(1000);
    assertThat(truePlace().isInWorld()).isTrue();

    world.logout(player);
    world.sim.run(70_000);
    assertThat(world.login(player).position().distanceTo(from)).isEqualTo(10);
  }

  private void logInAgain() {
    player.resumes = false;
    player = player.twin();
    player.login();
    world.sim.runUntil(player::isPlaying);
  }

  private long nowMs() {
    return world.sim.time.nowMs();
  }

  private Point truePlace() {
    world.sim.runUntil(() -> world.sim.truth().containsKey(player.oid()));
    return new MobFinder(world).place(world.sim.truth().get(player.oid()));
  }

  private List<String> causes() {
    return player.all(Correction.class).stream()
        .map(Correction::getCause)
        .filter(cause -> !cause.isEmpty())
        .toList();
  }
}
