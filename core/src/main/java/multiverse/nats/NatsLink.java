package multiverse.nats;

import io.nats.client.AuthenticationException;
import io.nats.client.Connection;
import io.nats.client.ConnectionListener;
import io.nats.client.Dispatcher;
import io.nats.client.ErrorListener;
import io.nats.client.Message;
import io.nats.client.MessageHandler;
import io.nats.client.Nats;
import io.nats.client.Options;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import multiverse.settings.Urls;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/**
 * A connection to NATS, with its subscriptions, that comes back after any outage. The client
 * reconnects by itself, but closes for good when its password is refused twice, and is then
 * replaced. Thread-safe; its methods can block.
 */
public final class NatsLink {
  private static final Logger LOG = LogManager.getLogger(NatsLink.class);
  private static final long REPLACE_PERIOD_MS = 1000;

  private final ScheduledExecutorService replacer =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("nats-replacer", true));
  private final Map<String, MessageHandler> handlers = new ConcurrentHashMap<>();
  private final Options.Builder options;
  private final Troubles troubles;
  private volatile Connection connection;
  private volatile Dispatcher dispatcher;
  private volatile long droppedEarlier;

  private NatsLink(Options.Builder options, Troubles troubles, Connection connection) {
    this.options = options;
    this.troubles = troubles;
    this.connection = connection;
    dispatcher = connection.createDispatcher(this::onMessage);
  }

  /**
   * Fails if NATS cannot be reached now, with a message for the user that has no password.
   *
   * @param troubleLevel how outages are logged
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The task catches its own failures.
  public static NatsLink open(String url, Options.Builder options, Level troubleLevel)
      throws IOException, InterruptedException {
    Troubles troubles = new Troubles(troubleLevel);
    try {
      options
          .server(url)
          // Other modes put an address in place of the name that the certificate must have.
          .hostnameResolveMode(Options.HostnameResolveMode.HappyEyeballs)
          .dataPortType(NameCheckingPort.class.getName())
          .connectionTimeout(Duration.ofSeconds(5))
          .maxReconnects(-1)
          .reconnectWait(Duration.ofMillis(250))
          .errorListener(troubles)
          .connectionListener(troubles);
    } catch (IllegalArgumentException e) {
      // The client's message has the whole URL.
      throw new IOException(Urls.withoutSecrets(url) + ": that is not a NATS URL");
    }
    try {
      NatsLink link = new NatsLink(options, troubles, Nats.connect(options.build()));
      link.replacer.scheduleWithFixedDelay(
          link::replaceIfClosed, REPLACE_PERIOD_MS, REPLACE_PERIOD_MS, TimeUnit.MILLISECONDS);
      return link;
    } catch (IOException | IllegalArgumentException | IllegalStateException e) {
      String latest = troubles.latest;
      String cause =
          e instanceof AuthenticationException || latest == null ? e.getMessage() : latest;
      throw new IOException(
          Urls.withoutSecrets(url) + ": " + String.valueOf(cause).replaceAll("//\\S*@", "//"));
    }
  }

  /** Ask each time, since it may be replaced. */
  public Connection connection() {
    return connection;
  }

  public boolean isConnected() {
    return connection.getStatus() == Connection.Status.CONNECTED;
  }

  /** Messages that came faster than the handlers took them. */
  public long dropped() {
    return droppedEarlier + dispatcher.getDroppedCount();
  }

  /** The subject has no wildcards. Handlers are called for one message at a time. */
  public synchronized void subscribe(String subject, MessageHandler handler) {
    handlers.put(subject, handler);
    tellServer(() -> dispatcher.subscribe(subject));
  }

  public synchronized void unsubscribe(String subject) {
    handlers.remove(subject);
    tellServer(() -> dispatcher.unsubscribe(subject));
  }

  /** Waits that long for the last messages to reach NATS. */
  public void close(Duration timeout) throws InterruptedException, TimeoutException {
    synchronized (this) {
      replacer.shutdown();
    }
    try (Connection last = connection) {
      last.flush(timeout);
    }
  }

  private void onMessage(Message message) throws InterruptedException {
    MessageHandler handler = handlers.get(message.getSubject());
    if (handler != null) {
      handler.onMessage(message);
    }
  }

  private void tellServer(Runnable change) {
    try {
      change.run();
    } catch (IllegalStateException e) {
      // The replacement of a closed connection subscribes afresh.
      if (connection.getStatus() != Connection.Status.CLOSED) {
        LOG.warn("Reconnecting to renew the subscriptions: {}", e.getMessage());
        reconnect();
      }
    }
  }

  private void reconnect() {
    try {
      connection.forceReconnect();
    } catch (IOException | InterruptedException e) {
      LOG.warn("Cannot reconnect to NATS: {}", e.toString());
    }
  }

  private void replaceIfClosed() {
    if (connection.getStatus() == Connection.Status.CLOSED) {
      try {
        adopt(Nats.connect(options.build()));
      } catch (IOException | InterruptedException | RuntimeException e) {
        LOG.debug("NATS is still away: {}", e.getClass().getName());
      }
    }
  }

  private synchronized void adopt(Connection fresh) throws InterruptedException {
    if (replacer.isShutdown()) {
      fresh.close();
      return;
    }
    droppedEarlier += dispatcher.getDroppedCount();
    dispatcher = fresh.createDispatcher(this::onMessage);
    connection = fresh;
    handlers.keySet().forEach(subject -> tellServer(() -> dispatcher.subscribe(subject)));
    troubles.onBack();
  }

  /** Logs each kind of trouble once, however often the client retries. */
  private static final class Troubles implements ErrorListener, ConnectionListener {
    private static final int MAX_KINDS = 100;

    private final Set<String> logged = ConcurrentHashMap.newKeySet();
    private final Level level;
    private volatile @Nullable String latest;

    Troubles(Level level) {
      this.level = level;
    }

    @Override
    public void errorOccurred(Connection connection, String error) {
      latest = error;
      if (logged.size() < MAX_KINDS && logged.add(error)) {
        LOG.log(level, "NATS: {}", error);
      }
    }

    @Override
    public void exceptionOccurred(Connection connection, Exception failure) {
      errorOccurred(connection, ExceptionUtils.getRootCause(failure).toString());
    }

    @Override
    @SuppressWarnings("deprecation") // It is the one method that a listener must have.
    public void connectionEvent(Connection connection, Events event) {
      if (event == Events.RESUBSCRIBED) {
        onBack();
      }
    }

    void onBack() {
      latest = null;
      logged.clear();
      LOG.info("NATS is back");
    }
  }
}
