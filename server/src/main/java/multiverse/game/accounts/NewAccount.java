package multiverse.game.accounts;

/** An account that is yet to be stored. Making one throws IllegalArgumentException if it is bad. */
public record NewAccount(AccountName name, String password, boolean operator) {
  public NewAccount {
    name = name.checked();
    password = Passwords.checked(password);
  }

  @Override
  public String toString() {
    return name.text();
  }
}
