package multiverse.simpleclient.runner;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import multiverse.simpleclient.bot.BotLoop;
import multiverse.simpleclient.measure.Failure;

/** What a run starts many copies of: a bot with its scripts, or a scenario. */
@FunctionalInterface
public interface Load {
  /** One copy. Except for the first two, its methods are called on its loop. */
  interface Copy {
    /** Completes, never with a failure, once its first logins are over. */
    CompletableFuture<?> ready();

    /** Completes, never with a failure, when it has nothing more to do. */
    CompletableFuture<?> done();

    void start();

    /** Stops acting, and leaves its bots standing. */
    void halt();

    /** After {@link #halt}: takes its bots out of the world, and then is done. */
    void leave();

    /** The run waits no longer for it to leave. */
    default void abandon() {}
  }

  /**
   * True if its bots are meant to walk the standard walk, so that the load holds only if they do.
   */
  default boolean isOfWalkers() {
    return false;
  }

  /** Copies are numbered from 0. This is called on the run's thread. */
  Copy copy(int number, BotLoop loop, RunBots runBots);

  /**
   * After the run: the copies that were halted with work left which they were meant to do.
   *
   * @param hadTimeLimit false if the run ended only because it was told to
   * @param staged true if copies came and went by stages
   */
  default List<Failure> unfinished(boolean hadTimeLimit, boolean staged) {
    return List.of();
  }
}
