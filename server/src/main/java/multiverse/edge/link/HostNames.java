package multiverse.edge.link;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import java.util.Locale;

/** Checks the hosts that settings name for clients to reach. */
public final class HostNames {
  public static final String FORM = "a host name or address, without a port";

  private HostNames() {}

  /**
   * Takes any name that is well formed, since a private network's have no public suffix. An IPv6
   * address comes back without brackets. Throws IllegalArgumentException, but not for empty text.
   */
  public static String checked(String text) {
    String host = HostAndPort.fromHost(text).getHost().toLowerCase(Locale.ROOT);
    // Guava wants the last label to start with a letter, which a container's name need not.
    boolean isName =
        InternetDomainName.isValid(host.replaceFirst("\\.?$", ".x")) && !host.matches("[\\d.]+");
    if (!text.isEmpty() && !isName && !InetAddresses.isInetAddress(host)) {
      throw new IllegalArgumentException();
    }
    return host;
  }
}
