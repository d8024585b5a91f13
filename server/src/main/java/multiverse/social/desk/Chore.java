package multiverse.social.desk;

import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Work in the store that the steward repeats. A run starts only when the last has ended. */
public final class Chore {
  private final Desk desk;
  private final String callName;
  private boolean running;

  public Chore(Desk desk, String callName) {
    this.desk = desk;
    this.callName = callName;
  }

  public boolean mayRun() {
    return !running && desk.isSteward();
  }

  /** A failure needs no handling, since the next run finds the same work. */
  public <T> void run(Function<Handle, T> work, Consumer<T> onCommit) {
    desk.context().inStore(callName, work, begin(onCommit), failure -> running = false);
  }

  /** As {@link #run}, for work that writes nothing. */
  public <T> void read(Function<Handle, T> work, Consumer<T> onRead) {
    desk.context().readStore(callName, work, begin(onRead), failure -> running = false);
  }

  private <T> Consumer<T> begin(Consumer<T> onResult) {
    running = true;
    return result -> {
      running = false;
      onResult.accept(result);
    };
  }
}
