package multiverse.simpleclient.bot;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Logout;
import multiverse.protocol.Ticket;
import multiverse.simpleclient.measure.Names;
import org.jspecify.annotations.Nullable;

/**
 * A bot's way into the world and out of it, as states with deadlines. For the bot's thread, though
 * any may read the volatile fields.
 */
final class BotLifecycle {
  private static final long LOGOUT_WAIT_MS = 5_000;

  volatile BotState state = BotState.NEW;
  volatile String cause = "";
  volatile LoginResponse welcome = LoginResponse.getDefaultInstance();
  Ticket ticket = Ticket.getDefaultInstance();
  @Nullable Session session;
  long linkDownSinceMs;

  /** It is resuming because its proxy asked it to, and has lost nothing. */
  boolean transferring;

  final LoginTarget loginTarget;

  private final Bot bot;
  private final BotLoop loop;
  private boolean hasBeenIn;

  /**
   * Why and when, by the wall clock, the link was lost. Empty unless the bot is resuming for that.
   */
  private String lossCause = "";

  private long lossMs;

  private @Nullable LoginFlow loginFlow;
  private @Nullable ProxyTransfer transfer;
  private @Nullable Future<?> deadline;

  /** The login, resume or logout that is under way. */
  private CompletableFuture<@Nullable Void> transition = CompletableFuture.completedFuture(null);

  BotLifecycle(Bot bot, int botId, BotLoop loop) {
    this.bot = bot;
    this.loop = loop;
    loginTarget = new LoginTarget(loop.options, botId);
  }

  CompletableFuture<@Nullable Void> logIn() {
    if (loginFlow != null || session != null) {
      throw new BotException("cannot log in while " + state.label());
    }
    begin(BotState.LOGGING_IN, LoginFlow.toLogIn(bot)).start();
    return transition;
  }

  CompletableFuture<@Nullable Void> resume() {
    if (state != BotState.OFFLINE) {
      throw new BotException("cannot resume while " + state.label());
    }
    begin(BotState.RESUMING, LoginFlow.toResume(bot)).start();
    return transition;
  }

  CompletableFuture<@Nullable Void> logOut() {
    Session last = session;
    if (last != null && state == BotState.IN_WORLD) {
      transition.completeExceptionally(new BotException("the bot logged out"));
      transition = new CompletableFuture<>();
      setDeadline(
          LOGOUT_WAIT_MS,
          () ->
              bot.fail(
                  "the proxy did not confirm the logout within "
                      + BotLoop.seconds(LOGOUT_WAIT_MS)));
      last.send(Logout.getDefaultInstance());
      change(BotState.LOGGING_OUT, "");
    } else if (loginFlow != null || state == BotState.OFFLINE) {
      end(BotState.LOGGED_OUT, "logged out without a link");
    }
    return state == BotState.LOGGING_OUT ? transition : CompletableFuture.completedFuture(null);
  }

  CompletableFuture<?> transitionEnded() {
    return transition.exceptionally(failure -> null);
  }

  CompletableFuture<@Nullable Void> dropLink() {
    inWorld();
    linkDownSinceMs = loop.nowMs();
    end(BotState.OFFLINE, "the bot dropped its link");
    return CompletableFuture.completedFuture(null);
  }

  /** Leaves at once, as a failure. */
  void abandon(String reason) {
    if (session != null && state == BotState.IN_WORLD) {
      session.send(Logout.getDefaultInstance());
    }
    linkDownSinceMs = loop.nowMs() - (session == null ? 0 : session.silenceMs());
    end(BotState.FAILED, reason);
  }

  void onAdmitted(BotConnection link, LoginResponse response) {
    loginFlow = null;
    welcome = response;
    bot.onWelcome(response);
    session = new Session(bot, link, response);
    bot.journal().note("entered through", response.getProxyName());
    bot.actions.release(
        () -> {
          change(BotState.IN_WORLD, "");
          bot.tell(listener -> listener.onMessage(response));
        });
  }

  void onTransferAsked(Session asking) {
    if (transfer == null && state == BotState.IN_WORLD) {
      transfer = new ProxyTransfer(bot, asking, this::changeProxy);
      transfer.start();
    }
  }

