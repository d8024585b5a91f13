package multiverse.roles.social.dispatch;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.membership.Membership;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.SocialItem;
import multiverse.cluster.messages.Whereabouts;
import multiverse.cluster.reliable.SocialStream;
import multiverse.game.hooks.Declined;
import multiverse.platform.role.RoleContext;
import multiverse.platform.text.CharacterNames;
import multiverse.protocol.Goods;
import multiverse.protocol.Reason;
import multiverse.protocol.SocialEvent;
import multiverse.protocol.SocialRequest;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Knows every player who is online, and passes the requests that reach this role to its services.
 */
public final class SocialDispatcher {
  private static final Logger LOG = LogManager.getLogger(SocialDispatcher.class);

  /** A player who has just logged in at another proxy is heard of within this time. */
  private static final long ARRIVAL_LAG_MS = 1000;

  private final RoleContext context;
  private final SocialMetrics metrics = new SocialMetrics();
  private final List<Service> services = new ArrayList<>();
  private final Map<SocialRequest.BodyCase, Consumer<Call>> handlers =
      new EnumMap<>(SocialRequest.BodyCase.class);
  private final Map<Long, OnlinePlayer> byOid = new LinkedHashMap<>();
  private final Map<String, OnlinePlayer> byName = new HashMap<>();
  private final Membership membership;
  private final ShardLinks links;
  private final ChangeFeed changes;

  public SocialDispatcher(RoleContext context) {
    this.context = context;
    membership =
        new Membership(
            context, Member.Kind.SOCIAL, member -> member.setPlayers(metrics.servedPlayers.get()));
    links = new ShardLinks(context, membership, metrics, this::hear, this::dropPlayersOf);
    changes = new ChangeFeed(context, this::online);
  }

  public void start() {
    links.start();
    services.forEach(Service::start);
    changes.start();
    membership.start(links::closeStreamsOfLostProxies);
  }

  public RoleContext context() {
    return context;
  }

  public Membership membership() {
    return membership;
  }

  public ChangeFeed changes() {
    return changes;
  }

  public Object mbean() {
    return metrics;
  }

  /** True once every request is answered, and the proxies have the answers. */
  public boolean isIdle() {
    return metrics.openRequests.get() == 0 && links.isDelivered();
  }

  public void add(Service service) {
    services.add(service);
  }

  /** The handler may throw Declined to refuse the request. */
  public void on(SocialRequest.BodyCase type, Consumer<Call> handler) {
    handlers.put(type, handler);
  }

  public @Nullable OnlinePlayer online(long oid) {
    return byOid.get(oid);
  }

  /** In any letter case. */
  public @Nullable OnlinePlayer named(String name) {
    return byName.get(nameKey(name));
  }

  /** Finds a player who is online, or refuses the call. {@code then} may throw Declined. */
  public void withNamed(Call call, String name, Consumer<OnlinePlayer> then) {
    Runnable look =
        () -> {
          OnlinePlayer found = named(name);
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
   * True for the leader, the one social role that does the shared work, such as making matches. Two
   * roles may both lead for a moment, so that work must check its conditions in its transaction.
   */
  public boolean isLeader() {
    List<Member> serving = membership.serving(Member.Kind.SOCIAL);
    return membership.isBusUp()
        && !serving.isEmpty()
        && MemberIds.pick(serving, 0).getId().equals(membership.id());
  }

  /** Tells the proxies, which have no script, what a character owns before its first change. */
  public void shareStartingInventory(Goods starter) {
    links.greetWith(SocialItem.newBuilder().setStartingInventory(starter).build());
  }

  /** Sends an event to every proxy, which passes it to its players in that room. */
  public void tellRoom(String room, SocialEvent event) {
    links.sendToAll(
        SocialItem.newBuilder()
            .setPush(SocialItem.Push.newBuilder().setRoom(room).setEvent(event))
            .build());
  }

  /**
   * Only the player's home may call this. The proxy passes the change to the other social roles.
   */
  public void setWhereabouts(OnlinePlayer player, Whereabouts.Builder changed) {
    Whereabouts whereabouts = changed.build();
    if (!whereabouts.equals(player.whereabouts) && player.equals(byOid.get(player.oid()))) {
      player.stream.send(player.item().setWhereabouts(whereabouts).build());
      adopt(player, whereabouts);
    }
  }

  /** As {@link OnlinePlayer#tell} to each, in one item for each shard. */
  public void tell(Collection<OnlinePlayer> players, SocialEvent event) {
    push(players, event, false);
  }

  /** As {@link OnlinePlayer#show} to each, in one item for each shard. */
  public void show(Collection<OnlinePlayer> players, SocialEvent event) {
    push(players, event, true);
  }

  static void push(Collection<OnlinePlayer> players, SocialEvent event, boolean fromHome) {
    Map<SocialStream, SocialItem.Push.Builder> pushes = new LinkedHashMap<>();
    for (OnlinePlayer player : players) {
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
    return CharacterNames.nameKey(name.strip());
  }

  private void hear(SocialStream stream, SocialItem item) {
    OnlinePlayer known = byOid.get(item.getOid());
    OnlinePlayer player = known != null && known.session == item.getSession() ? known : null;
    if (item.hasRequest()) {
      serve(player == null ? new OnlinePlayer(item, stream) : player, item, player != null);
    } else if (item.hasArrival()) {
      if (known == null || known.session <= item.getSession()) {
        arrive(player == null ? replace(known, new OnlinePlayer(item, stream)) : player, item);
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

  private void serve(OnlinePlayer player, SocialItem item, boolean isOnline) {
    metrics.requestCount.increment();
    metrics.repeatCount.add(item.getRepeat() ? 1 : 0);
    Call call = new Call(context, metrics, player, item);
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

  private OnlinePlayer replace(@Nullable OnlinePlayer former, OnlinePlayer player) {
    if (former != null) {
      remove(former);
    }
    byOid.put(player.oid(), player);
    byName.put(nameKey(player.name()), player);
    metrics.onlinePlayers.incrementAndGet();
    return player;
  }

  private void arrive(OnlinePlayer player, SocialItem item) {
    player.fresh = item.getArrival().getFresh();
    if (!player.home) {
      adopt(player, item.getArrival().getWhereabouts());
    }
    setHome(player, item.getArrival().getHome());
  }

  private void adopt(OnlinePlayer player, Whereabouts whereabouts) {
    player.whereabouts = whereabouts;
    services.forEach(service -> service.onWhereabouts(player));
  }

  private void setHome(OnlinePlayer player, boolean home) {
    if (player.home != home) {
      player.home = home;
      metrics.servedPlayers.addAndGet(home ? 1 : -1);
      for (Service service : services) {
        if (home) {
          service.onHome(player);
        } else {
          service.onHomeLost(player);
        }
      }
    }
  }

  private void remove(OnlinePlayer player) {
    setHome(player, false);
    byOid.remove(player.oid());
    byName.remove(nameKey(player.name()), player);
    metrics.onlinePlayers.decrementAndGet();
    services.forEach(service -> service.onOffline(player));
  }

  private void dropPlayersOf(SocialStream stream) {
    byOid.values().stream()
        .filter(player -> player.stream.equals(stream))
        .toList()
        .forEach(this::remove);
  }
}
