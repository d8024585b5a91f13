package multiverse.social.desk;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import multiverse.cluster.MemberIds;
import multiverse.cluster.Roster;
import multiverse.cluster.SocialStream;
import multiverse.messages.Member;
import multiverse.messages.SocialItem;
import multiverse.messages.Whereabouts;
import multiverse.protocol.Reason;
import multiverse.protocol.SocialEvent;
import multiverse.protocol.SocialRequest;
import multiverse.rules.Declined;
import multiverse.runtime.RoleContext;
import multiverse.tables.CharacterTable;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** Knows every player who is online, and hands the requests of those it serves to the services. */
public final class Desk {
  private static final Logger LOG = LogManager.getLogger(Desk.class);

  /** A player who has just logged in at another proxy is heard of within this time. */
  private static final long ARRIVAL_LAG_MS = 1000;

  private final RoleContext context;
  private final DeskFigures figures = new DeskFigures();
  private final List<Service> services = new ArrayList<>();
  private final Map<SocialRequest.BodyCase, Consumer<Call>> handlers =
      new EnumMap<>(SocialRequest.BodyCase.class);
  private final Map<Long, Patron> byOid = new LinkedHashMap<>();
  private final Map<String, Patron> byName = new HashMap<>();
  private final Roster roster;
  private final ShardLinks links;
  private final Changes changes;

  public Desk(RoleContext context) {
    this.context = context;
    roster =
        new Roster(context, Member.Kind.SOCIAL, member -> member.setPlayers(figures.served.get()));
    links = new ShardLinks(context, roster, figures, this::hear, this::dropPlayersOf);
    changes = new Changes(context, this::online);
  }

  public void start() {
    links.start();
    services.forEach(Service::start);
    changes.start();
    roster.start(links::dropTheGone);
  }

  public RoleContext context() {
    return context;
  }

  public Roster roster() {
    return roster;
  }

  public Changes changes() {
    return changes;
  }

  public SocialMXBean mbean() {
    return figures;
  }

  /** True once every request is answered, and the proxies have the answers. */
  public boolean isIdle() {
    return figures.openCalls.get() == 0 && links.isDelivered();
  }

  public void add(Service service) {
    services.add(service);
  }

  /** The handler may throw Declined to refuse the request. */
  public void on(SocialRequest.BodyCase type, Consumer<Call> handler) {
    handlers.put(type, handler);
  }

  public @Nullable Patron online(long oid) {
    return byOid.get(oid);
  }

  /** In any letter case. */
  public @Nullable Patron named(String name) {
    return byName.get(nameKey(name));
  }

  /** Finds a player who is online, or refuses the call. {@code then} may throw Declined. */
  public void withNamed(Call call, String name, Consumer<Patron> then) {
    Runnable look =
        () -> {
          Patron found = named(name);
          if (found == null) {
            throw new Declined("Nobody named \"%.40s\" is online".formatted(name));
          }
          then.accept(found);
        };
    if (named(name) != null) {
      look.run();
    } else {
      context.loop().schedule(ARRIVAL_LAG_MS, () -> call.attempt(look));
    }
  }

  /**
   * True for the role that does what is no single player's business, such as making matches. For a
   * moment it may be true of two, so that work checks its premises in its transaction.
   */
  public boolean isSteward() {
    List<Member> serving = roster.serving(Member.Kind.SOCIAL);
    return roster.isBusUp()
        && !serving.isEmpty()
        && MemberIds.pick(serving, 0).getId().equals(roster.id());
  }

  /** Sends an event to all whom their proxies know to be in a room. */
  public void tellRoom(String room, SocialEvent event) {
    links.sendToAll(
        SocialItem.newBuilder()
            .setPush(SocialItem.Push.newBuilder().setRoom(room).setEvent(event))
            .build());
  }

  /** For its home. Every social role comes to hear of it. */
  public void setWhereabouts(Patron player, Whereabouts.Builder changed) {
    Whereabouts whereabouts = changed.build();
    if (!whereabouts.equals(player.whereabouts) && player.equals(byOid.get(player.oid()))) {
      player.stream.send(player.item().setWhereabouts(whereabouts).build());
      adopt(player, whereabouts);
    }
  }

