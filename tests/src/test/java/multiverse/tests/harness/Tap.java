package multiverse.tests.harness;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.output.TeeOutputStream;

/** Passes connections on to a port on loopback, and keeps what the clients sent. */
public final class Tap implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final ByteArrayOutputStream sent = new ByteArrayOutputStream();

  public Tap(int port) throws IOException {
    new Thread(() -> accept(port), "tap").start();
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** One character for each byte. */
  public String sent() {
    return sent.toString(StandardCharsets.ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void accept(int port) {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
        copy(client, server, sent);
        copy(server, client, OutputStream.nullOutputStream());
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private static void copy(Socket from, Socket to, OutputStream record) {
    new Thread(
            () -> {
              try (from;
                  to) {
                from.getInputStream().transferTo(new TeeOutputStream(record, to.getOutputStream()));
              } catch (IOException closed) {
                // One side has left, and the other goes with it.
              }
            },
            "tap")
        .start();
  }
}
