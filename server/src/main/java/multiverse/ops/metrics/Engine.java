package multiverse.ops.metrics;

import com.google.common.primitives.Ints;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.SingleThreadEventExecutor;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import multiverse.edge.transport.TcpListener;
import multiverse.logging.Logs;
import multiverse.metrics.MBeans;
import multiverse.metrics.ProcessUse;
import multiverse.net.Sockets;
import multiverse.time.Clock;
import org.apache.logging.log4j.LogManager;

/** Gathers the process's figures, and registers the beans of its parts. Thread-safe. */
public final class Engine implements EngineMXBean {
  private final String name;
  private final String worldName;
  private final Clock clock;
  private final TcpListener listener;
  private final List<String> plugins = new CopyOnWriteArrayList<>();
  private final Map<String, SingleThreadEventExecutor> loops = new ConcurrentHashMap<>();
  private long sampledNanos = System.nanoTime();
  private double sampledCpuSeconds;
  private volatile double cpuCores;

  public Engine(String name, String worldName, Clock clock, TcpListener listener) {
    this.name = name;
    this.worldName = worldName;
    this.clock = clock;
    this.listener = listener;
  }

  /** Shows a role's bean as {@code net.multiverse:plugin=PLUGIN}. */
  public void registerPlugin(String plugin, Object bean) {
    MBeans.register("plugin=" + plugin, bean);
    plugins.add(plugin);
  }

  /** Starts event loops, whose queues are then shown under this name. */
  public EventLoopGroup newLoops(String threadName, int threads) {
    EventLoopGroup group = Sockets.newEventLoops(threadName, threads);
    int number = 1;
    for (EventExecutor loop : group) {
      loops.put(threadName + "-" + number++, (SingleThreadEventExecutor) loop);
    }
    return group;
  }

  public EventLoop newLoop(String threadName) {
    return newLoops(threadName, 1).next();
  }

  /** To be called each second. */
  public synchronized void sampleCpu() {
    long nowNanos = System.nanoTime();
    double cpuSeconds = getCpuSeconds();
    cpuCores = (cpuSeconds - sampledCpuSeconds) * 1e9 / (nowNanos - sampledNanos);
    sampledNanos = nowNanos;
    sampledCpuSeconds = cpuSeconds;
  }

  @Override
  public String getVersion() {
    return Objects.requireNonNullElse(
        Engine.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  @Override
  public String getAgentName() {
    return name;
  }

  @Override
  public String getWorldName() {
    return worldName;
  }

  @Override
  public List<String> getPlugins() {
    return List.copyOf(plugins);
  }

  @Override
  public int getLogLevel() {
    return Logs.level();
  }

  @Override
  public void setLogLevel(int level) {
    Logs.setLevel(level);
  }

  @Override
  public String getLogLevelString() {
    return LogManager.getRootLogger().getLevel().name();
  }

  @Override
  public double getCpuSeconds() {
    return ProcessUse.cpuMs(ProcessHandle.current()) / 1000.0;
  }

  @Override
  public double getCpuCores() {
    return cpuCores;
  }

  @Override
  public double getWorldTimeSeconds() {
    return clock.nowMs() / 1000.0;
  }

  @Override
  public Map<String, Integer> getQueueDepthByLoop() {
    Map<String, Integer> depths = new TreeMap<>();
    loops.forEach((loopName, loop) -> depths.put(loopName, loop.pendingTasks()));
    return depths;
  }

  @Override
  public int getConnections() {
    return Ints.saturatedCast(listener.connections());
  }

  @Override
  public int getMaxConnections() {
    return Ints.saturatedCast(listener.maxConnections());
  }

  @Override
  public long getRefusedConnections() {
    return listener.refusals();
  }
}
