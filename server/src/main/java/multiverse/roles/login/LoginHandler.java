package multiverse.roles.login;

import static multiverse.edge.link.Client.refusal;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import multiverse.cluster.messages.CreationRequest;
import multiverse.cluster.messages.Member;
import multiverse.edge.link.Link;
import multiverse.game.accounts.AccountChanges;
import multiverse.game.accounts.AccountName;
import multiverse.game.accounts.AccountSettings;
import multiverse.game.accounts.BanTable;
import multiverse.game.accounts.SignOutTable;
import multiverse.game.accounts.SignedInAccount;
import multiverse.game.characters.CharacterTable;
import multiverse.game.characters.SessionTable;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.CreateCharacter;
import multiverse.protocol.Datum;
import multiverse.protocol.DeleteAccount;
import multiverse.protocol.DeleteCharacter;
import multiverse.protocol.FiguresRequest;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Resume;
import multiverse.protocol.SelectCharacter;
import multiverse.protocol.SignIn;
import multiverse.protocol.SignOutDelivery;
import multiverse.protocol.Ticket;
import multiverse.wire.MessageType;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** A connection to login: an account, then its characters, and a ticket for one of them. */
final class LoginHandler extends RequestHandler {
  private static final Logger LOG = LogManager.getLogger();

  private final LoginRole login;

  /** Without a token, the account is that of a trusted bot, which may do what an operator may. */
  private @Nullable SignedInAccount signedIn;

  LoginHandler(LoginRole login, Link link) {
    super(login.loginContext, link);
    this.login = login;
  }

  @Override
  void handle(MessageLite message) {
    SignedInAccount account = signedIn;
    if (client.asksForChallenge(message)) {
      reply(client.newChallenge(context.random()));
    } else if (message instanceof FiguresRequest wanted) {
      sendFigures(wanted);
    } else if (message instanceof SignIn signIn) {
      signIn(signIn);
    } else if (message instanceof Resume resume) {
      resume(resume);
    } else if (message instanceof SignOutDelivery delivery) {
      login.signOuts.receive(delivery, this::replyToProof);
    } else if (message instanceof DeleteAccount request && !request.getGatewayToken().isEmpty()) {
      deleteAtGateway(request);
    } else if (account != null && message instanceof CreateCharacter create) {
      create(account.accountId(), create);
    } else if (account != null && message instanceof DeleteCharacter delete) {
      delete(account.accountId(), delete.getOid());
    } else if (account != null && message instanceof SelectCharacter select) {
      issueTicket(
          "open session",
          login.delay::choose,
          select.getOid(),
          (db, ticket, expiryMs) ->
              SessionTable.open(db, ticket, expiryMs, account.accountId(), account.operator())
                  ? ticket
                  : noSuchCharacter());
    } else {
      client.dismiss(
          Reason.BAD_REQUEST,
          MessageType.of(message)
              + " is not expected here: this is the login port, and SIGN_IN comes first");
    }
  }

  @Override
  void judgeAddress(Consumer<Boolean> onVerdict) {
    login.trust.check(
        client,
        "",
        ByteString.EMPTY,
        () -> onVerdict.accept(true),
        cause -> onVerdict.accept(false));
  }

  private void signIn(SignIn request) {
    if (!speaksOurVersion(request.getProtocolVersion())) {
      return;
    }
    if (!request.getToken().isEmpty()) {
      login.tokens.check(request.getToken(), this::admit, this::replyAndClose);
    } else if (AccountName.isOfNamedAccount(request.getAccountId())) {
      replyAndClose(
          refusal(Reason.NOT_TRUSTED, "a negative account_id is that of an account with a name"));
    } else {
      ifTrusted(
          request.getBotKey(),
          request.getBotKeyProof(),
          "an account_id login has no password",
          () -> admit(new SignedInAccount(request.getAccountId(), true, 0)));
    }
  }

  private void deleteAtGateway(DeleteAccount request) {
    if (speaksOurVersion(request.getProtocolVersion())) {
      login.tokens.checkGateways(
          request.getGatewayToken(),
          account ->
              login
                  .loginContext
                  .master()
                  .deletions
                  .delete(account.accountId(), db -> true, this::replyToProof),
          this::replyAndClose);
    }
  }

  private void admit(SignedInAccount account) {
    signedIn = account;
    answer("list characters", db -> CharacterTable.list(db, account.accountId()));
  }

  private void sendFigures(FiguresRequest request) {
    if (speaksOurVersion(request.getProtocolVersion())) {
      ifTrusted(
          request.getBotKey(),
          request.getBotKeyProof(),
          "the servers' figures are private",
          () -> {
            // A run watches for as long as it lasts.
            renewDeadline();
            login.serverFigures.ask(this::reply);
          });
    }
  }

  private void ifTrusted(String key, ByteString proof, String need, Runnable work) {
    login.trust.check(
        client,
        key,
        proof,
        work,
        cause -> replyAndClose(refusal(cause.getReason(), need + ": " + cause.getText())));
  }

