package multiverse.bus;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.nats.client.AuthenticationException;
import io.nats.client.Connection;
import io.nats.client.ConnectionListener;
import io.nats.client.Dispatcher;
import io.nats.client.ErrorListener;
import io.nats.client.Message;
import io.nats.client.Nats;
import io.nats.client.Options;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import multiverse.settings.Settings;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The bus of a cluster. The process subscribes to a subject once, and parses a message once,
 * however many of its loops listen. The NATS client can block, so one thread of ours makes every
 * call to it.
 */
public final class NatsBus extends Broker {
  private static final Logger LOG = LogManager.getLogger(NatsBus.class);
  private static final int MAX_QUEUED_BYTES = 32 * 1024 * 1024;
  private static final int BYTES_PER_QUEUE_ENTRY = 128;
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

  private final ExecutorService sender =
      Executors.newSingleThreadExecutor(
          new ThreadFactoryBuilder().setNameFormat("bus-sender").setDaemon(true).build());
  private final AtomicLong queuedBytes = new AtomicLong();
  private final LongAdder bytesSent = new LongAdder();
  private final LongAdder bytesReceived = new LongAdder();
  private final Connection connection;
  private final Dispatcher dispatcher;

  private NatsBus(Connection connection) {
    this.connection = connection;
    dispatcher = connection.createDispatcher(this::onMessage);
  }

  /** Fails if NATS cannot be reached now. A connection that is lost later is retried for ever. */
  public static NatsBus open(String processName, Settings settings)
      throws IOException, InterruptedException {
    Troubles troubles = new Troubles();
    try {
      return new NatsBus(
          Nats.connect(
              options(settings)
                  .connectionName(processName)
                  .errorListener(troubles)
                  .connectionListener(troubles)
                  .build()));
    } catch (IOException | IllegalArgumentException | IllegalStateException e) {
      String withoutCredentials = settings.get(BusSettings.URL).replaceAll("[^/,]*@", "");
      throw new IOException(
          "cannot join the bus at "
              + withoutCredentials
              + ": "
              + (e instanceof AuthenticationException || troubles.latest == null
                  ? e.getMessage()
                  : troubles.latest),
          e);
    }
  }

  private static Options.Builder options(Settings settings) {
    Options.Builder options =
        Options.builder()
            .server(settings.get(BusSettings.URL))
            // A certificate names the host, not its addresses.
            .noResolveHostnames()
            .connectionTimeout(Duration.ofSeconds(5))
            .maxReconnects(-1)
            .reconnectWait(Duration.ofMillis(250))
            // Roles resend what matters, so nothing stale is kept through an outage.
            .reconnectBufferSize(0)
            // The client limits its queue by count alone, so the bulk waits in ours.
            .maxMessagesInOutgoingQueue(256)
            .socketWriteTimeout(Duration.ofSeconds(10))
            .pingInterval(Duration.ofSeconds(2))
            .maxPingsOut(3);
    if (settings.isSet(BusSettings.USER)) {
      options.userInfo(settings.get(BusSettings.USER), settings.get(BusSettings.PASSWORD));
    }
    if (settings.isSet(BusSettings.CREDENTIALS_FILE)) {
      options.credentialPath(settings.get(BusSettings.CREDENTIALS_FILE));
    }
    if (settings.isSet(BusSettings.TRUSTSTORE)) {
      options
          .truststorePath(settings.get(BusSettings.TRUSTSTORE))
          .truststorePassword(settings.get(BusSettings.TRUSTSTORE_PASSWORD).toCharArray());
    }
    if (settings.isSet(BusSettings.KEYSTORE)) {
      options
          .keystorePath(settings.get(BusSettings.KEYSTORE))
          .keystorePassword(settings.get(BusSettings.KEYSTORE_PASSWORD).toCharArray());
    }
    return options;
  }

  @Override
  void carry(String subject, MessageLite message) {
    int costBytes = message.getSerializedSize() + BYTES_PER_QUEUE_ENTRY;
    if (queuedBytes.get() + costBytes > MAX_QUEUED_BYTES) {
      countDrop(subject, "the queue for NATS is full");
      return;
    }
    queuedBytes.addAndGet(costBytes);
    sender.execute(
        () -> {
          queuedBytes.addAndGet(-costBytes);
          if (!isConnected()) {
            countDrop(subject, "NATS is away");
            return;
          }
          try {
            connection.publish(subject, message.toByteArray());
            bytesSent.add(message.getSerializedSize());
          } catch (IllegalStateException | IllegalArgumentException e) {
            countDrop(subject, String.valueOf(e.getMessage()));
          }
        });
  }

  @Override
  void onInterest(String subject, boolean wanted) {
    sender.execute(
        () -> {
          try {
            if (wanted) {
              dispatcher.subscribe(subject);
            } else {
              dispatcher.unsubscribe(subject);
            }
          } catch (IllegalStateException e) {
            LOG.warn("Reconnecting to renew the subscriptions: {}", e.getMessage());
            reconnect();
          }
        });
  }

  private void reconnect() {
    try {
      connection.forceReconnect();
    } catch (IOException | InterruptedException e) {
      LOG.warn("Cannot reconnect to NATS: {}", e.toString());
    }
  }

  private void onMessage(Message received) {
    bytesReceived.add(received.getData().length);
    Parser<? extends MessageLite> parser = parserOf(received.getSubject());
    if (parser != null) {
      try {
        deliver(received.getSubject(), parser.parseFrom(received.getData()));
      } catch (InvalidProtocolBufferException e) {
        countDrop(received.getSubject(), "malformed: " + e.getMessage());
      }
    }
  }

  @Override
  public void close() {
    try {
      sender
          .submit(
              () -> {
                try (connection) {
                  connection.flush(CLOSE_TIMEOUT);
                }
                return true;
              })
          .get(CLOSE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      LOG.warn("The last messages may not have reached NATS: {}", e.toString());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public boolean isConnected() {
    return connection.getStatus() == Connection.Status.CONNECTED;
  }

  @Override
  public long getDropped() {
    return super.getDropped() + dispatcher.getDroppedCount();
  }

  @Override
  public long getBytesSent() {
    return bytesSent.sum();
  }

  @Override
  public long getBytesReceived() {
    return bytesReceived.sum();
  }

  /** Logs each kind of trouble once, however often the client retries. */
  private static final class Troubles implements ErrorListener, ConnectionListener {
    private volatile @Nullable String latest;

    @Override
    public void errorOccurred(Connection connection, String error) {
      if (!error.equals(latest)) {
        latest = error;
        LOG.warn("NATS: {}", error);
      }
    }

    @Override
    public void exceptionOccurred(Connection connection, Exception failure) {
      errorOccurred(connection, Throwables.getRootCause(failure).toString());
    }

    @Override
    public void connectionEvent(Connection connection, Events event) {
      if (event == Events.RESUBSCRIBED) {
        latest = null;
        LOG.info("NATS is back");
      }
    }
  }
}
