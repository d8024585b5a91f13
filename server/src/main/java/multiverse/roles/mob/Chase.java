package multiverse.roles.mob;

import java.util.ArrayList;
import java.util.List;
import multiverse.game.definition.Behaviour;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import org.jspecify.annotations.Nullable;

/** Keeps near someone, until it loses them or gives up. A target that stands costs no new paths. */
public final class Chase implements Activity {
  /** The target may stray this far from where the path was planned to. */
  private static final double SLACK_M = 0.75;

  private final MobMovement movement;
  private final MobPerception perception;
  private final long targetOid;
  private final Behaviour.Follow follow;
  private final double sightM;
  private final long giveUpMs;
  private @Nullable Trajectory own;
  private Point aim = Point.ORIGIN;

  public Chase(
      MobMovement movement,
      MobPerception perception,
      long targetOid,
      Behaviour.Follow follow,
      double sightM,
      long nowMs) {
    this.movement = movement;
    this.perception = perception;
    this.targetOid = targetOid;
    this.follow = follow;
    this.sightM = sightM;
    giveUpMs = nowMs + follow.patienceMs();
  }

  static boolean isWithinLeash(MobMovement movement, Behaviour.Follow follow, Point target) {
    return movement.home.position().groundDistanceTo(target) <= follow.leashM();
  }

  @Override
  public long step(long nowMs) {
    Point target = perception.locate(movement, targetOid, sightM, nowMs);
    if (target == null || nowMs >= giveUpMs || !isWithinLeash(movement, follow, target)) {
      movement.halt(nowMs);
      return DONE;
    }
    if (!movement.trajectory.equals(own) || aim.groundDistanceTo(target) > SLACK_M) {
      List<Point> way = movement.ground().plan(movement.at(nowMs), target);
      if (way.isEmpty()) {
        movement.halt(nowMs);
        return DONE;
      }
      List<Point> approach = shortened(way, follow.distanceM());
      if (approach.size() > 1) {
        movement.walk(approach, follow.speedMPerS(), nowMs);
      } else {
        movement.halt(nowMs);
      }
      own = movement.trajectory;
      aim = target;
    }
    return Math.min(giveUpMs, nowMs + MobPerception.LOOK_MS);
  }

  private static List<Point> shortened(List<Point> way, double byM) {
    List<Point> kept = new ArrayList<>(way);
    for (double leftM = byM; kept.size() > 1 && leftM > 0; ) {
      Point end = kept.remove(kept.size() - 1);
      Point before = kept.get(kept.size() - 1);
      double legM = before.groundDistanceTo(end);
      if (legM > leftM) {
        kept.add(end.ahead(end.yawTowards(before), leftM));
      }
      leftM -= legM;
    }
    return kept;
  }
}
