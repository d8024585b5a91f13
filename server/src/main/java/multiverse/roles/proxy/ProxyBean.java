package multiverse.roles.proxy;

import com.google.common.base.Preconditions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import multiverse.roles.proxy.limits.ProxyLimits;
import multiverse.wire.Traffic;

/** Shows a proxy's metrics to operators, and lets them change its limits. Thread-safe. */
final class ProxyBean implements ProxyMXBean {
  private final ProxyMetrics metrics;
  private final ProxyLimits limits;
  private final int port;

  ProxyBean(ProxyMetrics metrics, ProxyLimits limits, int port) {
    this.metrics = metrics;
    this.limits = limits;
    this.port = port;
  }

  long messageCount() {
    return Stream.of(getMessagesSentByType(), getMessagesReceivedByType())
        .flatMap(counts -> counts.values().stream())
        .mapToLong(count -> count)
        .sum();
  }

  @Override
  public int getCurrentUsers() {
    return metrics.users.get();
  }

  @Override
  public int getPeakUsers() {
    return metrics.peakUsers.get();
  }

  @Override
  public int getSpectators() {
    return metrics.spectators.get();
  }

  @Override
  public int getHandshakes() {
    return limits.handshakes.count();
  }

  @Override
  public long getLoginCount() {
    return metrics.logins.sum();
  }

  @Override
  public long getLogoutCount() {
    return metrics.logouts.sum();
  }

  @Override
  public int getClientPort() {
    return port;
  }

  @Override
  public int getMaxConcurrentUsers() {
    return limits.capacity.maxUsers;
  }

  @Override
  public void setMaxConcurrentUsers(int users) {
    limits.capacity.maxUsers = atLeast(0, users);
  }

  @Override
  public int getMaxQueuedLogins() {
    return limits.capacity.maxWaiting;
  }

  @Override
  public void setMaxQueuedLogins(int logins) {
    limits.capacity.maxWaiting = atLeast(0, logins);
  }

  @Override
  public int getLoginQueueDepth() {
    return limits.capacity.waiting();
  }

  @Override
  public long getQueuedLoginCount() {
    return limits.capacity.joins();
  }

  @Override
  public int getSilenceTimeout() {
    return (int) (limits.silenceTimeoutMs / 1000);
  }

  @Override
  public void setSilenceTimeout(int seconds) {
    limits.silenceTimeoutMs = atLeast(1, seconds) * 1000L;
  }

  @Override
  public int getIdleTimeout() {
    return (int) (limits.idleTimeoutMs / 1000);
  }

  @Override
  public void setIdleTimeout(int seconds) {
    limits.idleTimeoutMs = atLeast(0, seconds) * 1000L;
  }

  @Override
  public int getMaxByteCountBeforeConnectionReset() {
    return limits.maxBacklogBytes;
  }

  @Override
  public void setMaxByteCountBeforeConnectionReset(int bytes) {
    limits.maxBacklogBytes = atLeast(1000, bytes);
  }

  @Override
  public String getCapacityErrorMessage() {
    return limits.capacity.fullText;
  }

  @Override
  public void setCapacityErrorMessage(String text) {
    limits.capacity.fullText = Objects.requireNonNull(text);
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
    return metrics.refusals.snapshot();
  }

  @Override
  public Map<String, Long> getDisconnectsByReason() {
    return metrics.disconnects.snapshot();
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
    return metrics.shards.stream().map(shard -> shard.sent).toList();
  }

  private List<Traffic> received() {
    return metrics.shards.stream().map(shard -> shard.received).toList();
  }

  private long sum(ToLongFunction<ShardMetrics> figure) {
    return metrics.shards.stream().mapToLong(figure).sum();
  }

  private double worst(ToDoubleFunction<ShardMetrics> figure) {
    return metrics.shards.stream().mapToDouble(figure).max().orElse(0);
  }

  private static int atLeast(int min, int value) {
    Preconditions.checkArgument(value >= min, "%s is below the least allowed, %s", value, min);
    return value;
  }
}
