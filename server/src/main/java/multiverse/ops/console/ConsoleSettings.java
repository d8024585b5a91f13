package multiverse.ops.console;

import multiverse.settings.Setting;

/** The keys of the console and of remote JMX. */
public final class ConsoleSettings {
  public static final Setting<Integer> PORT =
      Setting.integer("multiverse.console_port", 0, 0, 65_535);
  public static final Setting<String> ADDRESS =
      Setting.text("multiverse.console_address", "127.0.0.1");
  public static final Setting<String> PASSWORD = Setting.text("multiverse.console_password", "");
  public static final Setting<Boolean> JMX = Setting.flag("multiverse.jmx", false);
  public static final Setting<Integer> JMX_PORT =
      Setting.integer("multiverse.jmx_port", 5400, 1, 65_535);
  public static final Setting<String> JMX_ADDRESS =
      Setting.text("multiverse.jmx_address", "127.0.0.1");
  public static final Setting<String> JMX_HOSTNAME = Setting.text("multiverse.jmx_hostname", "");
  public static final Setting<String> JMX_PASSWORD = Setting.text("multiverse.jmx_password", "");

  private ConsoleSettings() {}
}
