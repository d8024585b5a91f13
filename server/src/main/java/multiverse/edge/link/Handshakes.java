package multiverse.edge.link;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.HexFormat;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.Settings;
import org.jspecify.annotations.Nullable;

/**
 * Limits a listener's connections that have not logged in yet: in all, and from one address, so
 * that one host cannot take every permit. Thread-safe.
 */
public final class Handshakes {
  /** One connection's permit, or why it got none. */
  public final class Permit {
    private final String source;
    private final @Nullable String refusal;
    private boolean held;

    private Permit(String source, @Nullable String refusal) {
      this.source = source;
      this.refusal = refusal;
      held = refusal == null;
    }

    /** What to tell the client before closing, or null if it may go on. */
    public @Nullable String refusal() {
      return refusal;
    }

    /** Call it when the client has logged in or gone. Only the first call counts. */
    public void leave() {
      synchronized (Handshakes.this) {
        if (held) {
          held = false;
          sources.remove(source);
        }
      }
    }
  }

  private final String listener;
  private final int max;
  private final int maxPerAddress;
  private final Multiset<String> sources = HashMultiset.create();

  /** {@code listener} begins a refusal, as in "the proxy". */
  public Handshakes(String listener, Settings settings) {
    this(
        listener,
        settings.get(RoleSettings.MAX_HANDSHAKES),
        settings.get(RoleSettings.MAX_HANDSHAKES_PER_ADDRESS));
  }

  public Handshakes(String listener, int max, int maxPerAddress) {
    this.listener = listener;
    this.max = max;
    this.maxPerAddress = maxPerAddress;
  }

  /** Loopback has no share of its own, since bots and a TLS terminator's clients all come by it. */
  public synchronized Permit enter(InetAddress peer) {
    String source = sourceOf(peer);
    if (sources.size() >= max) {
      return new Permit(source, listener + " has its limit of " + max + " logins in progress");
    }
    if (!peer.isLoopbackAddress() && sources.count(source) >= maxPerAddress) {
      return new Permit(
          source,
          "%s has its limit of %d logins in progress from your address"
              .formatted(listener, maxPerAddress));
    }
    sources.add(source);
    return new Permit(source, null);
  }

  public synchronized int count() {
    return sources.size();
  }

  /** What the limits count as one address. With IPv6 one host has a whole /64 to choose from. */
  public static String sourceOf(InetAddress peer) {
    return peer instanceof Inet6Address
        ? HexFormat.of().formatHex(peer.getAddress(), 0, 8)
        : peer.getHostAddress();
  }
}
