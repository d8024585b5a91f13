package multiverse.simpleclient.social;

import com.google.protobuf.MessageLite;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import multiverse.protocol.BlockedList;
import multiverse.protocol.Friend;
import multiverse.protocol.FriendPresence;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.MatchInfo;
import multiverse.protocol.MatchResult;
import multiverse.protocol.MatchState;
import multiverse.protocol.PartyState;
import multiverse.protocol.SocialEvent;
import multiverse.protocol.SocialRequest;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.bot.BotState;
import org.jspecify.annotations.Nullable;

/**
 * Follows the social role's events for one bot, from before its login. Requests go through {@link
 * Bot#ask}, except the two here. After a resume it goes back to its room. For the bot's thread.
 */
public final class SocialView implements BotListener {
  private final Bot bot;
  private final RoomView room = new RoomView();
  private final Map<Long, Friend> friends = new LinkedHashMap<>();
  private PartyState party = PartyState.getDefaultInstance();
  private MatchState match = MatchState.getDefaultInstance();
  private BlockedList blocked = BlockedList.getDefaultInstance();
  private String wantedRoom = "";
  private boolean away;
  private long lastStartedId;
  private long lastFinishedId;
  private @Nullable MatchInfo start;
  private @Nullable MatchResult result;

  private SocialView(Bot bot) {
    this.bot = bot;
  }

  public static SocialView of(Bot bot) {
    SocialView view = new SocialView(bot);
    bot.addListener(view);
    return view;
  }

  public RoomView room() {
    return room;
  }

  public List<Friend> friends() {
    return List.copyOf(friends.values());
  }

  public BlockedList blocked() {
    return blocked;
  }

  public PartyState party() {
    return party;
  }

  public MatchState match() {
    return match;
  }

  /** The latest match that it has entered, once. Otherwise null. */
  public @Nullable MatchInfo takeStart() {
    MatchInfo taken = start;
    start = null;
    if (taken != null && lastFinishedId < taken.getId()) {
      result = null;
    }
    return taken;
  }

  /** The latest result, once. Otherwise null. */
  public @Nullable MatchResult takeResult() {
    MatchResult taken = result;
    result = null;
    if (taken != null && lastStartedId == taken.getMatch().getId()) {
      start = null;
    }
    return taken;
  }

  public CompletableFuture<?> leaveRoom() {
    return bot.ask(SocialRequest.newBuilder().setLeaveRoom(true))
        .thenRun(
            () -> {
              wantedRoom = "";
              room.clear();
            });
  }

  public CompletableFuture<?> setAway(boolean isAway) {
    return bot.ask(SocialRequest.newBuilder().setSetAway(isAway)).thenRun(() -> away = isAway);
  }

  @Override
  public void onStateChange(BotState previous, BotState next) {
    if (next == BotState.LOGGED_OUT) {
      wantedRoom = "";
      away = false;
    }
  }

  @Override
  public void onMessage(MessageLite message) {
    if (message instanceof LoginResponse) {
      onNewConnection();
    } else if (message instanceof SocialEvent event) {
      onEvent(event);
    }
  }

  private void onNewConnection() {
    room.clear();
    friends.clear();
    blocked = BlockedList.getDefaultInstance();
    party = PartyState.getDefaultInstance();
    match = MatchState.getDefaultInstance();
    // A failure of these is counted as any action's is.
    if (away) {
      var unused = setAway(true);
    }
    if (!wantedRoom.isEmpty()) {
      var unused = bot.ask(SocialRequest.newBuilder().setJoinRoom(wantedRoom));
    }
  }

  private void onEvent(SocialEvent event) {
    switch (event.getBodyCase()) {
      case ROOM -> {
        room.apply(event.getRoom());
        wantedRoom = room.name();
      }
      case FRIENDS -> {
        friends.clear();
        event.getFriends().getFriendsList().forEach(friend -> friends.put(friend.getOid(), friend));
      }
      case FRIEND_PRESENCE -> {
        FriendPresence news = event.getFriendPresence();
        friends.computeIfPresent(
            news.getOid(),
            (oid, friend) -> friend.toBuilder().setAvailability(news.getAvailability()).build());
      }
      case BLOCKED -> blocked = event.getBlocked();
      case PARTY -> party = event.getParty();
      case MATCH -> {
        match = event.getMatch();
        if (match.getPhase() == MatchState.Phase.PLAYING) {
          onStart(match.getMatch());
        }
      }
      case RESULT -> onResult(event.getResult());
      default -> {}
    }
  }

  private void onStart(MatchInfo started) {
    if (started.getId() > lastStartedId) {
      lastStartedId = started.getId();
      start = started;
    }
  }

  private void onResult(MatchResult news) {
    // A match may be over before the player has reached it.
    onStart(news.getMatch());
    if (news.getMatch().getId() > lastFinishedId) {
      lastFinishedId = news.getMatch().getId();
      result = news;
    }
  }
}
