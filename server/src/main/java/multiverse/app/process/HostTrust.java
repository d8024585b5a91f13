package multiverse.app.process;

import java.io.IOException;
import java.util.Optional;
import multiverse.app.process.ProcessName.Kind;
import multiverse.edge.transport.TransportSettings;
import multiverse.edge.web.WebSettings;
import multiverse.game.accounts.AccountSettings;
import multiverse.platform.role.RoleSettings;
import multiverse.platform.role.Trust;
import multiverse.settings.Folders;
import multiverse.settings.Settings;

/** Finds the bot key in force, and the signs of a public world among the process's settings. */
final class HostTrust {
  private HostTrust() {}

  /**
   * A process that takes clients always has a key, since a first account or a forwarded request can
   * call for one at any time. It leaves a copy for the launchers on this host.
   */
  static Trust establish(ProcessName name, Settings settings) throws IOException {
    String key = settings.get(RoleSettings.BOT_KEY);
    if (name.runs(Kind.LOGIN) || name.runs(Kind.PROXY)) {
      key = key.isEmpty() ? PrivateFiles.keptSecret(Folders.var().resolve("bot.key")) : key;
      PrivateFiles.write(Folders.botKeyFile(), key + "\n");
    }
    return new Trust(settings, key, publicSign(settings));
  }

  static Optional<String> publicSign(Settings settings) {
    if (!ProcessSettings.bindAddress(settings).isLoopbackAddress()) {
      return Optional.of(ProcessSettings.BIND_ADDRESS.key() + " is not loopback");
    }
    // Multiverse's own files set this one to ":same", which names no host.
    if (!settings.get(ProcessSettings.PROXY_HOST).isEmpty()) {
      return Optional.of(ProcessSettings.PROXY_HOST.key() + " is set");
    }
    if (settings.get(AccountSettings.REGISTRATION_OPEN)) {
      return Optional.of(AccountSettings.REGISTRATION_OPEN.key() + " is open");
    }
    return Trust.firstSet(
        settings,
        ProcessSettings.PUBLIC_LOGIN_PORT,
        ProcessSettings.PUBLIC_PROXY_PORT,
        ProcessSettings.PUBLIC_WEB_PORT,
        ProcessSettings.PUBLIC_PROXY_WEB_PORT,
        TransportSettings.CERTIFICATE,
        WebSettings.HOSTS,
        AccountSettings.LOGIN_HOST,
        AccountSettings.MASTER_KEY,
        AccountSettings.GATEWAY_KEY,
        AccountSettings.OIDC_ISSUER);
  }
}
