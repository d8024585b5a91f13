package multiverse.roles.world.metrics;

import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import multiverse.platform.role.NamedCounters;
import multiverse.platform.role.TickTimes;
import multiverse.script.ScriptFaults;

/** Written on the world manager's loop, and read by JMX. */
public final class WorldMetrics implements WorldManagerMXBean {
  public final TickTimes ticks = new TickTimes();
  public final LongAdder moves = new LongAdder();
  public final LongAdder commands = new LongAdder();
  public final NamedCounters corrections = new NamedCounters();
  public final LongAdder handOffs = new LongAdder();
  public final LongAdder visits = new LongAdder();
  public final LongAdder saves = new LongAdder();
  public final LongAdder refusedSaves = new LongAdder();
  public final LongAdder expulsions = new LongAdder();
  public final LongAdder hookRuns = new LongAdder();
  public final LongAdder skippedHooks = new LongAdder();
  public final ScriptFaults scriptFaults = new ScriptFaults();
  public volatile int instances;
  public volatile int openInquiries;
  public volatile int entities;
  public volatile int players;
  public volatile int mobs;
  public volatile int blocks;
  public volatile int fences;
  public volatile int saveQueue;
  public volatile String territory = "nothing";
  public volatile boolean balancingPaused;
  public volatile long rebalances;

  private final LongSupplier failedSpawns;

  public WorldMetrics(LongSupplier failedSpawns) {
    this.failedSpawns = failedSpawns;
  }

  @Override
  public int getEntities() {
    return entities;
  }

  @Override
  public int getPlayers() {
    return players;
  }

  @Override
  public int getMobs() {
    return mobs;
  }

  @Override
  public int getBlocks() {
    return blocks;
  }

  @Override
  public int getFences() {
    return fences;
  }

  @Override
  public String getTerritory() {
    return territory;
  }

  @Override
  public boolean isBalancingPaused() {
    return balancingPaused;
  }

  @Override
  public long getRebalanceCount() {
    return rebalances;
  }

  @Override
  public double getTickTimeMs() {
    return ticks.meanMs();
  }

  @Override
  public double getSlowestTickMs() {
    return ticks.slowestMs();
  }

  @Override
  public long getVisitCount() {
    return visits.sum();
  }

  @Override
  public long getMoveCount() {
    return moves.sum();
  }

  @Override
  public long getCommandCount() {
    return commands.sum();
  }

  @Override
  public Map<String, Long> getCorrectionsByCause() {
    return corrections.snapshot();
  }

  @Override
  public long getHandOffCount() {
    return handOffs.sum();
  }

  @Override
  public int getSaveQueueDepth() {
    return saveQueue;
  }

  @Override
  public long getSaveCount() {
    return saves.sum();
  }

  @Override
  public long getRefusedSaveCount() {
    return refusedSaves.sum();
  }

  @Override
  public long getExpulsionCount() {
    return expulsions.sum();
  }

  @Override
  public int getInstances() {
    return instances;
  }

  @Override
  public long getHookCount() {
    return hookRuns.sum();
  }

  @Override
  public Map<String, Long> getHookFaultsByHook() {
    return scriptFaults.countsByCallback();
  }

  @Override
  public long getHookOverrunCount() {
    return scriptFaults.overrunCount();
  }

  @Override
  public long getSkippedHookCount() {
    return skippedHooks.sum();
  }

  @Override
  public int getOpenInquiries() {
    return openInquiries;
  }

  @Override
  public long getFailedSpawnCount() {
    return failedSpawns.getAsLong();
  }
}
