package multiverse.roles.world.hooks;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import multiverse.cluster.messages.ScriptState;
import multiverse.game.hooks.Trigger;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.movement.MoveCheck;
import org.jspecify.annotations.Nullable;

/**
 * Keeps, in an entity's scriptState, the regions that its hooks have been told it is in, and the
 * edges that it has lately crossed.
 *
 * <p>Hooks run along the path that onlookers see, and a late move replaces the end of that path.
 * The crossings on that end are then <i>withdrawn</i>. If the new path crosses the same edges, no
 * hook runs again. If not, hooks run for the difference.
 */
final class Crossings {
  /** The new path may take this much longer than the old to reach an edge. */
  private static final long PATIENCE_MS = 500;

  private static final int MAX_KEPT = 64;

  private final Entity entity;
  private final Consumer<ScriptState> amend;
  private final BiConsumer<Trigger.Kind, String> fire;

  Crossings(Entity entity, Consumer<ScriptState> amend, BiConsumer<Trigger.Kind, String> fire) {
    this.entity = entity;
    this.amend = amend;
    this.fire = fire;
  }

  /** The time of the last crossing that stands, or 0. */
  static double latestMs(ScriptState scriptState) {
    int standing = standingCount(scriptState);
    return standing == 0 ? 0 : scriptState.getCrossings(standing - 1).getTimeMs();
  }

  /** True if its hooks know it to be in just those regions, and no crossing is withdrawn. */
  boolean isSettledIn(List<String> inside, long instance) {
    ScriptState scriptState = entity.script.state();
    return scriptState.getWithdrawnCount() == 0
        && (scriptState.getRegionsInstance() == instance || scriptState.getRegionsCount() == 0)
        && firstDifference(scriptState.getRegionsList(), inside) == null;
  }

  void withdrawAfter(long timeMs) {
    ScriptState scriptState = entity.script.state();
    int standing = standingCount(scriptState);
    while (standing > 0 && scriptState.getCrossings(standing - 1).getTimeMs() > timeMs) {
      standing--;
    }
    if (standing < standingCount(scriptState)) {
      amend.accept(
          scriptState.toBuilder()
              .setWithdrawnCount(scriptState.getCrossingsCount() - standing)
              .build());
    }
  }

  /**
   * Takes one step towards being in those regions, which runs the hooks of one edge at most.
   * Returns false if there was none left to take.
   */
  boolean stepInto(List<String> inside, long instance, double timeMs) {
    ScriptState scriptState = entity.script.state();
    if (scriptState.getRegionsInstance() != instance
        && scriptState.getRegionsCount() + scriptState.getWithdrawnCount() > 0) {
      return stepOut();
    }
    String region = firstDifference(regionsOnPath(scriptState), inside);
    if (region == null) {
      return false;
    }
    int standing = standingCount(scriptState);
    ScriptState.Crossing crossing =
        ScriptState.Crossing.newBuilder().setRegion(region).setTimeMs(timeMs).build();
    int withdrawnAt = firstWithdrawn(scriptState, region);
    if (withdrawnAt >= 0) {
      amend.accept(
          scriptState.toBuilder()
              .removeCrossings(withdrawnAt)
              .addCrossings(standing, crossing)
              .setWithdrawnCount(scriptState.getWithdrawnCount() - 1)
              .build());
    } else if (scriptState.getWithdrawnCount() >= MAX_KEPT
        || firstDifference(scriptState.getRegionsList(), regionsOnPath(scriptState)) != null) {
      stepBackToPath();
    } else {
      ScriptState.Builder next =
          scriptState.toBuilder().setRegionsInstance(instance).addCrossings(standing, crossing);
      while (next.getCrossingsCount() > MAX_KEPT
          || next.getCrossings(0).getTimeMs() < timeMs - MoveCheck.MAX_LAG_MS) {
        next.removeCrossings(0);
      }
      cross(next, region);
    }
    return true;
  }

