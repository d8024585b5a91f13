package multiverse.simpleclient.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import multiverse.settings.Folders;
import multiverse.settings.Settings;
import org.apache.commons.lang3.StringUtils;

/** Finds the key that a run's bots prove to login. */
final class BotKey {
  private BotKey() {}

  /**
   * Takes the environment's, the properties', or the one that a server on this host has left. That
   * last is for this host alone, since another could pass its proofs on. Empty if there is none.
   */
  static String find(Settings settings, InetSocketAddress login) {
    String given =
        StringUtils.defaultIfBlank(
            System.getenv("MV_BOT_KEY"), settings.get(ClientSettings.BOT_KEY));
    try {
      return given.isEmpty() && Files.isReadable(Folders.botKeyFile()) && isThisHost(login)
          ? Files.readString(Folders.botKeyFile()).strip()
          : given.strip();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + Folders.botKeyFile(), e);
    }
  }

  private static boolean isThisHost(InetSocketAddress login) throws IOException {
    return !login.isUnresolved()
        && (login.getAddress().isLoopbackAddress()
            || login.getAddress().isAnyLocalAddress()
            || NetworkInterface.getByInetAddress(login.getAddress()) != null);
  }
}
