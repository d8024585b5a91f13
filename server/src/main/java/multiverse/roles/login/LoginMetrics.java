package multiverse.roles.login;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import multiverse.metrics.Metric;
import multiverse.platform.role.NamedCounters;
import multiverse.wire.Traffic;

/** Counted on the login role's loop, and read by JMX. */
final class LoginMetrics {
  @Metric final AtomicInteger connections = new AtomicInteger();
  @Metric final LongAdder ticketCount = new LongAdder();
  @Metric final LongAdder resumeCount = new LongAdder();
  @Metric final LongAdder delayedLoginCount = new LongAdder();
  @Metric final NamedCounters refusalsByReason = new NamedCounters();
  @Metric final NamedCounters disconnectsByReason = new NamedCounters();
  final Traffic sent = new Traffic();
  final Traffic received = new Traffic();

  @Metric
  public Map<String, Long> getMessagesReceivedByType() {
    return Traffic.framesByType(List.of(received));
  }

  @Metric
  public Map<String, Long> getBytesReceivedByType() {
    return Traffic.bytesByType(List.of(received));
  }

  @Metric
  public Map<String, Long> getMessagesSentByType() {
    return Traffic.framesByType(List.of(sent));
  }

  @Metric
  public Map<String, Long> getBytesSentByType() {
    return Traffic.bytesByType(List.of(sent));
  }
}
