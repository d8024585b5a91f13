package multiverse.roles.login;

import static multiverse.edge.link.Client.refusal;

import com.google.protobuf.MessageLite;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import multiverse.game.accounts.AccountChanges;
import multiverse.game.accounts.AccountName;
import multiverse.game.accounts.AccountTable;
import multiverse.game.accounts.BanTable;
import multiverse.game.accounts.Hashers;
import multiverse.game.accounts.NewAccount;
import multiverse.game.accounts.Passwords;
import multiverse.platform.role.Loop;
import multiverse.protocol.AccountChanged;
import multiverse.protocol.Authenticate;
import multiverse.protocol.ChangePassword;
import multiverse.protocol.DeleteAccount;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.WorldAccess;
import multiverse.roles.login.TokenIssuer.Standing;
import org.jdbi.v3.core.Handle;

/** What the master does with a name and password. Each method's result cancels the attempt. */
final class PasswordRequests {
  /** One being hashed, and one whose account is being read. */
  private static final int ATTEMPTS_PER_THREAD = 2;

  private static final String WRONG = "the name or the password is wrong";
  private static final String TAKEN = "that name is taken";

  final AttemptQueue queue;

  private final MasterContext master;
  private final Hashers hashers;
  private final TokenIssuer tokens;
  private final RegistrationLimits registrations;

  PasswordRequests(MasterContext master, Hashers hashers) {
    this.master = master;
    this.hashers = hashers;
    tokens = master.tokens();
    queue = new AttemptQueue(ATTEMPTS_PER_THREAD * hashers.threads(), master.metrics().queueDepth);
    registrations = new RegistrationLimits(master.context().settings());
  }

  Loop.Timer signIn(Attempt attempt, Authenticate request, String world) {
    String password = request.getPassword();
    Guess guess = new Guess(attempt, new AccountName(request.getUsername()).id(), password);
    return guess.whenRead(
        standing -> guess.signIn(standing, world, refusal(Reason.BAD_CREDENTIALS, WRONG)));
  }

  /** A name that is taken counts as a wrong guess, which limits a search for the names in use. */
  Loop.Timer register(Attempt attempt, NewAccount wanted, String world) {
    Guess guess = new Guess(attempt, wanted.name().id(), wanted.password());
    Refusal taken = refusal(Reason.NAME_TAKEN, TAKEN);
    return guess.whenRead(
        standing -> {
          if (standing.account() != null) {
            guess.signIn(standing, world, taken);
            return;
          }
          attempt.inStore(
              "look for name",
              db -> AccountTable.isTaken(db, guess.accountId),
              isTaken -> {
                if (isTaken) {
                  guess.fail(taken);
                } else if (registrations.take(attempt, master.nowMs())) {
                  attempt.await(
                      hash(wanted.password()), hash -> create(attempt, wanted.name(), hash, world));
                }
              });
        });
  }

  Loop.Timer changePassword(Attempt attempt, ChangePassword request) {
    Guess guess =
        new Guess(attempt, new AccountName(request.getUsername()).id(), request.getPassword());
    return guess.whenProved(
        account ->
            attempt.await(
                hash(request.getNewPassword()),
                hash ->
                    attempt.inStoreDurably(
                        "change password",
                        db ->
                            AccountTable.lockUnchanged(db, account)
                                && AccountChanges.setPassword(db, account.id(), hash),
                        changed -> {
                          master.metrics().passwordChangeCount.add(changed ? 1 : 0);
                          attempt.answer(
                              changed
                                  ? AccountChanged.getDefaultInstance()
                                  : refusal(Reason.BAD_CREDENTIALS, WRONG));
                        })));
  }

  Loop.Timer delete(Attempt attempt, DeleteAccount request) {
    Guess guess =
        new Guess(attempt, new AccountName(request.getUsername()).id(), request.getPassword());
    return guess.whenProved(
        account ->
            master
                .deletions()
                .delete(
                    account.id(), db -> AccountTable.lockUnchanged(db, account), attempt::answer));
  }

  private void create(Attempt attempt, AccountName name, String hash, String world) {
    BiFunction<Handle, Long, Standing> reader = tokens.reader();
    attempt.inStoreDurably(
        "register",
        db ->
            !AccountTable.isTaken(db, name.id())
                    && AccountTable.create(db, name.id(), name.text(), hash, false)
                ? reader.apply(db, name.id()).access(world, tokens.expiryMs())
                : refusal(Reason.NAME_TAKEN, TAKEN),
        verdict -> {
          master.metrics().registrationCount.add(verdict instanceof WorldAccess ? 1 : 0);
          tokens.answer(attempt, world, verdict);
        });
  }

  private CompletableFuture<String> hash(String password) {
    return hashers.submit(passwords -> timed(() -> passwords.hash(password)));
  }

  /** Runs on a hashing thread. */
  private <T> T timed(Supplier<T> hashing) {
    Loop loop = master.context().loop();
    long startNanos = loop.nanoTime();
    T result = hashing.get();
    master.metrics().hashNanos.add(loop.nanoTime() - startNanos);
    master.metrics().hashCount.increment();
    return result;
  }

  /** A password that has yet to be checked. */
  private final class Guess {
    private final Attempt attempt;
    private final long accountId;
    private final String password;

    Guess(Attempt attempt, long accountId, String password) {
      this.attempt = attempt;
      this.accountId = accountId;
      this.password = password;
    }

    Loop.Timer whenRead(Consumer<Standing> next) {
      if (!passesLimits()) {
        return () -> {};
      }
      return queue.add(
          attempt,
          () -> {
            // Asked again, or guesses that were sent all at once would all be tried.
            if (passesLimits()) {
              BiFunction<Handle, Long, Standing> reader = tokens.reader();
              attempt.inStore("find account", db -> reader.apply(db, accountId), next);
            }
          });
    }

    /** Goes on if the password is right and the account is not banned, and otherwise refuses. */
    Loop.Timer whenProved(Consumer<AccountTable.Account> next) {
      return whenRead(
          standing ->
              attempt.await(
                  hashers.submit(passwords -> matches(passwords, standing)),
                  right -> {
                    BanTable.Ban ban = standing.ban();
                    if (!right) {
                      fail(refusal(Reason.BAD_CREDENTIALS, WRONG));
                    } else if (ban != null) {
                      attempt.refuse(Reason.BANNED, ban.text());
                    } else {
                      next.accept(Objects.requireNonNull(standing.account()));
                    }
                  }));
    }

    void signIn(Standing standing, String world, Refusal ifWrong) {
      attempt.await(
          hashers.submit(
              passwords ->
                  matches(passwords, standing)
                      ? Optional.of(standing.access(world, tokens.expiryMs()))
                      : Optional.<MessageLite>empty()),
          verdict ->
              verdict.ifPresentOrElse(
                  right -> tokens.answer(attempt, world, right), () -> fail(ifWrong)));
    }

    void fail(Refusal refusal) {
      master.failures().countFailure(accountId, attempt.source, master.nowMs());
      attempt.answer(refusal);
    }

    private boolean matches(Passwords passwords, Standing standing) {
      AccountTable.Account account = standing.account();
      return timed(
          () -> passwords.matches(password, account == null ? null : account.passwordHash()));
    }

    private boolean passesLimits() {
      return attempt.passes(
          master.failures().waitMs(accountId, attempt.source, master.nowMs()),
          FailureLimits.REFUSAL);
    }
  }
}
