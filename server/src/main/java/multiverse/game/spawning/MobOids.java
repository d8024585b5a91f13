package multiverse.game.spawning;

import com.google.common.hash.Hashing;
import java.util.random.RandomGenerator;

/** OIDs above every character's, and below 2^53 so that JavaScript holds them exactly. */
public final class MobOids {
  private static final long FIRST = 1L << 48;

  /** The lower half is for spawners, and the upper for mobs that scripts spawn. */
  private static final long COUNT = ((1L << 53) - FIRST) / 2;

  private MobOids() {}

  /** The same in every process and after every restart. */
  public static long ofSpawner(long instance, String spawnerKey, int copy) {
    return FIRST
        + Math.floorMod(
            Hashing.murmur3_128()
                .newHasher()
                .putLong(instance)
                .putInt(copy)
                .putUnencodedChars(spawnerKey)
                .hash()
                .asLong(),
            COUNT);
  }

  /** True for a mob or object that the script declares, and that so comes back after a restart. */
  public static boolean isOfSpawner(long oid) {
    return oid >= FIRST && oid < FIRST + COUNT;
  }

  static long fresh(RandomGenerator random) {
    return FIRST + COUNT + random.nextLong(COUNT);
  }
}
