package multiverse.social.friends;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import multiverse.protocol.Availability;
import multiverse.protocol.Friend;
import multiverse.protocol.FriendList;
import multiverse.protocol.FriendPresence;
import multiverse.protocol.SocialEvent;
import multiverse.protocol.SocialRequest.BodyCase;
import multiverse.rules.Declined;
import multiverse.social.desk.Call;
import multiverse.social.desk.Desk;
import multiverse.social.desk.Mirror;
import multiverse.social.desk.Patron;
import multiverse.social.desk.Service;
import multiverse.tables.ChangeTable;
import multiverse.tables.FriendTable;
import org.jdbi.v3.core.Handle;

/** Keeps friends lists. A player's presence is shown only to those whom it has added too. */
public final class Friends implements Service {
  /** For each of the two: those whom a player has added, and those who await its answer. */
  private static final int MAX_FRIENDS = 200;

  private final Desk desk;
  private final FriendFigures figures = new FriendFigures();
  private final Mirror<List<Friend>> mirror;
  private final SetMultimap<Long, Patron> watchers = LinkedHashMultimap.create();
  private final SetMultimap<Patron, Long> watched = LinkedHashMultimap.create();

  /** What the watchers of each player were last shown. */
  private final Map<Long, Availability> shown = new HashMap<>();

  public Friends(Desk desk) {
    this.desk = desk;
    mirror = new Mirror<>(desk, FriendTable.SUBJECT, List.of(), FriendTable::read, this::showList);
    desk.add(mirror);
    desk.add(this);
  }

  public FriendsMXBean mbean() {
    return figures;
  }

  @Override
  public void start() {
    desk.on(BodyCase.ADD_FRIEND, call -> change(call, call.request().getAddFriend(), true));
    desk.on(BodyCase.REMOVE_FRIEND, call -> change(call, call.request().getRemoveFriend(), false));
  }

  @Override
  public void onHomeLost(Patron player) {
    for (long oid : watched.removeAll(player)) {
      watchers.remove(oid, player);
      if (!watchers.containsKey(oid)) {
        shown.remove(oid);
      }
    }
    figures.watched.set(watched.size());
  }

  @Override
  public void onWhereabouts(Patron player) {
    showPresence(player.oid());
  }

  @Override
  public void onOffline(Patron player) {
    showPresence(player.oid());
  }

  private void change(Call call, String name, boolean adds) {
    long oid = call.player().oid();
    mirror.change(
        call,
        db -> {
          long version = ChangeTable.nextVersion(db);
          long other =
              FriendTable.characterNamed(db, name)
                  .orElseThrow(
                      () -> new Declined("No character is named \"%.40s\"".formatted(name)));
          if (adds) {
            add(db, oid, other);
          } else {
            FriendTable.part(db, oid, other);
          }
          ChangeTable.mark(db, FriendTable.SUBJECT, List.of(oid, other), version);
        },
        () -> figures.actions.add(call.request().getBodyCase()));
  }

  private static void add(Handle db, long oid, long other) {
    if (oid == other) {
      throw new Declined("You cannot add yourself");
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

  private void showList(Patron player, List<Friend> friends) {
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
    figures.watched.set(watched.size());
    player.show(SocialEvent.newBuilder().setFriends(list).build());
  }

  private void showPresence(long oid) {
    Availability now = availability(oid);
    if (watchers.containsKey(oid) && shown.put(oid, now) != now) {
      figures.presenceUpdates.add(watchers.get(oid).size());
      desk.show(
          watchers.get(oid),
          SocialEvent.newBuilder()
              .setFriendPresence(FriendPresence.newBuilder().setOid(oid).setAvailability(now))
              .build());
    }
  }

  private Availability availability(long oid) {
    Patron player = desk.online(oid);
    return player == null ? Availability.OFFLINE : player.availability();
  }
}
