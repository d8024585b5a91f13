package multiverse.classic;

import io.netty.channel.Channel;
import java.net.InetAddress;
import multiverse.runtime.RoleSettings;
import multiverse.runtime.Trust;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;
import multiverse.time.Clock;

/** Makes classic connections look like native ones to what is added behind. Thread-safe. */
public final class ClassicGateway {
  private final String botKey;
  private final boolean onLoopback;
  private final Clock clock;

  public ClassicGateway(Settings settings, InetAddress bound, Clock clock) {
    this.clock = clock;
    botKey = settings.get(RoleSettings.BOT_KEY);
    onLoopback = bound.isLoopbackAddress();
    if (!new Trust(settings).admits(onLoopback, botKey)) {
      throw new SettingException(
          "%s, so set %s: classic bots cannot send a key, and the server signs them in with its own"
              .formatted(
                  onLoopback
                      ? RoleSettings.TLS_TERMINATOR.key() + " is true"
                      : ClassicSettings.BIND_ADDRESS.key() + " is not loopback",
                  RoleSettings.BOT_KEY.key()));
    }
  }

  /** Call it on the channel's event loop. */
  public Channel adaptLogin(Channel channel) {
    return Adapter.attach(channel, out -> new LoginTranslator(botKey, onLoopback, out));
  }

  /** Call it on the channel's event loop. */
  public Channel adaptProxy(Channel channel) {
    return Adapter.attach(channel, out -> new PlayTranslator(clock, out));
  }
}
