package multiverse.roles.login;

import static multiverse.edge.link.Client.refusal;

import com.google.protobuf.MessageLite;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import multiverse.edge.link.Client;
import multiverse.edge.link.Handshakes;
import multiverse.edge.link.Link;
import multiverse.edge.link.LinkHandler;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.TraceLimit;
import multiverse.protocol.ChallengeRequest;
import multiverse.protocol.FiguresRequest;
import multiverse.protocol.QueuePlace;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.SignInOptionsRequest;
import multiverse.protocol.Ticket;
import multiverse.protocol.TraceParent;
import multiverse.tracing.Step;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import org.jspecify.annotations.Nullable;

/** A connection to login or to a master: a request, its answer, and then the next. */
abstract class RequestHandler implements LinkHandler {
  /** A client that leaves after one of these has had what it came for. */
  private static final Set<MessageType> LAST_ANSWERS =
      Set.of(
          MessageType.TICKET,
          MessageType.WORLD_ACCESS,
          MessageType.SIGN_IN_OPTIONS,
          MessageType.ACCOUNT_CHANGED,
          MessageType.SIGN_OUT_RECEIPT);

  final RoleContext context;
  final Client client;
  final LoginMetrics metrics;

  private final LoginContext loginContext;
  private final Handshakes.Permit permit;
  private final TraceLimit traceLimit;
  private Loop.Timer deadline;
  private Loop.@Nullable Timer authentication;
  private String traceparent = "";
  private Step step = Step.UNTRACED;
  private boolean answerPending;
  private boolean served;

  RequestHandler(LoginContext loginContext, Link link) {
    this.loginContext = loginContext;
    context = loginContext.context();
    metrics = loginContext.metrics();
    traceLimit = new TraceLimit(context);
    client =
        new Client(
            link,
            metrics.sent,
            metrics.received,
            metrics.disconnectsByReason,
            loginContext.messagesPerS(),
            context.clock().nowMs());
    deadline = dismissLater();
    metrics.connections.incrementAndGet();
    permit = loginContext.handshakes().enter(link.peer());
    if (permit.refusal() != null) {
      client.dismiss(Reason.UNAVAILABLE, permit.refusal());
    }
  }

  /** Takes any request that the master service does not. It must reply, or dismiss the client. */
  abstract void handle(MessageLite request);

  /** Says, at once or later, whether the client may sign in by number without the bot key. */
  void judgeAddress(Consumer<Boolean> onVerdict) {
    onVerdict.accept(false);
  }

  @Override
  public final void onMessage(MessageLite message, int frameBytes) {
    if (!client.isOpen()) {
      return;
    } else if (!client.isWithinRate(message, frameBytes, context.clock().nowMs())) {
      client.dismiss(Reason.TOO_FAST, "too many messages a second");
    } else if (client.isBehind()) {
      client.dismiss(Reason.SLOW_READER, "the client did not read what it was sent");
    } else if (answerPending) {
      client.dismiss(Reason.BAD_REQUEST, "a request came before the last one was answered");
    } else if (message instanceof TraceParent parent) {
      traceparent = traceLimit.admit(parent);
    } else {
      answerPending = true;
      // Watching the figures must not show in them, and a challenge is part of the next request.
      if (!(message instanceof FiguresRequest || message instanceof ChallengeRequest)) {
        step = context.requests().handle("login", MessageType.of(message), traceparent);
        traceparent = "";
      }
      OptionalInt masterVersion = MasterService.versionOf(message);
      if (authentication == null && masterVersion.isPresent()) {
        askMaster(message, masterVersion.getAsInt());
      } else if (message instanceof SignInOptionsRequest request) {
        sendOptions(request);
      } else {
        handle(message);
      }
    }
  }

  @Override
  public final void onBadFrame(String cause) {
    client.dismiss(Reason.BAD_FRAME, cause);
  }

  @Override
  public final void onClosed() {
    client.close(served ? Reason.LOGGED_OUT : Reason.LINK_LOST);
    deadline.cancel();
    if (authentication != null) {
      authentication.cancel();
    }
    permit.leave();
    metrics.connections.decrementAndGet();
  }

  final void reply(MessageLite answer) {
    answerPending = false;
    if (answer instanceof Refusal refusal) {
      metrics.refusalsByReason.add(refusal.getReason());
    }
    metrics.ticketCount.add(answer instanceof Ticket ? 1 : 0);
    served |= LAST_ANSWERS.contains(MessageType.of(answer));
    client.send(answer);
    step.end(answer instanceof Refusal refusal ? refusal.getText() : null);
    step = Step.UNTRACED;
  }

  /** A connection gets one guess at a password, a token or the key. */
  final void replyAndClose(Refusal refusal) {
    reply(refusal);
    client.close(refusal.getReason());
  }

  /** Closes the connection if the answer is a refusal. */
  final void replyToProof(MessageLite answer) {
    if (answer instanceof Refusal refusal) {
      replyAndClose(refusal);
    } else {
      reply(answer);
    }
  }

  final void renewDeadline() {
    deadline.cancel();
    if (client.isOpen()) {
      deadline = dismissLater();
    }
  }

  /** Refuses the request if it does not. */
  final boolean speaksOurVersion(int version) {
    if (version != Frames.PROTOCOL_VERSION) {
      reply(
          refusal(
              Reason.WRONG_VERSION,
              "the server speaks protocol version "
                  + Frames.PROTOCOL_VERSION
                  + ", not "
                  + version));
    }
    return version == Frames.PROTOCOL_VERSION;
  }

  private void sendOptions(SignInOptionsRequest request) {
    if (speaksOurVersion(request.getProtocolVersion())) {
      judgeAddress(
          trusted -> reply(loginContext.master().options().setTrustsAddress(trusted).build()));
    }
  }

  private void askMaster(MessageLite request, int version) {
    if (speaksOurVersion(version)) {
      authentication =
          loginContext.master().serve(request, client.link(), this::onWaiting, this::replyToProof);
    }
  }

  /** Time in the queue is the server's, and does not count against the client. */
  private void onWaiting(QueuePlace notice) {
    client.send(notice);
    renewDeadline();
  }

  private Loop.Timer dismissLater() {
    long timeoutMs = loginContext.timeoutMs();
    return context
        .loop()
        .schedule(
            timeoutMs,
            () ->
                client.dismiss(
                    Reason.HANDSHAKE_TIMEOUT, "a login may take " + timeoutMs / 1000.0 + " s"));
  }
}
