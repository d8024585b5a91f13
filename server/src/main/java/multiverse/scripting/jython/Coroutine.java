package multiverse.scripting.jython;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import multiverse.script.ScriptException;
import org.jspecify.annotations.Nullable;
import org.python.core.JyAttribute;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyFrame;
import org.python.core.PyGenerator;
import org.python.core.PyObject;
import org.python.core.finalization.FinalizeTrigger;

/**
 * A hook or a behaviour that is written as a Python generator. It runs from one yield to the next,
 * and its owner decides what a yielded value means and when to resume it.
 */
final class Coroutine {
  private final int maxDepth;

  /** The innermost first. Empty once it has ended. */
  private final Deque<PyGenerator> generators = new ArrayDeque<>(2);

  /** A generator that is yielded runs in its caller's place, up to this many deep. */
  Coroutine(int maxDepth) {
    this.maxDepth = maxDepth;
  }

  /** Takes what the script's function returned. Returns false if that is not a generator. */
  boolean begin(PyObject returned) {
    if (!(returned instanceof PyGenerator generator)) {
      return false;
    }
    // Its owner closes it. A finalizer would keep it, and all that it holds, for one more
    // collection.
    if (JyAttribute.getAttr(generator, JyAttribute.FINALIZE_TRIGGER_ATTR)
        instanceof FinalizeTrigger finalizer) {
      finalizer.clear();
    }
    return generators.offerFirst(generator);
  }

  boolean hasEnded() {
    return generators.isEmpty();
  }

  /** Resumes it with the result of its last yield. Returns what it yields, or null at its end. */
  @Nullable PyObject send(PyObject result) {
    return resume(generator -> generator.send(result));
  }

  /** Like {@link #send}, but its last yield raises the failure. */
  @Nullable PyObject raise(@Nullable Throwable failure) {
    PyObject[] thrown =
        failure instanceof PyException e
            ? new PyObject[] {e.type, e.value, e.traceback == null ? Py.None : e.traceback}
            : new PyObject[] {Py.java2py(failure)};
    return resume(generator -> generator.invoke("throw", thrown));
  }

  /**
   * Ends it where it is. The guard is handed the script's finally clauses to run. Left to the
   * garbage collector, they would run on another thread and without a time limit.
   */
  void close(Consumer<Supplier<PyObject>> guard) {
    while (!generators.isEmpty()) {
      PyGenerator generator = generators.pop();
      PyObject frame = generator.__getattr__("gi_frame");
      try {
        guard.accept(generator::close);
      } finally {
        // Marks it as ended, even if it yielded again or was stopped.
        if (frame instanceof PyFrame open) {
          open.f_lasti = -1;
        }
      }
    }
  }

  /** A fault at the line of its last yield. */
  ScriptException fault(String reason) {
    PyFrame frame = (PyFrame) generators.getFirst().__getattr__("gi_frame");
    return new ScriptException(frame.f_code.co_filename, frame.f_lineno, reason, null);
  }

  private @Nullable PyObject resume(Function<PyGenerator, PyObject> first) {
    for (var step = first; !generators.isEmpty(); step = generator -> generator.send(Py.None)) {
      try {
        PyObject yielded = step.apply(generators.getFirst());
        if (generators.size() == maxDepth || !begin(yielded)) {
          return yielded;
        }
      } catch (PyException e) {
        if (!e.match(Py.StopIteration)) {
          throw e;
        }
        generators.pop();
      }
    }
    return null;
  }
}
