package multiverse.roles.proxy;

import com.google.common.base.Preconditions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import multiverse.edge.link.Handshakes;
import multiverse.platform.role.NamedCounters;
import multiverse.platform.role.RoleSettings;
import multiverse.roles.proxy.limits.Capacity;
import multiverse.settings.Settings;
import multiverse.wire.Traffic;

/** The counts and adjustable limits that a proxy's shards share. Thread-safe. */
final class ProxyMetrics implements ProxyMXBean {
  final AtomicInteger users = new AtomicInteger();
  final AtomicInteger peakUsers = new AtomicInteger();
  final AtomicInteger spectators = new AtomicInteger();
  final Handshakes handshakes;
  final LongAdder logins = new LongAdder();
  final LongAdder logouts = new LongAdder();
  final NamedCounters refusals = new NamedCounters();
  final NamedCounters disconnects = new NamedCounters();
  final List<ShardMetrics> shards;
  final Capacity capacity;
  volatile long silenceTimeoutMs;
  volatile long idleTimeoutMs;
  volatile int maxBacklogBytes;
  volatile String capacityText = "the world is full";

  private final int port;

  ProxyMetrics(Settings settings, int shardCount, int port) {
    this.port = port;
    handshakes = new Handshakes("the proxy", settings);
    shards = Stream.generate(ShardMetrics::new).limit(shardCount).toList();
    capacity = new Capacity(settings);
    silenceTimeoutMs = settings.get(RoleSettings.SILENCE_TIMEOUT_MS);
    idleTimeoutMs = settings.get(RoleSettings.IDLE_TIMEOUT_MS);
    maxBacklogBytes = settings.get(RoleSettings.MAX_BACKLOG_BYTES);
  }

  long messageCount() {
    return Stream.of(getMessagesSentByType(), getMessagesReceivedByType())
        .flatMap(counts -> counts.values().stream())
        .mapToLong(count -> count)
        .sum();
  }

  @Override
  public int getCurrentUsers() {
    return users.get();
  }

  @Override
  public int getPeakUsers() {
    return peakUsers.get();
  }

  @Override
  public int getSpectators() {
    return spectators.get();
  }

  @Override
  public int getHandshakes() {
    return handshakes.count();
  }

  @Override
  public long getLoginCount() {
    return logins.sum();
  }

  @Override
  public long getLogoutCount() {
    return logouts.sum();
  }

  @Override
  public int getClientPort() {
    return port;
  }

  @Override
  public int getMaxConcurrentUsers() {
    return capacity.maxUsers;
  }

  @Override
  public void setMaxConcurrentUsers(int users) {
    capacity.maxUsers = atLeast(0, users);
  }

  @Override
  public int getMaxQueuedLogins() {
    return capacity.maxWaiting;
  }

  @Override
  public void setMaxQueuedLogins(int logins) {
    capacity.maxWaiting = atLeast(0, logins);
  }

  @Override
  public int getLoginQueueDepth() {
    return capacity.waiting();
  }

  @Override
  public long getQueuedLoginCount() {
    return capacity.joins();
  }

  @Override
  public int getSilenceTimeout() {
    return (int) (silenceTimeoutMs / 1000);
  }

  @Override
  public void setSilenceTimeout(int seconds) {
    silenceTimeoutMs = atLeast(1, seconds) * 1000L;
  }

  @Override
  public int getIdleTimeout() {
    return (int) (idleTimeoutMs / 1000);
  }

  @Override
  public void setIdleTimeout(int seconds) {
    idleTimeoutMs = atLeast(0, seconds) * 1000L;
  }

  @Override
  public int getMaxByteCountBeforeConnectionReset() {
    return maxBacklogBytes;
  }

  @Override
  public void setMaxByteCountBeforeConnectionReset(int bytes) {
    maxBacklogBytes = atLeast(1000, bytes);
  }

  @Override
  public String getCapacityErrorMessage() {
    return capacityText;
  }

  @Override
  public void setCapacityErrorMessage(String text) {
    capacityText = Objects.requireNonNull(text);
  }

  @Override
  public double getFlushIntervalMs() {
    return worst(shard -> shard.flushIntervalMs);
  }

  @Override
  public double getTickTimeMs() {
    return worst(shard -> shard.ticks.meanMs());
  }

  @Override
  public double getSlowestTickMs() {
    return worst(shard -> shard.ticks.slowestMs());
  }

  @Override
  public int getSessions() {
    return (int) sum(shard -> shard.sessions);
  }

  @Override
  public int getInputQueueDepth() {
    return (int) sum(shard -> shard.waiting);
  }

  @Override
  public int getEntities() {
    return (int) sum(shard -> shard.entities);
  }

  @Override
  public int getHandles() {
    return (int) sum(shard -> shard.handles);
  }

  @Override
  public int getWatchedBlocks() {
    return (int) sum(shard -> shard.watchedBlocks);
  }

  @Override
  public long getGapCount() {
    return sum(shard -> shard.gaps);
  }

  @Override
  public long getSkippedFlushCount() {
    return sum(shard -> shard.skippedFlushes.sum());
  }

  @Override
  public Map<String, Long> getRefusalsByReason() {
    return refusals.snapshot();
  }

  @Override
  public Map<String, Long> getDisconnectsByReason() {
    return disconnects.snapshot();
  }

  @Override
  public Map<String, Long> getMessagesReceivedByType() {
    return Traffic.framesByType(received());
  }

  @Override
  public Map<String, Long> getBytesReceivedByType() {
    return Traffic.bytesByType(received());
  }

  @Override
  public Map<String, Long> getMessagesSentByType() {
    return Traffic.framesByType(sent());
  }

  @Override
  public Map<String, Long> getBytesSentByType() {
    return Traffic.bytesByType(sent());
  }

  private List<Traffic> sent() {
    return shards.stream().map(shard -> shard.sent).toList();
  }

  private List<Traffic> received() {
    return shards.stream().map(shard -> shard.received).toList();
  }

  private long sum(ToLongFunction<ShardMetrics> figure) {
    return shards.stream().mapToLong(figure).sum();
  }

  private double worst(ToDoubleFunction<ShardMetrics> figure) {
    return shards.stream().mapToDouble(figure).max().orElse(0);
  }

  private static int atLeast(int min, int value) {
    Preconditions.checkArgument(value >= min, "%s is below the least allowed, %s", value, min);
    return value;
  }
}
