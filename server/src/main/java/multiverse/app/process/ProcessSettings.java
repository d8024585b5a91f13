package multiverse.app.process;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import multiverse.edge.classic.ClassicSettings;
import multiverse.edge.link.HostNames;
import multiverse.edge.transport.TransportSettings;
import multiverse.edge.web.WebSettings;
import multiverse.game.accounts.AccountSettings;
import multiverse.ops.console.ConsoleSettings;
import multiverse.platform.bus.BusSettings;
import multiverse.platform.role.RoleSettings;
import multiverse.roles.social.dispatch.SocialSettings;
import multiverse.settings.Environment;
import multiverse.settings.Folders;
import multiverse.settings.Setting;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;
import multiverse.store.StoreSettings;
import multiverse.tracing.Tracing;

/** The keys that say how processes are put together. */
public final class ProcessSettings {
  public static final Setting<String> WORLD_FOLDER = Setting.path("multiverse.world_folder");
  public static final Setting<String> WORLD_FILE = Setting.path("multiverse.mvwfile");
  public static final Setting<String> BIND_ADDRESS =
      Setting.text("multiverse.bind_address", "127.0.0.1");
  public static final Setting<String> PROXY_HOST =
      new Setting<>("multiverse.proxyserver", "", HostNames.FORM, ProcessSettings::checkHost);
  public static final Setting<Integer> LOGIN_PORT =
      Setting.integer("multiverse.worldmgrport", 5040, 1, 65_535);
  public static final Setting<Integer> PROXY_PORT =
      Setting.integer("multiverse.proxyport", 5050, 0, 65_535);
  public static final Setting<Integer> WEB_PORT =
      Setting.integer("multiverse.webport", 5080, 1, 65_535);
  // What clients are told in place of the ports above. Zero is for the port that is bound.
  public static final Setting<Integer> PUBLIC_LOGIN_PORT = publicPort("worldmgrport");
  public static final Setting<Integer> PUBLIC_PROXY_PORT = publicPort("proxyport");
  public static final Setting<Integer> PUBLIC_WEB_PORT = publicPort("webport");
  public static final Setting<Integer> PUBLIC_PROXY_WEB_PORT = publicPort("proxy_webport");
  public static final Setting<Integer> PUBLIC_CLASSIC_PROXY_PORT = publicPort("classic_proxy_port");

  public static final Setting<Integer> PRIVATE_BUS_PORT =
      Setting.integer("multiverse.msgsvr_port", 20_374, 1, 65_535);
  public static final Setting<String> METRICS_ADDRESS =
      Setting.text("multiverse.metrics_address", "127.0.0.1");
  public static final Setting<Integer> METRICS_PORT =
      Setting.integer("multiverse.metrics_port", 5200, 0, 65_535);
  public static final Setting<String> OTLP_ENDPOINT =
      new Setting<>("multiverse.otlp_endpoint", "", Tracing.ENDPOINT_FORM, Tracing::checkEndpoint);
  public static final Setting<Integer> PROXY_THREADS =
      Setting.integer("multiverse.proxy_threads", 0, 0, 256);
  public static final Setting<Integer> LOG_LEVEL = Setting.integer("multiverse.log_level", 2, 0, 4);
  public static final Setting<Long> STARTUP_TIMEOUT_MS =
      Setting.secondsAsMs("multiverse.startup_timeout", 120, 1, 3600);
  public static final Setting<Long> DRAIN_TIMEOUT_MS =
      Setting.secondsAsMs("multiverse.drain_timeout", 20, 0, 3600);
  public static final Setting<Long> SHUTDOWN_TIMEOUT_MS =
      Setting.secondsAsMs("multiverse.shutdown_timeout", 20, 0.1, 3600);

  /** Every key that the server reads. It must come after this class's own settings. */
  public static final List<Setting<?>> ALL =
      Stream.of(
              ProcessSettings.class,
              RoleSettings.class,
              AccountSettings.class,
              SocialSettings.class,
              StoreSettings.class,
              BusSettings.class,
              ConsoleSettings.class,
              WebSettings.class,
              TransportSettings.class,
              ClassicSettings.class)
          .flatMap(Setting::declaredIn)
          .toList();

  private ProcessSettings() {}

  /**
   * Throws SettingException for a bad value, and returns warnings of keys and variables that
   * nothing reads.
   */
  public static List<String> check(Settings settings) {
    List<String> obsolete = new ArrayList<>();
    List<String> warnings =
        new ArrayList<>(settings.check(ALL, key -> ObsoleteKeys.contain(key) && obsolete.add(key)));
    warnings.addAll(environment(System.getenv()).warnings());
    if (!obsolete.isEmpty()) {
      warnings.add("these keys of Multiverse have no effect here: " + String.join(", ", obsolete));
    }
    return warnings;
  }

  public static Environment environment(Map<String, String> variables) {
    return new Environment(variables, ALL);
  }

  public static Path worldFolder(Settings settings) {
    Path folder =
        settings.isSet(WORLD_FOLDER)
            ? Folders.home().resolve(settings.get(WORLD_FOLDER))
            : Folders.home().resolve("config").resolve(settings.get(RoleSettings.WORLD_NAME));
    if (!Files.isDirectory(folder)) {
      throw new SettingException("there is no world in " + folder + ": no such folder");
    }
    return folder;
  }

  /** Where SQLite keeps the world, unless the settings name a database. */
  public static Path defaultDatabase(Settings settings) {
    return Folders.var().resolve("db").resolve(settings.get(RoleSettings.WORLD_NAME) + ".db");
  }

  public static InetAddress bindAddress(Settings settings) {
    return address(settings, BIND_ADDRESS);
  }

  static InetAddress address(Settings settings, Setting<String> key) {
    try {
      return InetAddress.getByName(settings.get(key));
    } catch (UnknownHostException e) {
      throw new SettingException(key.key() + " is not an address: " + e.getMessage());
    }
  }

  /** Where a browser on this machine finds the page. */
  static String pageAddress(Settings settings) {
    InetAddress bound = bindAddress(settings);
    boolean local = bound.isAnyLocalAddress() || bound.equals(InetAddress.getLoopbackAddress());
    return (TransportSettings.usesTls(settings) ? "https://" : "http://")
        + (local ? "localhost" : InetAddresses.toUriString(bound))
        + ":"
        + settings.get(WEB_PORT)
        + "/";
  }

  private static Setting<Integer> publicPort(String name) {
    return Setting.integer("multiverse.public_" + name, 0, 0, 65_535);
  }

  private static String checkHost(String host) {
    // Multiverse's way to say "the host that the client logged in at".
    return host.equals(":same") ? "" : HostNames.checked(host);
  }
}
