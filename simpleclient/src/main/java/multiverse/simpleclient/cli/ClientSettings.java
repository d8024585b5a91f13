package multiverse.simpleclient.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import multiverse.settings.Setting;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;

/** The keys of {@code simpleclient.props}. */
final class ClientSettings {
  static final Setting<Long> ACCOUNT =
      new Setting<>("account_id", "0", "a whole number", Long::valueOf);
  static final Setting<String> CHARACTER = Setting.text("character_name", "");
  static final Setting<String> LOGIN_HOST = Setting.text("login_hostname_override", "localhost");
  static final Setting<Integer> LOGIN_PORT = Setting.integer("login_port_override", 0, 0, 65_535);
  static final Setting<String> PROXY_HOST = Setting.text("proxy_hostname_override", "");
  static final Setting<Integer> PROXY_PORT = Setting.integer("proxy_port_override", 0, 0, 65_535);
  static final Setting<String> BOT_KEY = Setting.text("bot_key", "");
  static final Setting<Boolean> TLS = Setting.flag("tls", false);
  static final Setting<String> TLS_CA = Setting.text("tls_ca", "");
  static final Setting<String> TLS_NAME = Setting.text("tls_name", "");
  static final Setting<Integer> LOG_LEVEL = Setting.integer("log_level", 2, 0, 4);

  static final Setting<Boolean> MASTER_SERVER = Setting.flag("use_master_server", false);
  static final Setting<String> MASTER_HOST = Setting.text("ms_hostname", "");
  static final Setting<Integer> MASTER_TCP_PORT = Setting.integer("ms_tcp_port", 0, 0, 65_535);
  static final Setting<Integer> MASTER_QUIC_PORT = Setting.integer("ms_rdp_port", 0, 0, 65_535);
  static final Setting<String> WORLD = Setting.text("world_id", "");
  static final Setting<String> USERNAME = Setting.text("username", "");
  static final Setting<String> PASSWORD = Setting.text("password", "");

  private static final Pattern MEANINGLESS =
      Pattern.compile(
          "log4j\\..*|multiverse\\.(log_level|rotate_logs_on_startup|(packet|rdp)_aggregation_interval)");

  private ClientSettings() {}

  /** Throws SettingException, also for a misspelt key. */
  static Settings read(Path file, boolean usesMaster, Consumer<String> notices) {
    Settings settings = Settings.DEFAULTS.withFile(file);
    List<String> ignored = new ArrayList<>();
    List<String> unknown =
        settings.check(
            List.of(
                ACCOUNT,
                CHARACTER,
                LOGIN_HOST,
                LOGIN_PORT,
                PROXY_HOST,
                PROXY_PORT,
                BOT_KEY,
                TLS,
                TLS_CA,
                TLS_NAME,
                LOG_LEVEL,
                MASTER_SERVER,
                MASTER_HOST,
                MASTER_TCP_PORT,
                MASTER_QUIC_PORT,
                WORLD,
                USERNAME,
                PASSWORD),
            key -> MEANINGLESS.matcher(key).matches() && ignored.add(key));
    if (!unknown.isEmpty()) {
      throw new SettingException(String.join("\n", unknown));
    }
    if (!usesMaster && !settings.get(MASTER_SERVER)) {
      Stream.of(MASTER_HOST, MASTER_TCP_PORT, MASTER_QUIC_PORT, WORLD, USERNAME, PASSWORD)
          .filter(settings::isSet)
          .forEach(key -> ignored.add(key.key()));
    }
    if (!ignored.isEmpty()) {
      notices.accept(file + ": these keys have no effect here: " + String.join(", ", ignored));
    }
    return settings;
  }
}
