package multiverse.simpleclient.measure;

import org.jspecify.annotations.Nullable;

/** Hears of each finished action and scope, on the bots' threads. It must not block. */
@FunctionalInterface
public interface ActionObserver {
  /** Times are {@link System#nanoTime}'s. The bot is 0 for a scope that belongs to none. */
  void onAction(int bot, String name, long dueNanos, long endNanos, @Nullable String error);
}
