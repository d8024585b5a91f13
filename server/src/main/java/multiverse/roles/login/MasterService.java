package multiverse.roles.login;

import com.google.protobuf.MessageLite;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import multiverse.edge.link.Handshakes;
import multiverse.edge.link.Link;
import multiverse.game.accounts.AccountName;
import multiverse.game.accounts.AccountSettings;
import multiverse.game.accounts.Hashers;
import multiverse.game.accounts.NewAccount;
import multiverse.game.accounts.OidcProvider;
import multiverse.game.accounts.Passwords;
import multiverse.game.accounts.WorldList;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.Trust;
import multiverse.platform.text.CharacterNames;
import multiverse.protocol.Authenticate;
import multiverse.protocol.ChangePassword;
import multiverse.protocol.DeleteAccount;
import multiverse.protocol.QueuePlace;
import multiverse.protocol.Reason;
import multiverse.protocol.Register;
import multiverse.protocol.SignInOptions;
import multiverse.settings.Settings;
import org.jspecify.annotations.Nullable;

/** The master service: signs players up and in, and changes their accounts for them. */
final class MasterService {
  private static final long NOTICE_MS = 2000;
  private static final Loop.Timer ANSWERED = () -> {};

  final MasterMetrics metrics = new MasterMetrics();
  final AccountDeletions deletions;

  private final RoleContext context;
  private final TokenIssuer tokens;
  private final PasswordRequests passwords;
  private final @Nullable ProviderRequests provider;
  private final boolean registrationOpen;

  /** An account that was left behind here would be a way round a ban there. */
  private final boolean accountsAreElsewhere;

  MasterService(
      RoleContext context,
      Hashers hashers,
      @Nullable OidcProvider oidc,
      Supplier<WorldList> worlds,
      boolean runsAlone,
      LongConsumer onCharacterDeleted) {
    this.context = context;
    Settings settings = context.settings();
    tokens = new TokenIssuer(context, worlds, runsAlone);
    deletions = new AccountDeletions(context, metrics, onCharacterDeleted);
    MasterContext master =
        new MasterContext(context, metrics, tokens, new FailureLimits(settings), deletions);
    passwords = new PasswordRequests(master, hashers);
    accountsAreElsewhere = !runsAlone && settings.isSet(AccountSettings.MASTER_KEY);
    provider = oidc == null || accountsAreElsewhere ? null : new ProviderRequests(master, oidc);
    registrationOpen = settings.get(AccountSettings.REGISTRATION_OPEN) && !accountsAreElsewhere;
    if (registrationOpen) {
      CharacterNames.load();
    }
  }

  void start() {
    context.loop().every(NOTICE_MS, passwords.queue::tellPlaces);
    if (provider != null) {
      context.loop().every(NOTICE_MS, provider.queue::tellPlaces);
      provider.discover();
    }
  }

  SignInOptions.Builder options() {
    SignInOptions.Builder options =
        SignInOptions.newBuilder().setRegistrationOpen(registrationOpen);
    return provider == null ? options : options.setProvider(provider.describe());
  }

  /** The protocol version of a request that {@link #serve} takes; empty for any other message. */
  static OptionalInt versionOf(MessageLite message) {
    if (message instanceof Authenticate request) {
      return OptionalInt.of(request.getProtocolVersion());
    } else if (message instanceof Register request) {
      return OptionalInt.of(request.getProtocolVersion());
    } else if (message instanceof ChangePassword request) {
      return OptionalInt.of(request.getProtocolVersion());
    } else if (message instanceof DeleteAccount request && request.getGatewayToken().isEmpty()) {
      return OptionalInt.of(request.getProtocolVersion());
    }
    return OptionalInt.empty();
  }

