package multiverse.game.accounts;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import multiverse.settings.Settings;

/** Where passwords are hashed, away from the event loops. Callers bound what they submit. */
public final class Hashers {
  private static final int MAX_DEFAULT_THREADS = 8;

  private final Executor executor;
  private final int threads;

  @SuppressWarnings("ThreadLocalUsage") // The memory is meant to go when its thread does.
  private final ThreadLocal<Passwords> passwords = ThreadLocal.withInitial(Passwords::new);

  public Hashers(Executor executor, int threads) {
    this.executor = executor;
    this.threads = threads;
  }

  /** By default half the cores, so that a storm of sign-ins leaves the rest to the players. */
  public static Hashers pool(Settings settings) {
    int threads = settings.get(AccountSettings.PASSWORD_THREADS);
    int half = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    return pool(threads == 0 ? Math.min(half, MAX_DEFAULT_THREADS) : threads);
  }

  public static Hashers pool(int threads) {
    return new Hashers(IdlingThreads.pool("passwords", threads), threads);
  }

  public int threads() {
    return threads;
  }

  public <T> CompletableFuture<T> submit(Function<Passwords, T> work) {
    return CompletableFuture.supplyAsync(() -> work.apply(passwords.get()), executor);
  }
}
