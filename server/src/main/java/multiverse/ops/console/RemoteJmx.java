package multiverse.ops.console;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.rmi.registry.LocateRegistry;
import java.rmi.registry.Registry;
import java.rmi.server.ExportException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import javax.management.remote.JMXAuthenticator;
import javax.management.remote.JMXConnectorServer;
import javax.management.remote.JMXPrincipal;
import javax.management.remote.JMXServiceURL;
import javax.management.remote.rmi.RMIConnectorServer;
import javax.management.remote.rmi.RMIJRMPServerImpl;
import javax.security.auth.Subject;
import multiverse.metrics.Metric;
import multiverse.platform.role.NamedCounters;
import multiverse.platform.role.Trust;
import multiverse.protocol.Reason;
import org.apache.logging.log4j.LogManager;
import org.jspecify.annotations.Nullable;

/** Serves this JVM's beans over RMI, with the registry and the connector on one port. */
public final class RemoteJmx {
  public static final String USER = "operator";

  private static final String CREDENTIALS_FILTER = "maxdepth=2;maxarray=2;java.lang.String;!*";

  /** What JMX's own calls and open types are made of. */
  private static final String CALLS_FILTER =
      "maxdepth=20;maxarray=100000;java.lang.*;java.math.*;java.util.*;javax.management.*;"
          + "javax.management.openmbean.*;java.rmi.MarshalledObject;javax.security.auth.Subject;!*";

  private static final int SILENCE_MS = 60_000;
  private static final Duration GUESS_PAUSE = Duration.ofSeconds(1);

  @Metric private final int port;
  private final String password;
  @Metric private final NamedCounters refusalsByReason = new NamedCounters();

  /** RMI holds it only weakly. */
  @SuppressWarnings("FieldCanBeLocal")
  private final Registry registry;

  /**
   * @param hostname where clients are told to connect after the first look-up; empty leaves it to
   *     RMI, which takes this host's address
   */
  public RemoteJmx(InetSocketAddress address, String hostname, String password) throws IOException {
    port = address.getPort();
    this.password = password;
    if (!hostname.isEmpty()) {
      System.setProperty("java.rmi.server.hostname", hostname);
    }
    System.setProperty("sun.rmi.transport.tcp.readTimeout", String.valueOf(SILENCE_MS));
    // A look-up sends only a name. This keeps anyone from binding an impostor in our place.
    System.setProperty("sun.rmi.registry.registryFilter", "!*");
    Map<String, Object> options =
        Map.of(
            JMXConnectorServer.AUTHENTICATOR, (JMXAuthenticator) this::authenticate,
            RMIConnectorServer.CREDENTIALS_FILTER_PATTERN, CREDENTIALS_FILTER,
            RMIConnectorServer.SERIAL_FILTER_PATTERN, CALLS_FILTER);
    JmxSockets sockets = new JmxSockets(address.getAddress(), refusalsByReason);
    try {
      registry = LocateRegistry.createRegistry(port, null, sockets);
    } catch (ExportException e) {
      throw new IOException(
          "cannot serve JMX on %s:%d: %s (see %s)"
              .formatted(
                  address.getHostString(),
                  port,
                  Throwables.getRootCause(e).getMessage(),
                  ConsoleSettings.JMX_PORT.key()),
          e);
    }
    RMIJRMPServerImpl server = new RMIJRMPServerImpl(port, null, sockets, options);
    new RMIConnectorServer(
            new JMXServiceURL("rmi", "localhost", port),
            options,
            server,
            ManagementFactory.getPlatformMBeanServer())
        .start();
    // The server itself and not its stub, so that the registry keeps it alive.
    registry.rebind("jmxrmi", server);
  }

  private Subject authenticate(@Nullable Object credentials) {
    if (credentials instanceof String[] pair
        && pair.length == 2
        && USER.equals(pair[0])
        && pair[1] != null
        && Trust.matches(pair[1], password)) {
      return new Subject(true, Set.of(new JMXPrincipal(USER)), Set.of(), Set.of());
    }
    refusalsByReason.add(Reason.NOT_TRUSTED);
    LogManager.getLogger().warn("A wrong user or password came for JMX");
    Uninterruptibles.sleepUninterruptibly(GUESS_PAUSE);
    throw new SecurityException("wrong user or password; the user is " + USER);
  }
}
