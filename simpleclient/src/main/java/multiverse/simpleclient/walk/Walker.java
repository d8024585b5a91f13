package multiverse.simpleclient.walk;

import com.google.protobuf.MessageLite;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Correction;
import multiverse.protocol.FootprintUpdate;
import multiverse.protocol.SpeedLimit;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotException;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.bot.map.MapIndex;
import multiverse.terrain.Area;
import multiverse.terrain.Footprints;
import multiverse.terrain.Ground;
import org.jspecify.annotations.Nullable;

/**
 * Steers a bot round the footprints and the steep ground of the map. Each order replaces the last,
 * whose future then completes. An order carries on after a correction or a resume, and ends when
 * the bot leaves. Any thread may call it. It keeps to the speed limit that the world's script sets.
 */
public final class Walker {
  /** A timer that is later than this no longer dates its move back to when it was planned. */
  private static final long MAX_BACKDATING_MS = 500;

  private static final long FOLLOW_STEP_MS = 500;
  private static final long MAP_POLL_MS = 20;
  private static final double ARRIVED_M = 0.02;
  private static final double CLOSE_ENOUGH_M = 0.3;
  private static final double AT_CORNER_M = 0.05;

  /** A run ends this long before a wall if it can, in case its end is slow to reach the world. */
  private static final long OVERRUN_MS = 600;

  /** A walk is given up after this many corrections in a row that leave the bot no nearer. */
  private static final int MAX_SETBACKS = 3;

  private static final double MIN_GAIN_M = 1;

  /** News of a door that has just opened may still be on its way. */
  private static final long NO_WAY_PATIENCE_MS = 500;

  private static final int DRAWS = 20;
  private static final int ROUNDS = 6;

  /** Takes the next step at that time. */
  private interface Order {
    void step(MapIndex mapIndex, long timeMs);

    default void onCorrection(Correction received) {}
  }

  private final Bot bot;
  private @Nullable Order order;
  private CompletableFuture<@Nullable Void> finished = CompletableFuture.completedFuture(null);
  private @Nullable Future<?> timer;
  private long nextStepMs;

  /** Null until it is needed, and again whenever the bot may have come to another map. */
  private @Nullable CompletableFuture<MapIndex> map;

  public Walker(Bot bot) {
    this.bot = bot;
    bot.addListener(new Interruptions());
  }

  /**
   * Completes on arrival, or as near as a footprint allows. Fails if there is no way, or if the
   * world keeps putting the bot back.
   */
  public CompletableFuture<@Nullable Void> walkTo(Point place, double speedMPerS) {
    place.requireInWorld();
    requireSpeed(speedMPerS);
    return bot.act("walk", () -> give(new Errand(place, speedMPerS)));
  }

  /**
   * Walks at random inside the area, going there first if need be. The same seed gives the same
   * walk.
   */
  public CompletableFuture<@Nullable Void> wander(Area area, Gait gait, RandomGenerator random) {
    return give(
        new Order() {
          private boolean idles;
          private @Nullable Point wayIn;

          @Override
          public void step(MapIndex mapIndex, long timeMs) {
            idles = !idles;
            Point here = bot.motion().positionAt(timeMs);
            if (idles || gait.speedMPerS() == 0) {
              standAt(timeMs);
              planStep(timeMs + 1 + random.nextLong(gait.maxIdleMs() + 1));
            } else if (area.contains(here) && mapIndex.ground().isOpen(here)) {
              wayIn = null;
              runInside(area, mapIndex.ground(), gait, random, timeMs);
            } else {
              wayIn = wayIn == null ? mapIndex.randomPoint(area, random, here.y()) : wayIn;
              if (!approach(way(mapIndex, wayIn, timeMs), gait.speedMPerS(), timeMs)) {
                wayIn = null;
                planStep(timeMs + FOLLOW_STEP_MS);
              }
            }
          }
        });
  }

  /** Keeps near an entity, and stands while it is out of view. */
  public CompletableFuture<@Nullable Void> follow(long oid, double distanceM, double speedMPerS) {
    requireSpeed(speedMPerS);
    return give(
        (mapIndex, timeMs) -> {
          Point here = bot.motion().positionAt(timeMs);
          Point target =
              bot.see(oid).map(seen -> seen.trajectory().positionAt(timeMs)).orElse(here);
          double gapM = here.distanceTo(mapIndex.ground().landed(target)) - distanceM;
          List<Point> way = gapM > CLOSE_ENOUGH_M ? way(mapIndex, target, timeMs) : List.of();
          Point next = nextPoint(way);
          if (next == null) {
            standAt(timeMs);
          } else {
            double stepM = Math.min(gapM, here.distanceTo(next));
            head(here, next, Math.min(allowed(speedMPerS), stepM * 1000 / FOLLOW_STEP_MS), timeMs);
          }
          planStep(timeMs + FOLLOW_STEP_MS);
        });
  }

