package multiverse.simulation.roles.world;

import static multiverse.simulation.harness.MobFinder.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Correction;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.terrain.Area;
import multiverse.tests.harness.Needs;
import multiverse.wire.PerceptionReader;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A {@link Cheat} is shut in a yard with thin walls, which lies across the border between two world
 * managers and is paved with regions. {@code -Dcheats=N} runs that many seeds.
 */
class HostileMovesTest {
  /** With the metre that an onlooker's delay adds at the usual top speed. */
  private static final double MAX_DRIFT_M = 3;

  private static final double JUMP_S = 0.45;
  private static final long GRACE_MS = 600;
  private static final Point HOME = at(2, 1);

  /** The time for a change to reach an onlooker. */
  private static final long SHOWN_WITHIN_MS = 100;

  /** The hooks fail if a region is entered twice, left twice or passed over. */
  private static final String WORLD =
      """
      world.marker('spawn', (2, 1))
      corners = %s
      for i, (x, z) in enumerate(corners):
          u, v = corners[i - 1]
          s = 1 + 0.07 / %s
          world.object('wall %%d' %% i, footprint=[(x, z), (u, v), (u * s, v * s), (x * s, z * s)])

      def pave(i):
          world.region('r%%d' %% i, [(3 * i, -99), (3 * i + 3, -99), (3 * i + 3, 99), (3 * i, 99)])

          @world.on_enter('r%%d' %% i)
          def enter(player):
              inside = player.get('in', [])
              # One who stands on an edge is in both regions.
              assert inside in ([], [i - 1], [i + 1]), (i, inside)
              left = player.get('left', {})
              near = [left.get(str(j), 0) for j in (i - 1, i, i + 1)]
              assert i == 0 or inside or not left or max(near) > world.now - 4, (i, left)
              player['in'] = inside + [i]

          @world.on_leave('r%%d' %% i)
          def leave(player):
              assert i in player.get('in', []), (i, player.get('in'))
              left = player.get('left', {})
              left[str(i)] = world.now
              player.update(left=left)
              player['in'] = [j for j in player['in'] if j != i]

      for i in range(-30, 30):
          pave(i)

      @world.on_command('home')
      def home(player, text):
          player.teleport((2, 1))
      world.property('pace', persistent=True)
      @world.on_command('pace')
      def pace(player, text):
          player['pace'] = player.max_speed = float(text)
      @world.on_login
      def keep_pace(player):
          player.max_speed = player.get('pace')
      @world.on_command('shove')
      def shove(player, text):
          player.push(15, away_from=(float(text), 3))
      """;

