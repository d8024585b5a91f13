package multiverse.roles.login;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import multiverse.platform.role.NamedCounters;
import multiverse.wire.Traffic;

/** Counted on the login role's loop, and read by JMX. */
final class LoginMetrics implements LoginMXBean {
  final AtomicInteger connections = new AtomicInteger();
  final LongAdder tickets = new LongAdder();
  final LongAdder resumes = new LongAdder();
  final NamedCounters refusals = new NamedCounters();
  final NamedCounters disconnects = new NamedCounters();
  final Traffic sent = new Traffic();
  final Traffic received = new Traffic();

  @Override
  public int getConnections() {
    return connections.get();
  }

  @Override
  public long getTicketCount() {
    return tickets.sum();
  }

  @Override
  public long getResumeCount() {
    return resumes.sum();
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
    return Traffic.framesByType(List.of(received));
  }

  @Override
  public Map<String, Long> getBytesReceivedByType() {
    return Traffic.bytesByType(List.of(received));
  }

  @Override
  public Map<String, Long> getMessagesSentByType() {
    return Traffic.framesByType(List.of(sent));
  }

  @Override
  public Map<String, Long> getBytesSentByType() {
    return Traffic.bytesByType(List.of(sent));
  }
}
