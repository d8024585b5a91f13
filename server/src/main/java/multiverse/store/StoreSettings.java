package multiverse.store;

import multiverse.settings.Setting;

/** The keys that say where the database is. */
public final class StoreSettings {
  /**
   * The driver logs a URL of another form whole, and quotes its hosts and database in errors. A
   * password that has strayed there must not reach it.
   */
  private static final String POSTGRES_URL = "(//[^/?@=]*/|/)?[^/?=]*(\\?.*)?";

  /** Empty means SQLite, in the var folder. */
  public static final Setting<String> URL =
      Setting.matching(
          "multiverse.db_url",
          "jdbc:postgresql://HOST:PORT/DATABASE or jdbc:sqlite:FILE",
          "jdbc:sqlite:.+|jdbc:postgresql:" + POSTGRES_URL);

  public static final Setting<String> USER = Setting.text("multiverse.db_user", "");
  public static final Setting<String> PASSWORD = Setting.text("multiverse.db_password", "");

  private StoreSettings() {}
}
