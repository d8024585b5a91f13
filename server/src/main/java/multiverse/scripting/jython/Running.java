package multiverse.scripting.jython;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import multiverse.game.hooks.Hook;
import multiverse.game.hooks.Subject;
import multiverse.script.Traceback;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyObject;

/** Knows which entity's hook this thread is running, since the script's calls do not say. */
final class Running {
  @SuppressWarnings("ThreadLocalUsage") // One for each load of the script.
  private final ThreadLocal<@Nullable Subject> subject = new ThreadLocal<>();

  Subject subject() {
    Subject current = subject.get();
    if (current == null) {
      throw Py.RuntimeError(
          "only a hook can do this: top-level code declares, and behaviours use mob.call()");
    }
    return current;
  }

  <T> Request request(CompletableFuture<T> work, Function<T, PyObject> toPython) {
    Request request = new Request(work.thenApply(toPython));
    subject().track(request.result, Traceback.here());
    return request;
  }

  Request request(CompletableFuture<?> work) {
    return request(work, done -> Py.None);
  }

  Hook.Step as(Subject current, Supplier<Hook.Step> step) {
    subject.set(current);
    try {
      return step.get();
    } finally {
      subject.remove();
    }
  }
}
