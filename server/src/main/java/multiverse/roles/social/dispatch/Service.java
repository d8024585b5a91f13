package multiverse.roles.social.dispatch;

import multiverse.cluster.messages.Placement;

/**
 * A part of the social role. It registers for requests with {@link SocialDispatcher#on}, and hears
 * this.
 */
public interface Service {
  /** On the role's loop, before any player is heard of. */
  default void start() {}

  /** This role has become the player's home. */
  default void onHome(OnlinePlayer player) {}

  /** This role is its home no more: the player has gone, or another role serves it. */
  default void onHomeLost(OnlinePlayer player) {}

  /** At its home, after {@link #onHomeLost}: the player will not resume. */
  default void onLogout(OnlinePlayer player) {}

  /** Any player has come online, or its whereabouts have changed. */
  default void onWhereabouts(OnlinePlayer player) {}

  /** Any player's connection has ended. */
  default void onOffline(OnlinePlayer player) {}

  /** Answers {@link OnlinePlayer#locate} and {@link OnlinePlayer#travel}. */
  default void onLocated(OnlinePlayer player, Placement placement) {}
}
