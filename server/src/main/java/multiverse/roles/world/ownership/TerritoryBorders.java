package multiverse.roles.world.ownership;

import java.util.Collection;
import java.util.List;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.geometry.Point;
import multiverse.roles.world.entities.Borders;
import multiverse.roles.world.entities.Entity;
import multiverse.time.Clock;

/**
 * One world manager's borders in the newest territory, and the entities that they have passed over.
 */
public final class TerritoryBorders implements Borders {
  private final String managerId;
  private final TerritoryWatch territory;
  private final Clock clock;
  private final HandOffPace pace = new HandOffPace();

  public TerritoryBorders(String managerId, TerritoryWatch territory, Clock clock) {
    this.managerId = managerId;
    this.territory = territory;
    this.clock = clock;
  }

  @Override
  public boolean belongsElsewhere(Entity entity) {
    return territory.isUsable() && isOutside(entity) && !pace.isWaiting(entity);
  }

  @Override
  public boolean isWellInside(Entity entity) {
    return territory.current().hasAllOf(managerId, entity.body.block);
  }

  /** Those that it has displaced take turns. One that walks over a border does not wait. */
  void onTerritoryChange(Collection<Entity> entities) {
    pace.enqueue(
        entities.stream().filter(entity -> !entity.control.frozen && isOutside(entity)).toList(),
        clock.nowMs());
  }

  /** The displaced entities whose turn has come. Some may have left or come back meanwhile. */
  List<Entity> takeDisplaced() {
    return pace.takeDue(clock.nowMs());
  }

  private boolean isOutside(Entity entity) {
    if (isWellInside(entity)) {
      return false;
    }
    Point at = entity.positionAt(clock.nowMs());
    return !territory.current().mayKeep(managerId, entity.body.block, at.x(), at.z());
  }
}
