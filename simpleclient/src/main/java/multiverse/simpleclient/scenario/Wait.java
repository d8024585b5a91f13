package multiverse.simpleclient.scenario;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyObject;
import org.python.core.PyTuple;

/** Something under way, which a scenario yields to get its result. For the scenario's loop. */
public final class Wait {
  final CompletableFuture<?> outcome;

  /** Stops what is under way, once nothing waits for it. */
  final Runnable cancel;

  /** For a timer, when it is due. Actions that follow it are timed from then. */
  @Nullable Long dueNanos;

  private Supplier<Stream<WaitLocation>> waitLocations;

  Wait(CompletableFuture<?> outcome, Runnable cancel) {
    this(outcome, cancel, () -> Stream.of(new WaitLocation(List.of(), WaitLocation.Kind.RESULT)));
  }

  Wait(
      CompletableFuture<?> outcome, Runnable cancel, Supplier<Stream<WaitLocation>> waitLocations) {
    this.outcome = outcome;
    this.cancel = cancel;
    this.waitLocations = waitLocations;
  }

  /** Says that it only passes the time, for that long, and promises no result. */
  public Wait passingTime(double seconds) {
    waitLocations =
        () -> Stream.of(new WaitLocation(List.of(), WaitLocation.Kind.ofPassing(seconds)));
    return this;
  }

  /** One for each thing in it that is still under way. */
  Stream<WaitLocation> waitLocations() {
    return waitLocations.get();
  }

  /** For work that runs its course whether or not anything waits. */
  static Wait of(CompletableFuture<?> outcome) {
    return new Wait(outcome, () -> {});
  }

  static Wait cancelling(CompletableFuture<?> outcome) {
    return new Wait(outcome, () -> outcome.cancel(false));
  }

  /** Gives a tuple of the results, or the first failure, which cancels the rest. */
  static Wait all(List<Wait> waits) {
    CompletableFuture<PyObject> all = new CompletableFuture<>();
    Runnable cancel = () -> waits.forEach(wait -> wait.cancel.run());
    waits.forEach(
        wait ->
            wait.outcome.whenComplete(
                (value, failure) -> {
                  if (failure != null) {
                    all.completeExceptionally(failure);
                  }
                }));
    CompletableFuture.allOf(
            waits.stream().map(wait -> wait.outcome).toArray(CompletableFuture<?>[]::new))
        .thenRun(
            () ->
                all.complete(
                    new PyTuple(
                        waits.stream()
                            .map(wait -> Py.java2py(wait.outcome.join()))
                            .toArray(PyObject[]::new))));
    return new Wait(
        all,
        cancel,
        () -> waits.stream().filter(wait -> !wait.outcome.isDone()).flatMap(Wait::waitLocations));
  }

  @Override
  public String toString() {
    return "<something to yield>";
  }
}
