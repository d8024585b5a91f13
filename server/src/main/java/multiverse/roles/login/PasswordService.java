package multiverse.roles.login;

import static multiverse.edge.link.Client.refusal;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import multiverse.edge.link.Handshakes;
import multiverse.edge.link.Link;
import multiverse.game.accounts.AccountName;
import multiverse.game.accounts.AccountSettings;
import multiverse.game.accounts.AccountTable;
import multiverse.game.accounts.AccountTable.Account;
import multiverse.game.accounts.Hashers;
import multiverse.game.accounts.Passwords;
import multiverse.game.accounts.SignOutTable;
import multiverse.game.accounts.Token;
import multiverse.game.accounts.TokenKey;
import multiverse.game.accounts.WorldList;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.Trust;
import multiverse.protocol.Authenticate;
import multiverse.protocol.QueuePlace;
import multiverse.protocol.Reason;
import multiverse.protocol.WorldAccess;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The master service: turns a name and password into a token for one world. Attempts wait here, on
 * the loop, and only a few at a time go to the hashing threads. Each has a connection of its own,
 * so the limit on connections bounds the queue.
 */
final class PasswordService {
  private static final Logger LOG = LogManager.getLogger();
  private static final long NOTICE_MS = 2000;

  /** One being hashed, and one whose account is being read. */
  private static final int ATTEMPTS_PER_THREAD = 2;

  private record Stored(long signOutNumber, @Nullable Account account, ByteString key) {}

  final MasterMetrics metrics = new MasterMetrics();

  private final RoleContext context;
  private final Hashers hashers;
  private final Supplier<WorldList> worlds;
  private final boolean sharesWorldsDatabase;
  private final TokenKey key;
  private final Trust trust;
  private final FailureLimits limits;
  private final long lifetimeMs;
  private final FairQueue<Attempt> queue = new FairQueue<>();
  private final Set<Attempt> running = new LinkedHashSet<>();
  private final Map<String, Integer> turnsByWorld = new HashMap<>();

  PasswordService(
      RoleContext context,
      Hashers hashers,
      Supplier<WorldList> worlds,
      boolean sharesWorldsDatabase) {
    this.context = context;
    this.hashers = hashers;
    this.worlds = worlds;
    this.sharesWorldsDatabase = sharesWorldsDatabase;
    key = new TokenKey(context.settings());
    trust = context.trust();
    limits = new FailureLimits(context.settings());
    lifetimeMs = context.settings().get(AccountSettings.TOKEN_LIFETIME_MS);
  }

  void start() {
    context.loop().every(NOTICE_MS, this::tellPlaces);
  }

  /** Answers once, with WorldAccess or a Refusal. Cancel the result if the client goes. */
  Loop.Timer authenticate(
      Authenticate request,
      Link link,
      Consumer<QueuePlace> onWaiting,
      Consumer<MessageLite> onAnswer) {
    Set<String> served = worlds.get().logins().keySet();
    String world =
        served.stream()
            .filter(
                id ->
                    id.equalsIgnoreCase(request.getWorldId())
                        || (request.getWorldId().isEmpty() && served.size() == 1))
            .findAny()
            .orElse("");
    Attempt attempt =
        new Attempt(request, world, Handshakes.sourceOf(link.peer()), onWaiting, onAnswer);
    if (!trust.admitsPasswords(link.isConfidential())) {
      attempt.refuse(Reason.NOT_TRUSTED, Trust.CLEAR_TEXT_REFUSAL);
    } else if (sharesWorldsDatabase && context.settings().isSet(AccountSettings.MASTER_KEY)) {
      // An account that was left behind here would be a way round a ban there.
      attempt.refuse(Reason.BAD_REQUEST, "this world's accounts are at its master: sign in there");
    } else if (world.isEmpty()) {
      attempt.refuse(Reason.BAD_REQUEST, "world_id must be one of: " + String.join(", ", served));
    } else if (Math.max(request.getPassword().length(), request.getUsername().length())
        > 2 * Passwords.MAX_CHARACTERS) {
      attempt.refuse(Reason.BAD_REQUEST, "no name or password is that long");
    } else if (attempt.passesLimits()) {
      queue.add(attempt.source, attempt);
      advance();
    }
    return () -> {
      queue.remove(attempt.source, attempt);
      metrics.queueDepth = queue.size();
    };
  }

  private void advance() {
    while (queue.size() > 0 && running.size() < ATTEMPTS_PER_THREAD * hashers.threads()) {
      Attempt next = queue.takeNext();
      // Asked again, or guesses that were sent all at once would all be tried.
      if (next.passesLimits()) {
        running.add(next);
        next.run();
      }
    }
    metrics.queueDepth = queue.size();
  }

