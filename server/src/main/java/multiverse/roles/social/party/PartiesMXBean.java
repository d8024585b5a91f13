package multiverse.roles.social.party;

import java.util.Map;

/** One social role's work on parties. */
public interface PartiesMXBean {
  /** In the whole world. Only the leading role counts them, and the other roles show 0. */
  int getParties();

  /** Requests that were carried out, such as {@code invite} and {@code kick}. */
  Map<String, Long> getActionsByType();

  long getExpiredInvitationCount();
}
