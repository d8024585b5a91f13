package multiverse.roles.world.movement;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import multiverse.cluster.messages.Takeoff;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RoleContext;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import org.jspecify.annotations.Nullable;

/**
 * Keeps players on the terrain, or as far above it as a jump or flight allows. It changes only the
 * vertical part of a motion, and keeps its start, so that a late move still fits on.
 */
final class Heights {
  static final String TOO_HIGH = "too high";

  /** Engines keep a character a little off the ground, and interpolate it in their own ways. */
  private static final int ON_GROUND_MM = 250;

  private static final int MAX_RISE_MM_PER_S = 20_000;
  private static final int MAX_FALL_MM_PER_S = 60_000;

  /** After the time that a jump takes, the height that is allowed sinks at this rate. */
  private static final double SINK_M_PER_S = 5;

  /** Whoever is higher than that is shown falling so fast. */
  private static final int FALL_MM_PER_S = 10_000;

  private static final double GRAVITY_M_PER_S2 = 9.81;
  private static final double HANG_SLACK_S = 0.5;
  private static final long CHECK_MS = 100;

  /** A move that lands, or that turns down in time, may still be on its way. */
  private static final long GRACE_MS = 1000;

  private final RoleContext context;
  private final EntityRegistry registry;
  private final BiConsumer<Entity, Motion> replace;
  private final Consumer<Entity> onTooHigh;
  private final Map<Entity, Loop.Timer> timers = new HashMap<>();

  Heights(
      RoleContext context,
      EntityRegistry registry,
      BiConsumer<Entity, Motion> replace,
      Consumer<Entity> onTooHigh) {
    this.context = context;
    this.registry = registry;
    this.replace = replace;
    this.onTooHigh = onTooHigh;
  }

  static boolean mayFly(Entity entity) {
    return entity.script.state().getTopSpeed().getMayFly();
  }

  /** True if these rules govern its height, instead of its top speed. */
  static boolean isGrounded(Entity entity) {
    return entity.walls.ground.hasTerrain() && !mayFly(entity);
  }

  /** A stop puts a player on the ground, unless it may fly. */
  static Motion settled(Entity entity, Motion stop) {
    return entity.walls.ground.hasTerrain() && (stop.yMm() < 0 || !mayFly(entity))
        ? stop.withVertical(0, 0)
        : stop;
  }

  /** A position with only so much height as counts against the player's top speed. */
  static Point forReach(Entity player, Point position) {
    return player.walls.ground.hasTerrain() && (position.y() < 0 || !mayFly(player))
        ? position.withY(0)
        : position;
  }

  /** Takes what is below the ground, or barely above it and not rising, to be on it. */
  static Motion snapped(Motion move) {
    return move.yMm() <= ON_GROUND_MM && move.vyMmPerS() <= 0
        ? move.withVertical(0, 0)
        : move.withVertical(Math.max(0, move.yMm()), move.vyMmPerS());
  }

  /** Why a player that may not fly cannot make that move, or null. */
  static @Nullable String objection(Entity player, Motion move) {
    if (!isAirborne(move)) {
      return null;
    } else if (move.vyMmPerS() > MAX_RISE_MM_PER_S || move.vyMmPerS() < -MAX_FALL_MM_PER_S) {
      return MoveCheck.TOO_FAST;
    }
    double ceilingM = ceilingM(player, takeoffOf(player, move), move.position(), move.startMs());
    return move.position().y() > ceilingM ? TOO_HIGH : null;
  }

  /** Call it once the move has been made. */
  void onMove(Entity player, Motion move) {
    if (isAirborne(move) || player.allowance.takeoff != null) {
      player.allowance.takeoff =
          isAirborne(move) && !mayFly(player) ? takeoffOf(player, move) : null;
      check(player, false);
    }
  }

  /** For a player that may have come to be in the air otherwise than by a move. */
  void watch(Entity player) {
    check(player, false);
  }

