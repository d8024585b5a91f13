package multiverse.game.accounts;

import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.random.RandomGenerator;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;
import org.jdbi.v3.core.Handle;

/** The key that signs tokens: the configured one, or else one that the world makes and stores. */
public final class TokenKey {
  private static final String NAME = "token_key";

  private final Optional<byte[]> configured;

  public TokenKey(Settings settings) {
    if (settings.isSet(AccountSettings.MASTER_KEY)
        && settings
            .get(AccountSettings.MASTER_KEY)
            .equals(settings.get(AccountSettings.GATEWAY_KEY))) {
      throw new SettingException(
          "%s and %s must differ, or the gateway could sign in as anyone"
              .formatted(AccountSettings.MASTER_KEY.key(), AccountSettings.GATEWAY_KEY.key()));
    }
    configured =
        Optional.of(settings.get(AccountSettings.MASTER_KEY))
            .filter(key -> !key.isEmpty())
            .map(key -> key.getBytes(StandardCharsets.UTF_8));
  }

  public static byte[] draw(RandomGenerator random) {
    byte[] key = new byte[AccountSettings.MIN_KEY_CHARACTERS];
    random.nextBytes(key);
    return key;
  }

  /** Empty while no token has ever been signed. */
  Optional<byte[]> find(Handle db) {
    return configured.or(() -> SecretTable.find(db, NAME));
  }

  public byte[] findOrStore(Handle db, byte[] candidate) {
    return find(db).orElseGet(() -> SecretTable.agreeOn(db, NAME, candidate));
  }
}
