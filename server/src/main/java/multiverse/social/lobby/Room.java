package multiverse.social.lobby;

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
import multiverse.social.desk.Call;
import multiverse.social.desk.Desk;
import multiverse.social.desk.Patron;
import multiverse.social.desk.Talk;

/** Who is in one room, and what those whom this role serves have yet to be told of it. */
final class Room {
  private static final int PAGE_ENTRIES = 200;

  /** What one flush may carry. It keeps a flood of chat from overflowing the listeners' sockets. */
  private static final int MAX_LINE_BYTES = 64 * 1024;

  private final String name;
  private final Desk desk;
  private final LobbyFigures figures;
  private final Map<Long, Patron> members = new HashMap<>();

  /** The list as the viewers have it. */
  private final Map<Long, RoomUpdate.Entry> listed = new LinkedHashMap<>();

  private final Set<Long> changed = new LinkedHashSet<>();
  private final Set<Patron> viewers = new LinkedHashSet<>();
  private final Set<Patron> newcomers = new LinkedHashSet<>();
  private final List<Line> lines = new ArrayList<>();
  private final List<Call> answeredAtFlush = new ArrayList<>();
  private int lineBytes;

  Room(String name, Desk desk, LobbyFigures figures) {
    this.name = name;
    this.desk = desk;
    this.figures = figures;
  }

  String name() {
    return name;
  }

  int size() {
    return members.size();
  }

  /** Adds a player, or notes that it may have changed. */
  void put(Patron player) {
    members.put(player.oid(), player);
    changed.add(player.oid());
    if (!player.isHome()) {
      viewers.remove(player);
      newcomers.remove(player);
    } else if (!viewers.contains(player)) {
      newcomers.add(player);
    }
  }

  void remove(Patron player) {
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
    figures.lines.add(line.getChannel());
    answerAtFlush(call);
  }

  void flush() {
    sendChanges();
    sendList();
    if (!lines.isEmpty()) {
      desk.tellRoom(name, Talk.event(lines));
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
        figures.updateBytes.add(send(viewers, update));
        update.clear();
      }
    }
    changed.clear();
    if (update.getEntriesCount() + update.getRemovedCount() > 0) {
      figures.updateBytes.add(send(viewers, update));
    }
  }

  private void describeChange(long oid, RoomUpdate.Builder update) {
    Patron player = members.get(oid);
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
      figures.listBytes.add(send(newcomers, page));
      page.clear();
    }
    figures.listed.add((long) listed.size() * newcomers.size());
    viewers.addAll(newcomers);
    newcomers.clear();
  }

  /** Returns the bytes of all copies. */
  private long send(Set<Patron> receivers, RoomUpdate.Builder update) {
    SocialEvent event = SocialEvent.newBuilder().setRoom(update).build();
    desk.show(receivers, event);
    return (long) event.getSerializedSize() * receivers.size();
  }
}