  /** Answers once. Cancel the result if the client goes. */
  Loop.Timer serve(
      MessageLite message,
      Link link,
      Consumer<QueuePlace> onWaiting,
      Consumer<MessageLite> onAnswer) {
    Attempt attempt =
        new Attempt(
            context,
            Handshakes.sourceOf(link.peer()),
            onWaiting,
            answer -> {
              metrics.count(answer);
              onAnswer.accept(answer);
            });
    if (!context.trust().admitsPasswords(link.isConfidential())) {
      return refuse(attempt, Reason.NOT_TRUSTED, Trust.CLEAR_TEXT_REFUSAL);
    } else if (accountsAreElsewhere) {
      return refuse(
          attempt, Reason.BAD_REQUEST, "this world's accounts are at its master: sign in there");
    } else if (message instanceof Authenticate request) {
      return authenticate(attempt, request);
    } else if (message instanceof Register request) {
      return register(attempt, request);
    } else if (message instanceof ChangePassword request) {
      return changePassword(attempt, request);
    }
    return delete(attempt, (DeleteAccount) message);
  }

  private Loop.Timer authenticate(Attempt attempt, Authenticate request) {
    String world = tokens.world(attempt, request.getWorldId());
    if (world == null) {
      return ANSWERED;
    } else if (request.hasAuthorizationCode() || !request.getIdToken().isEmpty()) {
      return provider == null ? noProvider(attempt) : provider.signIn(attempt, request, world);
    }
    return fits(attempt, request.getUsername(), request.getPassword())
        ? passwords.signIn(attempt, request, world)
        : ANSWERED;
  }

  private Loop.Timer register(Attempt attempt, Register request) {
    if (!registrationOpen) {
      return refuse(
          attempt,
          Reason.NOT_TRUSTED,
          "registration is closed (" + AccountSettings.REGISTRATION_OPEN.key() + ")");
    }
    NewAccount wanted;
    try {
      wanted = new NewAccount(new AccountName(request.getUsername()), request.getPassword(), false);
    } catch (IllegalArgumentException e) {
      return refuse(attempt, Reason.BAD_REQUEST, String.valueOf(e.getMessage()));
    }
    // Operators ban accounts and set their passwords by name, so a stranger's must hide nothing.
    String objection = CharacterNames.objection(wanted.name().text());
    if (objection != null) {
      return refuse(attempt, Reason.BAD_REQUEST, objection);
    }
    String world = tokens.world(attempt, request.getWorldId());
    return world == null ? ANSWERED : passwords.register(attempt, wanted, world);
  }

  private Loop.Timer changePassword(Attempt attempt, ChangePassword request) {
    try {
      Passwords.checked(request.getNewPassword());
    } catch (IllegalArgumentException e) {
      return refuse(attempt, Reason.BAD_REQUEST, String.valueOf(e.getMessage()));
    }
    return fits(attempt, request.getUsername(), request.getPassword())
        ? passwords.changePassword(attempt, request)
        : ANSWERED;
  }

  private Loop.Timer delete(Attempt attempt, DeleteAccount request) {
    if (!request.getIdToken().isEmpty()) {
      return provider == null
          ? noProvider(attempt)
          : provider.delete(attempt, request.getIdToken());
    }
    return fits(attempt, request.getUsername(), request.getPassword())
        ? passwords.delete(attempt, request)
        : ANSWERED;
  }

  /** Refuses the attempt if they do not. */
  private static boolean fits(Attempt attempt, String name, String password) {
    boolean fits = Math.max(name.length(), password.length()) <= 2 * Passwords.MAX_CHARACTERS;
    if (!fits) {
      attempt.refuse(Reason.BAD_REQUEST, "no name or password is that long");
    }
    return fits;
  }

  private static Loop.Timer noProvider(Attempt attempt) {
    return refuse(
        attempt, Reason.BAD_REQUEST, "this master has no " + AccountSettings.OIDC_ISSUER.key());
  }

  private static Loop.Timer refuse(Attempt attempt, Reason reason, String text) {
    attempt.refuse(reason, text);
    return ANSWERED;
  }
}
