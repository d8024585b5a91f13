package multiverse.roles.login;

import com.google.common.cache.CacheBuilder;
import java.util.Map;
import multiverse.time.TokenBucket;

/** So many uses in a window of time, for each key. */
final class Allowance {
  private static final int MAX_REMEMBERED = 100_000;

  private final Map<String, TokenBucket> buckets =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(MAX_REMEMBERED)
          .<String, TokenBucket>build()
          .asMap();
  private final int uses;
  private final double perS;

  Allowance(int uses, long windowMs) {
    this.uses = uses;
    perS = uses * 1000.0 / windowMs;
  }

  /** How long until the next use; 0 if there is one now. */
  long waitMs(String key, long nowMs) {
    TokenBucket bucket = buckets.get(key);
    return bucket == null
        ? 0
        : (long) Math.ceil(Math.max(0, 1 - bucket.available(nowMs)) * 1000 / perS);
  }

  void spend(String key, long nowMs) {
    TokenBucket bucket = buckets.computeIfAbsent(key, unused -> new TokenBucket(perS, uses, nowMs));
    if (!bucket.tryTake(1, nowMs)) {
      // Several attempts were under way when the allowance ran out.
      bucket.take(1);
    }
  }
}
