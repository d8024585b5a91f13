package multiverse.game.definition;

import java.util.random.RandomGenerator;
import multiverse.geometry.Point;
import multiverse.terrain.Area;
import multiverse.terrain.Ground;
import org.jspecify.annotations.Nullable;

/** Some ground: a region if there is one, or else a circle round whichever centre is given. */
public record Extent(double radiusM, @Nullable Area region) {
  public static final Extent POINT = new Extent(0, null);

  private static final int DRAWS = 20;

  public boolean contains(Point centre, Point point) {
    return region != null
        ? region.contains(point)
        : point.isInWorld() && centre.groundDistanceTo(point) <= radiusM;
  }

  /**
   * A point that is clear of footprints and steep ground, unless there is next to none: then the
   * centre.
   */
  public Point randomPoint(Point centre, Ground ground, RandomGenerator random) {
    if (region != null) {
      return region.randomPoint(random, centre.y(), ground::isOpen).orElse(centre);
    }
    for (int draw = 0; draw < DRAWS && radiusM > 0; draw++) {
      Point point =
          centre.ahead(random.nextDouble(2 * Math.PI), radiusM * Math.sqrt(random.nextDouble()));
      if (point.isInWorld() && ground.isOpen(point)) {
        return point;
      }
    }
    return centre;
  }
}
