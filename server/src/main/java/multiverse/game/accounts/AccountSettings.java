package multiverse.game.accounts;

import multiverse.edge.link.HostNames;
import multiverse.settings.Setting;
import multiverse.settings.Settings;

/** The keys of password accounts and the master service. */
public final class AccountSettings {
  public static final int MIN_KEY_CHARACTERS = 32;

  public static final Setting<Integer> MASTER_PORT =
      Setting.integer("multiverse.master_port", 9005, 1, 65_535);
  public static final Setting<Integer> MASTER_WEB_PORT =
      Setting.integer("multiverse.master_webport", 9080, 1, 65_535);
  public static final Setting<WorldList> MASTER_WORLDS =
      new Setting<>("multiverse.master_worlds", "", WorldList.FORM, WorldList::parse);
  public static final Setting<String> MASTER_KEY =
      Setting.matching(
          "multiverse.master_key",
          "at least " + MIN_KEY_CHARACTERS + " random characters",
          ".{" + MIN_KEY_CHARACTERS + ",}");
  public static final Setting<String> LOGIN_HOST =
      new Setting<>("multiverse.login_host", "", HostNames.FORM, HostNames::checked);
  public static final Setting<Long> TOKEN_LIFETIME_MS =
      Setting.secondsAsMs("multiverse.token_lifetime", 60, 1, 3600);
  public static final Setting<Integer> PASSWORD_THREADS =
      Setting.integer("multiverse.password_threads", 0, 0, 256);
  public static final Setting<Integer> FAILURES_PER_NAME =
      Setting.integer("multiverse.password_failures_per_name", 10, 1, 1_000_000);
  public static final Setting<Integer> FAILURES_PER_ADDRESS =
      Setting.integer("multiverse.password_failures_per_address", 100, 1, 1_000_000);
  public static final Setting<Long> FAILURE_WINDOW_MS =
      Setting.secondsAsMs("multiverse.password_failure_window", 300, 1, 86_400);
  public static final Setting<Integer> MAX_QUEUED_LOGINS =
      Setting.integer("multiverse.max_queued_logins", 10_000, 0, 1_000_000);

  private AccountSettings() {}

  /** True for a world that takes the tokens of a master that runs alone, and no passwords. */
  public static boolean leavesAccountsToMaster(Settings settings) {
    return settings.isSet(MASTER_KEY) && !settings.isSet(MASTER_WORLDS);
  }
}
