package multiverse.roles.world.hooks;

import java.util.List;
import java.util.function.LongFunction;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.Trail;
import multiverse.terrain.Regions;
import org.jspecify.annotations.Nullable;

/** Goes once along an entity's trail, line by line, and crosses each region's edge on the way. */
final class TrailFollower {
  /** A trajectory starts on whole millimetres, so it may start this far behind an edge. */
  private static final double ROUNDING_M = 0.0015;

  /** Most entities turn sooner than this, and a longer line meets more regions. */
  private static final long LOOK_AHEAD_MS = 5000;

  private final Entity entity;
  private final Trail trail;
  private final Crossings crossings;
  private final LongFunction<@Nullable Regions> regionsByInstance;
  private final int changesSeen;

  TrailFollower(
      Entity entity,
      Trail trail,
      Crossings crossings,
      LongFunction<@Nullable Regions> regionsByInstance) {
    this.entity = entity;
    this.trail = trail;
    this.crossings = crossings;
    this.regionsByInstance = regionsByInstance;
    changesSeen = trail.changes;
  }

  void follow(long untilMs) {
    for (Trail.Section next = trail.next();
        next != null && next.trajectory.startMs() <= untilMs && !isInterrupted();
        next = trail.next()) {
      walk(next.trajectory.startMs());
      if (!isInterrupted()) {
        turn();
      }
    }
    walk(untilMs);
    boolean more = true;
    while (more && !isInterrupted()) {
      more = crossings.giveUpOverdue((double) untilMs);
    }
    if (isInterrupted()) {
      // The hooks at the far end wait for a round, so that two portals cannot stall the world.
      trail.skipToNewest();
    }
  }

  /** Before this time, following the current section would change nothing. It may have passed. */
  long clearUntilMs() {
    Trail.Section section = trail.current;
    Regions regions = regionsByInstance.apply(section.instance);
    long fromMs = (long) trail.followedMs;
    if (regions == null || fromMs >= section.endMs) {
      return fromMs;
    }
    Motion leg = section.trajectory.legAt(fromMs);
    long toMs = Math.min(section.endMs, section.trajectory.legEndMs(fromMs));
    Point from = leg.positionAt(fromMs);
    Point to = from;
    if (leg.isMoving()) {
      toMs = Math.min(toMs, fromMs + LOOK_AHEAD_MS);
      to = leg.positionAt(toMs);
    }
    List<Regions.Stretch> stretches = regions.along(from, to);
    if (!crossings.isSettledIn(stretches.get(0).inside(), section.instance)) {
      return fromMs;
    }
    return stretches.size() == 1
        ? toMs
        : fromMs + (long) ((double) (toMs - fromMs) * stretches.get(1).fraction());
  }

  /** True once a hook has teleported or despawned the entity, which then walks no further. */
  private boolean isInterrupted() {
    return trail.changes != changesSeen || entity.script.state().getDespawned();
  }

  private void turn() {
    trail.enterNext();
    long startMs = trail.current.trajectory.startMs();
    crossings.withdrawAfter(startMs);
    Point start = trail.current.trajectory.positionAt(startMs);
    Point from = trail.current.driftedFrom;
    if (from != null && from.groundDistanceTo(start) > ROUNDING_M) {
      line(from, start, (double) startMs, (double) startMs);
    } else if (from == null || trail.current.trajectory.speedMPerS() == 0) {
      line(start, start, (double) startMs, (double) startMs);
    }
  }

  private void walk(long untilMs) {
    Trajectory trajectory = trail.current.trajectory;
    long endMs = Math.min(untilMs, trail.current.endMs);
    while (trail.followedMs < (double) endMs && !isInterrupted()) {
      double fromMs = trail.followedMs;
      long wholeMs = (long) fromMs;
      long toMs = Math.min(endMs, trajectory.legEndMs(wholeMs));
      Motion leg = trajectory.legAt(wholeMs);
      double restS = (fromMs - (double) wholeMs) / 1000;
      Point from =
          new Point(
              leg.xAt(wholeMs) + leg.velocity().x() * restS,
              0,
              leg.zAt(wholeMs) + leg.velocity().z() * restS);
      trail.followedMs = (double) toMs;
      line(from, trajectory.positionAt(toMs), fromMs, (double) toMs);
    }
  }

  private void line(Point from, Point to, double fromMs, double toMs) {
    long instance = trail.current.instance;
    Regions regions = regionsByInstance.apply(instance);
    if (regions == null) {
      return;
    }
    List<Regions.Stretch> stretches = regions.along(from, to);
    boolean startsAtAnEdge =
        stretches.size() > 1
            && stretches.get(1).fraction() * from.groundDistanceTo(to) < ROUNDING_M;
    for (int i = startsAtAnEdge ? 1 : 0; i < stretches.size(); i++) {
      Regions.Stretch stretch = stretches.get(i);
      double timeMs = fromMs + (toMs - fromMs) * stretch.fraction();
      boolean more = true;
      while (more && !isInterrupted()) {
        more = crossings.stepInto(stretch.inside(), instance, timeMs);
      }
    }
  }
}
