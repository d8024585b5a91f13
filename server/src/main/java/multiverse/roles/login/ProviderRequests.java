package multiverse.roles.login;

import static multiverse.edge.link.Client.refusal;

import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import multiverse.game.accounts.AccountName;
import multiverse.game.accounts.AccountTable;
import multiverse.game.accounts.OidcProvider;
import multiverse.platform.role.Loop;
import multiverse.protocol.Authenticate;
import multiverse.protocol.Reason;
import multiverse.protocol.SignInOptions;
import multiverse.protocol.WorldAccess;
import org.jdbi.v3.core.Handle;

/**
 * What the master does with a proof from the OpenID Connect provider. These have a queue of their
 * own, so that a provider that hangs keeps no password waiting.
 */
final class ProviderRequests {
  private static final long REDISCOVERY_MS = 600_000;
  private static final long DISCOVERY_RETRY_MS = 2000;

  final AttemptQueue queue;

  private final MasterContext master;
  private final OidcProvider provider;

  ProviderRequests(MasterContext master, OidcProvider provider) {
    this.master = master;
    this.provider = provider;
    queue = new AttemptQueue(OidcProvider.THREADS, master.metrics().queueDepth);
  }

  /** Goes on for as long as the role runs. */
  void discover() {
    Loop loop = master.context().loop();
    master
        .context()
        .onLoop(
            provider.discover(),
            found -> loop.schedule(found ? REDISCOVERY_MS : DISCOVERY_RETRY_MS, this::discover),
            failure -> loop.schedule(DISCOVERY_RETRY_MS, this::discover));
  }

  SignInOptions.Provider describe() {
    return provider.describe();
  }

  Loop.Timer signIn(Attempt attempt, Authenticate request, String world) {
    boolean hasCode = request.hasAuthorizationCode();
    return whenProved(
        attempt,
        () ->
            hasCode
                ? provider.exchange(request.getAuthorizationCode())
                : provider.check(request.getIdToken()),
        identity -> admit(attempt, identity.name(), world, hasCode ? identity.idToken() : ""));
  }

  Loop.Timer delete(Attempt attempt, String idToken) {
    return whenProved(
        attempt,
        () -> provider.check(idToken),
        identity ->
            master
                .deletions()
                .delete(
                    identity.name().id(),
                    db -> AccountTable.note(db, identity.name()).isPresent(),
                    attempt::answer));
  }

  private void admit(Attempt attempt, AccountName name, String world, String idToken) {
    TokenIssuer tokens = master.tokens();
    BiFunction<Handle, Long, TokenIssuer.Standing> reader = tokens.reader();
    attempt.inStore(
        "find account",
        db ->
            AccountTable.note(db, name).isPresent()
                ? reader.apply(db, name.id()).access(world, tokens.expiryMs())
                : refusal(
                    Reason.BAD_CREDENTIALS,
                    "another account has the id that follows from this name"),
        verdict ->
            tokens.answer(
                attempt,
                world,
                verdict instanceof WorldAccess access
                    ? access.toBuilder().setIdToken(idToken).build()
                    : verdict));
  }

  private Loop.Timer whenProved(
      Attempt attempt,
      Supplier<CompletableFuture<OidcProvider.Identity>> check,
      Consumer<OidcProvider.Identity> next) {
    return queue.add(
        attempt,
        () -> {
          if (attempt.passes(
              master.failures().waitMs(attempt.source, master.nowMs()), FailureLimits.REFUSAL)) {
            master.context().onLoop(check.get(), next, failure -> fail(attempt, failure));
          }
        });
  }

  private void fail(Attempt attempt, Throwable failure) {
    if (failure.getCause() instanceof OidcProvider.Refused refused) {
      if (refused.reason == Reason.BAD_CREDENTIALS) {
        master.failures().countFailure(attempt.source, master.nowMs());
      }
      attempt.refuse(refused.reason, String.valueOf(refused.getMessage()));
    } else {
      attempt.onFault(failure);
    }
  }
}
