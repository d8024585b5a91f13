package multiverse.roles.social.dispatch;

import java.util.List;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.SocialItem;
import multiverse.cluster.messages.Whereabouts;
import multiverse.cluster.reliable.SocialStream;
import multiverse.protocol.Availability;
import multiverse.protocol.SocialEvent;

/** One connection of a player who is online. Every social role knows all of them. */
public final class OnlinePlayer {
  final long session;
  final SocialStream stream;
  private final long oid;
  private final String name;
  private final boolean trusted;
  Whereabouts whereabouts;
  boolean home;
  boolean fresh;

  OnlinePlayer(SocialItem item, SocialStream stream) {
    this.stream = stream;
    oid = item.getOid();
    session = item.getSession();
    name = item.getArrival().getName();
    trusted = item.getArrival().getTrusted();
    whereabouts = item.getArrival().getWhereabouts();
  }

  public long oid() {
    return oid;
  }

  public String name() {
    return name;
  }

  public boolean isTrusted() {
    return trusted;
  }

  /** True while this social role is the player's home, which is the one that gets its requests. */
  public boolean isHome() {
    return home;
  }

  /** True if no other social role has told this connection anything. */
  public boolean isFresh() {
    return fresh;
  }

  public Whereabouts whereabouts() {
    return whereabouts;
  }

  public Availability availability() {
    if (whereabouts.getInMatch()) {
      return Availability.IN_MATCH;
    }
    return whereabouts.getAway() ? Availability.AWAY : Availability.HERE;
  }

  /** Sends an event, from any social role. Events and replies keep their order. */
  public void tell(SocialEvent event) {
    SocialDispatcher.push(List.of(this), event, false);
  }

  /**
   * Sends an event from the player's home. The proxy drops it if the home has changed meanwhile.
   */
  public void show(SocialEvent event) {
    SocialDispatcher.push(List.of(this), event, true);
  }

  /** Asks where the player is. Only its home may, and hears {@link Service#onLocated} in return. */
  public void locate() {
    stream.send(item().setLocate(true).build());
  }

  /** Teleports the player. Only its home may, and hears {@link Service#onLocated} in return. */
  public void travel(Placement destination) {
    stream.send(item().setTravel(destination).build());
  }

  SocialItem.Builder item() {
    return SocialItem.newBuilder().setOid(oid).setSession(session);
  }
}
