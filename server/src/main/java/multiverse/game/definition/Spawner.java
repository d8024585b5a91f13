package multiverse.game.definition;

import multiverse.geometry.Point;

/**
 * Keeps a number of mobs in the world, or one static object.
 *
 * @param key unique in its world, and the source of its entities' OIDs
 * @param extent around {@code at}
 * @param respawnMs how long one that was despawned stays away, or {@link #NEVER}
 */
public record Spawner(
    String key,
    Template template,
    Point at,
    double yawRadians,
    Extent extent,
    int count,
    long respawnMs) {
  public static final long NEVER = Long.MAX_VALUE / 2;

  /** True if its entities would begin the same, whatever their number and behaviour. */
  public boolean spawnsLike(Spawner other) {
    return template.appearance().equals(other.template.appearance())
        && template.properties().equals(other.template.properties())
        && at.equals(other.at)
        && yawRadians == other.yawRadians
        && extent.radiusM() == other.extent.radiusM();
  }
}
