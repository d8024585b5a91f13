package multiverse.game.accounts;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import multiverse.edge.transport.TransportSettings;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.WorldAccess;
import multiverse.settings.Settings;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import multiverse.wire.WireException;

/**
 * Opens a connection for each request, with a thread for each world so that none holds another up.
 * It speaks TLS if the master's own clients do, since they use one setting for both. The world's
 * certificate is not checked, as it may come from any authority: {@link DeliveryCipher} protects
 * what is sent and what is answered.
 */
public final class WorldSockets implements WorldLinks {
  private static final int TIMEOUT_MS = 5000;
  private static final int MAX_ANSWER_BYTES = 4096;

  private final Executor executor;
  private final SocketFactory sockets;

  public WorldSockets(Settings settings) {
    int worlds = settings.get(AccountSettings.MASTER_WORLDS).logins().size();
    executor = IdlingThreads.pool("worlds", Math.max(1, worlds));
    sockets =
        TransportSettings.usesTls(settings) || settings.get(RoleSettings.TLS_TERMINATOR)
            ? tlsSockets()
            : SocketFactory.getDefault();
  }

  @Override
  public CompletableFuture<MessageLite> ask(WorldAccess.Login login, MessageLite request) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (Socket socket = sockets.createSocket()) {
            socket.connect(new InetSocketAddress(login.getHost(), login.getPort()), TIMEOUT_MS);
            socket.setSoTimeout(TIMEOUT_MS);
            socket.getOutputStream().write(Frames.toBytes(request));
            return readFrame(socket.getInputStream());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        executor);
  }

  private static MessageLite readFrame(InputStream in) throws IOException {
    ByteBuf bytes =
        Unpooled.wrappedBuffer(new byte[MAX_ANSWER_BYTES + Frames.MAX_HEADER_BYTES]).clear();
    List<MessageLite> answers = new ArrayList<>();
    Frames.Receiver receiver =
        (number, payload, frameBytes) -> {
          MessageType type = MessageType.withNumber(number);
          if (type == null) {
            throw new WireException("the answer has the unknown type " + number);
          }
          answers.add(type.parse(payload));
        };
    while (!Frames.read(bytes, MAX_ANSWER_BYTES, receiver)) {
      if (bytes.writeBytes(in, bytes.writableBytes()) < 0) {
        throw new EOFException("the connection was closed");
      }
    }
    return answers.get(0);
  }

  private static SocketFactory tlsSockets() {
    try {
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, InsecureTrustManagerFactory.INSTANCE.getTrustManagers(), null);
      return tls.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java has no TLS", e);
    }
  }
}
