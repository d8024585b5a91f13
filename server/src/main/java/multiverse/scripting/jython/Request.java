package multiverse.scripting.jython;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import multiverse.script.Traceback;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyObject;

/** Something under way. A hook yields it to wait for its result. */
@SuppressWarnings("DoNotCallSuggester") // Python calls these when a script forgets to yield.
public final class Request {
  final CompletableFuture<PyObject> result;

  /** A request of the running hook, whose result is None. */
  Request(CompletableFuture<?> work) {
    this(work, done -> Py.None);
  }

  <T> Request(CompletableFuture<T> work, Function<T, PyObject> toPython) {
    result = work.thenApply(toPython);
    CurrentHook.get().track(result, Traceback.here());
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
