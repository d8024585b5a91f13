package multiverse.simpleclient.cli;

import java.nio.file.Path;
import java.util.Objects;
import multiverse.settings.Settings;
import multiverse.simpleclient.transport.ClientTls;
import multiverse.simpleclient.transport.QuicTransport;
import multiverse.simpleclient.transport.TcpTransport;
import multiverse.simpleclient.transport.Transport;
import multiverse.simpleclient.transport.WebSocketTransport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags and properties that say how frames travel, and how the server is verified. */
final class TransportOptions {
  enum Kind {
    TCP,
    WEBSOCKET,
    QUIC
  }

  @Option(
      names = "--transport",
      paramLabel = "KIND",
      description = "tcp (default), quic, or websocket, which logs in at the web port (5080).")
  private Kind kind = Kind.TCP;

  @Option(names = "--tls", description = "Use TLS, and verify the server's certificate.")
  private boolean tls;

  @Option(
      names = "--tls-ca",
      paramLabel = "FILE",
      description = "Trust these PEM certificates instead of the JDK's. Implies --tls.")
  private @Nullable Path authorities;

  @Option(
      names = "--tls-name",
      paramLabel = "HOST",
      description = "The name to expect in the certificate (default: the host). Implies --tls.")
  private @Nullable String serverName;

  Kind kind() {
    return kind;
  }

  Transport transport(Kind wanted, Settings settings) {
    ClientTls verifier = verifier(settings);
    return switch (wanted) {
      case TCP -> new TcpTransport(verifier);
      case WEBSOCKET -> new WebSocketTransport(verifier);
      case QUIC -> new QuicTransport(verifier);
    };
  }

  private @Nullable ClientTls verifier(Settings settings) {
    Path trusted =
        authorities == null && settings.isSet(ClientSettings.TLS_CA)
            ? Path.of(settings.get(ClientSettings.TLS_CA))
            : authorities;
    String name = Objects.requireNonNullElse(serverName, settings.get(ClientSettings.TLS_NAME));
    return tls || settings.get(ClientSettings.TLS) || trusted != null || !name.isEmpty()
        ? new ClientTls(trusted, name)
        : null;
  }
}
