package multiverse.simpleclient.bot;

/** A password account. */
public record Credentials(String username, String password) {
  @Override
  public String toString() {
    return username;
  }
}
