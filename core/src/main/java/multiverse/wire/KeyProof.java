package multiverse.wire;

import com.google.protobuf.ByteString;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Shows that a client holds the bot key, in a way that is of no use on another connection. */
public final class KeyProof {
  private static final String ALGORITHM = "HmacSHA256";

  private KeyProof() {}

  /** The key must not be empty. */
  public static ByteString of(String key, ByteString nonce) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key.getBytes(StandardCharsets.UTF_8), ALGORITHM));
      return ByteString.copyFrom(mac.doFinal(nonce.toByteArray()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JVM has " + ALGORITHM, e);
    }
  }
}
