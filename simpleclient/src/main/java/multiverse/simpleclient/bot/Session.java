package multiverse.simpleclient.bot;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import multiverse.protocol.Census;
import multiverse.protocol.Chat;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Correction;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;
import multiverse.protocol.FootprintUpdate;
import multiverse.protocol.Goodbye;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.MapRequest;
import multiverse.protocol.MapTile;
import multiverse.protocol.Ping;
import multiverse.protocol.Pong;
import multiverse.protocol.PropertyChange;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.SocialReply;
import multiverse.protocol.SpeedLimit;
import multiverse.protocol.Transfer;
import multiverse.protocol.WorldMap;
import multiverse.simpleclient.bot.map.NearbyFootprints;
import multiverse.tracing.Step;
import multiverse.wire.MessageType;
import multiverse.wire.PerceptionReader;
import multiverse.wire.PerceptionReader.Seen;
import org.jspecify.annotations.Nullable;

/** One link to a proxy: its heartbeat, its view, and the requests that await answers. */
final class Session implements BotConnection.Handler, PerceptionReader.Listener {
  private static final int SILENT_BEATS_ALLOWED = 3;
  private static final int MIN_HEARTBEAT_MS = 50;
  private static final int MAX_PENDING = 1_000;
  private static final int SAY_CHANNEL = 1;

  /** A map request has no id of its own, so this stands in. */
  private static final int MAP_ID = -1;

  private record Line(int id, CompletableFuture<@Nullable Void> heard) {}

  @Nullable FrameTap tap;
  final NearbyFootprints footprints = new NearbyFootprints();

  private final Bot bot;
  private final BotLoop loop;
  private final BotConnection link;
  private final long self;
  private final ByteBuf ownLineStart;
  private final int heartbeatMs;
  private final Int2ObjectMap<CompletableFuture<MessageLite>> pending =
      new Int2ObjectOpenHashMap<>(2);
  private final Deque<Line> unheard = new ArrayDeque<>(1);
  private final List<TileFetch> fetches = new ArrayList<>(0);

  /** Null for a bot that only counts bytes. */
  private final @Nullable PerceptionReader reader;

  private CompletableFuture<@Nullable Void> settled = new CompletableFuture<>();
  private Future<?> heartbeat;
  private int lastId;
  private int silentBeats;
  private boolean sentSinceBeat;
  private int pingId;
  private long pingNanos;

  Session(Bot bot, BotConnection link, LoginResponse welcome) {
    this.bot = bot;
    this.loop = bot.loop();
    this.link = link;
    self = welcome.getSelf().getOid();
    reader = bot.isBytesOnly() ? null : new PerceptionReader(this);
    ownLineStart = Unpooled.wrappedBuffer(Chat.newBuilder().setSender(self).build().toByteArray());
    heartbeatMs = Math.max(MIN_HEARTBEAT_MS, welcome.getHeartbeatMs());
    link.handOverTo(this);
    // A random phase spreads the pings of bots that logged in together.
    heartbeat =
        loop.after(
            bot.id() == 1 ? 0 : ThreadLocalRandom.current().nextLong(heartbeatMs), this::beat);
  }

  /** True for the reasons after which a client should come back. */
  static boolean isPassing(Reason reason) {
    return switch (reason) {
      case SHUTDOWN, SILENCE, SLOW_READER, UNAVAILABLE, LINK_LOST -> true;
      default -> false;
    };
  }

  /** True if a line was refused by the world's rules, and nothing is broken. */
  static boolean isDeclined(Reason reason) {
    return reason == Reason.DECLINED || reason == Reason.MUTED;
  }

  static String describe(Reason reason, String text) {
    return text.isEmpty() ? reason.name() : text + " (" + reason + ")";
  }

  void send(MessageLite message) {
    send(message, bot.actions.current());
  }

  void send(MessageLite message, Step step) {
    MessageLite sent = message;
    if (message instanceof Chat chat) {
      Chat numbered = chat.getId() == 0 ? chat.toBuilder().setId(bot.nextLineId()).build() : chat;
      // Told first, since a bot on another thread may hear the line at once.
      BotConnection.requireFits(numbered);
      bot.tell(listener -> listener.onSay(numbered));
      sent = numbered;
    }
    sentSinceBeat = true;
    link.send(sent, step);
  }

  /** Sends the request that is built for a fresh id, and gives the answer with that id. */
  CompletableFuture<MessageLite> ask(IntFunction<MessageLite> request) {
    lastId = lastId % Integer.MAX_VALUE + 1;
    return ask(lastId, request.apply(lastId));
  }

  CompletableFuture<MessageLite> askForMap() {
    return ask(MAP_ID, MapRequest.getDefaultInstance());
  }

