package multiverse.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import org.apache.logging.log4j.LogManager;

/**
 * Waits for the disk on a thread of its own, once for all who came while it last waited. So no lock
 * of the database is held meanwhile, and calls that need no such promise pay nothing for it.
 */
final class Syncer {
  /** Puts all that is committed beyond the reach of a power cut. */
  @FunctionalInterface
  interface Disk {
    void sync() throws IOException;
  }

  final LongAdder syncs = new LongAdder();
  final LongAdder nanos = new LongAdder();
  final ExecutorService thread = Executors.newSingleThreadExecutor(SqlStore.daemon("store-sync"));

  private final Queue<CompletableFuture<Void>> waiting = new ConcurrentLinkedQueue<>();
  private final Disk disk;

  Syncer(Disk disk) {
    this.disk = disk;
  }

  /** Completes after a sync that began after this call. */
  CompletableFuture<Void> next() {
    CompletableFuture<Void> synced = new CompletableFuture<>();
    waiting.add(synced);
    thread.execute(this::sync);
    return synced;
  }

  private void sync() {
    List<CompletableFuture<Void>> group = new ArrayList<>();
    while (!waiting.isEmpty()) {
      group.add(waiting.remove());
    }
    if (group.isEmpty()) {
      return;
    }
    long startNanos = System.nanoTime();
    try {
      disk.sync();
      syncs.increment();
      nanos.add(System.nanoTime() - startNanos);
      group.forEach(synced -> synced.complete(null));
    } catch (IOException e) {
      LogManager.getLogger().error("The disk did not confirm a commit: {}", e.toString());
      group.forEach(synced -> synced.completeExceptionally(e));
    }
  }
}
