package multiverse.roles.login;

import multiverse.platform.role.RoleContext;

/** What the master's ways of signing in share. */
record MasterContext(
    RoleContext context,
    MasterMetrics metrics,
    TokenIssuer tokens,
    FailureLimits failures,
    AccountDeletions deletions) {
  long nowMs() {
    return context.clock().nowMs();
  }
}
