package multiverse.roles.social.friends;

import java.util.Map;

/** One social role's work on friends lists. */
public interface FriendsMXBean {
  /** Pairs of a player whom this role serves and a friend whose presence it is shown. */
  int getWatchedFriends();

  Map<String, Long> getActionsByType();

  long getPresenceUpdateCount();
}
