package multiverse.game.accounts;

import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** A password account's name. Letter case and surrounding spaces make no difference to its id. */
public record AccountName(String text) {
  private static final Pattern VALID =
      Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}._@+-]{0,39}");

  /** Takes any text, since a sign-in must treat a bad name as it does an unknown one. */
  public AccountName {
    text = Normalizer.normalize(text, Normalizer.Form.NFKC).strip();
  }

  /** Throws IllegalArgumentException unless a new account may be called this. */
  public AccountName checked() {
    if (!VALID.matcher(text).matches()) {
      throw new IllegalArgumentException(
          "a name is 1 to 40 letters, digits and . _ - + @, and starts with a letter or digit");
    }
    return this;
  }

  /**
   * Follows from the name, so every world agrees on it without asking the master, and characters
   * stay with their accounts when those move to another master.
   */
  public long id() {
    return Hashing.sha256()
            .hashString(text.toLowerCase(Locale.ROOT), StandardCharsets.UTF_8)
            .asLong()
        | Long.MIN_VALUE;
  }

  /** Logins by number keep to the other ids, and so never reach a password account. */
  public static boolean isPasswordAccount(long accountId) {
    return accountId < 0;
  }

  @Override
  public String toString() {
    return text;
  }
}
