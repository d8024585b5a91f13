package multiverse.runtime;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import multiverse.settings.Settings;

/** Who may log in without a password, teleport and spectate, and who may send one. */
public final class Trust {
  public static final String REFUSAL_TEXT =
      "from another host, or behind a TLS terminator, this needs the client's bot_key to equal the"
          + " server's multiverse.bot_key";
  public static final String CLEAR_TEXT_REFUSAL =
      "passwords from another host need TLS: set the server's multiverse.tls_certificate, or"
          + " multiverse.tls_terminator if something in front of it does the TLS";

  private final byte[] botKey;

  /** Behind a TLS terminator, strangers arrive on loopback too. */
  private final boolean behindTerminator;

  public Trust(Settings settings) {
    botKey = settings.get(RoleSettings.BOT_KEY).getBytes(StandardCharsets.UTF_8);
    behindTerminator = settings.get(RoleSettings.TLS_TERMINATOR);
  }

  public boolean admitsPasswords(boolean onConfidentialLink) {
    return onConfidentialLink || behindTerminator;
  }

  public boolean admits(boolean onLoopback, String offeredKey) {
    return (onLoopback && !behindTerminator)
        || (botKey.length > 0
            && MessageDigest.isEqual(offeredKey.getBytes(StandardCharsets.UTF_8), botKey));
  }
}
