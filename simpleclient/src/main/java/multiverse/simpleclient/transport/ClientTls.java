package multiverse.simpleclient.transport;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.codec.quic.QuicException;
import io.netty.handler.codec.quic.QuicSslContext;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeTimeoutException;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import multiverse.net.QuicBytes;
import org.apache.commons.lang3.Validate;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** How clients check a server's certificate: who must vouch for it, and for which name. */
public final class ClientTls {
  private static final String CHECK_HOST_NAME = "HTTPS";

  private final @Nullable File authorities;
  private final String serverName;
  private final SslContext context;

  /**
   * @param authorities a PEM file of the certificates to trust, or null for the JDK's
   * @param serverName the name to expect, or empty for the host that is connected to
   */
  public ClientTls(@Nullable Path authorities, String serverName) {
    Validate.isTrue(
        authorities == null || Files.isRegularFile(authorities), "%s: no such file", authorities);
    this.authorities = authorities == null ? null : authorities.toFile();
    this.serverName = serverName;
    try {
      context =
          SslContextBuilder.forClient()
              .trustManager(this.authorities)
              .endpointIdentificationAlgorithm(CHECK_HOST_NAME)
              .build();
    } catch (SSLException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          authorities + " must hold -----BEGIN CERTIFICATE----- blocks, in ASCII or UTF-8", e);
    }
  }

  SslHandler newHandler(ByteBufAllocator allocator, InetSocketAddress server) {
    SslHandler handler = context.newHandler(allocator, nameOf(server), server.getPort());
    handler.setHandshakeTimeoutMillis(Transport.HANDSHAKE_TIMEOUT_MS);
    return handler;
  }

  QuicSslContext newQuicContext() {
    QuicSslContextBuilder builder =
        QuicSslContextBuilder.forClient()
            .endpointIdentificationAlgorithm(CHECK_HOST_NAME)
            .applicationProtocols(QuicBytes.PROTOCOL);
    return (authorities == null ? builder : builder.trustManager(authorities)).build();
  }

  String nameOf(InetSocketAddress server) {
    return serverName.isEmpty() ? server.getHostString() : serverName;
  }

  /** Puts a failed handshake into words. An SSLException tells bots not to try again. */
  Throwable explain(Throwable failure, InetSocketAddress server) {
    if (failure instanceof NotSslRecordException) {
      return new SSLException("the server does not speak TLS on this port");
    }
    if (failure instanceof SslHandshakeTimeoutException) {
      return new IOException("the TLS handshake was not answered");
    }
    return failure instanceof SSLHandshakeException
        ? new SSLException(
            "cannot verify the server as %s (see --tls-ca and --tls-name): %s"
                .formatted(nameOf(server), whyUnverified(failure)))
        : failure;
  }

  /** QUIC's library does not pass on which check failed. */
  private static @Nullable String whyUnverified(Throwable failure) {
    Throwable root = ExceptionUtils.getRootCause(failure);
    return root instanceof QuicException
        ? "its certificate has an unknown authority or another name, or has expired"
        : root.getMessage();
  }
}