  /** As {@link Patron#tell} to each, in one item for each shard. */
  public void tell(Collection<Patron> players, SocialEvent event) {
    push(players, event, false);
  }

  /** As {@link Patron#show} to each, in one item for each shard. */
  public void show(Collection<Patron> players, SocialEvent event) {
    push(players, event, true);
  }

  private static void push(Collection<Patron> players, SocialEvent event, boolean fromHome) {
    Map<SocialStream, SocialItem.Push.Builder> pushes = new LinkedHashMap<>();
    for (Patron player : players) {
      pushes
          .computeIfAbsent(player.stream, unused -> SocialItem.Push.newBuilder())
          .addOids(player.oid());
    }
    pushes.forEach(
        (stream, push) ->
            stream.send(
                SocialItem.newBuilder()
                    .setPush(push.setEvent(event).setFromHome(fromHome))
                    .build()));
  }

  private static String nameKey(String name) {
    return CharacterTable.nameKey(name.strip());
  }

  private void hear(SocialStream stream, SocialItem item) {
    Patron known = byOid.get(item.getOid());
    Patron player = known != null && known.session == item.getSession() ? known : null;
    if (item.hasRequest()) {
      serve(player == null ? new Patron(item, stream) : player, item, player != null);
    } else if (item.hasArrival()) {
      if (known == null || known.session <= item.getSession()) {
        arrive(player == null ? replace(known, new Patron(item, stream)) : player, item);
      }
    } else if (player != null && item.hasDeparture()) {
      boolean wasHome = player.home;
      remove(player);
      if (wasHome && item.getDeparture() == SocialItem.Departure.LOGGED_OUT) {
        services.forEach(service -> service.onLogout(player));
      }
    } else if (player != null && item.hasWhereabouts()) {
      adopt(player, item.getWhereabouts());
    } else if (player != null && player.home && item.hasLocated()) {
      services.forEach(service -> service.onLocated(player, item.getLocated()));
    }
  }

  private void serve(Patron player, SocialItem item, boolean isOnline) {
    figures.requests.increment();
    figures.repeats.add(item.getRepeat() ? 1 : 0);
    Call call = new Call(context, figures, player, item);
    Consumer<Call> handler = handlers.get(call.request().getBodyCase());
    if (!isOnline) {
      call.refuse(Reason.SUPERSEDED, "This connection is no longer the character's");
    } else if (handler == null) {
      call.refuse(Reason.BAD_REQUEST, "The request is empty, or of a kind that is not known here");
    } else {
      try {
        call.attempt(() -> handler.accept(call));
      } catch (RuntimeException e) {
        LOG.error("A request of type {} failed", call.request().getBodyCase(), e);
        call.refuse(Reason.UNAVAILABLE, "The social role failed");
      }
    }
  }

  private Patron replace(@Nullable Patron former, Patron player) {
    if (former != null) {
      remove(former);
    }
    byOid.put(player.oid(), player);
    byName.put(nameKey(player.name()), player);
    figures.online.incrementAndGet();
    return player;
  }

  private void arrive(Patron player, SocialItem item) {
    player.fresh = item.getArrival().getFresh();
    if (!player.home) {
      adopt(player, item.getArrival().getWhereabouts());
    }
    setHome(player, item.getArrival().getHome());
  }

  private void adopt(Patron player, Whereabouts whereabouts) {
    player.whereabouts = whereabouts;
    services.forEach(service -> service.onWhereabouts(player));
  }

  private void setHome(Patron player, boolean home) {
    if (player.home != home) {
      player.home = home;
      figures.served.addAndGet(home ? 1 : -1);
      for (Service service : services) {
        if (home) {
          service.onHome(player);
        } else {
          service.onHomeLost(player);
        }
      }
    }
  }

  private void remove(Patron player) {
    setHome(player, false);
    byOid.remove(player.oid());
    byName.remove(nameKey(player.name()), player);
    figures.online.decrementAndGet();
    services.forEach(service -> service.onOffline(player));
  }

  private void dropPlayersOf(SocialStream stream) {
    byOid.values().stream()
        .filter(player -> player.stream.equals(stream))
        .toList()
        .forEach(this::remove);
  }
}
