package multiverse.tests.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Finds free ports below the range that the kernel gives to outgoing connections. */
public final class Ports {
  /** Each of the JVMs that run tests side by side has a range of its own. */
  private static final AtomicInteger NEXT =
      new AtomicInteger(17_000 + 4000 * Integer.getInteger("fork", 1) + new Random().nextInt(3000));

  private Ports() {}

  public static int free() {
    return freeRun(1);
  }

  /** The first of this many consecutive free ports. */
  public static int freeRun(int count) {
    while (true) {
      int first = NEXT.getAndAdd(count);
      if (IntStream.range(first, first + count).allMatch(Ports::isFree)) {
        return first;
      }
    }
  }

  public static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }
}
