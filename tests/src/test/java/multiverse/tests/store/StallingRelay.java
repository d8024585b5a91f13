package multiverse.tests.store;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Passes connections on to a port, and can stop in the middle of what a client sends. To the server
 * that is a process which was frozen at that very byte.
 */
final class StallingRelay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicLong bytesLeft = new AtomicLong(Long.MAX_VALUE);
  private final CompletableFuture<Void> stalled = new CompletableFuture<>();
  private final CompletableFuture<Void> woken = new CompletableFuture<>();

  StallingRelay(int port) throws IOException {
    threads.submit(
        () -> {
          while (true) {
            Socket client = listener.accept();
            Socket server = new Socket(listener.getInetAddress(), port);
            threads.submit(() -> copy(client, server, bytesLeft));
            threads.submit(() -> copy(server, client, new AtomicLong(Long.MAX_VALUE)));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  /** Completes when clients have sent about that much more. */
  CompletableFuture<Void> stallAfter(long bytes) {
    bytesLeft.set(bytes);
    return stalled;
  }

  void wake() {
    woken.complete(null);
  }

  private Void copy(Socket from, Socket to, AtomicLong allowance) throws IOException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] bytes = new byte[1024];
      for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
        if (allowance.addAndGet(-count) < 0) {
          stalled.complete(null);
          woken.join();
        }
        to.getOutputStream().write(bytes, 0, count);
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    wake();
    listener.close();
    threads.shutdown();
  }
}
