package multiverse.roles.social.dispatch;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import multiverse.platform.role.NamedCounters;

/** Written on the social role's loop, and read by JMX. */
final class SocialMetrics implements SocialMXBean {
  final AtomicInteger online = new AtomicInteger();
  final AtomicInteger served = new AtomicInteger();
  final AtomicInteger openCalls = new AtomicInteger();
  final LongAdder requests = new LongAdder();
  final LongAdder repeats = new LongAdder();
  final LongAdder resends = new LongAdder();
  final NamedCounters refusals = new NamedCounters();

  @Override
  public int getOnlinePlayers() {
    return online.get();
  }

  @Override
  public int getServedPlayers() {
    return served.get();
  }

  @Override
  public int getOpenRequests() {
    return openCalls.get();
  }

  @Override
  public long getRequestCount() {
    return requests.sum();
  }

  @Override
  public long getRepeatCount() {
    return repeats.sum();
  }

  @Override
  public long getResendCount() {
    return resends.sum();
  }

  @Override
  public Map<String, Long> getRefusalsByReason() {
    return refusals.snapshot();
  }
}
