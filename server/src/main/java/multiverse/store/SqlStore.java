package multiverse.store;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import multiverse.metrics.Metric;
import multiverse.platform.heap.OutOfMemory;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;

/** Runs calls in order on one thread, and commits those that queued up together. */
public final class SqlStore implements Store, AutoCloseable {
  static final int QUEUE_CAPACITY = 50_000;

  private static final Logger LOG = LogManager.getLogger(SqlStore.class);

  /** Other processes wait while a group runs, so it is kept short. */
  private static final int MAX_GROUP_CALLS = 128;

  private static final int MAX_RETRIES = 3;

  private static final long PROBE_PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** More than a usual transaction, since a disk that is all but full still takes small ones. */
  private static final int PROBE_BYTES = 256 * 1024;

  private record Totals(long calls, long nanos) {
    Totals plus(Totals other) {
      return new Totals(calls + other.calls, nanos + other.nanos);
    }
  }

  private final Database database;
  private final BlockingQueue<Call<?>> queue = new LinkedBlockingQueue<>(QUEUE_CAPACITY);
  private final Thread writer = new Thread(this::write, "store");
  private final Map<String, Totals> totalsByName = new ConcurrentHashMap<>();

  /** Transactions; each commits a group of calls. */
  @Metric private final LongAdder commits = new LongAdder();

  private final LongAdder busyNanos = new LongAdder();
  @Metric private final LongAdder failedCalls = new LongAdder();

  /** Calls that found the queue full. */
  @Metric private final LongAdder refusedCalls = new LongAdder();

