package multiverse.game.definition;

import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.FootprintChange;
import multiverse.protocol.WorldMap;
import org.jspecify.annotations.Nullable;

/**
 * The footprint of an object, wherever that stands.
 *
 * @param declaredAt where the map has the object, with just this outline. If null, the map lacks
 *     it, and the outline is that of an object at the origin with a facing of 0.
 */
public record ObjectFootprint(WorldMap.Outline outline, @Nullable Point declaredAt) {
  /** Positions travel in whole millimetres. */
  private static final double SAME_PLACE_M = 0.002;

  /** The change to the map while the object is despawned. It is empty if there is none. */
  public FootprintChange.Builder whileGone() {
    FootprintChange.Builder change = FootprintChange.newBuilder();
    return declaredAt == null ? change : change.setDeclared(outline);
  }

  /** The change to the map while the object stands so. It is empty if there is none. */
  public FootprintChange.Builder whileAt(Motion standing, String name, boolean passable) {
    Point at = standing.position();
    if (declaredAt != null && at.groundDistanceTo(declaredAt) < SAME_PLACE_M) {
      return passable
          ? whileGone().setCurrent(outline).setPassable(true)
          : FootprintChange.newBuilder();
    }
    Point origin = declaredAt == null ? Point.ORIGIN : declaredAt;
    double yawRadians = declaredAt == null ? standing.yawRadians() : 0;
    WorldMap.Outline.Builder current = outline.toBuilder().setName(name).clearCorners();
    for (int i = 1; i < outline.getCornersCount(); i += 2) {
      Point corner =
          at.ahead(yawRadians + Math.PI / 2, outline.getCorners(i - 1) - origin.x())
              .ahead(yawRadians, outline.getCorners(i) - origin.z());
      if (!corner.isInWorld()) {
        return whileGone();
      }
      current.addCorners(corner.x()).addCorners(corner.z());
    }
    return whileGone().setCurrent(current).setPassable(passable);
  }
}
