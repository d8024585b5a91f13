package multiverse.app.process;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import multiverse.platform.role.Role;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Drains and stops a process's roles, within deadlines. */
final class Shutdown {
  private static final Logger LOG = LogManager.getLogger(Shutdown.class);

  private Shutdown() {}

  /** Work that has not moved by the deadline is saved by {@link #stop} instead. */
  static void drain(List<Role> roles, long timeoutMs) throws InterruptedException {
    try {
      CompletableFuture.allOf(roles.stream().map(Role::drain).toArray(CompletableFuture<?>[]::new))
          .get(timeoutMs, TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      LOG.warn("Stopping before all work has moved: {}", e.toString());
    }
  }

  /**
   * Stops the roles in turn, then runs {@code close}. Returns what went wrong, if anything. A role
   * that overruns half the time does not keep later ones from saving.
   */
  static Optional<String> stop(List<Role> roles, Runnable close, long timeoutMs)
      throws InterruptedException {
    List<CompletableFuture<Void>> stops = new ArrayList<>();
    CompletableFuture<Boolean> halfTime =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, timeoutMs / 2, TimeUnit.MILLISECONDS);
    long deadlineNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMs);
    for (Role role : roles) {
      CompletableFuture<Void> stopped = role.stop();
      stops.add(stopped);
      CompletableFuture.anyOf(stopped, halfTime).exceptionally(reportedBelow -> false).join();
    }
    try {
      CompletableFuture.allOf(stops.toArray(CompletableFuture<?>[]::new))
          .thenRunAsync(close)
          .get(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
      return Optional.empty();
    } catch (TimeoutException e) {
      return Optional.of("gave up stopping after " + timeoutMs / 1000.0 + " s; " + unsaved(roles));
    } catch (ExecutionException e) {
      LOG.error("A role could not stop", e);
      return Optional.of("could not stop: " + e.getCause() + "; " + unsaved(roles));
    }
  }

  private static String unsaved(List<Role> roles) {
    List<String> names = roles.stream().flatMap(role -> role.unsaved().stream()).toList();
    return "not saved: " + (names.isEmpty() ? "no characters" : String.join(", ", names));
  }
}
