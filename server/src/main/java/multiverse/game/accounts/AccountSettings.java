package multiverse.game.accounts;

import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import java.util.List;
import multiverse.edge.link.HostNames;
import multiverse.settings.Setting;
import multiverse.settings.Settings;

/** The keys of accounts and the master service. */
public final class AccountSettings {
  public static final int MIN_KEY_CHARACTERS = 32;

  /** The pattern of a URL at which nobody on the network can pass for a provider. */
  static final String SECURE_URL =
      "(https://[\\w.:\\[\\]-]+|http://(localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?)([/?].*)?";

  public static final Setting<Integer> MASTER_PORT =
      Setting.integer("multiverse.master_port", 9005, 1, 65_535);
  public static final Setting<Integer> MASTER_WEB_PORT =
      Setting.integer("multiverse.master_webport", 9080, 1, 65_535);
  public static final Setting<WorldList> MASTER_WORLDS =
      new Setting<>("multiverse.master_worlds", "", WorldList.FORM, WorldList::parse);
  public static final Setting<String> MASTER_KEY = key("multiverse.master_key");
  public static final Setting<String> GATEWAY_KEY = key("multiverse.gateway_key");
  public static final Setting<Boolean> REGISTRATION_OPEN =
      new Setting<>("multiverse.registration", "closed", "open or closed", AccountSettings::isOpen);
  public static final Setting<Integer> REGISTRATIONS_PER_ADDRESS =
      Setting.integer("multiverse.registrations_per_address", 20, 1, 10_000_000);
  public static final Setting<Integer> REGISTRATIONS_PER_HOUR =
      Setting.integer("multiverse.registrations_per_hour", 10_000, 1, 10_000_000);
  public static final Setting<String> OIDC_ISSUER =
      Setting.matching(
          "multiverse.oidc_issuer",
          "an https:// URL without a query, or an http:// one on loopback",
          "(?=[^?#\\s]{1,300}$)" + SECURE_URL);
  public static final Setting<List<String>> OIDC_CLIENT_IDS =
      new Setting<>(
          "multiverse.oidc_client_id",
          "",
          "client ids, joined by commas",
          Splitter.on(',').trimResults().omitEmptyStrings()::splitToList);
  public static final Setting<String> OIDC_CLIENT_SECRET =
      Setting.text("multiverse.oidc_client_secret", "");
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

  private static Setting<String> key(String name) {
    return Setting.matching(
        name,
        "at least " + MIN_KEY_CHARACTERS + " random characters",
        ".{" + MIN_KEY_CHARACTERS + ",}");
  }

  private static boolean isOpen(String text) {
    Preconditions.checkArgument(text.equalsIgnoreCase("open") || text.equalsIgnoreCase("closed"));
    return text.equalsIgnoreCase("open");
  }
}