  public void stop() {
    bot.loop()
        .call(
            () -> {
              halt(bot.motionTimeMs());
              return this;
            });
  }

  private CompletableFuture<@Nullable Void> give(Order next) {
    CompletableFuture<@Nullable Void> result = new CompletableFuture<>();
    bot.loop()
        .call(
            () -> {
              finish(null);
              order = next;
              finished = result;
              if (bot.state() == BotState.IN_WORLD) {
                step(bot.motionTimeMs());
              } else if (bot.state() != BotState.RESUMING) {
                finish(new BotException("the bot is not in the world, but " + bot.state().label()));
              }
              return result;
            });
    return result;
  }

  private void runInside(Area area, Ground ground, Gait gait, RandomGenerator random, long timeMs) {
    // An area too small for most runs gets shorter ones.
    for (int draw = 0; draw < DRAWS * ROUNDS; draw++) {
      double heading = random.nextDouble(2 * Math.PI);
      long runMs = 1 + (random.nextLong(gait.maxRunMs()) >> (2 * (draw / DRAWS)));
      Motion run =
          bot.motion().headed(Point.ORIGIN.ahead(heading, allowed(gait.speedMPerS())), timeMs);
      long clearMs = runMs + (draw < DRAWS ? OVERRUN_MS : 0);
      if (area.contains(run.position(), run.stoppedAt(timeMs + runMs).position())
          && ground.isOpen(run.position(), run.positionAt(timeMs + clearMs))) {
        bot.move(run);
        planStep(timeMs + runMs);
        return;
      }
    }
    planStep(timeMs + FOLLOW_STEP_MS);
  }

  private List<Point> way(MapIndex mapIndex, Point place, long timeMs) {
    return mapIndex.ground().plan(bot.motion().positionAt(timeMs), place);
  }

  /** Null at the end of the way, or if there is none. */
  private static @Nullable Point nextPoint(List<Point> way) {
    for (int i = 1; i < way.size(); i++) {
      if (way.get(0).distanceTo(way.get(i)) >= (i == way.size() - 1 ? ARRIVED_M : AT_CORNER_M)) {
        return way.get(i);
      }
    }
    return null;
  }

  /** Sets out for the way's next point, or returns false if it has none. */
  private boolean approach(List<Point> way, double speedMPerS, long timeMs) {
    Point place = nextPoint(way);
    if (place == null) {
      return false;
    }
    Point here = way.get(0);
    double distanceM = here.distanceTo(place);
    long takesMs = (long) Math.ceil(distanceM / allowed(speedMPerS) * 1000);
    head(here, place, distanceM * 1000 / takesMs, timeMs);
    planStep(timeMs + takesMs);
    return true;
  }

  private void head(Point from, Point to, double speedMPerS, long timeMs) {
    double scale = speedMPerS / from.distanceTo(to);
    bot.move(
        bot.motion()
            .headed(
                new Point(
                    (to.x() - from.x()) * scale,
                    (to.y() - from.y()) * scale,
                    (to.z() - from.z()) * scale),
                timeMs));
  }

  private double allowed(double speedMPerS) {
    return Math.min(speedMPerS, bot.speedLimitMPerS());
  }

  private void standAt(long timeMs) {
    if (bot.motion().isMoving()) {
      bot.move(bot.motion().stoppedAt(timeMs));
    }
  }

  private void halt(long timeMs) {
    standAt(timeMs);
    finish(null);
  }

  /**
   * Steps keep their planned times, so that a late timer neither overshoots nor changes the walk.
   */
  private void planStep(long timeMs) {
    cancelTimer();
    nextStepMs = timeMs;
    timer =
        bot.loop()
            .after(
                timeMs - bot.loop().nowMs(),
                () -> step(Math.max(timeMs, bot.loop().nowMs() - MAX_BACKDATING_MS)));
  }

