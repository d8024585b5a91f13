package multiverse.simpleclient.cli;

import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Validate;

/** {@code HOST[:PORT]}, as users write it. The port is 0 where they leave it out. */
record Address(String host, int port) {
  private static final Pattern FORM =
      Pattern.compile("(?:\\[(?<v6>[^\\]]+)]|(?<name>[^\\s:/\\[\\]]+))(?::(?<port>\\d{1,5}))?");

  static Address parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    Validate.isTrue(parts.matches(), "\"%s\" is not HOST or HOST:PORT", text);
    int port = Integer.parseInt(Objects.requireNonNullElse(parts.group("port"), "0"));
    Validate.isTrue(port <= 65_535, "the port of %s is above 65535", text);
    return new Address(Objects.requireNonNullElse(parts.group("v6"), parts.group("name")), port);
  }

  boolean matches(InetSocketAddress other) {
    return host.equalsIgnoreCase(other.getHostString()) && (port == 0 || port == other.getPort());
  }

  InetSocketAddress resolve(int defaultPort) {
    return new InetSocketAddress(host, port == 0 ? defaultPort : port);
  }
}
