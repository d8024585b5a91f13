package multiverse.game.accounts;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;
import org.jspecify.annotations.Nullable;

/** Argon2id, at OWASP's recommended cost. It keeps its 19 MiB between hashes. Not thread-safe. */
public final class Passwords {
  public static final int MAX_CHARACTERS = 256;
  private static final int MIN_CHARACTERS = 8;
  private static final int MEMORY_KIB = 19 * 1024;
  private static final int PASSES = 2;
  private static final int SALT_BYTES = 16;
  private static final int HASH_BYTES = 32;
  private static final Pattern STORED =
      Pattern.compile(
          "\\$argon2id\\$v=19\\$m=(?<memory>\\d+),t=(?<passes>\\d+),p=(?<lanes>\\d+)\\$(?<salt>[^$]+)\\$(?<hash>[^$]+)");

  /** Fresh memory for each hash would be copied by every young collection that it met. */
  private final Argon2BytesGenerator.BlockPool memory =
      new Argon2BytesGenerator.FixedBlockPool(MEMORY_KIB + 16);

  private final SecureRandom random = new SecureRandom();

  /** Throws IllegalArgumentException unless an account may be given this password. */
  public static String checked(String password) {
    int length = password.codePointCount(0, password.length());
    if (length < MIN_CHARACTERS || length > MAX_CHARACTERS) {
      throw new IllegalArgumentException(
          "a password has " + MIN_CHARACTERS + " to " + MAX_CHARACTERS + " characters");
    }
    // Neither could be written in a properties file or typed into a form.
    if (!password.equals(password.strip()) || password.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException(
          "a password has no control characters, and no space at either end");
    }
    return password;
  }

  /** A PHC string, with a salt of its own. */
  public String hash(String password) {
    byte[] salt = new byte[SALT_BYTES];
    random.nextBytes(salt);
    Base64.Encoder base64 = Base64.getEncoder().withoutPadding();
    return "$argon2id$v=19$m=%s,t=%s,p=1$%s$%s"
        .formatted(
            MEMORY_KIB,
            PASSES,
            base64.encodeToString(salt),
            base64.encodeToString(derive(password, salt, MEMORY_KIB, PASSES, 1, HASH_BYTES)));
  }

  /** Takes as long without a stored hash, so that time does not tell which names exist. */
  public boolean matches(String password, @Nullable String stored) {
    Matcher parts = STORED.matcher(stored == null ? "" : stored);
    if (!parts.matches()) {
      String unused = hash(password);
      return false;
    }
    byte[] expected = Base64.getDecoder().decode(parts.group("hash"));
    return MessageDigest.isEqual(
        expected,
        derive(
            password,
            Base64.getDecoder().decode(parts.group("salt")),
            Integer.parseInt(parts.group("memory")),
            Integer.parseInt(parts.group("passes")),
            Integer.parseInt(parts.group("lanes")),
            expected.length));
  }

  private byte[] derive(
      String password, byte[] salt, int memoryKib, int passes, int lanes, int hashBytes) {
    Argon2BytesGenerator generator = new Argon2BytesGenerator();
    generator.init(
        new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
            .withVersion(Argon2Parameters.ARGON2_VERSION_13)
            .withMemoryAsKB(memoryKib)
            .withIterations(passes)
            .withParallelism(lanes)
            .withSalt(salt)
            .withBlockPool(memory)
            .build());
    byte[] hash = new byte[hashBytes];
    // Keyboards differ in how they compose accents.
    generator.generateBytes(
        Normalizer.normalize(password, Normalizer.Form.NFKC).getBytes(StandardCharsets.UTF_8),
        hash);
    return hash;
  }
}
