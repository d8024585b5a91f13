package multiverse.roles.social.dispatch;

import multiverse.cluster.messages.Placement;

/**
 * A part of the social role. It registers for requests with {@link SocialDispatcher#on}. A player's
 * home is the one social role that gets its requests.
 */
public interface Service {
  /** On the role's loop, before any player is heard of. */
  default void start() {}

  /** This role has become the player's home. */
  default void onHome(OnlinePlayer player) {}

  /** This role is no longer the player's home: the player has gone, or another role serves it. */
  default void onHomeLost(OnlinePlayer player) {}

  /** The player will not resume. Only its home hears this, after {@link #onHomeLost}. */
  default void onLogout(OnlinePlayer player) {}

  /** Any player has come online, or its whereabouts have changed. */
  default void onWhereabouts(OnlinePlayer player) {}

  /** Any player's connection has ended. */
  default void onOffline(OnlinePlayer player) {}

  /** Answers {@link OnlinePlayer#locate} and {@link OnlinePlayer#travel}. */
  default void onLocated(OnlinePlayer player, Placement placement) {}
}
