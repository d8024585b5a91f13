package multiverse.login;

import multiverse.link.Handshakes;
import multiverse.runtime.RoleContext;
import multiverse.runtime.RoleSettings;

/** What the connections to one login port, or to a master's, share. */
record Reception(
    RoleContext context,
    MasterDesk master,
    LoginFigures figures,
    Handshakes handshakes,
    int messagesPerS,
    long timeoutMs) {

  /** {@code listener} begins a refusal, as in "the master". */
  static Reception of(String listener, RoleContext context, MasterDesk master) {
    return new Reception(
        context,
        master,
        new LoginFigures(),
        new Handshakes(listener, context.settings()),
        context.settings().get(RoleSettings.MAX_MESSAGES_PER_S),
        context.settings().get(RoleSettings.HANDSHAKE_TIMEOUT_MS));
  }
}
