package multiverse.roles.social.friends;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import multiverse.game.changes.ChangeTable;
import multiverse.game.chat.BlockedTable;
import multiverse.game.friends.FriendTable;
import multiverse.game.hooks.Declined;
import multiverse.metrics.Metric;
import multiverse.platform.role.NamedCounters;
import multiverse.protocol.Availability;
import multiverse.protocol.Friend;
import multiverse.protocol.FriendList;
import multiverse.protocol.FriendPresence;
import multiverse.protocol.SocialEvent;
import multiverse.protocol.SocialRequest.BodyCase;
import multiverse.roles.social.dispatch.Call;
import multiverse.roles.social.dispatch.OnlinePlayer;
import multiverse.roles.social.dispatch.Service;
import multiverse.roles.social.dispatch.SocialDispatcher;
import multiverse.roles.social.dispatch.StateCache;
import org.jdbi.v3.core.Handle;

/** Keeps friends lists. A player's presence is shown only to those whom it has added too. */
public final class Friends implements Service {
  /** For each of the two: those whom a player has added, and those who await its answer. */
  private static final int MAX_FRIENDS = 200;

  private final SocialDispatcher dispatcher;
  private final StateCache<List<Friend>> cache;
  private final SetMultimap<Long, OnlinePlayer> watchers = LinkedHashMultimap.create();
  private final SetMultimap<OnlinePlayer, Long> watched = LinkedHashMultimap.create();

  /** What the watchers of each player were last shown. */
  private final Map<Long, Availability> shown = new HashMap<>();

  /** Pairs of a player whom this role serves and a friend whose presence it is shown. */
  @Metric private final AtomicInteger watchedFriends = new AtomicInteger();

  @Metric private final NamedCounters actionsByType = new NamedCounters();
  @Metric private final LongAdder presenceUpdateCount = new LongAdder();

  public Friends(SocialDispatcher dispatcher) {
    this.dispatcher = dispatcher;
    cache =
        new StateCache<>(
            dispatcher, FriendTable.SUBJECT, List.of(), FriendTable::read, this::showList);
    dispatcher.add(cache);
    dispatcher.add(this);
  }

  @Override
  public void start() {
    dispatcher.on(BodyCase.ADD_FRIEND, call -> change(call, call.request().getAddFriend(), true));
    dispatcher.on(
        BodyCase.REMOVE_FRIEND, call -> change(call, call.request().getRemoveFriend(), false));
  }

  @Override
  public void onHomeLost(OnlinePlayer player) {
    for (long oid : watched.removeAll(player)) {
      watchers.remove(oid, player);
      if (!watchers.containsKey(oid)) {
        shown.remove(oid);
      }
    }
    watchedFriends.set(watched.size());
  }

  @Override
  public void onWhereabouts(OnlinePlayer player) {
    showPresence(player.oid());
  }

  @Override
  public void onOffline(OnlinePlayer player) {
    showPresence(player.oid());
  }

  private void change(Call call, String name, boolean adds) {
    long oid = call.player().oid();
    cache.change(
        call,
        db -> {
          long other = FriendTable.lockWithNamed(db, oid, name);
          if (adds) {
            add(db, oid, other);
          } else {
            FriendTable.part(db, oid, other);
          }
          ChangeTable.mark(db, FriendTable.SUBJECT, List.of(oid, other));
        },
        () -> actionsByType.add(call.request().getBodyCase()));
  }

  private static void add(Handle db, long oid, long other) {
    if (oid == other) {
      throw new Declined("You cannot add yourself");
    }
    String objection = BlockedTable.objection(db, oid, other);
    if (objection != null) {
      throw new Declined(objection);
    }
    Map<Long, List<Friend>> lists = FriendTable.read(db, List.of(oid, other));
    List<Friend> own = lists.getOrDefault(oid, List.of());
    if (count(own, friend -> friend.getBond() != Friend.Bond.ASKING && friend.getOid() != other)
        >= MAX_FRIENDS) {
      throw new Declined("A player can add at most " + MAX_FRIENDS + " friends");
    }
    if (count(own, friend -> friend.getOid() == other) == 0
        && count(
                lists.getOrDefault(other, List.of()),
                friend -> friend.getBond() == Friend.Bond.ASKING)
            >= MAX_FRIENDS) {
      throw new Declined("That player has " + MAX_FRIENDS + " requests to answer already");
    }
    FriendTable.ask(db, oid, other);
  }

  private static long count(List<Friend> friends, Predicate<Friend> test) {
    return friends.stream().filter(test).count();
  }

  private void showList(OnlinePlayer player, List<Friend> friends) {
    onHomeLost(player);
    FriendList.Builder list = FriendList.newBuilder().addAllFriends(friends);
    for (Friend.Builder friend : list.getFriendsBuilderList()) {
      if (friend.getBond() == Friend.Bond.MUTUAL) {
        friend.setAvailability(availability(friend.getOid()));
        shown.put(friend.getOid(), friend.getAvailability());
        watchers.put(friend.getOid(), player);
        watched.put(player, friend.getOid());
      }
    }
    watchedFriends.set(watched.size());
    player.show(SocialEvent.newBuilder().setFriends(list).build());
  }

  private void showPresence(long oid) {
    Availability now = availability(oid);
    if (watchers.containsKey(oid) && shown.put(oid, now) != now) {
      presenceUpdateCount.add(watchers.get(oid).size());
      dispatcher.show(
          watchers.get(oid),
          SocialEvent.newBuilder()
              .setFriendPresence(FriendPresence.newBuilder().setOid(oid).setAvailability(now))
              .build());
    }
  }

  private Availability availability(long oid) {
    OnlinePlayer player = dispatcher.online(oid);
    return player == null ? Availability.OFFLINE : player.availability();
  }
}
