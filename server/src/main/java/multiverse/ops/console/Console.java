package multiverse.ops.console;

import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import java.net.InetAddress;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import multiverse.edge.link.Handshakes;
import multiverse.metrics.Metric;
import multiverse.platform.role.NamedCounters;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;

/** Takes the console's connections, and holds what they share. Thread-safe. */
public final class Console {
  /** Asks whether being on loopback is enough. One callback runs, on the console's event loop. */
  public interface LoopbackCheck {
    void check(Runnable onTrusted, Runnable onRefusal);
  }

  static final int MAX_SESSIONS = 16;

  private static final int MAX_GUESSERS_PER_ADDRESS = 4;

  final Commands commands;
  final String password;
  final LoopbackCheck loopback;
  final String worldName;
  final long passwordTimeoutMs;
  final Handshakes handshakes =
      new Handshakes("the console", MAX_SESSIONS, MAX_GUESSERS_PER_ADDRESS);
  @Metric final AtomicInteger sessions = new AtomicInteger();
  @Metric final AtomicLong commandCount = new AtomicLong();
  @Metric final NamedCounters refusalsByReason = new NamedCounters();

  /**
   * Without a password of its own, the console takes the bot key wherever loopback is not trusted.
   */
  public Console(
      Settings settings, InetAddress bound, Commands commands, String botKey, LoopbackCheck trust) {
    this.commands = commands;
    boolean hasOwnPassword = settings.isSet(ConsoleSettings.PASSWORD);
    password = hasOwnPassword ? settings.get(ConsoleSettings.PASSWORD) : botKey;
    loopback = hasOwnPassword ? (onTrusted, onRefusal) -> onRefusal.run() : trust;
    worldName = settings.get(RoleSettings.WORLD_NAME);
    passwordTimeoutMs = settings.get(RoleSettings.HANDSHAKE_TIMEOUT_MS);
    if (!bound.isLoopbackAddress() && !hasOwnPassword) {
      throw new SettingException(
          "%s is not loopback, so set %s"
              .formatted(ConsoleSettings.ADDRESS.key(), ConsoleSettings.PASSWORD.key()));
    }
  }

  /** Call it on the channel's event loop. */
  public void accept(Channel channel) {
    // nc shuts its side when its input ends, and still wants the answers.
    channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
    channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
    channel.pipeline().addLast(new TelnetLines(), new ConsoleSession(this, channel));
  }
}
