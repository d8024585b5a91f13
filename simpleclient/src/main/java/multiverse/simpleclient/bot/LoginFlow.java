package multiverse.simpleclient.bot;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.SSLException;
import multiverse.protocol.Challenge;
import multiverse.protocol.ChallengeRequest;
import multiverse.protocol.CharacterList;
import multiverse.protocol.Goodbye;
import multiverse.protocol.LoginRequest;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.QueuePlace;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Resume;
import multiverse.protocol.SignIn;
import multiverse.protocol.Ticket;
import multiverse.protocol.WorldAccess;
import multiverse.simpleclient.transport.Transport.Service;
import multiverse.tracing.Step;
import multiverse.wire.Frames;
import multiverse.wire.KeyProof;
import multiverse.wire.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Takes a bot through the master and login to a proxy, and tries again after passing trouble until
 * it is cancelled.
 */
final class LoginFlow implements BotConnection.Handler {
  private static final long FIRST_PAUSE_MS = 500;
  private static final long MAX_PAUSE_MS = 4_000;
  private static final long ATTEMPT_MS = 10_000;

  private final Bot bot;
  private final BotLoop loop;
  private final boolean resumes;
  private final @Nullable CompletableFuture<@Nullable Void> deletion;
  private final Account account;
  private final CharacterAction action;
  private final LoginTarget loginTarget;
  private final Step step;
  private final Map<Service, Integer> bestQueuePlaces = new EnumMap<>(Service.class);
  private @Nullable BotConnection link;
  private @Nullable Future<?> timer;
  private String peer = "login";
  private String lastTrouble = "";
  private Service service = Service.LOGIN;
  private boolean queued;
  private long ticketTripNanos;
  private boolean tokenWasRefused;
  private long maxPauseMs = FIRST_PAUSE_MS;
  private long requestedNanos;

  private LoginFlow(
      Bot bot,
      Account account,
      boolean resumes,
      @Nullable CompletableFuture<@Nullable Void> deletion) {
    this.bot = bot;
    this.loop = bot.loop();
    this.account = account;
    this.loginTarget = bot.lifecycle.loginTarget;
    this.step = bot.actions.current();
    this.resumes = resumes;
    this.deletion = deletion;
    action = new CharacterAction(account, deletion);
  }

  static LoginFlow toLogIn(Bot bot) {
    return new LoginFlow(bot, bot.account(), false, null);
  }

  static LoginFlow toResume(Bot bot) {
    return new LoginFlow(bot, bot.account(), true, null);
  }

  /** Goes no further than login, and reports to the future instead of the bot. */
  static LoginFlow toDelete(
      Bot bot, String characterName, CompletableFuture<@Nullable Void> deleted) {
    return new LoginFlow(bot, bot.account().playing(characterName, Map.of()), false, deleted);
  }

  static Resume resumeRequest(Ticket last) {
    return Resume.newBuilder()
        .setProtocolVersion(Frames.PROTOCOL_VERSION)
        .setOid(last.getOid())
        .setResumeToken(last.getResumeToken())
        .build();
  }

  void start() {
    cancel();
    action.startOver();
    awaitAnswer();
    Credentials credentials = account.credentials();
    if (resumes) {
      connect(Service.LOGIN, loginTarget.login(), resumeRequest(bot.lifecycle.ticket));
    } else if (credentials != null && !loginTarget.hasFreshToken()) {
      authenticate(credentials);
    } else {
      signIn();
    }
  }

  /** The pause is random, so that bots which lost one proxy do not all return at once. */
  void retry(String trouble) {
    cancel();
    lastTrouble = trouble;
    bot.journal().note("will try again:", trouble);
    timer = loop.after(ThreadLocalRandom.current().nextLong(maxPauseMs), this::start);
    maxPauseMs = Math.min(MAX_PAUSE_MS, 2 * maxPauseMs);
  }

  void cancel() {
    if (timer != null) {
      timer.cancel(false);
    }
    if (link != null) {
      link.close();
      link = null;
    }
  }

  /** Why the bot is not in yet. */
  String obstacle() {
    return lastTrouble.isEmpty() ? peer + " did not answer" : lastTrouble;
  }

  @Override
  public void onFrame(MessageType type, ByteBuf payload) {
    MessageLite message = type.parse(payload);
    if (message instanceof Challenge challenge && !loop.options.botKey.isEmpty()) {
      send(
          signInRequest()
              .setAccountId(account.id())
              .setBotKeyProof(KeyProof.of(loop.options.botKey, challenge.getNonce()))
              .build());
    } else if (message instanceof CharacterList list) {
      onCharacters(list);
    } else if (message instanceof WorldAccess access) {
      onAccess(access);
    } else if (message instanceof QueuePlace place) {
      onQueued(place);
    } else if (message instanceof Ticket ticket) {
      onTicket(ticket);
    } else if (message instanceof LoginResponse response) {
      onResponse(response);
    } else if (message instanceof Refusal refusal) {
      onRefusal(refusal.getReason(), refusal.getText());
    } else if (message instanceof Goodbye goodbye) {
      onRefusal(goodbye.getReason(), goodbye.getText());
    }
  }

  @Override
  public void onLost(Throwable cause) {
    boolean othersRemain = turnToAnother();
    if (cause instanceof ConnectException) {
      String trouble = "cannot connect to " + peer + ": " + BotException.describe(cause);
      // A world that has never answered is more likely a wrong address than a restart.
      if (othersRemain || loop.time.isSynced()) {
        retry(trouble);
      } else {
        giveUp(trouble);
      }
    } else if (cause instanceof IOException
        && !(cause instanceof UnknownHostException)
        && !(cause instanceof SSLException)) {
      retry(peer + ": " + BotException.describe(cause));
    } else {
      giveUp(peer + ": " + BotException.describe(cause));
    }
  }

