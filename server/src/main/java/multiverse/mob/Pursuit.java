package multiverse.mob;

import java.util.ArrayList;
import java.util.List;
import multiverse.definition.Behaviour;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import org.jspecify.annotations.Nullable;

/** Keeps near someone, until it loses them or gives up. A target that stands costs no new paths. */
final class Pursuit implements Activity {
  /** The target may stray this far from where the path was planned to. */
  private static final double SLACK_M = 0.75;

  private final Body body;
  private final Senses senses;
  private final long targetOid;
  private final Behaviour.Follow follow;
  private final double sightM;
  private final long giveUpMs;
  private @Nullable Trajectory own;
  private Point aim = Point.ORIGIN;

  Pursuit(
      Body body,
      Senses senses,
      long targetOid,
      Behaviour.Follow follow,
      double sightM,
      long nowMs) {
    this.body = body;
    this.senses = senses;
    this.targetOid = targetOid;
    this.follow = follow;
    this.sightM = sightM;
    giveUpMs = nowMs + follow.patienceMs();
  }

  static boolean isWithinLeash(Body body, Behaviour.Follow follow, Point target) {
    return body.home.position().groundDistanceTo(target) <= follow.leashM();
  }

  @Override
  public long step(long nowMs) {
    Point target = senses.locate(body, targetOid, sightM, nowMs);
    if (target == null || nowMs >= giveUpMs || !isWithinLeash(body, follow, target)) {
      body.halt(nowMs);
      return DONE;
    }
    if (!body.trajectory.equals(own) || aim.groundDistanceTo(target) > SLACK_M) {
      List<Point> way = body.footprints().plan(body.at(nowMs), target);
      if (way.isEmpty()) {
        body.halt(nowMs);
        return DONE;
      }
      List<Point> approach = shortened(way, follow.distanceM());
      if (approach.size() > 1) {
        body.walk(approach, follow.speedMPerS(), nowMs);
      } else {
        body.halt(nowMs);
      }
      own = body.trajectory;
      aim = target;
    }
    return Math.min(giveUpMs, nowMs + Senses.LOOK_MS);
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
