package multiverse.roles.login;

import multiverse.edge.link.Handshakes;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;

/** What the connections to one login port, or to a master's, share. */
record LoginContext(
    RoleContext context,
    MasterService master,
    LoginMetrics metrics,
    Handshakes handshakes,
    int messagesPerS,
    long timeoutMs) {

  /** {@code listener} begins a refusal, as in "the master". */
  static LoginContext of(String listener, RoleContext context, MasterService master) {
    return new LoginContext(
        context,
        master,
        new LoginMetrics(),
        new Handshakes(listener, context.settings()),
        context.settings().get(RoleSettings.MAX_MESSAGES_PER_S),
        context.settings().get(RoleSettings.HANDSHAKE_TIMEOUT_MS));
  }
}