  private record Sight(long timeMs, Point place) {}

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimClient onlooker;
  private Cheat cheat;
  private long oid;
  private Area yard;
  private final List<Sight> sights = new ArrayList<>();
  private boolean inOutage;
  private double topSpeedMPerS = Cheat.TOP_SPEED_M_PER_S;
  private int sightsChecked;

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Integer.getInteger("cheats", Needs.size(8, 200)));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noSequenceOfMovesOutrunsTheTopSpeedOrPassesAWallOrARegion(long seed) throws Exception {
    // Walls are met often in a small yard, and speed shows in a large one.
    double halfM = seed % 2 == 0 ? 9 : 60;
    List<Point> corners = square(halfM, seed % 4 < 2 ? 0 : 0.3);
    yard = Area.around(corners.stream().map(p -> scaled(p, 1 + 0.03 / halfM)).toList());
    String script =
        WORLD.formatted(
            corners.stream().map(p -> "(" + p.x() + ", " + p.z() + ")").toList(), halfM);
    try (ScriptedWorld opened = new ScriptedWorld(folder, script, ScriptedWorld.PATIENT, seed)) {
      world = opened;
      onlooker = world.sim.client();
      onlooker.spectate(Point.ORIGIN);
      cheat = new Cheat(world.sim, world.login());
      oid = cheat.client().oid();
      look();

      for (int trick = 0; trick < 400 || (trick < 2000 && !hasGotAbout()); trick++) {
        cheat.act();
        if (trick == 200) {
          checkDistances();
          failOver();
        } else if (world.sim.random.nextInt(30) == 0 && cheat.client().isPlaying()) {
          teleport();
        } else if (seed % 3 == 0
            && world.sim.random.nextInt(15) == 0
            && cheat.client().isPlaying()) {
          if (world.sim.random.nextBoolean()) {
            changePace();
          } else {
            shove();
          }
        }
      }
      checkDistances();

      assertThat(world.faults()).as("faults of the regions' hooks").isEmpty();
      assertThat(sightsChecked).isGreaterThan(5000);
      assertThat(world.sum(WorldManagerMXBean::getMoveCount)).isGreaterThan(40);
      assertThat(world.sum(WorldManagerMXBean::getHandOffCount)).isPositive();
      assertThat(world.sum(WorldManagerMXBean::getHookCount)).isGreaterThan(20);
    }
  }

  /** Some seeds keep the cheat in a corner, or rooted, for most of its tricks. */
  private boolean hasGotAbout() {
    return world.sum(WorldManagerMXBean::getMoveCount) > 40
        && world.sum(WorldManagerMXBean::getHandOffCount) > 0
        && world.sum(WorldManagerMXBean::getHookCount) > 40;
  }

  private void look() {
    long nowMs = world.sim.time.nowMs();
    PerceptionReader.Seen seen = onlooker.view.entity(oid);
    if (seen != null && !inOutage) {
      sights.add(new Sight(nowMs, seen.trajectory().positionAt(nowMs)));
    }
    world.sim.time.after(10, this::look);
  }

  private void command(String text) {
    SimClient client = cheat.client();
    int id = client.command(text);
    cheat.guessTheNextCorrection();
    world.sim.runUntil(
        () -> client.all(CommandReply.class).stream().anyMatch(reply -> reply.getId() == id));
  }

  /** The old speed still holds during the grace. */
  private void changePace() {
    double nextMPerS = new double[] {0, 4, 10, 20}[world.sim.random.nextInt(4)];
    topSpeedMPerS = Math.max(topSpeedMPerS, nextMPerS);
    command("/pace " + nextMPerS);
    cheat.runOn();
    world.sim.run(GRACE_MS + SHOWN_WITHIN_MS);
    checkDistances();
    topSpeedMPerS = nextMPerS;
  }

  /** Whatever it tries meanwhile, it must go on from the end of the push. */
  private void shove() {
    SimClient client = cheat.client();
    command("/shove " + world.sim.random.nextInt(-60, 60));
    Correction push =
        Lists.reverse(client.all(Correction.class)).stream()
            .filter(Correction::hasPush)
            .findFirst()
            .orElseThrow();
    Motion end = Motion.fromWire(push.getMotion());
    sights.removeIf(sight -> sight.timeMs >= push.getPush().getStartMs());
    checkDistances();
    cheat.act();
    world.sim.run(Math.max(0, end.startMs() - world.sim.time.nowMs()) + SHOWN_WITHIN_MS);
    assertThat(yard.contains(end.position())).as("the end of a push").isTrue();
    sights.removeIf(sight -> sight.timeMs < end.startMs() + SHOWN_WITHIN_MS);
    sights.add(0, new Sight(end.startMs(), end.position()));
  }

  private void teleport() {
    SimClient client = cheat.client();
    command("/home");
    world.sim.run(SHOWN_WITHIN_MS);
    List<Correction> teleports =
        client.all(Correction.class).stream().filter(one -> one.getCause().isEmpty()).toList();
    long teleportMs = teleports.get(teleports.size() - 1).getMotion().getStartMs();
    sights.removeIf(sight -> sight.timeMs >= teleportMs);
    checkDistances();
    sights.add(new Sight(teleportMs, HOME));
  }

  /** Onlookers extrapolate a dead world manager's last word, so only the outcome is checked. */
  private void failOver() {
    world.sim.runUntil(() -> world.sim.truth().containsKey(oid));
    inOutage = true;
    world.ownerOf(oid).process().kill();
    world.sim.addManager();
    for (int trick = 0; trick < 5; trick++) {
      cheat.act();
    }
    world.sim.run(15_000);
    inOutage = false;
  }

  private void checkDistances() {
    for (int i = 0; i < sights.size(); i++) {
      Sight sight = sights.get(i);
      // The news that it was stopped at the wall takes a moment.
      if (!yard.contains(sight.place) && i >= 10 && isOutsideSince(i - 10, i)) {
        fail("seen beyond the wall: %s", sights.subList(i - 10, i + 1));
      }
      for (int j = Math.max(0, i - 500); j < i; j++) {
        Sight earlier = sights.get(j);
        double walkedM = topSpeedMPerS * (sight.timeMs - earlier.timeMs) / 1000;
        if (earlier.place.distanceTo(sight.place)
            > walkedM + MAX_DRIFT_M + JUMP_S * topSpeedMPerS) {
          fail("seen to go from %s to %s, with %s m/s allowed", earlier, sight, topSpeedMPerS);
        }
      }
    }
    sightsChecked += sights.size();
    sights.clear();
  }

  private boolean isOutsideSince(int first, int last) {
    return sights.subList(first, last).stream().noneMatch(sight -> yard.contains(sight.place));
  }

  private static List<Point> square(double halfM, double turnRadians) {
    return LongStream.range(0, 4)
        .mapToObj(
            i -> Point.ORIGIN.ahead(turnRadians + (i + 0.5) * Math.PI / 2, halfM * Math.sqrt(2)))
        .toList();
  }

  private static Point scaled(Point point, double factor) {
    return at(point.x() * factor, point.z() * factor);
  }
}