  CompletableFuture<List<MapTile>> askForTiles(List<Long> digests) {
    TileFetch fetch = new TileFetch(loop, digests, this::send);
    fetches.add(fetch);
    fetch.advance();
    return fetch.result.whenComplete((tiles, failure) -> fetches.remove(fetch));
  }

  /** Completes when the bot hears its own line. */
  CompletableFuture<@Nullable Void> say(String text) {
    requireRoom();
    int id = bot.nextLineId();
    send(Chat.newBuilder().setId(id).setText(text).build());

    Line line = new Line(id, new CompletableFuture<>());
    unheard.addLast(line);
    line.heard.whenComplete((unused, failure) -> unheard.remove(line));
    return loop.within(loop.options.timeoutMs, "the line was not heard", line.heard);
  }

  /** Completes when the view is complete. */
  CompletableFuture<@Nullable Void> settled() {
    return settled;
  }

  List<Seen> view() {
    return reader == null
        ? List.of()
        : reader.entities().stream().filter(entity -> entity.oid() != self).toList();
  }

  Map<String, Datum> ownProperties() {
    return reader == null ? Map.of() : reader.ownProperties();
  }

  Optional<Seen> see(long oid) {
    return reader == null || oid == self
        ? Optional.empty()
        : reader.entities().stream().filter(entity -> entity.oid() == oid).findFirst();
  }

  /** True if nothing that the bot has asked for is still to come. */
  boolean isIdle() {
    return pending.isEmpty() && fetches.isEmpty() && unheard.isEmpty() && settled.isDone();
  }

  /** The link may have been dead for this long. */
  long silenceMs() {
    return (silentBeats + 1L) * heartbeatMs;
  }

  void close(String cause) {
    link.close();
    heartbeat.cancel(false);
    List<CompletableFuture<?>> waiting = new ArrayList<>(pending.values());
    unheard.forEach(line -> waiting.add(line.heard));
    fetches.forEach(fetch -> waiting.add(fetch.result));
    waiting.add(settled);
    waiting.forEach(future -> future.completeExceptionally(new BotException(cause)));
  }

  @Override
  public void onFrame(MessageType type, ByteBuf payload) {
    silentBeats = 0;
    if (type == MessageType.PERCEPTION && reader != null) {
      reader.read(payload);
    } else if (type == MessageType.PERCEPTION && !settled.isDone()) {
      if (PerceptionReader.skip(payload)) {
        onSettled();
      }
    } else if (!bot.isBytesOnly() || !isAboutOthers(type, payload)) {
      onMessage(type.parse(payload));
    } else {
      if (type == MessageType.CHAT && !unheard.isEmpty() && isOwnLine(payload)) {
        onChat((Chat) type.parse(payload.duplicate()));
      }
      if (tap != null) {
        tap.onFrame(type, payload);
      }
    }
  }

  @Override
  public void onLost(Throwable cause) {
    if (cause instanceof IOException) {
      bot.lifecycle.onLinkLost(BotException.describe(cause));
    } else {
      bot.fail("the proxy broke the protocol: " + BotException.describe(cause));
    }
  }

  @Override
  public void onEnter(Seen entity) {
    if (isNews(entity)) {
      bot.journal().trace("sees", entity.appearance().getName());
      bot.tell(listener -> listener.onEnter(entity));
    }
  }

  @Override
  public void onChange(Seen entity) {
    if (isNews(entity)) {
      bot.tell(listener -> listener.onChange(entity));
    }
  }

  @Override
  public void onLeave(Seen entity) {
    if (isNews(entity)) {
      bot.journal().trace("no longer sees", entity.appearance().getName());
      bot.tell(listener -> listener.onLeave(entity));
    }
  }

  @Override
  public void onSettled() {

    bot.tell(BotListener::onSettled);
    bot.lifecycle.onSettled();
    settled.complete(null);
  }

  /** Its own properties and events are the truth for those who see it, so every bot reads them. */
  private boolean isAboutOthers(MessageType type, ByteBuf payload) {
    return switch (type) {
      case PERCEPTION, CHAT -> true;
      case PROPERTY_CHANGE -> Subjects.ofPropertyChange(payload) != 0;
      case EXTENSION -> {
        long subject = Subjects.ofEvent(payload);
        yield subject != 0 && subject != self;
      }
      default -> false;
    };
  }

  /**
   * Reads only the sender, which comes first, since a bot may be sent thousands of lines a second.
   */
  private boolean isOwnLine(ByteBuf chat) {
    return ByteBufUtil.equals(
        chat, chat.readerIndex(), ownLineStart, 0, ownLineStart.readableBytes());
  }

