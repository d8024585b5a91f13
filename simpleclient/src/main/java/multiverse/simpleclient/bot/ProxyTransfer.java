package multiverse.simpleclient.bot;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import multiverse.protocol.Goodbye;
import multiverse.protocol.Refusal;
import multiverse.protocol.Ticket;
import multiverse.simpleclient.transport.Transport.Service;
import multiverse.wire.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Prepares a bot's move to another proxy while it plays on. It gets a ticket, however long login is
 * away, and then holds the bot's new actions back until its open ones have been answered.
 */
final class ProxyTransfer implements BotConnection.Handler {
  private static final long ATTEMPT_MS = 10_000;
  private static final long POLL_MS = 10;

  /** Well within a ticket's usual lifetime. */
  private static final long LONGEST_WAIT_MS = 20_000;

  private final Bot bot;
  private final Session session;
  private final Consumer<Ticket> onReady;
  private @Nullable BotConnection link;
  private @Nullable Future<?> timer;

  ProxyTransfer(Bot bot, Session session, Consumer<Ticket> onReady) {
    this.bot = bot;
    this.session = session;
    this.onReady = onReady;
  }

  void start() {
    cancel();
    timer =
        bot.loop()
            .after(
                ATTEMPT_MS,
                () -> {
                  bot.lifecycle.loginTarget.tryAnotherLogin();
                  start();
                });
    BotConnection opening = new BotConnection(bot.loop(), this);
    link = opening;
    opening.open(
        bot.lifecycle.loginTarget.login(),
        Service.LOGIN,
        () -> opening.send(LoginFlow.resumeRequest(bot.lifecycle.ticket), bot.actions.current()));
  }

  void cancel() {
    if (timer != null) {
      timer.cancel(false);
    }
    hangUp();
  }

  @Override
  public void onFrame(MessageType type, ByteBuf payload) {
    MessageLite message = type.parse(payload);
    if (message instanceof Ticket ticket) {
      cancel();
      bot.lifecycle.ticket = ticket;
      bot.actions.hold();
      long deadlineMs = bot.loop().nowMs() + LONGEST_WAIT_MS;
      // Not in this round of events: the next socket could get the old one's descriptor, and with
      // it an event that is still waiting.
      timer = bot.loop().after(POLL_MS, () -> awaitAnswers(ticket, deadlineMs));
    } else if (message instanceof Refusal || message instanceof Goodbye) {
      hangUp();
    }
  }

  @Override
  public void onLost(Throwable cause) {
    hangUp();
  }

  private void awaitAnswers(Ticket ticket, long deadlineMs) {
    if (session.isIdle() || bot.loop().nowMs() >= deadlineMs) {
      onReady.accept(ticket);
    } else {
      timer = bot.loop().after(POLL_MS, () -> awaitAnswers(ticket, deadlineMs));
    }
  }

  private void hangUp() {
    if (link != null) {
      link.close();
      link = null;
    }
  }
}
