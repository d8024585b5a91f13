package multiverse.roles.social.dispatch;

import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.SocialItem;
import multiverse.cluster.messages.Whereabouts;
import multiverse.cluster.reliable.SocialStream;
import multiverse.protocol.Availability;
import multiverse.protocol.SocialEvent;
import multiverse.time.TokenBucket;
import org.jspecify.annotations.Nullable;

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
  @Nullable TokenBucket lines;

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

  /** True while this social role is the one that gets its requests. */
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
    push(event, false);
  }

  /** Sends state that its home keeps. It is dropped if the player has another home by then. */
  public void show(SocialEvent event) {
    push(event, true);
  }

  /** For its home. {@link Service#onLocated} follows, unless something fails. */
  public void locate() {
    stream.send(item().setLocate(true).build());
  }

  /** For its home. {@link Service#onLocated} follows, unless something fails. */
  public void travel(Placement destination) {
    stream.send(item().setTravel(destination).build());
  }

  SocialItem.Builder item() {
    return SocialItem.newBuilder().setOid(oid).setSession(session);
  }

  private void push(SocialEvent event, boolean fromHome) {
    stream.send(
        SocialItem.newBuilder()
            .setPush(
                SocialItem.Push.newBuilder().addOids(oid).setEvent(event).setFromHome(fromHome))
            .build());
  }
}