  private void changeProxy(Ticket next) {
    if (state == BotState.IN_WORLD) {
      linkDownSinceMs = loop.nowMs();
      loop.meter().count(Names.TRANSFERS);
      transferring = true;
      disconnect("the bot moved to another proxy");
      begin(BotState.RESUMING, LoginFlow.toResume(bot)).present(next);
    }
  }

  /** A bot stays in a queue for as long as that moves. */
  void onQueueMoved() {
    limitAdmission(state, loop.options.timeoutMs);
  }

  void onSettled() {
    if (state == BotState.IN_WORLD && !transition.isDone()) {
      cancelDeadline();
      loop.meter().sample().count(Names.LOGGED_IN, hasBeenIn ? 0 : 1);
      hasBeenIn = true;
      transition.complete(null);
    }
  }

  void onLinkLost(String reason) {
    if (state == BotState.LOGGING_OUT) {
      transition.complete(null);
      end(BotState.LOGGED_OUT, "");
      return;
    }
    linkDownSinceMs = loop.nowMs() - Objects.requireNonNull(session).silenceMs();
    loop.meter().count(Names.RESUMES);
    lossCause = reason;
    lossMs = System.currentTimeMillis();
    disconnect("the link was lost: " + reason);
    begin(BotState.RESUMING, LoginFlow.toResume(bot)).retry(reason);
  }

  /** Throws BotException unless the bot is in the world. */
  Session inWorld() {
    if (session == null || state != BotState.IN_WORLD) {
      throw new BotException(
          "the bot is not in the world, but "
              + state.label()
              + (cause.isEmpty() ? "" : ": " + cause));
    }
    return session;
  }

  private LoginFlow begin(BotState next, LoginFlow way) {
    loginFlow = way;
    if (transition.isDone()) {
      transition = new CompletableFuture<>();
      limitAdmission(
          next,
          Math.max(
              loop.options.timeoutMs, next == BotState.RESUMING ? welcome.getResumeGraceMs() : 0));
    }
    change(next, "");
    return way;
  }

  private void limitAdmission(BotState kind, long limitMs) {
    setDeadline(limitMs, () -> giveUp(kind, "within " + BotLoop.seconds(limitMs)));
  }

  /** Fails a bot that is logging in or resuming. */
  void giveUp(BotState kind, String when) {
    bot.fail(
        "%scould not %s %s: %s"
            .formatted(
                lossCause.isEmpty() ? "" : "the link was lost (" + lossCause + "), and the bot ",
                kind == BotState.RESUMING ? "resume" : "log in",
                when,
                loginFlow == null ? "the view never became complete" : loginFlow.obstacle()));
  }

  /** By the wall clock: when the link was lost, if the bot is still without one, or else now. */
  long troubleBeganMs() {
    return lossCause.isEmpty() ? System.currentTimeMillis() : lossMs;
  }

  private void end(BotState next, String reason) {
    cancelDeadline();
    disconnect(reason);
    transition.completeExceptionally(new BotException(reason));
    bot.actions.release(() -> change(next, reason));
  }

  private void disconnect(String reason) {
    if (loginFlow != null) {
      loginFlow.cancel();
      loginFlow = null;
    }
    if (transfer != null) {
      transfer.cancel();
      transfer = null;
    }
    Session last = session;
    session = null;
    if (last != null) {
      bot.onDisconnected();
      last.close(reason);
    }
  }

  private void change(BotState next, String reason) {
    BotState previous = state;
    if (next != BotState.RESUMING) {
      lossCause = "";
      transferring = false;
    }
    cause = reason;
    state = next;
    bot.journal().note(next.name(), next == BotState.RESUMING ? lossCause : reason);
    bot.tell(listener -> listener.onStateChange(previous, next));
  }

  private void setDeadline(long limitMs, Runnable onExpiry) {
    cancelDeadline();
    deadline = loop.after(limitMs, onExpiry);
  }

  private void cancelDeadline() {
    if (deadline != null) {
      deadline.cancel(false);
      deadline = null;
    }
  }
}
