package multiverse.ops.console;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.rmi.server.RMIServerSocketFactory;
import java.util.ArrayList;
import java.util.List;
import multiverse.platform.role.NamedCounters;
import multiverse.protocol.Reason;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.output.ProxyOutputStream;

/**
 * Limits what RMI does not: it gives each connection a thread, and reads a string of any length
 * before it asks for a password.
 */
record JmxSockets(InetAddress address, NamedCounters refusals) implements RMIServerSocketFactory {
  static final int MAX_CONNECTIONS = 32;
  static final int MAX_CALL_BYTES = 256 * 1024;

  @Override
  public ServerSocket createServerSocket(int port) throws IOException {
    return new ServerSocket(port, MAX_CONNECTIONS, address) {
      private final List<Socket> open = new ArrayList<>();

      @Override
      public Socket accept() throws IOException {
        while (true) {
          Socket socket = new LimitedSocket(refusals);
          implAccept(socket);
          open.removeIf(Socket::isClosed);
          if (open.size() < MAX_CONNECTIONS) {
            open.add(socket);
            return socket;
          }
          refusals.add(Reason.UNAVAILABLE);
          socket.close();
        }
      }
    };
  }

  /** One thread serves it. A call ends where its answer begins. */
  private static final class LimitedSocket extends Socket {
    private final NamedCounters refusals;
    private long callBytes;

    LimitedSocket(NamedCounters refusals) {
      this.refusals = refusals;
    }

    @Override
    public InputStream getInputStream() throws IOException {
      return new ProxyInputStream(super.getInputStream()) {
        @Override
        protected void afterRead(int bytes) throws IOException {
          callBytes += bytes;
          if (callBytes > MAX_CALL_BYTES) {
            refusals.add(Reason.BAD_FRAME);
            LimitedSocket.this.close();
            throw new IOException("a call has at most " + MAX_CALL_BYTES + " bytes");
          }
        }
      };
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
      return new ProxyOutputStream(super.getOutputStream()) {
        @Override
        protected void beforeWrite(int bytes) {
          callBytes = 0;
        }
      };
    }
  }
}
