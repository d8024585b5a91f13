package multiverse.login;

import com.google.protobuf.MessageLite;
import java.util.function.Function;
import multiverse.link.Client;
import multiverse.link.Handshakes;
import multiverse.link.LinkHandler;
import multiverse.protocol.CreateCharacter;
import multiverse.protocol.DeleteCharacter;
import multiverse.protocol.FiguresRequest;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Resume;
import multiverse.protocol.SelectCharacter;
import multiverse.protocol.SignIn;
import multiverse.protocol.Ticket;
import multiverse.protocol.TraceParent;
import multiverse.runtime.Loop;
import multiverse.runtime.RoleContext;
import multiverse.runtime.Trust;
import multiverse.tables.CharacterTable;
import multiverse.tables.SessionTable;
import multiverse.tracing.Step;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** One login connection: a request, its answer, and then the next. */
final class LoginDialogue implements LinkHandler {
  private static final Logger LOG = LogManager.getLogger();

  private final RoleContext context;
  private final LoginRole login;
  private final Client client;
  private final Handshakes.Place place;
  private final Trust trust;
  private final LoginFigures figures;
  private final long timeoutMs;
  private Loop.Timer deadline;
  private String traceparent = "";
  private Step step = Step.UNTRACED;
  private @Nullable Long accountId;
  private boolean answerPending;
  private boolean ticketGiven;

  LoginDialogue(
      RoleContext context,
      LoginRole login,
      Client client,
      Handshakes.Place place,
      Trust trust,
      LoginFigures figures,
      long timeoutMs) {
    this.context = context;
    this.login = login;
    this.client = client;
    this.place = place;
    this.trust = trust;
    this.figures = figures;
    this.timeoutMs = timeoutMs;
    deadline = dismissLater();
  }

  private Loop.Timer dismissLater() {
    return context
        .loop()
        .schedule(
            timeoutMs,
            () ->
                client.dismiss(
                    Reason.HANDSHAKE_TIMEOUT, "a login may take " + timeoutMs / 1000.0 + " s"));
  }

  @Override
  public void onMessage(MessageLite message, int frameBytes) {
    if (!client.isOpen()) {
      return;
    } else if (!client.isWithinRate(message, frameBytes, context.clock().nowMs())) {
      client.dismiss(Reason.TOO_FAST, "too many messages a second");
    } else if (client.isBehind()) {
      client.dismiss(Reason.SLOW_READER, "the client did not read what it was sent");
    } else if (answerPending) {
      client.dismiss(Reason.BAD_REQUEST, "a request came before the last one was answered");
    } else if (message instanceof TraceParent parent) {
      traceparent = parent.getHeader();
    } else if (message instanceof FiguresRequest wanted) {
      sendFigures(wanted);
    } else {
      step = context.requests().handle("login", MessageType.of(message), traceparent);
      traceparent = "";
      handle(message);
    }
  }

  private void handle(MessageLite message) {
    Long account = accountId;
    if (message instanceof SignIn signIn) {
      signIn(signIn);
    } else if (message instanceof Resume resume) {
      resume(resume);
    } else if (account != null && message instanceof CreateCharacter create) {
      create(account, create);
    } else if (account != null && message instanceof DeleteCharacter delete) {
      answer(
          "delete character",
          db ->
              CharacterTable.delete(db, account, delete.getOid())
                  ? CharacterTable.list(db, account)
                  : noSuchCharacter());
    } else if (account != null && message instanceof SelectCharacter select) {
      issueTicket(
          "open session",
          select.getOid(),
          (db, ticket, expiryMs) ->
              SessionTable.open(db, ticket, expiryMs, account, true) ? ticket : noSuchCharacter());
    } else {
      client.dismiss(
          Reason.BAD_REQUEST,
          MessageType.of(message)
              + " is not expected here: this is the login port, and SIGN_IN comes first");
    }
  }

  @Override
  public void onBadFrame(String cause) {
    client.dismiss(Reason.BAD_FRAME, cause);
  }

