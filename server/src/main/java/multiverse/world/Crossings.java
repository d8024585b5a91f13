package multiverse.world;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import multiverse.messages.Dossier;
import multiverse.rules.Trigger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps, in an entity's dossier, the regions that its hooks have been told it is in, and the edges
 * that it has lately crossed.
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
  private final Consumer<Dossier> amend;
  private final BiConsumer<Trigger.Kind, String> fire;

  Crossings(Entity entity, Consumer<Dossier> amend, BiConsumer<Trigger.Kind, String> fire) {
    this.entity = entity;
    this.amend = amend;
    this.fire = fire;
  }

  /** The time of the last crossing that stands, or 0. */
  static double latestMs(Dossier dossier) {
    int standing = standingCount(dossier);
    return standing == 0 ? 0 : dossier.getCrossings(standing - 1).getTimeMs();
  }

  void withdrawAfter(long timeMs) {
    Dossier dossier = entity.dossier;
    int standing = standingCount(dossier);
    while (standing > 0 && dossier.getCrossings(standing - 1).getTimeMs() > timeMs) {
      standing--;
    }
    if (standing < standingCount(dossier)) {
      amend.accept(
          dossier.toBuilder().setWithdrawnCount(dossier.getCrossingsCount() - standing).build());
    }
  }

  /**
   * Takes one step towards being in those regions, which runs the hooks of one edge at most.
   * Returns false if there was none left to take.
   */
  boolean stepInto(List<String> inside, long instance, double timeMs) {
    Dossier dossier = entity.dossier;
    if (dossier.getRegionsInstance() != instance
        && dossier.getRegionsCount() + dossier.getWithdrawnCount() > 0) {
      return stepOut();
    }
    String region = firstDifference(regionsOnPath(dossier), inside);
    if (region == null) {
      return false;
    }
    int standing = standingCount(dossier);
    Dossier.Crossing crossing =
        Dossier.Crossing.newBuilder().setRegion(region).setTimeMs(timeMs).build();
    if (dossier.getWithdrawnCount() == 0) {
      Dossier.Builder next =
          dossier.toBuilder().setRegionsInstance(instance).addCrossings(crossing);
      while (next.getCrossingsCount() > MAX_KEPT
          || next.getCrossings(0).getTimeMs() < timeMs - MoveCheck.MAX_LAG_MS) {
        next.removeCrossings(0);
      }
      cross(next, region);
    } else if (dossier.getCrossings(standing).getRegion().equals(region)) {
      amend.accept(
          dossier.toBuilder()
              .setCrossings(standing, crossing)
              .setWithdrawnCount(dossier.getWithdrawnCount() - 1)
              .build());
    } else {
      stepBackToPath();
    }
    return true;
  }

  /** True if the new path should have reached the first withdrawn crossing by that time. */
  boolean areOverdue(double timeMs) {
    Dossier dossier = entity.dossier;
    return dossier.getWithdrawnCount() > 0
        && dossier.getCrossings(standingCount(dossier)).getTimeMs() + PATIENCE_MS < timeMs;
  }

  /** Gives up the withdrawn crossings of one region, with its hooks if they left it changed. */
  void stepBackToPath() {
    Dossier dossier = entity.dossier;
    String region = firstDifference(dossier.getRegionsList(), regionsOnPath(dossier));
    Dossier.Builder next = dossier.toBuilder();
    for (int i = dossier.getCrossingsCount() - 1; i >= standingCount(dossier); i--) {
      if (region == null || dossier.getCrossings(i).getRegion().equals(region)) {
        next.removeCrossings(i).setWithdrawnCount(next.getWithdrawnCount() - 1);
      }
    }
    if (region == null) {
      amend.accept(next.build());
    } else {
      cross(next, region);
    }
  }

  /** Takes one step towards being in no region. Returns false if there was none left to take. */
  boolean stepOut() {
    Dossier dossier = entity.dossier;
    if (dossier.getRegionsCount() + dossier.getWithdrawnCount() == 0) {
      return false;
    }
    Dossier.Builder next = dossier.toBuilder().clearCrossings().clearWithdrawnCount();
    if (dossier.getRegionsCount() == 0) {
      amend.accept(next.build());
    } else {
      cross(next, dossier.getRegions(0));
    }
    return true;
  }

  private void cross(Dossier.Builder dossier, String region) {
    List<String> regions = new ArrayList<>(dossier.getRegionsList());
    boolean entered = toggle(regions, region);
    amend.accept(dossier.clearRegions().addAllRegions(regions).build());
    fire.accept(entered ? Trigger.Kind.ENTER : Trigger.Kind.LEAVE, region);
  }

  /** The regions that it would be in without the withdrawn crossings. */
  private static List<String> regionsOnPath(Dossier dossier) {
    if (dossier.getWithdrawnCount() == 0) {
      return dossier.getRegionsList();
    }
    List<String> regions = new ArrayList<>(dossier.getRegionsList());
    for (int i = standingCount(dossier); i < dossier.getCrossingsCount(); i++) {
      toggle(regions, dossier.getCrossings(i).getRegion());
    }
    return regions;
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

  private static int standingCount(Dossier dossier) {
    return dossier.getCrossingsCount() - dossier.getWithdrawnCount();
  }
}
