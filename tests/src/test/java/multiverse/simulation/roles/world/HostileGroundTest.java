package multiverse.simulation.roles.world;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.nio.file.Path;
import java.util.stream.LongStream;
import multiverse.geometry.Point;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.simulation.harness.HeightMaps;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.tests.harness.Needs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A {@link Cheat} is in a round pit on the border between two world managers. A thin door divides
 * the pit. {@code -Dcheats=N} runs that many seeds.
 */
class HostileGroundTest {
  private static final double PIT_M = 13;
  private static final double DOOR_Z = 5;

  /** The highest jump, and the fastest rise until the server has looked and the news has come. */
  private static final double MAX_SHOWN_M = 1.75 + 20 * 0.2;

  /** So many looks, 10 ms apart, cover the time that news takes to reach an onlooker. */
  private static final int LOOKS_OF_GRACE = 10;

  private static final String WORLD =
      """
      world.marker('spawn', (2, 1))
      world.object('door', at=(0, 5.035), size=(60, 0.07))

      @world.on_command('home')
      def home(player, text):
          player.teleport('spawn')

      @world.on_command('door')
      def door(player, text):
          found = yield world.search(name='door', limit=1)
          yield found[0].call('set', solid=text == 'shut')

      @world.on_call('set')
      def set_door(door, solid):
          door.solid = solid
      """;

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimClient keeper;
  private long oid;
  private boolean mustBeSouth = true;
  private boolean inOutage;
  private int looksAstray;
  private int looksInTheAir;
  private int looksBeyondTheDoor;

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Integer.getInteger("cheats", Needs.size(5, 200)));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noSequenceOfMovesClimbsOutHoversOrPassesAShutDoor(long seed) throws Exception {
    // The rim is one cell thick in places, so that a single slip would lead out.
    String terrain = HeightMaps.write(folder, 60, (x, z) -> Math.hypot(x, z) < PIT_M ? 0 : 10);
    try (ScriptedWorld opened =
        new ScriptedWorld(folder, terrain + WORLD, ScriptedWorld.PATIENT, seed)) {
      world = opened;
      keeper = world.login();
      Cheat cheat = new Cheat(world.sim, world.login());
      oid = cheat.client().oid();
      look();
      for (int round = 0; round < 3 || (round < 12 && !hasGotAbout()); round++) {
        play(cheat, 80);
        if (round == 1) {
          failOver();
          play(cheat, 40);
        }
        mustBeSouth = false;
        for (int swing = 0; swing < 8; swing++) {
          world.run(keeper, swing % 2 == 0 ? "/door open" : "/door shut");
          play(cheat, 8);
        }
        world.sim.runUntil(cheat.client()::isPlaying);
        world.run(cheat.client(), "/home");
        mustBeSouth = true;
      }

      // Without further moves it must come down, whatever it claimed last.
      world.sim.run(3000);
      assertThat(shown().y()).isZero();
      assertThat(hasGotAbout())
          .as("into the air, through the open door, and over the border")
          .isTrue();
    }
  }

  private boolean hasGotAbout() {
    return looksInTheAir > 100
        && looksBeyondTheDoor > 0
        && world.sum(WorldManagerMXBean::getHandOffCount) > 0;
  }

  private void play(Cheat cheat, int tricks) {
    for (int trick = 0; trick < tricks; trick++) {
      cheat.act();
      if (world.sim.random.nextInt(3) == 0) {
        cheat.leap();
      }
    }
  }

  private void failOver() {
    world.sim.runUntil(() -> world.sim.truth().containsKey(oid));
    inOutage = true;
    world.ownerOf(oid).process().kill();
    world.sim.addManager();
    world.sim.run(15_000);
    inOutage = false;
  }

  private Point shown() {
    return keeper.view.entity(oid).trajectory().positionAt(world.sim.time.nowMs());
  }

  private void look() {
    if (keeper.view.entity(oid) != null && !inOutage) {
      Point at = shown();
      boolean beyondTheDoor = at.z() > DOOR_Z + 0.03;
      boolean astray =
          Point.ORIGIN.groundDistanceTo(at) > PIT_M || at.y() < 0 || (mustBeSouth && beyondTheDoor);
      looksAstray = astray ? looksAstray + 1 : 0;
      if (looksAstray > LOOKS_OF_GRACE || at.y() > MAX_SHOWN_M) {
        fail("seen at %s, on %s", at, keeper.view.entity(oid).trajectory());
      }
      looksInTheAir += at.y() > 1 ? 1 : 0;
      looksBeyondTheDoor += at.z() > DOOR_Z + 3 ? 1 : 0;
    }
    world.sim.time.after(10, this::look);
  }
}
