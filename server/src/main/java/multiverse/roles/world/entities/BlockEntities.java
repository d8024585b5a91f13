package multiverse.roles.world.entities;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjDoubleConsumer;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;

/**
 * The entities that are filed in one block. Their motions are copied into one array, since a search
 * that read them from the entities would spend its time waiting for memory.
 */
final class BlockEntities {
  /** An entry is x and z, their speeds for each millisecond, and the time of that place. */
  private static final int ENTRY = 5;

  private static final double ROUNDING_M = 0.01;

  final List<Entity> all = new ArrayList<>();
  private double[] motions = new double[0];

  /** Adds the entity, or notes its new trajectory. */
  void put(Entity entity) {
    if (entity.indexInBlock < 0) {
      entity.indexInBlock = all.size();
      all.add(entity);
      if (motions.length < all.size() * ENTRY) {
        motions = Arrays.copyOf(motions, 2 * all.size() * ENTRY);
      }
    }
    int at = entity.indexInBlock * ENTRY;
    if (entity.body.trajectory() instanceof Motion motion) {
      motions[at] = motion.xMm() / 1e3;
      motions[at + 1] = motion.zMm() / 1e3;
      motions[at + 2] = motion.vxMmPerS() / 1e6;
      motions[at + 3] = motion.vzMmPerS() / 1e6;
      motions[at + 4] = (double) motion.startMs();
    } else {
      motions[at] = Double.NaN;
    }
  }

  void remove(Entity entity) {
    int index = entity.indexInBlock;
    Entity last = all.remove(all.size() - 1);
    if (last != entity) {
      all.set(index, last);
      last.indexInBlock = index;
      System.arraycopy(motions, all.size() * ENTRY, motions, index * ENTRY, ENTRY);
    }
    entity.indexInBlock = -1;
  }

  /**
   * Visits those within the range, and maybe others, with their squared distances on the ground.
   */
  void visitNear(Point centre, double rangeM, long nowMs, ObjDoubleConsumer<Entity> visitor) {
    double reachM = rangeM + ROUNDING_M;
    for (int i = 0; i < all.size(); i++) {
      int at = i * ENTRY;
      double elapsedMs = nowMs - motions[at + 4];
      double dx = motions[at] + motions[at + 2] * elapsedMs - centre.x();
      double dz = motions[at + 1] + motions[at + 3] * elapsedMs - centre.z();
      double distanceSquared = dx * dx + dz * dz;
      if (distanceSquared <= reachM * reachM) {
        visitor.accept(all.get(i), distanceSquared);
      } else if (Double.isNaN(distanceSquared)) {
        // It is on a path of several legs.
        visitor.accept(all.get(i), all.get(i).distanceSquared(centre, nowMs));
      }
    }
  }
}