  private void resume(Resume request) {
    if (speaksOurVersion(request.getProtocolVersion())) {
      metrics.resumeCount.increment();
      long lostSinceMs =
          context.clock().nowMs() - context.settings().get(RoleSettings.RESUME_GRACE_MS);
      issueTicket(
          "resume session",
          login.proxies::choose,
          request.getOid(),
          (db, ticket, expiryMs) ->
              SessionTable.resume(db, ticket, expiryMs, request.getResumeToken(), lostSinceMs)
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
    login.creations.ask(
        CreationRequest.newBuilder()
            .setAccountId(account)
            .setName(name)
            .putAllChosen(request.getPropertiesMap()),
        verdict -> {
          if (verdict == null) {
            reply(
                refusal(
                    Reason.UNAVAILABLE,
                    Objects.requireNonNullElse(login.outage(), "no world manager answered")));
          } else if (verdict.hasRefusal()) {
            reply(refusal(Reason.BAD_REQUEST, verdict.getRefusal()));
          } else {
            store(
                account, name, request.getPropertiesMap(), verdict.getProperties().getFieldsMap());
          }
        });
  }

  private void store(
      long account, String name, Map<String, String> chosen, Map<String, Datum> properties) {
    SignedInAccount owner = Objects.requireNonNull(signedIn);
    answer(
        "create character",
        db -> {
          if (AccountName.isOfNamedAccount(account)) {
            AccountChanges.lock(db, account);
            Optional<MessageLite> signOut = signOut(db, owner);
            if (signOut.isPresent()) {
              return signOut.get();
            }
          }
          if (CharacterTable.list(db, account).getCharactersCount()
              >= CharacterRules.MAX_PER_ACCOUNT) {
            return refusal(
                Reason.BAD_REQUEST,
                "an account has at most " + CharacterRules.MAX_PER_ACCOUNT + " characters");
          }
          return CharacterTable.create(db, account, name, chosen, properties)
              ? CharacterTable.list(db, account)
              : refusal(
                  Reason.NAME_TAKEN,
                  "the name "
                      + name
                      + (CharacterTable.hasNamed(db, name)
                          ? " is taken"
                          : " looks like one that is taken"));
        });
  }

  private void delete(long account, long oid) {
    answer(
        "delete character",
        db ->
            CharacterTable.delete(db, account, oid)
                ? CharacterTable.list(db, account)
                : noSuchCharacter(),
        () -> login.announceDeletion(oid));
  }

  private interface ProxyChoice {
    void choose(long oid, Consumer<Optional<Member>> onChosen);
  }

  private interface TicketWork {
    MessageLite store(Handle db, Ticket ticket, long expiryMs);
  }

  private void issueTicket(String callName, ProxyChoice choice, long oid, TicketWork work) {
    String outage = login.outage();
    if (outage != null) {
      reply(refusal(Reason.UNAVAILABLE, outage));
      return;
    }
    choice.choose(
        oid,
        proxy -> {
          if (proxy.isEmpty()) {
            reply(refusal(Reason.UNAVAILABLE, "no proxy answers"));
          } else if (client.isOpen()) {
            Ticket ticket = login.draftTicket(oid, proxy.get());
            long expiryMs = login.ticketExpiryMs();
            answer(callName, db -> work.store(db, ticket, expiryMs));
          } else {
            // It may have asked again elsewhere, and a late ticket would cancel that one.
            reply(refusal(Reason.LINK_LOST, "the client has gone"));
          }
        });
  }

  private void answer(String callName, Function<Handle, MessageLite> work) {
    answer(callName, work, () -> {});
  }

  /**
   * {@code afterChange} runs unless the work was refused: one that failed may have been committed.
   */
  private void answer(String callName, Function<Handle, MessageLite> work, Runnable afterChange) {
    SignedInAccount account = signedIn;
    context.inStore(
        callName,
        account == null ? work : db -> unlessKeptOut(db, account, work),
        answer -> {
          if (!(answer instanceof Refusal)) {
            afterChange.run();
          }
          reply(answer);
        },
        failure -> {
          afterChange.run();
          LOG.debug("{} failed", callName, failure);
          reply(refusal(Reason.UNAVAILABLE, "the database is down or overloaded"));
        });
  }

  private MessageLite unlessKeptOut(
      Handle db, SignedInAccount account, Function<Handle, MessageLite> work) {
    if (!AccountName.isOfNamedAccount(account.accountId())) {
      return BanTable.find(
              db, account.accountId(), context.settings().isSet(AccountSettings.MASTER_KEY))
          .<MessageLite>map(ban -> refusal(Reason.BANNED, ban.text()))
          .orElseGet(() -> work.apply(db));
    }
    MessageLite answer = signOut(db, account).orElseGet(() -> work.apply(db));
    // PostgreSQL lets a ban commit in the middle of the work.
    return signOut(db, account).orElse(answer);
  }

  private static Optional<MessageLite> signOut(Handle db, SignedInAccount account) {
    return SignOutTable.since(db, account.signOutNumber(), account.accountId())
        .map(cause -> refusal(Reason.BAD_TOKEN, cause));
  }

  private static Refusal noSuchCharacter() {
    return refusal(Reason.BAD_REQUEST, "the account has no such character");
  }
}
