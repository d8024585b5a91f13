package multiverse.tests.ops.console;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Forwards one port, as {@code ssh -L} does. */
final class Forwarder implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket();

  Forwarder(InetSocketAddress from, InetSocketAddress to) throws IOException {
    listener.bind(from);
    inBackground(
        () -> {
          while (true) {
            Socket near = listener.accept();
            Socket far = new Socket(to.getAddress(), to.getPort());
            inBackground(() -> copy(near, far));
            inBackground(() -> copy(far, near));
          }
        });
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void copy(Socket from, Socket to) throws IOException {
    try (from;
        to) {
      from.getInputStream().transferTo(to.getOutputStream());
    }
  }

  private static void inBackground(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException e) {
                // One end has closed.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
