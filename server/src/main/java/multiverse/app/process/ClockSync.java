package multiverse.app.process;

import java.util.concurrent.CompletableFuture;
import multiverse.cluster.messages.TimeReply;
import multiverse.cluster.messages.TimeRequest;
import multiverse.platform.bus.Bus;
import multiverse.platform.bus.Topic;
import multiverse.platform.role.Loop;
import multiverse.time.SyncedClock;

/**
 * Keeps a process on the cluster's time. It follows processes that are older than itself, so a
 * newcomer's wall clock counts for nothing. Among those that started together, the latest clock
 * wins.
 */
final class ClockSync {
  private static final Topic<TimeRequest> REQUESTS = new Topic<>("time", TimeRequest.parser());
  private static final long JOINING_PERIOD_MS = 50;
  private static final long PERIOD_MS = 3000;
  private static final long SAME_AGE_MS = 1000;
  private static final long MAX_ROUND_TRIP_NANOS = 250_000_000;
  private static final int TRIPS_TO_JOIN = 5;

  /** Unanswered for this long, a process takes itself for the first. */
  private static final int REQUESTS_TO_FOUND = 25;

  private final Loop loop;
  private final Bus bus;
  private final SyncedClock clock;
  private final long id;
  private final long startNanos;
  private final CompletableFuture<Void> joined = new CompletableFuture<>();
  private int requests;
  private int trips;
  private boolean heardElder;

  /** {@code id} is unique in the cluster, and {@code bus} delivers on {@code loop}. */
  ClockSync(Loop loop, Bus bus, SyncedClock clock, long id) {
    this.loop = loop;
    this.bus = bus;
    this.clock = clock;
    this.id = id;
    startNanos = loop.nanoTime();
  }

  /** Completes when the clock can be trusted. */
  CompletableFuture<Void> start() {
    loop.execute(
        () -> {
          bus.subscribe(REQUESTS, this::answer);
          bus.subscribe(replies(id), this::hear);
          ask();
        });
    return joined;
  }

  private void ask() {
    if (!joined.isDone()
        && (heardElder ? trips >= TRIPS_TO_JOIN : requests++ >= REQUESTS_TO_FOUND)) {
      joined.complete(null);
    }
    bus.publish(
        REQUESTS,
        TimeRequest.newBuilder()
            .setAsker(id)
            .setAgeMs(ageMs())
            .setSentNanos(loop.nanoTime())
            .build());
    loop.schedule(joined.isDone() ? PERIOD_MS : JOINING_PERIOD_MS, this::ask);
  }

  private void answer(TimeRequest request) {
    long olderByMs = ageMs() - request.getAgeMs();
    if (request.getAsker() != id && olderByMs > -SAME_AGE_MS) {
      bus.publish(
          replies(request.getAsker()),
          TimeReply.newBuilder()
              .setSentNanos(request.getSentNanos())
              .setNowMs(clock.nowMs())
              .setElder(olderByMs > SAME_AGE_MS)
              .build());
    }
  }

  private void hear(TimeReply reply) {
    long nowNanos = loop.nanoTime();
    // A request that lay in a queue understates its asker's age, so a late reply proves nothing.
    if (nowNanos - reply.getSentNanos() > MAX_ROUND_TRIP_NANOS) {
      requests = 0;
      return;
    }
    heardElder |= reply.getElder();
    if (reply.getElder() || reply.getNowMs() > clock.nowMs()) {
      clock.observe(reply.getSentNanos(), reply.getNowMs(), nowNanos);
      trips++;
    }
  }

  private long ageMs() {
    return (loop.nanoTime() - startNanos) / 1_000_000;
  }

  private static Topic<TimeReply> replies(long asker) {
    return new Topic<>("time." + Long.toHexString(asker), TimeReply.parser());
  }
}
