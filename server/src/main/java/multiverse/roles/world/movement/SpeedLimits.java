package multiverse.roles.world.movement;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import multiverse.cluster.messages.TopSpeed;
import multiverse.geometry.Trajectory;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import org.jspecify.annotations.Nullable;

/**
 * Holds players to the top speeds that the script gives them. A lower speed binds only after a
 * grace, since the client must first hear of it, and its answer must come back.
 */
final class SpeedLimits {
  private static final long GRACE_MS = 600;

  /** The moves that the last owner missed come just after the entity. */
  private static final long AFTER_ADMISSION_MS = 200;

  private static final int MAX_FORMER = 8;

  private final RoleContext context;
  private final EntityRegistry registry;
  private final Consumer<Entity> onTooFast;
  private final double usualMPerS;

  SpeedLimits(RoleContext context, EntityRegistry registry, Consumer<Entity> onTooFast) {
    this.context = context;
    this.registry = registry;
    this.onTooFast = onTooFast;
    usualMPerS = context.settings().get(RoleSettings.MAX_SPEED_M_PER_S);
  }

  /** Null lifts the script's limit. A mob's is kept by its mob role. */
  void set(Entity entity, @Nullable Double mPerS) {
    TopSpeed before = topSpeedOf(entity);
    if (Objects.equals(mPerS, before.hasMPerS() ? before.getMPerS() : null)) {
      return;
    }
    TopSpeed.Builder next = TopSpeed.newBuilder().setMayFly(before.getMayFly());
    if (mPerS != null) {
      next.setMPerS(mPerS);
    }
    if (entity.isPlayer() && !isLoggingIn(entity)) {
      long nowMs = context.clock().nowMs();
      refill(entity, nowMs);
      next.addAllFormer(formerAfter(before, mPerS == null ? usualMPerS : mPerS, nowMs));
    }
    registry.amend(entity, entity.script.state().toBuilder().setTopSpeed(next).build());
    watch(entity, 0);
  }

  double limitAt(Entity player, long timeMs) {
    TopSpeed topSpeed = topSpeedOf(player);
    for (int i = 0; i < topSpeed.getFormerCount(); i++) {
      if (timeMs < topSpeed.getFormer(i).getUntilMs()) {
        return topSpeed.getFormer(i).getMPerS();
      }
    }
    return lasting(topSpeed);
  }

  /** Credits the allowance with each stretch of time at the speed that held then. */
  void refill(Entity player, long timeMs) {
    TopSpeed topSpeed = topSpeedOf(player);
    for (int i = 0; i < topSpeed.getFormerCount(); i++) {
      TopSpeed.Former former = topSpeed.getFormer(i);
      MoveCheck.refill(player.allowance, Math.min(timeMs, former.getUntilMs()), former.getMPerS());
    }
    MoveCheck.refill(player.allowance, timeMs, lasting(topSpeed));
  }

  /**
   * That time, or the time until which the player may keep its present speed if that is earlier.
   */
  long allowedUntilMs(Entity player, long timeMs) {
    TopSpeed topSpeed = topSpeedOf(player);
    if (!player.script.state().hasTopSpeed()
        || !player.isPlayer()
        || player.body.pushEnd != null
        || !MoveCheck.exceeds(player, player.body.trajectory(), lasting(topSpeed))) {
      return timeMs;
    }
    long untilMs =
        topSpeed.getFormerList().stream()
            .filter(
                former -> !MoveCheck.exceeds(player, player.body.trajectory(), former.getMPerS()))
            .mapToLong(TopSpeed.Former::getUntilMs)
            .max()
            .orElse(context.clock().nowMs());
    return Math.min(timeMs, untilMs);
  }

  void watchAfterAdmission(Entity entity) {
    watch(entity, AFTER_ADMISSION_MS);
  }

  /** Has the player stopped if it is still at its present speed when that is no longer allowed. */
  void watch(Entity player, long minWaitMs) {
    long untilMs = allowedUntilMs(player, Long.MAX_VALUE);
    if (untilMs != Long.MAX_VALUE) {
      Trajectory watched = player.body.trajectory();
      context
          .loop()
          .schedule(
              Math.max(minWaitMs, untilMs - context.clock().nowMs()),
              () -> {
                if (registry.running(player.oid()) == player
                    && watched.equals(player.body.trajectory())) {
                  check(player);
                }
              });
    }
  }

  private void check(Entity player) {
    if (allowedUntilMs(player, Long.MAX_VALUE) <= context.clock().nowMs()) {
      onTooFast.accept(player);
    } else {
      watch(player, 1);
    }
  }

  /** Each speed has its own grace, so that a script that keeps changing it does not prolong any. */
  private List<TopSpeed.Former> formerAfter(TopSpeed before, double nextMPerS, long nowMs) {
    List<TopSpeed.Former> former = new ArrayList<>(before.getFormerList());
    former.removeIf(each -> each.getUntilMs() <= nowMs);
    double lastMPerS =
        former.size() < MAX_FORMER ? lasting(before) : former.remove(MAX_FORMER - 1).getMPerS();
    former.add(
        TopSpeed.Former.newBuilder().setMPerS(lastMPerS).setUntilMs(nowMs + GRACE_MS).build());
    former.removeIf(each -> each.getMPerS() <= nextMPerS);
    return former;
  }

  /** Its client gets the speed with its welcome, so logging in again must not earn it a grace. */
  private static boolean isLoggingIn(Entity player) {
    return player.control.applied == 0
        && player.script.state().getStarted()
        && !player.script.confirmed().getStarted();
  }

  private double lasting(TopSpeed topSpeed) {
    return topSpeed.hasMPerS() ? topSpeed.getMPerS() : usualMPerS;
  }

  private static TopSpeed topSpeedOf(Entity entity) {
    return entity.script.state().getTopSpeed();
  }
}