  private void connect(Service service, InetSocketAddress address, MessageLite greeting) {
    this.service = service;
    queued = false;
    peer =
        service.name().toLowerCase(Locale.ROOT)
            + " at "
            + address.getHostString()
            + ":"
            + address.getPort();
    BotConnection opening = new BotConnection(loop, this);
    link = opening;
    opening.open(address, service, () -> send(greeting));
  }

  private void send(MessageLite request) {
    requestedNanos = System.nanoTime();
    Objects.requireNonNull(link).send(request, step);
  }

  private void authenticate(Credentials credentials) {
    InetSocketAddress master = loginTarget.master();
    if (!loop.options.transport.verifiesServer()
        && !master.isUnresolved()
        && !master.getAddress().isLoopbackAddress()) {
      giveUp("a password goes to " + master.getHostString() + " only over TLS: give --tls");
      return;
    }
    connect(Service.MASTER, master, credentials.request(loop.options.master.worldId()));
  }

  private void onAccess(WorldAccess access) {
    if (loginTarget.take(access)) {
      cancel();
      awaitAnswer();
      signIn();
    } else {
      giveUp(peer + " names no login for this transport");
    }
  }

  private void signIn() {
    MessageLite greeting;
    if (account.credentials() != null) {
      greeting = signInRequest().setToken(loginTarget.token()).build();
    } else if (loop.options.botKey.isEmpty()) {
      greeting = signInRequest().setAccountId(account.id()).build();
    } else {
      greeting = ChallengeRequest.getDefaultInstance();
    }
    connect(Service.LOGIN, loginTarget.login(), greeting);
  }

  private static SignIn.Builder signInRequest() {
    return SignIn.newBuilder().setProtocolVersion(Frames.PROTOCOL_VERSION);
  }

  private void onQueued(QueuePlace place) {
    awaitAnswer();
    lastTrouble = "still in the queue at " + peer + ": " + place.getText();
    queued = true;
    if (deletion == null
        && place.getPlace() < bestQueuePlaces.getOrDefault(service, Integer.MAX_VALUE)) {
      bestQueuePlaces.put(service, place.getPlace());
      bot.journal().note("has a place in a queue:", place.getPlace());
      bot.lifecycle.onQueueMoved();
    }
    bot.tell(listener -> listener.onMessage(place));
  }

  private void awaitAnswer() {
    if (timer != null) {
      timer.cancel(false);
    }
    timer =
        loop.after(
            ATTEMPT_MS,
            () -> {
              turnToAnother();
              retry(peer + " did not answer");
            });
  }

  /** After trouble with a master or a login. Returns true if one remains that was never tried. */
  private boolean turnToAnother() {
    return switch (service) {
      case MASTER -> loginTarget.tryAnotherMaster();
      case LOGIN -> loginTarget.tryAnotherLogin();
      case PROXY -> false;
    };
  }

  private void onCharacters(CharacterList list) {
    try {
      action.answer(list).ifPresent(this::send);
    } catch (BotException e) {
      giveUp(BotException.describe(e));
    }
  }

  private void onTicket(Ticket ticket) {
    Objects.requireNonNull(link).close();
    bot.lifecycle.ticket = ticket;
    ticketTripNanos = System.nanoTime() - requestedNanos;
    present(ticket);
  }

  /** Goes to the ticket's proxy. */
  void present(Ticket ticket) {
    // Starting over would repeat the handshakes that made a busy server slow.
    awaitAnswer();
    String host =
        ticket.getProxyHost().isEmpty()
            ? loginTarget.login().getHostString()
            : ticket.getProxyHost();
    InetSocketAddress advertised =
        InetSocketAddress.createUnresolved(host, loop.options.transport.proxyPort(ticket));
    connect(
        Service.PROXY,
        loop.options.proxyAddress.apply(advertised),
        LoginRequest.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setOid(ticket.getOid())
            .setTicketSecret(ticket.getSecret())
            .setAcceptsTransfer(true)
            .build());
  }

  private void onResponse(LoginResponse response) {
    if (!response.getOk()) {
      bot.tell(listener -> listener.onMessage(response));
      onRefusal(response.getReason(), response.getText());
      return;
    }
    // A wait in the queue is no part of the round trip, so the one to login stands in.
    loop.time.observe(
        queued && ticketTripNanos > 0 ? System.nanoTime() - ticketTripNanos : requestedNanos,
        response.getWorldTimeMs());
    BotConnection admitted = Objects.requireNonNull(link);
    link = null;
    cancel();
    // Each login of a load test should cost the master what a player's does.
    loginTarget.forgetToken();
    bot.lifecycle.onAdmitted(admitted, response);
  }

  private void onRefusal(Reason reason, String text) {
    String trouble = peer + " refused: " + Session.describe(reason, text);
    boolean ticketExpired = service == Service.PROXY && reason == Reason.BAD_TICKET;
    if (Session.isPassing(reason) || reason == Reason.HANDSHAKE_TIMEOUT || ticketExpired) {
      turnToAnother();
      retry(trouble);
    } else if (reason == Reason.BAD_TOKEN && !tokenWasRefused) {
      tokenWasRefused = true;
      loginTarget.forgetToken();
      retry(trouble);
    } else {
      giveUp(trouble);
    }
  }

  private void giveUp(String cause) {
    cancel();
    if (deletion != null) {
      deletion.completeExceptionally(new BotException(cause));
    } else {
      bot.fail(cause);
    }
  }
}
