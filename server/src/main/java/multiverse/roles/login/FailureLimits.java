package multiverse.roles.login;

import com.google.common.cache.CacheBuilder;
import java.util.Map;
import multiverse.game.accounts.AccountSettings;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.Settings;
import multiverse.time.TokenBucket;

/**
 * Limits wrong passwords. It never learns whether a name exists, and a right password changes
 * nothing here, so its refusals tell a guesser nothing.
 */
final class FailureLimits {
  /** So many addresses must fail at one name before its owner is kept out elsewhere. */
  private static final int ADDRESSES_TO_LOCK_A_NAME = 10;

  private static final int MAX_REMEMBERED = 100_000;

  private final Allowance byNameAndAddress;
  private final Allowance byName;
  private final Allowance byAddress;

  /** Behind a terminator everyone has one address, and its limit would keep them all out. */
  private final boolean knowsAddresses;

  FailureLimits(Settings settings) {
    long windowMs = settings.get(AccountSettings.FAILURE_WINDOW_MS);
    int perName = settings.get(AccountSettings.FAILURES_PER_NAME);
    byNameAndAddress = new Allowance(perName, windowMs);
    byName = new Allowance(perName * ADDRESSES_TO_LOCK_A_NAME, windowMs);
    byAddress = new Allowance(settings.get(AccountSettings.FAILURES_PER_ADDRESS), windowMs);
    knowsAddresses = !settings.get(RoleSettings.TLS_TERMINATOR);
  }

  /** How long until this attempt may be made; 0 if it may now. */
  long waitMs(long accountId, String source, long nowMs) {
    return Math.max(
        byNameAndAddress.waitMs(accountId + " " + source, nowMs),
        Math.max(byName.waitMs("" + accountId, nowMs), byAddress.waitMs(source, nowMs)));
  }

  void countFailure(long accountId, String source, long nowMs) {
    byNameAndAddress.spend(accountId + " " + source, nowMs);
    byName.spend("" + accountId, nowMs);
    if (knowsAddresses) {
      byAddress.spend(source, nowMs);
    }
  }

  private static final class Allowance {
    private final Map<String, TokenBucket> buckets =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(MAX_REMEMBERED)
            .<String, TokenBucket>build()
            .asMap();
    private final int failures;
    private final double perS;

    Allowance(int failures, long windowMs) {
      this.failures = failures;
      perS = failures * 1000.0 / windowMs;
    }

    long waitMs(String key, long nowMs) {
      TokenBucket bucket = buckets.get(key);
      return bucket == null
          ? 0
          : (long) Math.ceil(Math.max(0, 1 - bucket.available(nowMs)) * 1000 / perS);
    }

    void spend(String key, long nowMs) {
      TokenBucket bucket =
          buckets.computeIfAbsent(key, unused -> new TokenBucket(perS, failures, nowMs));
      if (!bucket.tryTake(1, nowMs)) {
        // Several attempts were being hashed when the allowance ran out.
        bucket.take(1);
      }
    }
  }
}
