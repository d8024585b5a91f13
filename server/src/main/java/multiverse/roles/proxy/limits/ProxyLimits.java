package multiverse.roles.proxy.limits;

import multiverse.edge.link.Handshakes;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.Settings;

/** The limits that a proxy's shards share. Operators may change the volatile ones at any time. */
public final class ProxyLimits {
  public final Handshakes handshakes;
  public final Capacity capacity;
  public final ChatRate nearbyChatRate = new ChatRate();

  /** For rooms, whispers and parties together. */
  public final ChatRate socialChatRate = new ChatRate();

  public volatile long silenceTimeoutMs;
  public volatile long idleTimeoutMs;
  public volatile int maxBacklogBytes;

  public ProxyLimits(Settings settings) {
    handshakes = new Handshakes("the proxy", settings);
    capacity = new Capacity(settings);
    silenceTimeoutMs = settings.get(RoleSettings.SILENCE_TIMEOUT_MS);
    idleTimeoutMs = settings.get(RoleSettings.IDLE_TIMEOUT_MS);
    maxBacklogBytes = settings.get(RoleSettings.MAX_BACKLOG_BYTES);
  }
}
