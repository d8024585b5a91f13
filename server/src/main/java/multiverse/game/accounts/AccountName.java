package multiverse.game.accounts;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An account's name. A password account's has no colon, and letter case and surrounding spaces make
 * no difference to its id. Every other name has a colon and is taken exactly: {@code
 * ISSUER#SUBJECT} at an OpenID Connect provider, one like {@code steam:7656} at a gateway, and
 * {@code account_id:N} for the account with that id.
 */
public record AccountName(String text) {
  private static final String BY_ID = "account_id:";
  private static final Pattern WITH_PASSWORD =
      Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}._@+-]{0,39}");
  private static final Pattern AT_GATEWAY =
      Pattern.compile("(?!" + BY_ID + ")[a-z][a-z0-9_-]{0,19}:[\\w.@+-]{1,200}");
  private static final Pattern AT_PROVIDER = Pattern.compile("https?://[^#\\s]+#[ -~]{1,255}");

  /** Takes any text, since a sign-in must treat a bad name as it does an unknown one. */
  public AccountName {
    text = text.contains(":") ? text : Normalizer.normalize(text, Normalizer.Form.NFKC).strip();
  }

  public static AccountName ofId(long accountId) {
    return new AccountName(BY_ID + accountId);
  }

  /** Throws IllegalArgumentException for a subject that OpenID Connect does not allow. */
  public static AccountName atProvider(String issuer, String subject) {
    AccountName name = new AccountName(issuer + "#" + subject);
    if (!AT_PROVIDER.matcher(name.text).matches()) {
      throw new IllegalArgumentException("its sub is not 1 to 255 ASCII characters");
    }
    return name;
  }

  /** Takes an account of any kind from an operator, or throws IllegalArgumentException. */
  public static AccountName typed(String text) {
    AccountName name = new AccountName(text.strip());
    if (!name.text.contains(":")) {
      return name.checked();
    } else if (!name.isExternal() && name.givenId() == null) {
      throw new IllegalArgumentException(
          "a name with a colon is like steam:7656, https://id.example#42 or account_id:7");
    }
    return name;
  }

  /** Throws IllegalArgumentException unless a new password account may be called this. */
  public AccountName checked() {
    if (!WITH_PASSWORD.matcher(text).matches()) {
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
    Long given = givenId();
    return given != null
        ? given
        : Hashing.sha256().hashString(key(), StandardCharsets.UTF_8).asLong() | Long.MIN_VALUE;
  }

  /** Logins by number keep to the other ids, and so never reach an account that has a name. */
  public static boolean isOfNamedAccount(long accountId) {
    return accountId < 0;
  }

  /** True if a provider or a gateway says who has the account. */
  public boolean isExternal() {
    return isAtGateway() || AT_PROVIDER.matcher(text).matches();
  }

  public boolean isAtGateway() {
    return AT_GATEWAY.matcher(text).matches();
  }

  /** Two names with the same key are one account's. */
  String key() {
    return text.contains(":") ? text : text.toLowerCase(Locale.ROOT);
  }

  private @Nullable Long givenId() {
    return text.startsWith(BY_ID) ? Longs.tryParse(text.substring(BY_ID.length())) : null;
  }

  @Override
  public String toString() {
    return text;
  }
}
