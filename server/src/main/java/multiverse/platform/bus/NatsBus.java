package multiverse.platform.bus;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.nats.client.Message;
import io.nats.client.Options;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import multiverse.nats.NatsLink;
import multiverse.settings.Settings;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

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
  private final NatsLink link;

  private NatsBus(NatsLink link) {
    this.link = link;
  }

  /** Fails if NATS cannot be reached now. A connection that is lost later is retried for ever. */
  public static NatsBus open(String processName, Settings settings)
      throws IOException, InterruptedException {
    Options.Builder options = options(settings).connectionName(processName);
    try {
      return new NatsBus(NatsLink.open(settings.get(BusSettings.URL), options, Level.WARN));
    } catch (IOException e) {
      throw new IOException("cannot join the bus at " + e.getMessage(), e);
    }
  }

  private static Options.Builder options(Settings settings) {
    Options.Builder options =
        Options.builder()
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
            link.connection().publish(subject, message.toByteArray());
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
          if (wanted) {
            link.subscribe(subject, this::onMessage);
          } else {
            link.unsubscribe(subject);
          }
        });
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
                link.close(CLOSE_TIMEOUT);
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
    return link.isConnected();
  }

  @Override
  public long getDropped() {
    return super.getDropped() + link.dropped();
  }
}
