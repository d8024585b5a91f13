package multiverse.edge.classic;

import io.netty.channel.Channel;
import java.net.InetAddress;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;
import multiverse.time.Clock;

/** Makes classic connections look like native ones to what is added behind. Thread-safe. */
public final class ClassicGateway {
  private final String botKey;
  private final boolean onLoopback;
  private final Clock clock;

  /**
   * Classic bots cannot send a key. Where the operator has named their address, the server signs
   * them in with its own; otherwise they are judged as any client on loopback is.
   */
  public ClassicGateway(Settings settings, String keyInForce, InetAddress bound, Clock clock) {
    this.clock = clock;
    botKey = settings.isSet(ClassicSettings.BIND_ADDRESS) ? keyInForce : "";
    onLoopback = bound.isLoopbackAddress();
    if (!onLoopback && !settings.isSet(RoleSettings.BOT_KEY)) {
      throw new SettingException(
          "%s is not loopback, so set %s: classic bots cannot send a key, and the server signs them in with its own"
              .formatted(ClassicSettings.BIND_ADDRESS.key(), RoleSettings.BOT_KEY.key()));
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