  @Override
  public void onClosed() {
    client.close(ticketGiven ? Reason.LOGGED_OUT : Reason.LINK_LOST);
    deadline.cancel();
    place.leave();
    figures.connections.decrementAndGet();
  }

  private void signIn(SignIn request) {
    if (speaksOurVersion(request.getProtocolVersion())
        && isTrusted(request.getBotKey(), "an account_id login has no password")) {
      accountId = request.getAccountId();
      answer("list characters", db -> CharacterTable.list(db, request.getAccountId()));
    }
  }

  private void sendFigures(FiguresRequest request) {
    if (speaksOurVersion(request.getProtocolVersion())
        && isTrusted(request.getBotKey(), "the servers' figures are private")) {
      // A run watches for as long as it lasts.
      deadline.cancel();
      deadline = dismissLater();
      answerPending = true;
      login.serverFigures.ask(this::reply);
    }
  }

  private boolean isTrusted(String botKey, String need) {
    boolean trusted = trust.admits(client.link().isLoopback(), botKey);
    if (!trusted) {
      reply(refusal(Reason.NOT_TRUSTED, need + ": " + Trust.REFUSAL_TEXT));
      // One guess at the key for each connection.
      client.close(Reason.NOT_TRUSTED);
    }
    return trusted;
  }

  private void resume(Resume request) {
    if (speaksOurVersion(request.getProtocolVersion())) {
      figures.resumes.increment();
      issueTicket(
          "resume session",
          request.getOid(),
          (db, ticket, expiryMs) ->
              SessionTable.resume(db, ticket, expiryMs, request.getResumeToken())
                  ? ticket
                  : refusal(
                      Reason.BAD_TICKET,
                      "the session has ended, or the character has logged in somewhere else"));
    }
  }

  private void create(long account, CreateCharacter request) {
    String objection = CharacterRules.objection(request);
    if (objection != null) {
      reply(refusal(Reason.BAD_REQUEST, objection));
      return;
    }
    String name = request.getName().strip();
    answer(
        "create character",
        db -> {
          if (CharacterTable.list(db, account).getCharactersCount()
              >= CharacterRules.MAX_PER_ACCOUNT) {
            return refusal(
                Reason.BAD_REQUEST,
                "an account has at most " + CharacterRules.MAX_PER_ACCOUNT + " characters");
          }
          return CharacterTable.create(db, account, name, request.getPropertiesMap())
              ? CharacterTable.list(db, account)
              : refusal(Reason.NAME_TAKEN, "the name " + name + " is taken");
        });
  }

  private interface TicketWork {
    MessageLite store(Handle db, Ticket ticket, long expiryMs);
  }

  private void issueTicket(String callName, long oid, TicketWork work) {
    String outage = login.outage();
    if (outage != null) {
      reply(refusal(Reason.UNAVAILABLE, outage));
      return;
    }
    Ticket ticket = login.draftTicket(oid);
    long expiryMs = login.ticketExpiryMs();
    answer(callName, db -> work.store(db, ticket, expiryMs));
  }

  private boolean speaksOurVersion(int version) {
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

  private void answer(String callName, Function<Handle, MessageLite> work) {
    answerPending = true;
    context.inStore(
        callName,
        work,
        this::reply,
        failure -> {
          LOG.debug("{} failed", callName, failure);
          reply(refusal(Reason.UNAVAILABLE, "the database is down or overloaded"));
        });
  }

  private void reply(MessageLite answer) {
    answerPending = false;
    if (answer instanceof Refusal refusal) {
      figures.refusals.add(refusal.getReason());
    } else if (answer instanceof Ticket) {
      ticketGiven = true;
      figures.tickets.increment();
    }
    client.send(answer);
    step.end(answer instanceof Refusal refusal ? refusal.getText() : null);
    step = Step.UNTRACED;
  }

  private static Refusal noSuchCharacter() {
    return refusal(Reason.BAD_REQUEST, "the account has no such character");
  }

  private static Refusal refusal(Reason reason, String text) {
    return Refusal.newBuilder().setReason(reason).setText(text).build();
  }
}
