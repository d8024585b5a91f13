package multiverse.roles.mob;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import multiverse.game.definition.Behaviour;
import multiverse.geometry.Point;
import multiverse.geometry.Route;
import multiverse.geometry.Trajectory;
import org.jspecify.annotations.Nullable;

/** Wandering and patrolling: one route after another, with a random rest after each. */
final class Roam implements Activity {
  private static final long NO_WAY_REST_MS = 2000;
  private static final int STRIDE_DRAWS = 10;

  private final MobMovement movement;
  private final RandomGenerator random;
  private final double speedMPerS;
  private final long maxRestMs;
  private final Function<Point, List<Point>> stopsFrom;
  private @Nullable Trajectory own;
  private long dueMs;

  private Roam(
      MobMovement movement,
      RandomGenerator random,
      double speedMPerS,
      long maxRestMs,
      Function<Point, List<Point>> stopsFrom) {
    this.movement = movement;
    this.random = random;
    this.speedMPerS = speedMPerS;
    this.maxRestMs = maxRestMs;
    this.stopsFrom = stopsFrom;
  }

  static Roam of(MobMovement movement, Behaviour.Wander wander, RandomGenerator random) {
    return new Roam(
        movement,
        random,
        wander.speedMPerS(),
        wander.maxRestMs(),
        here -> List.of(nextStop(movement, wander, here, random)));
  }

  static Roam of(MobMovement movement, Behaviour.Patrol patrol, RandomGenerator random) {
    return new Roam(
        movement,
        random,
        patrol.speedMPerS(),
        patrol.maxRestMs(),
        here -> lap(patrol.points(), here));
  }

  @Override
  public long step(long nowMs) {
    if (own == null) {
      // A rest comes first, so that a spawner's mobs do not set out together.
      own = movement.trajectory;
      dueMs = (own instanceof Route route ? Math.max(nowMs, route.endMs()) : nowMs) + rest();
    }
    if (nowMs >= dueMs || !own.equals(movement.trajectory)) {
      List<Point> way = plan(movement.at(nowMs));
      if (way.size() > 1) {
        dueMs = movement.walk(way, speedMPerS, nowMs).endMs() + rest();
      } else {
        movement.halt(nowMs);
        dueMs = nowMs + NO_WAY_REST_MS + rest();
      }
      own = movement.trajectory;
    }
    return dueMs;
  }

  private long rest() {
    return random.nextLong(maxRestMs + 1);
  }

  /** Passes over the stops that cannot be reached. */
  private List<Point> plan(Point here) {
    List<Point> way = new ArrayList<>(List.of(here));
    for (Point stop : stopsFrom.apply(here)) {
      Point last = way.get(way.size() - 1);
      if (last.distanceTo(movement.ground().landed(stop)) > 0.01 && way.size() < Route.MAX_POINTS) {
        movement.ground().plan(last, stop).stream().skip(1).forEach(way::add);
      }
    }
    return way;
  }

  private static Point nextStop(
      MobMovement movement, Behaviour.Wander wander, Point here, RandomGenerator random) {
    Point home = movement.home.position();
    for (int draw = 0; draw < STRIDE_DRAWS && wander.strideM() > 0; draw++) {
      Point stop = here.ahead(random.nextDouble(2 * Math.PI), random.nextDouble(wander.strideM()));
      if (wander.extent().contains(home, stop) && movement.ground().isOpen(stop)) {
        return stop;
      }
    }
    return wander.extent().randomPoint(home, movement.ground(), random);
  }

  private static List<Point> lap(List<Point> loop, Point here) {
    Point nearest = Collections.min(loop, Comparator.comparingDouble(here::groundDistanceTo));
    List<Point> lap = new ArrayList<>(loop);
    Collections.rotate(lap, -loop.indexOf(nearest));
    lap.add(nearest);
    return lap;
  }
}
