package multiverse.game.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PasswordsTest {
  private final Passwords passwords = new Passwords();

  @Test
  void itReadsAHashOfTheReferenceImplementation() {
    String hash =
        "$argon2id$v=19$m=256,t=2,p=1$c29tZXNhbHQ$nf65EOgLrQMR/uIPnA4rEsF5h7TKyQwu9U1bMCHGi/4";
    assertThat(passwords.matches("password", hash)).isTrue();
    assertThat(passwords.matches("Password", hash)).isFalse();
  }

  @Test
  void hashesAreSaltedAndIgnoreHowAccentsAreComposed() {
    String hash = passwords.hash("caf\u00e9 au lait");
    assertThat(hash)
        .startsWith("$argon2id$v=19$m=19456,t=2,p=1$")
        .isNotEqualTo(passwords.hash("caf\u00e9 au lait"));
    assertThat(passwords.matches("cafe\u0301 au lait", hash)).isTrue();
  }
}