  private void check(Entity player, boolean forced) {
    cancelTimer(player);
    if (registry.get(player.oid()) != player
        || !player.walls.ground.hasTerrain()
        || !(player.body.trajectory() instanceof Motion motion)
        || !isAirborne(motion)) {
      return;
    }
    long nowMs = Math.max(context.clock().nowMs(), motion.startMs());
    if (player.body.pushEnd != null) {
      after(player, CHECK_MS, () -> check(player, forced));
      return;
    }
    Point at = motion.positionAt(nowMs);
    double ceilingM = mayFly(player) ? Double.POSITIVE_INFINITY : ceilingNowM(player, at, nowMs);
    boolean tooHigh = at.y() > ceilingM;
    if (ceilingM <= 0 || (at.y() <= 0 && motion.vyMmPerS() <= 0)) {
      land(player, motion, forced || (tooHigh && at.y() > 0));
      return;
    }
    if (tooHigh) {
      Motion recent = recentPartOf(player, motion, nowMs);
      long fallenMm = FALL_MM_PER_S * (nowMs - recent.startMs()) / 1000;
      replace.accept(
          player, recent.withVertical((int) (ceilingM * 1000 + (double) fallenMm), -FALL_MM_PER_S));
    }
    long waitMs = mayFly(player) ? 10 * GRACE_MS : CHECK_MS;
    int sinkMmPerS = tooHigh ? FALL_MM_PER_S : -motion.vyMmPerS();
    if (sinkMmPerS > 0) {
      waitMs = Math.min(waitMs, 1 + (long) (Math.min(at.y(), ceilingM) * 1e6 / sinkMmPerS));
    } else if (sinkMmPerS < 0 && !mayFly(player)) {
      waitMs = Math.min(waitMs, 1 + (long) ((ceilingM - at.y()) * 1e6 / motion.vyMmPerS()));
    }
    after(player, waitMs, () -> check(player, forced || tooHigh));
  }

  /** A client that had to be brought down is told so, unless it has moved on by then. */
  private void land(Entity player, Motion motion, boolean forced) {
    long correction = player.body.correction;
    replace.accept(
        player, recentPartOf(player, motion, context.clock().nowMs()).withVertical(0, 0));
    after(
        player,
        GRACE_MS,
        () -> {
          timers.remove(player);
          player.allowance.takeoff = null;
          if (forced
              && registry.running(player.oid()) == player
              && player.body.correction == correction) {
            onTooHigh.accept(player);
          }
        });
  }

  private static Motion recentPartOf(Entity player, Motion motion, long nowMs) {
    long fromMs = nowMs - MoveCheck.MAX_LAG_MS;
    return fromMs > motion.startMs() ? WallCollisions.restarted(player, motion, fromMs) : motion;
  }

  /** One who is in the air without having jumped falls from there. */
  private static double ceilingNowM(Entity player, Point at, long nowMs) {
    Takeoff takeoff = currentTakeoff(player);
    if (takeoff == null) {
      takeoff = takeoff(player, at, nowMs, Math.max(at.y(), jumpM(player)));
      player.allowance.takeoff = takeoff;
    }
    return ceilingM(player, takeoff, at, nowMs);
  }

  /** Ground that drops away during a jump leaves the player that much higher above it. */
  private static double ceilingM(Entity player, Takeoff takeoff, Point at, long timeMs) {
    double hangS = 2 * Math.sqrt(2 * jumpM(player) / GRAVITY_M_PER_S2) + HANG_SLACK_S;
    return takeoff.getTopM()
        + ON_GROUND_MM / 1000.0
        + Math.max(0, takeoff.getGroundM() - player.walls.ground.heightAt(at))
        - SINK_M_PER_S * Math.max(0, (timeMs - takeoff.getTimeMs()) / 1000.0 - hangS);
  }

  private static Takeoff takeoffOf(Entity player, Motion move) {
    Takeoff takeoff = currentTakeoff(player);
    return takeoff != null && move.yMm() > ON_GROUND_MM
        ? takeoff
        : takeoff(player, move.position(), move.startMs(), jumpM(player));
  }

  /** A correction or a teleport has put the player on the ground. */
  private static @Nullable Takeoff currentTakeoff(Entity player) {
    Takeoff takeoff = player.allowance.takeoff;
    return takeoff != null && takeoff.getCorrection() == player.body.correction ? takeoff : null;
  }

  private static Takeoff takeoff(Entity player, Point at, long timeMs, double topM) {
    return Takeoff.newBuilder()
        .setTimeMs(timeMs)
        .setTopM(topM)
        .setGroundM(player.walls.ground.heightAt(at))
        .setCorrection(player.body.correction)
        .build();
  }

  private static double jumpM(Entity player) {
    return Objects.requireNonNull(player.walls.ground.terrain()).description().getJump();
  }

  private static boolean isAirborne(Motion motion) {
    return (motion.yMm() | motion.vyMmPerS()) != 0;
  }

  private void after(Entity player, long waitMs, Runnable task) {
    timers.put(player, context.loop().schedule(waitMs, task));
  }

  private void cancelTimer(Entity player) {
    Loop.Timer timer = timers.remove(player);
    if (timer != null) {
      timer.cancel();
    }
  }
}
