package multiverse.tests.simpleclient;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/** Passes connections on to a port, and cuts the first one that carries a given text. */
final class CuttingRelay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicBoolean hasCut = new AtomicBoolean();
  private final String text;

  CuttingRelay(int port, String text) throws IOException {
    this.text = text;
    threads.submit(
        () -> {
          while (true) {
            Socket client = listener.accept();
            Socket server = new Socket(listener.getInetAddress(), port);
            threads.submit(() -> copy(client, server));
            threads.submit(() -> copy(server, client));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  private Void copy(Socket from, Socket to) throws IOException {
    try (from;
        to) {
      byte[] bytes = new byte[4096];
      for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
        if (new String(bytes, 0, count, ISO_8859_1).contains(text) && !hasCut.getAndSet(true)) {
          break;
        }
        to.getOutputStream().write(bytes, 0, count);
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdown();
  }
}
