package multiverse.roles.login;

import multiverse.game.accounts.AccountSettings;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.Settings;

/** Limits new accounts: from each address, and in all. */
final class RegistrationLimits {
  private static final long HOUR_MS = 3_600_000;

  private final Allowance byAddress;
  private final Allowance inAll;

  /** Behind a terminator everyone has one address. */
  private final boolean knowsAddresses;

  RegistrationLimits(Settings settings) {
    byAddress = new Allowance(settings.get(AccountSettings.REGISTRATIONS_PER_ADDRESS), HOUR_MS);
    inAll = new Allowance(settings.get(AccountSettings.REGISTRATIONS_PER_HOUR), HOUR_MS);
    knowsAddresses = !settings.get(RoleSettings.TLS_TERMINATOR);
  }

  /** Counts a new account, or refuses the attempt and returns false. */
  boolean take(Attempt attempt, long nowMs) {
    boolean allowed =
        attempt.passes(
                byAddress.waitMs(attempt.source, nowMs),
                "too many new accounts from your address ("
                    + AccountSettings.REGISTRATIONS_PER_ADDRESS.key()
                    + ")")
            && attempt.passes(
                inAll.waitMs("", nowMs),
                "too many new accounts (" + AccountSettings.REGISTRATIONS_PER_HOUR.key() + ")");
    if (allowed) {
      inAll.spend("", nowMs);
      if (knowsAddresses) {
        byAddress.spend(attempt.source, nowMs);
      }
    }
    return allowed;
  }
}
