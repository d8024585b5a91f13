package multiverse.edge.web;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import multiverse.settings.Settings;
import org.jspecify.annotations.Nullable;

/**
 * Keeps other sites' pages out. Loopback may be trusted, so without these checks any page that an
 * operator opens could use the operator's browser to get in.
 */
final class OriginCheck {
  private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "::1");

  private final List<String> hosts;
  private final List<String> origins;
  private final int pagePort;

  OriginCheck(Settings settings, int pagePort) {
    hosts =
        settings.get(WebSettings.HOSTS).stream()
            .map(host -> HostAndPort.fromHost(host).getHost())
            .toList();
    origins = settings.get(WebSettings.ORIGINS);
    this.pagePort = pagePort;
  }

  /** Any address will do, since only a name can be pointed at this server by someone else. */
  boolean allowsHost(String hostHeader) {
    HostAndPort host = parse(hostHeader);
    return host != null && (isOurs(host.getHost()) || InetAddresses.isInetAddress(host.getHost()));
  }

  /** Browsers always send an origin; programs such as bots need not. */
  boolean allowsOrigin(@Nullable String originHeader, String hostHeader) {
    if (originHeader == null || origins.contains(originHeader.toLowerCase(Locale.ROOT))) {
      return true;
    }
    HostAndPort host = parse(hostHeader);
    HostAndPort page = parse(originHeader.replaceFirst("^https?://", ""));
    if (host == null || page == null) {
      return false;
    }
    // In a cluster the page comes from login's web port, and opens a socket to a proxy's.
    boolean onPagePort =
        page.getPortOrDefault(originHeader.startsWith("https:") ? 443 : 80) == pagePort;
    return page.equals(host)
        || (onPagePort && (page.getHost().equals(host.getHost()) || isOurs(page.getHost())));
  }

  private boolean isOurs(String host) {
    return LOOPBACK.contains(host) || hosts.contains(host);
  }

  private static @Nullable HostAndPort parse(String authority) {
    try {
      return HostAndPort.fromString(authority.toLowerCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      return null;
    }
  }
}