  private void step(long timeMs) {
    if (order == null || bot.speedLimitMPerS() == 0) {
      cancelTimer();
      return;
    }
    if (bot.loop().nowMs() < bot.pushedUntilMs()) {
      planStep(bot.pushedUntilMs());
      return;
    }
    if (map == null || map.isCompletedExceptionally()) {
      map = bot.mapIndex();
    }
    if (!map.isDone() || map.isCompletedExceptionally()) {
      standAt(Math.max(timeMs, bot.motion().startMs()));
      planStep(bot.loop().nowMs() + MAP_POLL_MS);
      return;
    }
    try {
      order.step(bot.withChanges(map.join()), Math.max(timeMs, bot.motion().startMs()));
    } catch (IllegalArgumentException e) {
      finish(new BotException(BotException.describe(e)));
    }
  }

  private void finish(@Nullable BotException failure) {
    cancelTimer();
    order = null;
    if (failure == null) {
      finished.complete(null);
    } else {
      finished.completeExceptionally(failure);
    }
  }

  private void cancelTimer() {
    if (timer != null) {
      timer.cancel(false);
    }
  }

  private static void requireSpeed(double speedMPerS) {
    if (!(speedMPerS > 0)) {
      throw new IllegalArgumentException("the speed is " + speedMPerS + ", but must be above zero");
    }
  }

  private final class Errand implements Order {
    private final Point place;
    private final double speedMPerS;
    private double shortestWayM = Double.POSITIVE_INFINITY;
    private int setbacks;
    private boolean hasWaited;

    /** The cause of a correction since the last step. */
    private @Nullable String correction;

    Errand(Point place, double speedMPerS) {
      this.place = place;
      this.speedMPerS = speedMPerS;
    }

    @Override
    public void onCorrection(Correction received) {
      if (received.hasPush()) {
        shortestWayM = Double.POSITIVE_INFINITY;
      } else {
        correction = received.getCause().isEmpty() ? "a teleport" : received.getCause();
      }
    }

    @Override
    public void step(MapIndex mapIndex, long timeMs) {
      List<Point> way = way(mapIndex, place, timeMs);
      hasWaited &= way.isEmpty();
      if (way.isEmpty() && !hasWaited) {
        hasWaited = true;
        standAt(timeMs);
        planStep(timeMs + NO_WAY_PATIENCE_MS);
      } else if (way.isEmpty()) {
        finish(new BotException("footprints or steep ground leave no way to " + place));
      } else if (isGettingNowhere(way)) {
        standAt(timeMs);
        finish(
            new BotException(
                "the world put the bot back %d times on its way to %s, last to %s (%s)"
                    .formatted(setbacks, place, way.get(0), correction)));
      } else {
        correction = null;
        if (!approach(way, speedMPerS, timeMs)) {
          halt(timeMs);
        }
      }
    }

    private boolean isGettingNowhere(List<Point> way) {
      double wayM =
          IntStream.range(1, way.size())
              .mapToDouble(i -> way.get(i - 1).distanceTo(way.get(i)))
              .sum();
      if (wayM < shortestWayM - MIN_GAIN_M) {
        shortestWayM = wayM;
        setbacks = 0;
      } else if (correction != null && nextPoint(way) != null) {
        setbacks++;
      }
      return setbacks == MAX_SETBACKS;
    }
  }

  private final class Interruptions implements BotListener {
    /** A server that refuses every move is not asked again at once. */
    private static final long AFTER_CORRECTION_MS = 200;

    @Override
    public void onStateChange(BotState previous, BotState next) {
      map = null;
      switch (next) {
        case IN_WORLD -> step(bot.motionTimeMs());
        case RESUMING, OFFLINE -> cancelTimer();
        case FAILED -> finish(new BotException(bot.cause()));
        default -> finish(null);
      }
    }

    /** True if it would meet one before its next step. */
    private boolean isHeadingForFootprint() {
      if (order == null || map == null || !map.isDone() || map.isCompletedExceptionally()) {
        return false;
      }
      Footprints footprints = bot.withChanges(map.join()).ground().footprints();
      return footprints.contact(bot.position(), bot.motion().positionAt(nextStepMs)).isPresent();
    }

    @Override
    public void onMessage(MessageLite message) {
      if (message instanceof Correction correction) {
        map = correction.hasPush() ? map : null;
        if (order != null) {
          order.onCorrection(correction);
          planStep(bot.motionTimeMs() + (correction.hasPush() ? 0 : AFTER_CORRECTION_MS));
        }
      } else if (message instanceof SpeedLimit
          || (message instanceof FootprintUpdate && isHeadingForFootprint())) {
        step(bot.motionTimeMs());
      }
    }
  }
}
