package multiverse.nats;

import io.nats.client.Options;
import io.nats.client.impl.SocketDataPortWithWriteTimeout;
import io.nats.client.support.NatsUri;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * A socket to NATS whose certificate must name the host. The client's own accepts any certificate
 * from a trusted authority. It is public because the client creates it by name.
 */
public final class NameCheckingPort extends SocketDataPortWithWriteTimeout {
  private @Nullable Options options;

  @Override
  public void afterConstruct(Options options) {
    super.afterConstruct(options);
    this.options = options;
  }

  @Override
  public void upgradeToSecure() throws IOException {
    Options given = Objects.requireNonNull(options);
    SSLSocket secure =
        (SSLSocket)
            given
                .getSslContext()
                .getSocketFactory()
                .createSocket(socket, expectedName(given), port, true);
    SSLParameters parameters = secure.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    secure.setSSLParameters(parameters);
    secure.startHandshake();
    socket = secure;
    in = secure.getInputStream();
    out = secure.getOutputStream();
    isSecure = true;
  }

  /** A cluster tells of its other servers by address, which their certificates seldom have. */
  private String expectedName(Options given) {
    List<String> configured = given.getNatsServerUris().stream().map(NatsUri::getHost).toList();
    boolean isAddress = NetUtil.isValidIpV4Address(host) || NetUtil.isValidIpV6Address(host);
    return isAddress && !configured.contains(host) ? configured.get(0) : host;
  }
}
