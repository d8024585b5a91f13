package multiverse.roles.social.dispatch;

import java.util.Map;

/** A social role's figures. Each of its services has an MBean of its own. */
public interface SocialMXBean {
  /** In the whole world. */
  int getOnlinePlayers();

  /** Those whose home is this role. */
  int getServedPlayers();

  int getOpenRequests();

  long getRequestCount();

  /** Requests that another social role had left unanswered. */
  long getRepeatCount();

  /** How often a proxy acknowledged nothing in time. */
  long getResendCount();

  Map<String, Long> getRefusalsByReason();
}
