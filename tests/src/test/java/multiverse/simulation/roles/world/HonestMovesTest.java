package multiverse.simulation.roles.world;

import static multiverse.simulation.harness.MobFinder.at;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Correction;
import multiverse.protocol.Move;
import multiverse.protocol.SpeedLimit;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.simulation.harness.MobFinder;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.tests.harness.Needs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Players run at up to top speed in a walled yard, which lies across the border between two world
 * managers. A round trip takes them 300 ms on average, and their clocks are a little off.
 */
class HonestMovesTest {
  private static final double HALF_SIDE_M = 30;
  private static final int MIN_ONE_WAY_MS = 90;
  private static final int MAX_ONE_WAY_MS = 210;
  private static final int MAX_CLOCK_ERROR_MS = 40;

  private static final String WORLD =
      """
      world.marker('spawn', (10, 0))
      for side in (-1, 1):
          world.object('x %d' % side, at=(30.5 * side, 0), size=(1, 62))
          world.object('z %d' % side, at=(0, 30.5 * side), size=(62, 1))
      """;

  private static final String SPELLS =
      """
      import random
      @world.on_login
      def begin(player):
          player['spells'] = 0
          player.after(1, 'spell')
      @world.on_timer('spell')
      def spell(player):
          player['spells'] += 1
          dice = random.Random(player['spells'] * 1000 + player.oid + int(player.position[0]))
          if dice.random() < 0.4:
              across = -40 if player.position[0] > 0 else 40
              player.push(dice.uniform(10, 30), towards=(across, dice.uniform(-40, 40)))
          else:
              player.max_speed = dice.choice([0, 0, 1, 3.5, 12, None])
          if player['spells'] < 30:
              player.after(dice.choice([0.1, 0.3, 2, 3]), 'spell')
      """;

  @TempDir Path folder;

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Needs.size(2, 50));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void nobodyOnASlowUnevenLinkIsCorrected(long seed) throws Exception {
    for (Runner runner : run(WORLD, seed)) {
      assertThat(runner.client.all(Correction.class)).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void norAnyoneWhoHearsLateOfSlowsRootsAndPushes(long seed) throws Exception {
    for (Runner runner : run(WORLD + SPELLS, seed)) {
      assertThat(runner.client.all(SpeedLimit.class)).hasSizeGreaterThan(5);
      assertThat(runner.client.all(Correction.class))
          .isNotEmpty()
          .allMatch(Correction::hasPush)
          .extracting(Correction::getPush)
          .doesNotHaveDuplicates();
    }
  }

  private List<Runner> run(String script, long seed) throws Exception {
    try (ScriptedWorld world = new ScriptedWorld(folder, script, ScriptedWorld.PATIENT, seed)) {
      List<Runner> runners = new ArrayList<>();
      for (int i = 0; i < 6; i++) {
        runners.add(new Runner(world.sim, world.login(), i % 2 == 0 ? 19.99 : 7));
      }
      runners.forEach(Runner::turn);
      world.sim.run(100_000);
      runners.forEach(runner -> runner.tired = true);
      world.sim.run(5000);

      for (Runner runner : runners) {
        assertThat(new MobFinder(world).place(world.sim.truth().get(runner.client.oid())))
            .isEqualTo(runner.motion.position());
      }
      assertThat(world.sum(WorldManagerMXBean::getMoveCount)).isGreaterThan(500);
      assertThat(world.sum(WorldManagerMXBean::getHandOffCount)).isGreaterThan(20);
      return runners;
    }
  }

  private static final class Runner {
    private final SimWorld world;
    private final RandomGenerator random;
    private final SimClient client;
    private final double speedMPerS;
    private final long clockErrorMs;
    private Motion motion;
    private double heading;
    private long lastArrivalMs;
    private boolean tired;
    private double limitMPerS = Double.POSITIVE_INFINITY;
    private long correction;
    private int heard;
    private long lastNewsMs;
    private int turns;

    Runner(SimWorld world, SimClient client, double speedMPerS) {
      this.world = world;
      this.client = client;
      this.speedMPerS = speedMPerS;
      random = world.random;
      clockErrorMs = random.nextLong(-MAX_CLOCK_ERROR_MS, MAX_CLOCK_ERROR_MS + 1);
      motion = client.motion();
      listen();
    }

    /** What the server says takes as long to come as a move takes to go. */
    private void listen() {
      long nowMs = world.time.nowMs();
      for (MessageLite news : client.received.subList(heard, client.received.size())) {
        lastNewsMs =
            Math.max(lastNewsMs, nowMs + random.nextInt(MIN_ONE_WAY_MS, MAX_ONE_WAY_MS + 1));
        world.time.after(lastNewsMs - nowMs, () -> obey(news));
      }
      heard = client.received.size();
      world.time.after(5, this::listen);
    }

    private void obey(MessageLite news) {
      if (news instanceof SpeedLimit limit) {
        limitMPerS = limit.hasMaxSpeedMPerS() ? limit.getMaxSpeedMPerS() : Double.POSITIVE_INFINITY;
        turn();
      } else if (news instanceof Correction push) {
        motion = Motion.fromWire(push.getMotion());
        correction = push.getNumber();
        turn();
      }
    }

    private void turnAfter(long waitMs) {
      int planned = turns;
      world.time.after(
          waitMs,
          () -> {
            if (turns == planned) {
              turn();
            }
          });
    }

    /** Turning right round is what a late move makes the longest jump of. */
    void turn() {
      long ownTimeMs = world.time.nowMs() + clockErrorMs;
      turns++;
      if (correction > 0 && ownTimeMs < motion.startMs()) {
        turnAfter(motion.startMs() - ownTimeMs);
        return;
      }
      heading = random.nextBoolean() ? heading + Math.PI : random.nextDouble(7);
      boolean rests = tired || random.nextInt(6) == 0;
      motion =
          motion.headed(
              rests ? at(0, 0) : Point.ORIGIN.ahead(heading, Math.min(speedMPerS, limitMPerS)),
              ownTimeMs);
      send(motion);
      if (!tired) {
        double toWallMs =
            Math.min(
                msToWall(motion.position().x(), motion.velocity().x()),
                msToWall(motion.position().z(), motion.velocity().z()));
        long legMs = random.nextBoolean() ? random.nextInt(20, 200) : random.nextInt(200, 2500);
        turnAfter((long) Math.min((double) legMs, toWallMs));
      }
    }

    /** A stream keeps its order, so a slow frame holds up those behind it. */
    private void send(Motion sent) {
      long nowMs = world.time.nowMs();
      lastArrivalMs =
          Math.max(lastArrivalMs, nowMs + random.nextInt(MIN_ONE_WAY_MS, MAX_ONE_WAY_MS + 1));
      Move move = Move.newBuilder().setMotion(sent.toWire()).setCorrection(correction).build();
      world.time.after(lastArrivalMs - nowMs, () -> client.send(move));
    }

    private static double msToWall(double fromM, double mPerS) {
      return mPerS == 0
          ? Double.POSITIVE_INFINITY
          : Math.max(0, 1000 * (Math.copySign(HALF_SIDE_M, mPerS) - fromM) / mPerS);
    }
  }
}
