package multiverse.runtime;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import multiverse.settings.Settings;

/** Who may log in without a password, teleport and spectate. */
public final class Trust {
  public static final String REFUSAL_TEXT =
      "from another host this needs the client's bot_key to equal the server's multiverse.bot_key";

  private final byte[] botKey;

  public Trust(Settings settings) {
    botKey = settings.get(RoleSettings.BOT_KEY).getBytes(StandardCharsets.UTF_8);
  }

  public boolean admits(boolean onLoopback, String offeredKey) {
    return onLoopback
        || (botKey.length > 0
            && MessageDigest.isEqual(offeredKey.getBytes(StandardCharsets.UTF_8), botKey));
  }
}
