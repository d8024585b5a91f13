package multiverse.game.accounts;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import multiverse.settings.Settings;

/** Where passwords are hashed, away from the event loops. Callers bound what they submit. */
public final class Hashers {
  private static final int IDLE_S = 30;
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

  /** Threads that start when there is work, and end when there has been none for a while. */
  public static Hashers pool(int threads) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            IDLE_S,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            new ThreadFactoryBuilder().setNameFormat("passwords-%d").setDaemon(true).build());
    pool.allowCoreThreadTimeOut(true);
    return new Hashers(pool, threads);
  }

  public int threads() {
    return threads;
  }

  public <T> CompletableFuture<T> submit(Function<Passwords, T> work) {
    return CompletableFuture.supplyAsync(() -> work.apply(passwords.get()), executor);
  }
}