  private boolean isNews(Seen entity) {
    return entity.oid() != self;
  }

  private void onMessage(MessageLite message) {
    if (message instanceof Chat chat) {
      onChat(chat);
    } else if (message instanceof PropertyChange change) {
      if (!bot.isBytesOnly()) {
        Objects.requireNonNull(reader).apply(change);
      }
    } else if (message instanceof Pong pong) {
      if (pong.getId() == pingId) {
        loop.time.observe(pingNanos, pong.getWorldTimeMs());
      }
    } else if (message instanceof Correction correction) {
      if (correction.getCause().isEmpty() && reader != null && settled.isDone()) {
        settled = new CompletableFuture<>();
      }
      bot.onCorrection(correction);
    } else if (message instanceof SpeedLimit limit) {
      bot.onSpeedLimit(limit);
    } else if (message instanceof CommandReply reply) {
      answer(reply.getId(), reply);
    } else if (message instanceof Extension extension) {
      answer(extension.getId(), extension);
    } else if (message instanceof SocialReply reply) {
      answer(reply.getId(), reply);
    } else if (message instanceof Census census) {
      answer(census.getId(), census);
    } else if (message instanceof WorldMap map) {
      answer(MAP_ID, map);
    } else if (message instanceof MapTile tile) {
      List.copyOf(fetches).forEach(fetch -> fetch.onTile(tile));
    } else if (message instanceof FootprintUpdate update) {
      footprints.apply(update);
    } else if (message instanceof Refusal refusal) {
      onRefusal(refusal);
    } else if (message instanceof Goodbye goodbye) {
      onGoodbye(goodbye);
    } else if (message instanceof Transfer) {
      bot.lifecycle.onTransferAsked(this);
    }
    bot.tell(listener -> listener.onMessage(message));
  }

  private void onChat(Chat chat) {
    bot.journal().trace("hears", chat.getText());
    if (chat.getSender() == self
        && chat.getChannel() == SAY_CHANNEL
        && !chat.getScripted()
        && !unheard.isEmpty()) {
      unheard.getFirst().heard.complete(null);
    }
  }

  /**
   * Requests with ids carry their own failures, so a refusal is for a chat line if one is waiting.
   */
  private void onRefusal(Refusal refusal) {
    String cause = "refused: " + describe(refusal.getReason(), refusal.getText());
    bot.journal().note(cause, "");
    Line line =
        refusal.getChatId() == 0
            ? unheard.peekLast()
            : unheard.stream()
                .filter(each -> each.id == refusal.getChatId())
                .findAny()
                .orElse(null);
    if (line != null) {
      line.heard.completeExceptionally(
          isDeclined(refusal.getReason())
              ? new BotException.Declined(refusal.getText())
              : new BotException(cause));
    }
  }

  private void onGoodbye(Goodbye goodbye) {
    String cause = "the proxy said goodbye: " + describe(goodbye.getReason(), goodbye.getText());
    if (isPassing(goodbye.getReason()) || bot.state() == BotState.LOGGING_OUT) {
      bot.lifecycle.onLinkLost(cause);
    } else {
      bot.fail(cause);
    }
  }

  private CompletableFuture<MessageLite> ask(int id, MessageLite request) {
    requireRoom();
    send(request);
    CompletableFuture<MessageLite> answer = new CompletableFuture<>();
    pending.put(id, answer);
    answer.whenComplete((message, failure) -> pending.remove(id));
    return loop.within(loop.options.timeoutMs, "no answer", answer);
  }

  private void requireRoom() {
    if (pending.size() + unheard.size() >= MAX_PENDING) {
      throw new BotException(MAX_PENDING + " requests of this bot await answers already");
    }
  }

  private void answer(int id, MessageLite message) {
    CompletableFuture<MessageLite> waiting = pending.get(id);
    if (waiting != null) {
      waiting.complete(message);
    }
  }

  /** Silence is counted in beats, so that a stall of the bot's own thread does not end the link. */
  private void beat() {
    if (silentBeats++ >= SILENT_BEATS_ALLOWED) {
      bot.lifecycle.onLinkLost(
          "the proxy was silent for " + BotLoop.seconds((long) SILENT_BEATS_ALLOWED * heartbeatMs));
      return;
    }
    // Other traffic in both directions shows as well as a ping that the link lives.
    if (silentBeats > 1 || !sentSinceBeat || loop.time.claimTrip()) {
      pingId = pingId % Byte.MAX_VALUE + 1;
      pingNanos = System.nanoTime();
      send(Ping.newBuilder().setId(pingId).build());
    }
    sentSinceBeat = false;
    heartbeat = loop.after(heartbeatMs, this::beat);
  }
}
