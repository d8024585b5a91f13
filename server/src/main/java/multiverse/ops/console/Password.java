package multiverse.ops.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;

/** Compares in a time that tells nothing of the password. */
final class Password {
  private final byte[] bytes;

  Password(String text) {
    bytes = text.getBytes(UTF_8);
  }

  boolean matches(String offered) {
    return bytes.length > 0 && MessageDigest.isEqual(offered.getBytes(UTF_8), bytes);
  }
}
