package multiverse.edge.transport;

import multiverse.platform.role.RoleSettings;
import multiverse.settings.Setting;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;

/** The keys for TLS and QUIC. */
public final class TransportSettings {
  public static final Setting<String> CERTIFICATE = Setting.path("multiverse.tls_certificate");
  public static final Setting<String> KEY = Setting.path("multiverse.tls_key");
  public static final Setting<Boolean> QUIC = Setting.flag("multiverse.quic", true);

  private TransportSettings() {}

  /** Throws SettingException for a key without its certificate, which would leave TLS off. */
  public static boolean usesTls(Settings settings) {
    if (settings.isSet(KEY) && !settings.isSet(CERTIFICATE)) {
      throw new SettingException(KEY.key() + " is set, so set " + CERTIFICATE.key() + " too");
    }
    return settings.isSet(CERTIFICATE);
  }

  /** A terminator does not cover UDP, so QUIC without a certificate would be a way round it. */
  public static boolean usesQuic(Settings settings) {
    return settings.get(QUIC) && (usesTls(settings) || !settings.get(RoleSettings.TLS_TERMINATOR));
  }
}
