package multiverse.platform.bus;

import multiverse.settings.Setting;

/** The keys that say how to reach NATS. */
public final class BusSettings {
  public static final Setting<String> URL = Setting.text("multiverse.bus_url", "");
  public static final Setting<String> USER = Setting.text("multiverse.bus_user", "");
  public static final Setting<String> PASSWORD = Setting.text("multiverse.bus_password", "");
  public static final Setting<String> CREDENTIALS_FILE =
      Setting.path("multiverse.bus_credentials_file");
  public static final Setting<String> TRUSTSTORE = Setting.path("multiverse.bus_truststore");
  public static final Setting<String> TRUSTSTORE_PASSWORD =
      Setting.text("multiverse.bus_truststore_password", "");
  public static final Setting<String> KEYSTORE = Setting.path("multiverse.bus_keystore");
  public static final Setting<String> KEYSTORE_PASSWORD =
      Setting.text("multiverse.bus_keystore_password", "");

  private BusSettings() {}
}
