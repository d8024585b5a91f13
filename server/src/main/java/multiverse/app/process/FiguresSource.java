package multiverse.app.process;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import multiverse.cluster.messages.Topics;
import multiverse.metrics.ProcessUse;
import multiverse.ops.metrics.EngineMXBean;
import multiverse.platform.bus.Broker;
import multiverse.platform.bus.Bus;
import multiverse.platform.role.RequestWatch;
import multiverse.platform.role.Role;
import multiverse.protocol.ProcessFigures;
import multiverse.roles.login.LoginRole;
import multiverse.roles.mob.MobMXBean;
import multiverse.roles.proxy.ProxyMXBean;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.store.SqlStore;

/** Answers with the figures of this process that a load test charts. */
record FiguresSource(
    EngineMXBean engine, Broker broker, SqlStore store, RequestWatch requests, List<Role> roles) {
  void answerOn(Bus bus) {
    bus.subscribe(Topics.FIGURES_REQUESTS, request -> bus.publish(Topics.FIGURES, read()));
  }

  private ProcessFigures read() {
    String name = engine.getAgentName();
    Runtime jvm = Runtime.getRuntime();
    ProcessFigures.Builder figures =
        ProcessFigures.newBuilder()
            .setName(name)
            .setStartedMs(ManagementFactory.getRuntimeMXBean().getStartTime())
            .putCounters("cpu_ms." + name, ProcessUse.cpuMs(ProcessHandle.current()))
            .putCounters("uptime_ms." + name, ManagementFactory.getRuntimeMXBean().getUptime())
            .putCounters("store_calls." + name, store.getCalls())
            .putCounters(
                "store_micros." + name,
                store.getMicrosByName().values().stream().mapToLong(Long::longValue).sum())
            .putCounters("pool_busy_micros." + name, store.getBusyMicros())
            .putGauges("rss_bytes." + name, ProcessUse.rssBytes(ProcessHandle.current()))
            .putGauges("heap_bytes." + name, jvm.totalMemory() - jvm.freeMemory())
            .putGauges("queue.bus." + name, broker.getQueueDepth())
            .putGauges("queue.store." + name, store.getQueueDepth());
    requests
        .getHandledByType()
        .forEach((type, count) -> figures.putCounters("requests." + type, count));
    requests
        .getMicrosByType()
        .forEach((type, micros) -> figures.putCounters("request_micros." + type, micros));
    for (Role role : roles) {
      if (role.mbean() instanceof ProxyMXBean proxy) {
        putTick(figures, proxy.getTickTimeMs());
        figures.putGauges(
            "flush_interval_micros." + name, Math.round(1000 * proxy.getFlushIntervalMs()));
        figures.putGauges("queue.input." + name, proxy.getInputQueueDepth());
        figures.putGauges("queue.logins." + name, proxy.getLoginQueueDepth());
      } else if (role instanceof LoginRole login) {
        figures.putGauges("queue.passwords." + name, login.masterMbean().queueDepth.get());
      } else if (role.mbean() instanceof WorldManagerMXBean manager) {
        putTick(figures, manager.getTickTimeMs());
        putFaults(figures, manager.getHookFaultsByHook());
        figures.putGauges("queue.saves." + name, manager.getSaveQueueDepth());
      } else if (role.mbean() instanceof MobMXBean mobs) {
        putTick(figures, mobs.getTickTimeMs());
        putFaults(figures, mobs.getFaultsByBehaviour());
        figures.putCounters("mob_paths." + name, mobs.getPathCount());
      }
    }
    return figures.build();
  }

  private static void putFaults(ProcessFigures.Builder figures, Map<String, Long> byCallback) {
    byCallback.forEach(
        (callback, count) -> {
          String key = "script_faults." + callback;
          figures.putCounters(key, figures.getCountersOrDefault(key, 0) + count);
        });
  }

  /** A process of several roles gives its slowest. */
  private static void putTick(ProcessFigures.Builder figures, double tickMs) {
    String key = "tick_micros." + figures.getName();
    figures.putGauges(key, Math.max(figures.getGaugesOrDefault(key, 0), Math.round(1000 * tickMs)));
  }
}
