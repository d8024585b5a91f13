package multiverse.social.party;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import multiverse.runtime.Tally;

/** Written on the social role's loop, and read by JMX. */
final class PartyFigures implements PartiesMXBean {
  final AtomicInteger parties = new AtomicInteger();
  final Tally actions = new Tally();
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
