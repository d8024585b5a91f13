package multiverse.roles.social.lobby;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import multiverse.protocol.Line;
import multiverse.protocol.Reason;
import multiverse.protocol.RoomUpdate;
import multiverse.protocol.SocialEvent;
import multiverse.roles.social.dispatch.Call;
import multiverse.roles.social.dispatch.ChatLines;
import multiverse.roles.social.dispatch.OnlinePlayer;
import multiverse.roles.social.dispatch.SocialDispatcher;

/** The players in one room, and the changes that this role has yet to send to its own players. */
final class Room {
  private static final int PAGE_ENTRIES = 200;

  /** What one flush may carry. It keeps a flood of chat from overflowing the listeners' sockets. */
  private static final int MAX_LINE_BYTES = 64 * 1024;

  private final String name;
  private final SocialDispatcher dispatcher;
  private final LobbyMetrics metrics;
  private final Map<Long, OnlinePlayer> members = new HashMap<>();

  /** The list as the viewers have it. */
  private final Map<Long, RoomUpdate.Entry> listed = new LinkedHashMap<>();

  private final Set<Long> changed = new LinkedHashSet<>();
  private final Set<OnlinePlayer> viewers = new LinkedHashSet<>();
  private final Set<OnlinePlayer> newcomers = new LinkedHashSet<>();
  private final List<Line> lines = new ArrayList<>();
  private final List<Call> answeredAtFlush = new ArrayList<>();
  private int lineBytes;

  Room(String name, SocialDispatcher dispatcher, LobbyMetrics metrics) {
    this.name = name;
    this.dispatcher = dispatcher;
    this.metrics = metrics;
  }

  String name() {
    return name;
  }

  int size() {
    return members.size();
  }

  Set<Long> memberOids() {
    return members.keySet();
  }

  /** Adds a player, or notes that it may have changed. */
  void put(OnlinePlayer player) {
    members.put(player.oid(), player);
    changed.add(player.oid());
    if (!player.isHome()) {
      viewers.remove(player);
      newcomers.remove(player);
    } else if (!viewers.contains(player)) {
      newcomers.add(player);
    }
  }

  void remove(OnlinePlayer player) {
    members.remove(player.oid());
    changed.add(player.oid());
    viewers.remove(player);
    newcomers.remove(player);
  }

  void answerAtFlush(Call call) {
    answeredAtFlush.add(call);
  }

  void say(Call call, Line line) {
    if (lineBytes + line.getSerializedSize() > MAX_LINE_BYTES) {
      call.refuse(Reason.TOO_FAST, "Too much is being said in this room");
      return;
    }
    lineBytes += line.getSerializedSize();
    lines.add(line);
    metrics.linesByChannel.add(line.getChannel());
    answerAtFlush(call);
  }

  void flush() {
    sendChanges();
    sendList();
    if (!lines.isEmpty()) {
      dispatcher.tellRoom(name, ChatLines.event(lines));
      lines.clear();
      lineBytes = 0;
    }
    answeredAtFlush.forEach(Call::reply);
    answeredAtFlush.clear();
  }

  private void sendChanges() {
    RoomUpdate.Builder update = RoomUpdate.newBuilder();
    for (long oid : changed) {
      describeChange(oid, update);
      if (update.getEntriesCount() + update.getRemovedCount() == PAGE_ENTRIES) {
        metrics.updateBytes.add(send(viewers, update));
        update.clear();
      }
    }
    changed.clear();
    if (update.getEntriesCount() + update.getRemovedCount() > 0) {
      metrics.updateBytes.add(send(viewers, update));
    }
  }

  private void describeChange(long oid, RoomUpdate.Builder update) {
    OnlinePlayer player = members.get(oid);
    if (player == null) {
      if (listed.remove(oid) != null) {
        update.addRemoved(oid);
      }
      return;
    }
    RoomUpdate.Entry.Builder entry =
        RoomUpdate.Entry.newBuilder().setOid(oid).setAvailability(player.availability());
    RoomUpdate.Entry before = listed.put(oid, entry.setName(player.name()).build());
    if (before == null) {
      update.addEntries(entry);
    } else if (before.getAvailability() != player.availability()) {
      update.addEntries(entry.clearName());
    }
  }

  private void sendList() {
    if (newcomers.isEmpty()) {
      return;
    }
    RoomUpdate.Builder page = RoomUpdate.newBuilder().setRoom(name);
    Iterator<List<RoomUpdate.Entry>> pages =
        Iterables.partition(listed.values(), PAGE_ENTRIES).iterator();
    while (pages.hasNext()) {
      page.addAllEntries(pages.next()).setMore(pages.hasNext());
      metrics.listBytes.add(send(newcomers, page));
      page.clear();
    }
    metrics.listedCount.add((long) listed.size() * newcomers.size());
    viewers.addAll(newcomers);
    newcomers.clear();
  }

  /** Returns the bytes of all copies. */
  private long send(Set<OnlinePlayer> receivers, RoomUpdate.Builder update) {
    SocialEvent event = SocialEvent.newBuilder().setRoom(update).build();
    dispatcher.show(receivers, event);
    return (long) event.getSerializedSize() * receivers.size();
  }
}
