package multiverse.platform.role;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A part of the server. Any thread may call these methods; the work happens on the role's loop. */
public interface Role {
  /** Completes when the role has joined the world and can do its job. */
  CompletableFuture<Void> start();

  /** Completes when the role's work has moved to its peers; at once if it has none. */
  default CompletableFuture<Void> drain() {
    return CompletableFuture.completedFuture(null);
  }

  /** Completes when everything that the role holds is saved. */
  CompletableFuture<Void> stop();

  /** Names what would be lost if the process ended now, for when {@link #stop} overruns. */
  default List<String> unsaved() {
    return List.of();
  }

  /** Suits {@code MBeans.register}, and is safe to read from any thread. */
  Object mbean();
}
