package multiverse.roles.mob;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import multiverse.platform.role.TickTimes;
import multiverse.protocol.EntityKind;
import multiverse.script.ScriptFaults;

/** Written on the mob role's loop, and read by JMX. */
final class MobMetrics implements MobMXBean {
  final TickTimes ticks = new TickTimes();
  final LongAdder paths = new LongAdder();
  final ScriptFaults faults = new ScriptFaults();
  volatile int asleep;
  volatile int watchedBlocks;

  private final AtomicInteger mobs = new AtomicInteger();
  private final AtomicInteger objects = new AtomicInteger();

  void count(SpawnSlot slot, int change) {
    boolean isMob = slot.spawner().template().appearance().getKind() == EntityKind.MOB;
    (isMob ? mobs : objects).addAndGet(change);
  }

  @Override
  public int getMobs() {
    return mobs.get();
  }

  @Override
  public int getObjects() {
    return objects.get();
  }

  @Override
  public int getAsleep() {
    return asleep;
  }

  @Override
  public int getWatchedBlocks() {
    return watchedBlocks;
  }

  @Override
  public long getPathCount() {
    return paths.sum();
  }

  @Override
  public Map<String, Long> getFaultsByBehaviour() {
    return faults.countsByCallback();
  }

  @Override
  public long getOverrunCount() {
    return faults.overrunCount();
  }

  @Override
  public double getTickTimeMs() {
    return ticks.meanMs();
  }

  @Override
  public double getSlowestTickMs() {
    return ticks.slowestMs();
  }
}
