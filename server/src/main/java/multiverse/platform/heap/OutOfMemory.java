package multiverse.platform.heap;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.nio.charset.StandardCharsets;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Ends a server whose heap is exhausted. The JVM's own ExitOnOutOfMemoryError would also end one in
 * which a script has asked for too much at once, which harms nothing else.
 */
public final class OutOfMemory {
  private static final Logger LOG = LogManager.getLogger();

  /** As with the JVM's flag. */
  private static final int EXIT_CODE = 3;

  private static final String MESSAGE =
      "Out of memory, so the process ends. Raise -Xmx in JAVA_FLAGS, or look for a script that keeps ever more data";
  private static final byte[] LINE = (MESSAGE + "\n").getBytes(StandardCharsets.UTF_8);
  private static final int BLOCK_BYTES = 64 << 10;
  private static final int RESERVE_BYTES = 2 << 20;
  private static final long MIN_FREE_BYTES =
      Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 16);

  /** Time for a script that has failed to let go of what it took. */
  private static final long SETTLE_MS = 1000;

  /** Room in which to write the last line. Null unless this JVM is a server. */
  private static byte @Nullable [] reserve;

  private OutOfMemory() {}

  /** Call once, in a JVM that is a server and nothing else. */
  public static synchronized void watch() {
    reserve = new byte[RESERVE_BYTES];
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          exitIfCause(failure);
          LOG.error("The thread {} failed", thread.getName(), failure);
        });
    Thread watcher = new Thread(OutOfMemory::awaitExhaustion, "heap-watch");
    watcher.setDaemon(true);
    watcher.start();
  }

  /** For a failure of the server's own code, whose state may now be half changed. */
  public static void exitIfCause(Throwable failure) {
    // Memory for buffers is apart from the heap, and a lack of it costs only a connection.
    if (failure instanceof OutOfMemoryError
        && !String.valueOf(failure.getMessage()).contains("direct")) {
      exit();
    }
  }

  /**
   * Libraries and scripts swallow the error, but the JVM clears every soft reference before it
   * throws one.
   */
  private static void awaitExhaustion() {
    ReferenceQueue<Object> cleared = new ReferenceQueue<>();
    try {
      while (true) {
        SoftReference<Object> canary = new SoftReference<>(new Object(), cleared);
        byte[][] room = new byte[(int) (MIN_FREE_BYTES / BLOCK_BYTES)][];
        // Reading it keeps it from being cleared for its age.
        while (canary.get() != null) {
          cleared.remove(SETTLE_MS);
        }
        Thread.sleep(SETTLE_MS);
        try {
          for (int i = 0; i < room.length; i++) {
            room[i] = new byte[BLOCK_BYTES];
          }
        } finally {
          Reference.reachabilityFence(room);
        }
      }
    } catch (OutOfMemoryError e) {
      exit();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static synchronized void exit() {
    if (reserve == null) {
      return;
    }
    reserve = null;
    try {
      System.err.write(LINE, 0, LINE.length);
      LOG.error(MESSAGE);
    } finally {
      Runtime.getRuntime().halt(EXIT_CODE);
    }
  }
}
