package multiverse.social.desk;

import multiverse.messages.Placement;

/** A part of the social role. It registers for requests with {@link Desk#on}, and hears this. */
public interface Service {
  /** On the role's loop, before any player is heard of. */
  default void start() {}

  /** This role has become the player's home. */
  default void onHome(Patron player) {}

  /** This role is its home no more: the player has gone, or another role serves it. */
  default void onHomeLost(Patron player) {}

  /** At its home, after {@link #onHomeLost}: the player will not resume. */
  default void onLogout(Patron player) {}

  /** Any player has come online, or its whereabouts have changed. */
  default void onWhereabouts(Patron player) {}

  /** Any player's connection has ended. */
  default void onOffline(Patron player) {}

  /** Answers {@link Patron#locate} and {@link Patron#travel}. */
  default void onLocated(Patron player, Placement placement) {}
}
