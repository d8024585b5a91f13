package multiverse.roles.login;

import multiverse.game.accounts.AccountSettings;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.Settings;

/**
 * Limits wrong passwords. It never learns whether a name exists, and a right password changes
 * nothing here, so its refusals tell a guesser nothing.
 */
final class FailureLimits {
  static final String REFUSAL = "too many failed attempts";

  /** So many addresses must fail at one name before its owner is kept out elsewhere. */
  private static final int ADDRESSES_TO_LOCK_A_NAME = 10;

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
    countFailure(source, nowMs);
  }

  /** For a proof that names no account until it has been checked. */
  long waitMs(String source, long nowMs) {
    return byAddress.waitMs(source, nowMs);
  }

  void countFailure(String source, long nowMs) {
    if (knowsAddresses) {
      byAddress.spend(source, nowMs);
    }
  }
}
