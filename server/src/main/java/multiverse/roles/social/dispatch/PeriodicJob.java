package multiverse.roles.social.dispatch;

import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Work in the store that the leading role repeats. A run starts only when the last has ended. */
public final class PeriodicJob {
  private final SocialDispatcher dispatcher;
  private final String callName;
  private boolean running;

  public PeriodicJob(SocialDispatcher dispatcher, String callName) {
    this.dispatcher = dispatcher;
    this.callName = callName;
  }

  /**
   * Runs {@code task} in each period in which {@link #mayRun} holds, and {@code reset} while
   * another role leads.
   */
  public void repeat(long periodMs, Runnable task, Runnable reset) {
    dispatcher
        .context()
        .loop()
        .every(
            periodMs,
            () -> {
              if (!dispatcher.isLeader()) {
                reset.run();
              } else if (!running) {
                task.run();
              }
            });
  }

  public boolean mayRun() {
    return !running && dispatcher.isLeader();
  }

  /** A failure needs no handling, since the next run finds the same work. */
  public <T> void run(Function<Handle, T> work, Consumer<T> onCommit) {
    dispatcher.context().inStore(callName, work, begin(onCommit), failure -> running = false);
  }

  /** As {@link #run}, for work that writes nothing. */
  public <T> void read(Function<Handle, T> work, Consumer<T> onRead) {
    dispatcher.context().readStore(callName, work, begin(onRead), failure -> running = false);
  }

  private <T> Consumer<T> begin(Consumer<T> onResult) {
    running = true;
    return result -> {
      running = false;
      onResult.accept(result);
    };
  }
}
