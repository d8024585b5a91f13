package multiverse.settings;

/** URLs as messages may show them. */
public final class Urls {
  private Urls() {}

  /** Leaves out the user, the password and the query, however malformed the URL is. */
  public static String withoutSecrets(String urls) {
    // A password parameter may hold an @, and a password before the host may hold a ?.
    return urls.replaceFirst("(?is)[?;&\\s]\\w*password\\s*=.*|^password\\s*=.*", "")
        .replaceAll("(?s)//(?:(?!://)[^@]|@(?=[^,]*@))*+@", "//")
        .replaceAll("[^/,]*@", "")
        .replaceFirst("(?s)\\?.*", "");
  }
}
