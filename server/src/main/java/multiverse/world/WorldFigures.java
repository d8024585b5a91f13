package multiverse.world;

import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import multiverse.runtime.Tally;
import multiverse.runtime.TickTimes;
import multiverse.script.ScriptFaults;

/** Written on the world manager's loop, and read by JMX. */
final class WorldFigures implements WorldManagerMXBean {
  final TickTimes ticks = new TickTimes();
  final LongAdder moves = new LongAdder();
  final LongAdder commands = new LongAdder();
  final Tally corrections = new Tally();
  final LongAdder handOffs = new LongAdder();
  final LongAdder saves = new LongAdder();
  final LongAdder refusedSaves = new LongAdder();
  final LongAdder expulsions = new LongAdder();
  final LongAdder hookRuns = new LongAdder();
  final LongAdder skippedHooks = new LongAdder();
  final ScriptFaults scriptFaults = new ScriptFaults();
  volatile int instances;
  volatile int openInquiries;
  volatile int entities;
  volatile int players;
  volatile int mobs;
  volatile int blocks;
  volatile int fences;
  volatile int saveQueue;
  volatile String territory = "nothing";
  private final LongSupplier failedSpawns;

  WorldFigures(LongSupplier failedSpawns) {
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
  public double getTickTimeMs() {
    return ticks.meanMs();
  }

  @Override
  public double getSlowestTickMs() {
    return ticks.slowestMs();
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
