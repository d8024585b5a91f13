package multiverse.roles.social.party;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import multiverse.platform.role.NamedCounters;

/** Written on the social role's loop, and read by JMX. */
final class PartyMetrics implements PartiesMXBean {
  final AtomicInteger parties = new AtomicInteger();
  final NamedCounters actions = new NamedCounters();
  final LongAdder expired = new LongAdder();

  @Override
  public int getParties() {
    return parties.get();
  }

  @Override
  public Map<String, Long> getActionsByType() {
    return actions.snapshot();
  }

  @Override
  public long getExpiredInvitationCount() {
    return expired.sum();
  }
}
