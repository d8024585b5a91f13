package multiverse.scripting.jython;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import multiverse.game.hooks.Declined;
import multiverse.roles.world.hooks.HookContext;
import multiverse.script.Traceback;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyObject;

/** Something under way. A hook yields it to wait for its result. */
@SuppressWarnings("DoNotCallSuggester") // Python calls these when a script forgets to yield.
public final class Request {
  final CompletableFuture<PyObject> result;

  /** Set if it is only a part of what the hook waits for. */
  private @Nullable Supplier<Request> rest;

  /** A request of the running hook, whose result is None. */
  Request(CompletableFuture<?> work) {
    this(work, done -> Py.None);
  }

  <T> Request(CompletableFuture<T> work, Function<T, PyObject> toPython) {
    result = work.thenApply(toPython);
    CurrentHook.get().track(result, Traceback.here());
  }

  /** One that goes on in a step of the hook, so that {@code rest} can run the script's code. */
  static <T> Request then(CompletableFuture<T> work, Function<T, Request> rest) {
    Request first = new Request(work);
    first.rest = () -> rest.apply(work.join());
    return first;
  }

  /** It is a fault of the hook if it never is. */
  static Request whenYielded(String verb, Supplier<Request> start) {
    HookContext hook = CurrentHook.get();
    CompletableFuture<?> forgotten =
        CompletableFuture.failedFuture(new Declined(verb + " begins only when it is yielded"));
    hook.track(forgotten, Traceback.here());
    return then(
        CompletableFuture.completedFuture(true),
        yielded -> {
          hook.untrack(forgotten);
          return start.get();
        });
  }

  /** Once it is complete: what the hook must wait for next, or null if this has its result. */
  @Nullable Request following() {
    if (rest == null || result.isCompletedExceptionally()) {
      return null;
    }
    try {
      return rest.get();
    } catch (PyException e) {
      e.normalize();
      return new Request(
          CompletableFuture.failedFuture(
              e.value.__tojava__(Declined.class) instanceof Declined declined ? declined : e));
    } catch (Declined | IllegalArgumentException | IllegalStateException e) {
      return new Request(CompletableFuture.failedFuture(e));
    }
  }

  public PyObject __iter__() {
    throw notYielded();
  }

  public int __len__() {
    throw notYielded();
  }

  public PyObject __getitem__(PyObject key) {
    throw notYielded();
  }

  @Override
  public String toString() {
    return "<a request: yield it to get its result>";
  }

  private static PyException notYielded() {
    return Py.TypeError("this is a request: write result = yield ... to get its result");
  }
}
