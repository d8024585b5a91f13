package multiverse.roles.social.lobby;

import com.google.common.collect.Iterables;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import multiverse.cluster.messages.Whereabouts;
import multiverse.game.chat.MuteTable;
import multiverse.game.hooks.Declined;
import multiverse.platform.text.CharacterNames;
import multiverse.protocol.Line;
import multiverse.protocol.RoomList;
import multiverse.protocol.SocialReply;
import multiverse.protocol.SocialRequest.BodyCase;
import multiverse.protocol.Whisper;
import multiverse.roles.social.dispatch.Call;
import multiverse.roles.social.dispatch.ChatLines;
import multiverse.roles.social.dispatch.OnlinePlayer;
import multiverse.roles.social.dispatch.Service;
import multiverse.roles.social.dispatch.SocialDispatcher;
import multiverse.roles.social.dispatch.SocialSettings;

/**
 * Serves chat rooms. The proxies tell every social role which room each player is in. So each role
 * knows the members of every room, and sends the changes to the players whose home it is.
 */
public final class Lobby implements Service {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N} _.:'-]{1,64}");
  private static final int MAX_LISTED_ROOMS = 100;
  private static final long MIN_FLUSH_MS = 50;

  /** A flush is a write for each player, so a room of 1,000 is flushed every 250 ms. */
  private static final int PLAYERS_PER_FLUSH_MS = 4;

  private final SocialDispatcher dispatcher;
  private final LobbyMetrics metrics = new LobbyMetrics();
  private final int maxPlayers;
  private final Map<String, Room> rooms = new HashMap<>();
  private final Map<OnlinePlayer, Room> roomOf = new HashMap<>();
  private final Set<Room> due = new HashSet<>();

  public Lobby(SocialDispatcher dispatcher) {
    this.dispatcher = dispatcher;
    maxPlayers = dispatcher.context().settings().get(SocialSettings.ROOM_SIZE);
    dispatcher.add(this);
  }

  public Object mbean() {
    return metrics;
  }

  @Override
  public void start() {
    dispatcher.on(BodyCase.JOIN_ROOM, this::join);
    dispatcher.on(BodyCase.LEAVE_ROOM, call -> update(call, Whereabouts.Builder::clearRoom));
    dispatcher.on(
        BodyCase.SET_AWAY, call -> update(call, own -> own.setAway(call.request().getSetAway())));
    dispatcher.on(BodyCase.LIST_ROOMS, this::listRooms);
    dispatcher.on(BodyCase.ROOM_SAY, this::say);
    dispatcher.on(BodyCase.WHISPER, this::whisper);
  }

  @Override
  public void onHome(OnlinePlayer player) {
    onWhereabouts(player);
  }

  @Override
  public void onHomeLost(OnlinePlayer player) {
    onWhereabouts(player);
  }

  @Override
  public void onWhereabouts(OnlinePlayer player) {
    String name = player.whereabouts().getRoom();
    Room former = roomOf.get(player);
    if (former != null && !former.name().equals(name)) {
      onOffline(player);
    }
    if (!name.isEmpty()) {
      Room room = rooms.computeIfAbsent(name, unused -> new Room(name, dispatcher, metrics));
      roomOf.put(player, room);
      room.put(player);
      flushSoon(room);
    }
  }

  @Override
  public void onOffline(OnlinePlayer player) {
    Room room = roomOf.remove(player);
    if (room != null) {
      room.remove(player);
      flushSoon(room);
    }
  }

  private void join(Call call) {
    String name = CharacterNames.nameKey(call.request().getJoinRoom().strip());
    if (!NAME.matcher(name).matches()) {
      throw new Declined("The name of a room is 1 to 64 letters, digits, spaces and _ . : ' -");
    }
    OnlinePlayer player = call.player();
    Room wanted = rooms.get(name);
    if (wanted != null && wanted.size() >= maxPlayers && !wanted.equals(roomOf.get(player))) {
      throw new Declined("The room is full, with " + maxPlayers + " players");
    }
    dispatcher.setWhereabouts(player, player.whereabouts().toBuilder().setRoom(name));
    Room room = requireRoom(player);
    room.answerAtFlush(call);
    flushSoon(room);
  }

  private void update(Call call, Consumer<Whereabouts.Builder> change) {
    Whereabouts.Builder whereabouts = call.player().whereabouts().toBuilder();
    change.accept(whereabouts);
    dispatcher.setWhereabouts(call.player(), whereabouts);
    call.reply();
  }

  /** Leaves out a room in which a muted player is alone, since its name could be a message. */
  private void listRooms(Call call) {
    List<Room> fullest =
        rooms.values().stream()
            .filter(room -> room.size() > 0)
            .sorted(Comparator.comparingInt(Room::size).reversed().thenComparing(Room::name))
            .limit(MAX_LISTED_ROOMS)
            .toList();
    RoomList.Builder list = RoomList.newBuilder();
    Map<Long, RoomList.Room> byOnlyMember = new LinkedHashMap<>();
    for (Room room : fullest) {
      RoomList.Room entry =
          RoomList.Room.newBuilder().setName(room.name()).setPlayers(room.size()).build();
      if (room.size() == 1) {
        byOnlyMember.put(Iterables.getOnlyElement(room.memberOids()), entry);
      } else {
        list.addRooms(entry);
      }
    }
    Runnable reply = () -> call.reply(SocialReply.newBuilder().setRooms(list));
    if (byOnlyMember.isEmpty()) {
      reply.run();
      return;
    }
    List<Long> alone = List.copyOf(byOnlyMember.keySet());
    long nowMs = dispatcher.context().clock().nowMs();
    dispatcher
        .context()
        .readStore(
            "list rooms",
            db -> MuteTable.mutedAmong(db, alone, nowMs),
            muted -> {
              byOnlyMember.keySet().removeAll(muted);
              list.addAllRooms(byOnlyMember.values());
              reply.run();
            },
            failure -> reply.run());
  }

  private void say(Call call) {
    Room room = requireRoom(call.player());
    Line line = ChatLines.of(call, Line.Channel.ROOM, call.request().getRoomSay());
    room.say(call, line);
    flushSoon(room);
  }

  private void whisper(Call call) {
    Whisper whisper = call.request().getWhisper();
    Line line = ChatLines.of(call, Line.Channel.WHISPER, whisper.getText());
    dispatcher.withNamed(
        call,
        whisper.getTo(),
        listener -> {
          listener.tell(ChatLines.event(List.of(line)));
          metrics.linesByChannel.add(line.getChannel());
          call.reply();
        });
  }

  private Room requireRoom(OnlinePlayer player) {
    return Optional.ofNullable(roomOf.get(player))
        .orElseThrow(() -> new Declined("You are in no room"));
  }

  private void flushSoon(Room room) {
    if (due.add(room)) {
      long delayMs = Math.max(MIN_FLUSH_MS, room.size() / PLAYERS_PER_FLUSH_MS);
      dispatcher.context().loop().schedule(delayMs, () -> flush(room));
    }
  }

  private void flush(Room room) {
    due.remove(room);
    room.flush();
    if (room.size() == 0) {
      rooms.remove(room.name());
    }
    metrics.rooms.set(rooms.size());
    metrics.playersInRooms.set(roomOf.size());
  }
}
