package multiverse.mob;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import multiverse.messages.Attention;
import multiverse.messages.BlockId;
import multiverse.messages.BlockKey;
import multiverse.messages.Topics;
import multiverse.runtime.Loop;
import multiverse.runtime.RoleContext;
import org.jspecify.annotations.Nullable;

/**
 * Decides when each mob thinks. Thoughts are gathered into ticks, so that their paths share
 * messages. A mob in a block that no client is near sleeps, and is not touched until one is.
 */
final class Agenda {
  private static final long TICK_MS = 50;

  /** Then the loop gets a turn, for heartbeats and reports. */
  private static final long MAX_STRETCH_NS = 20_000_000;

  /** Proxies repeat their attention twice a second. */
  private static final long ATTENTION_MS = 3000;

  private static final long MAX_WAKING_MS = 500;

  /** A mob's place in the agenda. */
  final class Seat {
    private final Runnable thought;
    private @Nullable Set<Seat> filedIn;

    private Seat(Runnable thought) {
      this.thought = thought;
    }

    void thinkAt(long dueMs) {
      leave();
      if (dueMs != Activity.NEVER) {
        file(byTick, Math.max(lastTick + 1, Math.floorDiv(dueMs + TICK_MS - 1, TICK_MS)));
      }
    }

    void sleepIn(BlockKey block) {
      leave();
      file(sleepers, block);
    }

    void leave() {
      if (filedIn != null) {
        filedIn.remove(this);
        filedIn = null;
      }
    }

    private <K> void file(Map<K, Set<Seat>> files, K key) {
      filedIn = files.computeIfAbsent(key, unused -> new LinkedHashSet<>());
      filedIn.add(this);
    }
  }

  private final RoleContext context;
  private final MobFigures figures;
  private final TreeMap<Long, Set<Seat>> byTick = new TreeMap<>();
  private final Map<BlockKey, Set<Seat>> sleepers = new HashMap<>();
  private final Map<BlockKey, Long> attendedMs = new HashMap<>();
  private Loop.Timer timer = () -> {};
  private long lastTick;

  Agenda(RoleContext context, MobFigures figures) {
    this.context = context;
    this.figures = figures;
  }

  void start() {
    context.bus().subscribe(Topics.ATTENTION, this::attend);
    tick();
  }

  void stop() {
    timer.cancel();
  }

  Seat seat(Runnable thought) {
    return new Seat(thought);
  }

  boolean isAttended(BlockKey block) {
    return attendedMs.containsKey(block);
  }

  void sweep(long nowMs) {
    attendedMs.values().removeIf(heardMs -> nowMs - heardMs > ATTENTION_MS);
    sleepers.values().removeIf(Set::isEmpty);
    byTick.values().removeIf(Set::isEmpty);
    figures.asleep = sleepers.values().stream().mapToInt(Set::size).sum();
  }

  private void attend(Attention attention) {
    long nowMs = context.clock().nowMs();
    for (BlockId id : attention.getBlocksList()) {
      BlockKey block = BlockKey.fromWire(id);
      attendedMs.put(block, nowMs);
      for (Seat seat : List.copyOf(sleepers.getOrDefault(block, Set.of()))) {
        seat.thinkAt(nowMs + context.random().nextLong(MAX_WAKING_MS));
      }
    }
  }

  private void tick() {
    long startNs = context.loop().nanoTime();
    lastTick = Math.floorDiv(context.clock().nowMs(), TICK_MS);
    try {
      for (Seat seat = nextDue();
          seat != null && context.loop().nanoTime() - startNs < MAX_STRETCH_NS;
          seat = nextDue()) {
        seat.leave();
        seat.thought.run();
      }
    } finally {
      figures.ticks.record(startNs, context.loop().nanoTime());
      long pauseMs = nextDue() != null ? 1 : (lastTick + 1) * TICK_MS - context.clock().nowMs();
      timer = context.loop().schedule(Math.max(1, pauseMs), this::tick);
    }
  }

  private @Nullable Seat nextDue() {
    while (!byTick.isEmpty() && byTick.firstKey() <= lastTick) {
      Set<Seat> due = byTick.firstEntry().getValue();
      if (!due.isEmpty()) {
        return due.iterator().next();
      }
      byTick.pollFirstEntry();
    }
    return null;
  }
}
