package multiverse.spawning;

import com.google.common.hash.Hashing;
import java.util.random.RandomGenerator;

/** OIDs above every character's, and below 2^53 so that JavaScript holds them exactly. */
public final class MobOids {
  private static final long FIRST = 1L << 48;
  private static final long COUNT = (1L << 53) - FIRST;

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

  static long fresh(RandomGenerator random) {
    return FIRST + random.nextLong(COUNT);
  }
}