  private final ThreadPoolExecutor reader =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(QUEUE_CAPACITY),
          daemon("store-read"));
  private final Syncer syncer;
  private final Availability availability = new Availability();
  private volatile boolean closed;
  private long probedNanos = System.nanoTime();

  /** Takes over the database. */
  public SqlStore(Database database) {
    this.database = database;
    syncer = new Syncer(this::sync);
    writer.setDaemon(true);
    writer.start();
  }

  @Override
  public <T> CompletableFuture<T> submit(String callName, Function<Handle, T> work) {
    Call<T> call = new Call<>(callName, work);
    if (closed || !queue.offer(call)) {
      refusedCalls.increment();
      call.future.completeExceptionally(
          new RejectedExecutionException(
              closed ? "the store is closed" : "the store's queue is full"));
    }
    return call.future;
  }

  @Override
  public <T> CompletableFuture<T> submitDurably(String callName, Function<Handle, T> work) {
    return submit(callName, work).thenCompose(result -> syncer.next().thenApply(synced -> result));
  }

  @Override
  public <T> CompletableFuture<T> read(String callName, Function<Handle, T> work) {
    Call<T> call = new Call<>(callName, work);
    try {
      reader.execute(new Read(call));
    } catch (RejectedExecutionException e) {
      refusedCalls.increment();
      call.future.completeExceptionally(e);
    }
    return call.future;
  }

  static ThreadFactory daemon(String name) {
    return new ThreadFactoryBuilder().setNameFormat(name).setDaemon(true).build();
  }

  /** Waits for the calls that are queued. */
  @Override
  public void close() {
    closed = true;
    Uninterruptibles.joinUninterruptibly(writer);
    for (ExecutorService helper : List.of(reader, syncer.thread)) {
      helper.shutdown();
      Uninterruptibles.awaitTerminationUninterruptibly(helper);
    }
    database.close();
  }

  private void write() {
    while (!closed || !queue.isEmpty()) {
      List<Call<?>> group = nextGroup();
      long startNanos = System.nanoTime();
      try {
        commit(group, MAX_RETRIES);
      } catch (RuntimeException e) {
        availability.onUnreachable(e);
        // Otherwise each later group would sit through a timeout of its own.
        queue.drainTo(group);
        group.forEach(call -> call.fail(e));
      }
      busyNanos.add(System.nanoTime() - startNanos);
      if (!closed && !isAvailable() && System.nanoTime() - probedNanos > PROBE_PERIOD_NANOS) {
        probe();
        probedNanos = System.nanoTime();
      }
    }
  }

  private List<Call<?>> nextGroup() {
    List<Call<?>> group = new ArrayList<>();
    try {
      Call<?> first = queue.poll(100, TimeUnit.MILLISECONDS);
      if (first != null) {
        group.add(first);
        queue.drainTo(group, MAX_GROUP_CALLS - 1);
      }
    } catch (InterruptedException e) {
      closed = true;
    }
    return group;
  }

  /** Throws only if no transaction can be begun. */
  private void commit(List<Call<?>> group, int retriesLeft) {
    if (group.isEmpty()) {
      return;
    }
    Database.Transaction transaction = begin(group.size());
    List<Runnable> completions = new ArrayList<>();
    try (transaction) {
      for (Call<?> call : group) {
        completions.add(call.run(transaction.handle()));
      }
      transaction.commit();
    } catch (RuntimeException | Error e) {
      OutOfMemory.exitIfCause(e);
      recover(group, completions.size(), e, retriesLeft);
      return;
    }
    commits.increment();
    completions.forEach(Runnable::run);
  }

  private Database.Transaction begin(int calls) {
    Database.Transaction transaction;
    try {
      transaction = database.begin(calls);
    } catch (RuntimeException e) {
      if (!SqlFaults.isPassing(e) || !availability.isReachable()) {
        throw e;
      }
      // The connection had died in the pool, which now opens another.
      transaction = database.begin(calls);
    }
    availability.onReached();
    return transaction;
  }

  private void recover(List<Call<?>> group, int failedIndex, Throwable failure, int retriesLeft) {
    boolean readOnly = SqlFaults.isReadOnly(failure);
    if (readOnly) {
      database.dropConnections();
    } else if (SqlFaults.isOfStorage(failure)) {
      availability.onUnwritable(failure);
    }
    if (failedIndex == group.size()) {
      // The commit itself failed, and may yet have taken effect: running again could double it.
      LOG.error("A commit failed: {}", Throwables.getRootCause(failure).toString());
      group.forEach(call -> call.fail(failure));
    } else if (group.size() > 1) {
      commit(group.subList(0, failedIndex), MAX_RETRIES);
      commit(group.subList(failedIndex, failedIndex + 1), MAX_RETRIES);
      commit(group.subList(failedIndex + 1, group.size()), MAX_RETRIES);
    } else if (retriesLeft > 0 && (readOnly || SqlFaults.isPassing(failure))) {
      commit(group, retriesLeft - 1);
    } else {
      if (readOnly) {
        availability.onUnwritable(failure);
      }
      LOG.warn(
          "The call {} failed: {}", group.get(0).name, Throwables.getRootCause(failure).toString());
      group.get(0).fail(failure);
    }
  }

  /** Finds out whether a trouble is over. There may be no calls, or only ones that read. */
  private void probe() {
    if (!availability.isReachable() && !queue.isEmpty()) {
      return;
    }
    try (Database.Transaction transaction = begin(1)) {
      if (!availability.isWritable()) {
        // Random, or PostgreSQL would compress it.
        byte[] filler = new byte[PROBE_BYTES];
        ThreadLocalRandom.current().nextBytes(filler);
        transaction.handle().execute("DELETE FROM write_probe");
        transaction.handle().execute("INSERT INTO write_probe VALUES (?)", (Object) filler);
        transaction.commit();
        database.sync();
        availability.onWritten();
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("The database is not back: {}", Throwables.getRootCause(e).toString());
      if (SqlFaults.isReadOnly(e)) {
        database.dropConnections();
      }
    }
  }

  private void sync() throws IOException {
    try {
      database.sync();
    } catch (IOException e) {
      availability.onUnwritable(e);
      throw e;
    }
  }

  /** False while the database cannot be reached, or takes no writes. */
  @Metric
  public boolean isAvailable() {
    return trouble().isEmpty();
  }

  /** Why the database cannot be used now, for a person to read. */
  public Optional<String> trouble() {
    return availability.trouble();
  }

  @Metric
  public long getCalls() {
    return totalsByName.values().stream().mapToLong(Totals::calls).sum();
  }

  @Metric
  public Map<String, Long> getCallsByName() {
    return new TreeMap<>(Maps.transformValues(totalsByName, Totals::calls));
  }

  /** Time spent running the calls, without waiting or committing. */
  @Metric
  public Map<String, Long> getMicrosByName() {
    return new TreeMap<>(Maps.transformValues(totalsByName, totals -> totals.nanos / 1000));
  }

  /** Time spent in transactions, with waiting for locks and committing. */
  @Metric
  public long getBusyMicros() {
    return busyNanos.sum() / 1000;
  }

  @Metric
  public int getQueueDepth() {
    return queue.size() + reader.getQueue().size();
  }

  /** Waits for the disk; each makes a group of changes durable. */
  @Metric
  public long getSyncs() {
    return syncer.syncs.sum();
  }

  @Metric
  public long getSyncMicros() {
    return syncer.nanos.sum() / 1000;
  }

  private final class Read implements Runnable {
    private final Call<?> call;

    Read(Call<?> call) {
      this.call = call;
    }

    @Override
    public void run() {
      try (Handle handle = database.openToRead()) {
        call.run(handle).run();
      } catch (ConnectionException e) {
        // Otherwise each later read would sit through a timeout of its own.
        List<Runnable> reads = new ArrayList<>(List.of(this));
        reader.getQueue().drainTo(reads);
        reads.forEach(read -> ((Read) read).call.fail(e));
      } catch (RuntimeException e) {
        LOG.warn("The read {} failed: {}", call.name, Throwables.getRootCause(e).toString());
        call.fail(e);
      }
    }
  }

  private final class Call<T> {
    private final String name;
    private final Function<Handle, T> work;
    private final CompletableFuture<T> future = new CompletableFuture<>();

    Call(String name, Function<Handle, T> work) {
      this.name = name;
      this.work = work;
    }

    /** Returns what to do once the work is committed. */
    Runnable run(Handle handle) {
      long startNanos = System.nanoTime();
      T result = work.apply(handle);
      Totals totals = new Totals(1, System.nanoTime() - startNanos);
      return () -> {
        totalsByName.merge(name, totals, Totals::plus);
        future.complete(result);
      };
    }

    void fail(Throwable cause) {
      if (!future.isDone()) {
        failedCalls.increment();
        future.completeExceptionally(cause);
      }
    }
  }
}
