package multiverse.platform.role;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.stream.Stream;
import multiverse.settings.Setting;
import multiverse.settings.Settings;
import multiverse.wire.KeyProof;

/** What a world's settings say about who may act as an operator, and who may send a password. */
public final class Trust {
  public static final String CLEAR_TEXT_REFUSAL =
      "passwords from another host need TLS: set the server's multiverse.tls_certificate, or"
          + " multiverse.tls_terminator if something in front of it does the TLS";

  private final String botKey;
  private final Optional<String> publicSign;
  private final boolean behindTerminator;

  /** Takes the key in force, and any sign of being public that the process's listeners show. */
  public Trust(Settings settings, String botKey, Optional<String> listenersSign) {
    this.botKey = botKey;
    behindTerminator = settings.get(RoleSettings.TLS_TERMINATOR);
    publicSign =
        behindTerminator
            ? Optional.of("it is behind a TLS terminator")
            : listenersSign.or(() -> firstSet(settings, RoleSettings.BOT_KEY));
  }

  /** Names the first of these settings that has a value, as a sign of being public. */
  public static Optional<String> firstSet(Settings settings, Setting<?>... signs) {
    return Stream.of(signs).filter(settings::isSet).findFirst().map(sign -> sign.key() + " is set");
  }

  /** Why strangers may be arriving on loopback, through a tunnel or a reverse proxy. */
  public Optional<String> publicSign() {
    return publicSign;
  }

  /** Empty if there is none, and then nothing matches it. */
  public String botKey() {
    return botKey;
  }

  public boolean admitsPasswords(boolean onConfidentialLink) {
    return onConfidentialLink || behindTerminator;
  }

  public boolean isKey(String offered) {
    return matches(offered, botKey);
  }

  /** Compares in a time that tells nothing of the secret. Nothing matches an empty one. */
  public static boolean matches(String offered, String secret) {
    return !secret.isEmpty()
        && MessageDigest.isEqual(offered.getBytes(UTF_8), secret.getBytes(UTF_8));
  }

  public boolean isProof(ByteString offered, ByteString nonce) {
    return !botKey.isEmpty()
        && !nonce.isEmpty()
        && MessageDigest.isEqual(offered.toByteArray(), KeyProof.of(botKey, nonce).toByteArray());
  }
}