  /**
   * Gives up one region's withdrawn crossings if they are overdue, and returns false if none are.
   * Those that cancel out are kept for as long as another late move could bring them back.
   */
  boolean giveUpOverdue(double timeMs) {
    ScriptState scriptState = entity.script.state();
    List<String> onPath = regionsOnPath(scriptState);
    for (int i = standingCount(scriptState); i < scriptState.getCrossingsCount(); i++) {
      String region = scriptState.getCrossings(i).getRegion();
      double ageMs = timeMs - scriptState.getCrossings(i).getTimeMs();
      if (onPath.contains(region) != scriptState.getRegionsList().contains(region)) {
        if (ageMs > PATIENCE_MS) {
          stepBackToPath();
          return true;
        }
      } else if (ageMs > MoveCheck.MAX_LAG_MS) {
        amend.accept(withoutWithdrawn(scriptState, region).build());
        return true;
      }
    }
    return false;
  }

  /** Gives up the withdrawn crossings of one region, with its hooks if they left it changed. */
  private void stepBackToPath() {
    ScriptState scriptState = entity.script.state();
    String changed = firstDifference(scriptState.getRegionsList(), regionsOnPath(scriptState));
    if (changed == null) {
      String first = scriptState.getCrossings(standingCount(scriptState)).getRegion();
      amend.accept(withoutWithdrawn(scriptState, first).build());
    } else {
      cross(withoutWithdrawn(scriptState, changed), changed);
    }
  }

  private static ScriptState.Builder withoutWithdrawn(ScriptState scriptState, String region) {
    ScriptState.Builder next = scriptState.toBuilder();
    for (int i = scriptState.getCrossingsCount() - 1; i >= standingCount(scriptState); i--) {
      if (scriptState.getCrossings(i).getRegion().equals(region)) {
        next.removeCrossings(i).setWithdrawnCount(next.getWithdrawnCount() - 1);
      }
    }
    return next;
  }

  /** Takes one step towards being in no region. Returns false if there was none left to take. */
  boolean stepOut() {
    ScriptState scriptState = entity.script.state();
    if (scriptState.getRegionsCount() + scriptState.getWithdrawnCount() == 0) {
      return false;
    }
    ScriptState.Builder next = scriptState.toBuilder().clearCrossings().clearWithdrawnCount();
    if (scriptState.getRegionsCount() == 0) {
      amend.accept(next.build());
    } else {
      cross(next, scriptState.getRegions(0));
    }
    return true;
  }

  private void cross(ScriptState.Builder scriptState, String region) {
    List<String> regions = new ArrayList<>(scriptState.getRegionsList());
    boolean entered = toggle(regions, region);
    amend.accept(scriptState.clearRegions().addAllRegions(regions).build());
    fire.accept(entered ? Trigger.Kind.ENTER : Trigger.Kind.LEAVE, region);
  }

  /** The regions that it would be in without the withdrawn crossings. */
  private static List<String> regionsOnPath(ScriptState scriptState) {
    if (scriptState.getWithdrawnCount() == 0) {
      return scriptState.getRegionsList();
    }
    List<String> regions = new ArrayList<>(scriptState.getRegionsList());
    for (int i = standingCount(scriptState); i < scriptState.getCrossingsCount(); i++) {
      toggle(regions, scriptState.getCrossings(i).getRegion());
    }
    return regions;
  }

  /** The index of that region's first withdrawn crossing, or -1. */
  private static int firstWithdrawn(ScriptState scriptState, String region) {
    for (int i = standingCount(scriptState); i < scriptState.getCrossingsCount(); i++) {
      if (scriptState.getCrossings(i).getRegion().equals(region)) {
        return i;
      }
    }
    return -1;
  }

  /** Leaving comes before entering. */
  private static @Nullable String firstDifference(List<String> before, List<String> after) {
    for (String region : before) {
      if (!after.contains(region)) {
        return region;
      }
    }
    for (String region : after) {
      if (!before.contains(region)) {
        return region;
      }
    }
    return null;
  }

  private static boolean toggle(List<String> regions, String region) {
    return !regions.remove(region) && regions.add(region);
  }

  private static int standingCount(ScriptState scriptState) {
    return scriptState.getCrossingsCount() - scriptState.getWithdrawnCount();
  }
}
