package multiverse.roles.mob;

import com.google.common.collect.Iterables;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import multiverse.cluster.messages.Attention;
import multiverse.cluster.messages.BlockId;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.Topics;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.Ticker;
import org.jspecify.annotations.Nullable;

/**
 * Decides when each mob thinks. Thoughts are gathered into ticks, so that their paths share
 * messages. A mob in a block that no client is near sleeps, and is not touched until one is.
 */
final class ThinkScheduler {
  private static final long TICK_MS = 50;

  /** Then the loop gets a turn, for heartbeats and reports. */
  private static final long MAX_STRETCH_NS = 20_000_000;

  /** Proxies repeat their attention twice a second. */
  private static final long ATTENTION_MS = 3000;

  private static final long MAX_WAKING_MS = 500;

  /** A mob's place in the scheduler. */
  final class Registration {
    private final Runnable thought;
    private @Nullable Runnable unfile;

    private Registration(Runnable thought) {
      this.thought = thought;
    }

    void thinkAt(long dueMs) {
      leave();
      if (dueMs != Activity.NEVER) {
        file(byTick, Math.max(lastTick + 1, Math.floorDiv(dueMs + TICK_MS - 1, TICK_MS)));
        ticker.request();
      }
    }

    void sleepIn(BlockKey block) {
      leave();
      file(sleepers, block);
    }

    void leave() {
      if (unfile != null) {
        unfile.run();
        unfile = null;
      }
    }

    private <K> void file(SetMultimap<K, Registration> files, K key) {
      files.put(key, this);
      unfile = () -> files.remove(key, this);
    }
  }

  private final RoleContext context;
  private final MobMetrics metrics;
  private final SetMultimap<Long, Registration> byTick =
      MultimapBuilder.treeKeys().linkedHashSetValues().build();
  private final SetMultimap<BlockKey, Registration> sleepers =
      MultimapBuilder.hashKeys().linkedHashSetValues().build();
  private final Map<BlockKey, Long> attendedMs = new HashMap<>();
  private final Ticker ticker;
  private long lastTick;

  ThinkScheduler(RoleContext context, MobMetrics metrics) {
    this.context = context;
    this.metrics = metrics;
    ticker = new Ticker(context.loop(), context.clock(), TICK_MS, this::tick);
  }

  void start() {
    context.bus().subscribe(Topics.ATTENTION, this::attend);
  }

  void stop() {
    ticker.stop();
  }

  Registration registration(Runnable thought) {
    return new Registration(thought);
  }

  boolean isAttended(BlockKey block) {
    return attendedMs.containsKey(block);
  }

  void sweep(long nowMs) {
    attendedMs.values().removeIf(heardMs -> nowMs - heardMs > ATTENTION_MS);
    metrics.asleep = sleepers.size();
    // It keeps the tick times current.
    ticker.request();
  }

  private void attend(Attention attention) {
    long nowMs = context.clock().nowMs();
    for (BlockId id : attention.getBlocksList()) {
      BlockKey block = BlockKey.fromWire(id);
      attendedMs.put(block, nowMs);
      for (Registration registration : List.copyOf(sleepers.get(block))) {
        registration.thinkAt(nowMs + context.random().nextLong(MAX_WAKING_MS));
      }
    }
  }

  private void tick() {
    long startNs = context.loop().nanoTime();
    lastTick = Math.floorDiv(context.clock().nowMs(), TICK_MS);
    try {
      for (Registration registration = nextDue();
          registration != null && context.loop().nanoTime() - startNs < MAX_STRETCH_NS;
          registration = nextDue()) {
        registration.leave();
        registration.thought.run();
      }
    } finally {
      metrics.ticks.record(startNs, context.loop().nanoTime());
      if (nextDue() != null || context.clock().nowMs() >= (lastTick + 1) * TICK_MS) {
        ticker.requestSoon();
      } else if (!byTick.isEmpty()) {
        ticker.request();
      }
    }
  }

  private @Nullable Registration nextDue() {
    Map.Entry<Long, Registration> first = Iterables.getFirst(byTick.entries(), null);
    return first != null && first.getKey() <= lastTick ? first.getValue() : null;
  }
}
