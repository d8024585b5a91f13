package multiverse.edge.classic;

import multiverse.settings.Setting;

/** The keys that the classic ports read. */
public final class ClassicSettings {
  /** Zero turns the classic protocol off. */
  public static final Setting<Integer> LOGIN_PORT =
      Setting.integer("multiverse.classic_login_port", 0, 0, 65_535);

  public static final Setting<Integer> PROXY_PORT =
      Setting.integer("multiverse.classic_proxy_port", 0, 0, 65_535);
  public static final Setting<String> BIND_ADDRESS =
      Setting.text("multiverse.classic_bind_address", "127.0.0.1");

  private ClassicSettings() {}
}