  private void tellPlaces() {
    List<Attempt> order = new ArrayList<>(running);
    order.addAll(queue.inOrder());
    for (int i = 0; i < order.size(); i++) {
      order
          .get(i)
          .onWaiting
          .accept(
              QueuePlace.newBuilder()
                  .setPlace(i + 1)
                  .setLength(order.size())
                  .setText("many are signing in")
                  .build());
    }
  }

  /** Each login comes first in turn, which is how they share the load. */
  private List<WorldAccess.Login> loginsOf(String world) {
    List<WorldAccess.Login> logins =
        new ArrayList<>(worlds.get().logins().getOrDefault(world, List.of()));
    Collections.rotate(logins, turnsByWorld.merge(world, 1, Integer::sum));
    return logins;
  }

  private final class Attempt {
    private final Authenticate request;
    private final long accountId;
    private final String world;
    private final String source;
    private final Consumer<QueuePlace> onWaiting;
    private final Consumer<MessageLite> onAnswer;

    Attempt(
        Authenticate request,
        String world,
        String source,
        Consumer<QueuePlace> onWaiting,
        Consumer<MessageLite> onAnswer) {
      this.request = request;
      this.world = world;
      this.source = source;
      this.onWaiting = onWaiting;
      this.onAnswer = onAnswer;
      accountId = new AccountName(request.getUsername()).id();
    }

    /** Refuses the attempt if it does not. */
    boolean passesLimits() {
      long waitMs = limits.waitMs(accountId, source, context.clock().nowMs());
      if (waitMs > 0) {
        refuse(
            Reason.TOO_FAST,
            "too many failed attempts: try again in " + (waitMs + 999) / 1000 + " s");
      }
      return waitMs == 0;
    }

    void run() {
      byte[] spareKey = TokenKey.draw(context.random());
      context.inStore(
          "find account",
          db -> read(db, spareKey),
          this::hash,
          failure ->
              finish(() -> refuse(Reason.UNAVAILABLE, "the database is down or overloaded")));
    }

    /** The number comes first, so that a ban is either seen here or ends the token. */
    private Stored read(Handle db, byte[] spareKey) {
      long signOutNumber = SignOutTable.latestNumber(db);
      return new Stored(
          signOutNumber,
          AccountTable.find(db, accountId).orElse(null),
          ByteString.copyFrom(key.findOrStore(db, spareKey)));
    }

    private void hash(Stored stored) {
      CompletableFuture<?> unused =
          hashers
              .submit(passwords -> verify(passwords, stored))
              .whenCompleteAsync(
                  (outcome, failure) -> {
                    if (failure == null) {
                      finish(outcome);
                    } else {
                      LOG.error("Cannot check a password", failure);
                      finish(() -> refuse(Reason.UNAVAILABLE, "the password cannot be checked"));
                    }
                  },
                  context.loop());
    }

    /** Runs on a hashing thread, and returns what to do on the loop. */
    private Runnable verify(Passwords passwords, Stored stored) {
      Account account = stored.account;
      long startNanos = context.loop().nanoTime();
      boolean matches =
          passwords.matches(request.getPassword(), account == null ? null : account.passwordHash());
      metrics.hashNanos.add(context.loop().nanoTime() - startNanos);
      metrics.hashCount.increment();
      if (!matches || account == null) {
        return this::fail;
      } else if (account.banReason() != null) {
        String text = AccountTable.banText(account.banReason());
        return () -> refuse(Reason.BANNED, text);
      }
      String token =
          new Token(
                  account.name(),
                  world,
                  account.operator(),
                  context.clock().nowMs() + lifetimeMs,
                  sharesWorldsDatabase ? stored.signOutNumber : null)
              .sign(stored.key.toByteArray());
      return () -> grant(token, account.operator());
    }

    private void finish(Runnable outcome) {
      running.remove(this);
      outcome.run();
      advance();
    }

    private void fail() {
      limits.countFailure(accountId, source, context.clock().nowMs());
      refuse(Reason.BAD_CREDENTIALS, "the name or the password is wrong");
    }

    private void grant(String token, boolean operator) {
      List<WorldAccess.Login> logins = loginsOf(world);
      if (logins.isEmpty()) {
        refuse(Reason.UNAVAILABLE, "the world is starting or stopping");
        return;
      }
      metrics.tokenCount.increment();
      onAnswer.accept(
          WorldAccess.newBuilder()
              .setToken(token)
              .setLifetimeMs((int) lifetimeMs)
              .addAllLogins(logins)
              .setOperator(operator)
              .build());
    }

    private void refuse(Reason reason, String text) {
      metrics.refusalsByReason.add(reason);
      onAnswer.accept(refusal(reason, text));
    }
  }
}
