package multiverse.edge.transport;

import io.netty.channel.Channel;
import io.netty.handler.codec.quic.QuicSslContext;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.File;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import multiverse.edge.link.Transport;
import multiverse.metrics.Metric;
import multiverse.net.QuicBytes;
import multiverse.platform.role.NamedCounters;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Holds a process's certificate, follows its renewals, and puts TLS in front of ports. Nothing is
 * loaded until a port needs it. Thread-safe.
 */
public final class Encryption {
  private static final Logger LOG = LogManager.getLogger(Encryption.class);
  private static final long RENEWAL_CHECK_S = 2;
  private static final long CLOSE_WAIT_MS = 100;

  static {
    // Each would cost a signature that no limit counts. The JDK reads this at its first handshake.
    System.setProperty("jdk.tls.rejectClientInitiatedRenegotiation", "true");
  }

  /** Completed, as {@code tls} or {@code quic}. */
  @Metric final NamedCounters handshakesByTransport = new NamedCounters();

  /** Connections that ended, and QUIC packets that were dropped, before a handshake was done. */
  @Metric final NamedCounters failedHandshakesByCause = new NamedCounters();

  private final Settings settings;
  private final boolean hasCertificate;

  /** Signatures take milliseconds each, which a storm of logins must not take from the players. */
  private final ScheduledExecutorService workers =
      Executors.newScheduledThreadPool(
          Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
          new DefaultThreadFactory("handshake", true));

  private volatile @Nullable Identity identity;
  private volatile @Nullable SslContext tls;
  private volatile @Nullable QuicSslContext quic;
  private List<Long> fileTimes = List.of();

  public Encryption(Settings settings) {
    this.settings = settings;
    hasCertificate = TransportSettings.usesTls(settings);
  }

  /**
   * Wraps what takes a port's connections, so that they speak TLS if there is a certificate. They
   * are passed on at once, so the role's limits on time and number cover the handshake too.
   */
  public Consumer<Channel> secure(Consumer<Channel> onAccept) {
    if (!hasCertificate) {
      return onAccept;
    }
    readCertificateOnce();
    return channel -> {
      SslHandler handler = Objects.requireNonNull(tls).newHandler(channel.alloc(), workers);
      handler.setHandshakeTimeoutMillis(0);
      handler.setCloseNotifyFlushTimeoutMillis(CLOSE_WAIT_MS);
      ClearTextGuard guard = new ClearTextGuard();
      handler
          .handshakeFuture()
          .addListener(
              done -> {
                if (done.isSuccess()) {
                  handshakesByTransport.add("tls");
                } else if (guard.hasRefused()) {
                  failedHandshakesByCause.add("clear_text");
                } else {
                  failedHandshakesByCause.add(
                      done.cause() instanceof SSLException ? "tls_error" : "tls_unfinished");
                }
              });
      channel.pipeline().addLast(guard, handler);
      channel.attr(ChannelLink.TRANSPORT).set(Transport.TLS);
      channel.attr(ChannelLink.CERTIFIED).set(true);
      onAccept.accept(channel);
    };
  }

  /** Until the certificate expires; 0 without one. */
  @Metric
  public double getCertificateSecondsLeft() {
    Identity current = identity;
    return current == null ? 0 : Duration.between(Instant.now(), current.expiry()).toSeconds();
  }

  boolean hasCertificate() {
    return hasCertificate;
  }

  Executor workers() {
    return workers;
  }

  /** Takes most of a second the first time. */
  synchronized void prepareQuic() {
    if (quic == null) {
      quic = quicContext(hasCertificate ? readCertificateOnce() : Identity.throwaway());
    }
  }

  QuicSslContext quic() {
    return Objects.requireNonNull(quic);
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private synchronized Identity readCertificateOnce() {
    if (identity == null) {
      readCertificate();
      workers.scheduleWithFixedDelay(
          this::followRenewal, RENEWAL_CHECK_S, RENEWAL_CHECK_S, TimeUnit.SECONDS);
    }
    return Objects.requireNonNull(identity);
  }

  private synchronized void followRenewal() {
    try {
      if (!fileTimes.equals(readFileTimes())) {
        readCertificate();
      }
    } catch (RuntimeException e) {
      LOG.warn("Keeping {}: {}", identity, e.getMessage());
    }
  }

  private void readCertificate() {
    fileTimes = readFileTimes();
    Identity read = Identity.read(settings);
    try {
      tls = SslContextBuilder.forServer(read.key(), read.chain()).build();
    } catch (SSLException e) {
      throw new SettingException("cannot use " + read + ": " + e.getMessage());
    }
    if (quic != null) {
      quic = quicContext(read);
    }
    identity = read;
    if (read.expiry().isBefore(Instant.now())) {
      LOG.warn("Clients will refuse {}", read);
    } else {
      LOG.info("Using {}", read);
    }
  }

  private List<Long> readFileTimes() {
    return List.of(
        new File(settings.get(TransportSettings.CERTIFICATE)).lastModified(),
        new File(settings.get(Identity.keyFile(settings))).lastModified());
  }

  private static QuicSslContext quicContext(Identity identity) {
    return QuicSslContextBuilder.forServer(
            identity.key(), null, identity.chain().toArray(X509Certificate[]::new))
        .applicationProtocols(QuicBytes.PROTOCOL)
        // What comes before the handshake's end can be replayed.
        .earlyData(false)
        .build();
  }
}
