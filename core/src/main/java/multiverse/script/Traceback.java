package multiverse.script;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyFrame;
import org.python.core.PyObject;
import org.python.core.PyTraceback;

/** The calls that led to a place in a script, outermost first, without those in libraries. */
public final class Traceback extends Exception {
  private static final long serialVersionUID = 1;

  /** Endless recursion is known by its last calls. */
  private static final int MAX_CALLS = 20;

  private record Call(String file, int line, String function) implements Serializable {}

  private final ArrayDeque<Call> calls = new ArrayDeque<>(2);

  private Traceback() {
    super(null, null, false, false);
  }

  /** Of the Python code that this thread is running. */
  public static Traceback here() {
    return of(Py.getFrame());
  }

  public static Traceback of(@Nullable PyFrame innermost) {
    Traceback traceback = new Traceback();
    for (PyFrame frame = innermost;
        frame != null && traceback.calls.size() < MAX_CALLS;
        frame = frame.f_back) {
      if (!ScriptException.isLibrary(frame.f_code.co_filename)) {
        traceback.calls.addFirst(call(frame, frame.getline()));
      }
    }
    return traceback;
  }

  /** Empty if the fault happened at no line. */
  public static Traceback of(ScriptException fault) {
    Traceback traceback = new Traceback();
    for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
      if (cause instanceof Traceback known) {
        return known;
      }
      if (cause instanceof PyException raised) {
        for (PyObject next = raised.traceback;
            next instanceof PyTraceback step;
            next = step.tb_next) {
          if (!ScriptException.isLibrary(step.tb_frame.f_code.co_filename)) {
            traceback.calls.addLast(call(step.tb_frame, step.tb_lineno));
          }
          if (traceback.calls.size() > MAX_CALLS) {
            traceback.calls.removeFirst();
          }
        }
        break;
      }
    }
    return traceback;
  }

  /** A fault at the innermost call. */
  public ScriptException fault(String reason) {
    Call last = calls.peekLast();
    return last == null
        ? new ScriptException("script", 0, reason, this)
        : new ScriptException(last.file, last.line, reason, this);
  }

  /** A line for each call, as Python writes them, each after a line break. */
  public String lines() {
    return calls.stream()
        .map(
            call ->
                "\n  File \"%s\", line %d, in %s".formatted(call.file, call.line, call.function))
        .collect(Collectors.joining());
  }

  private static Call call(PyFrame frame, int line) {
    return new Call(frame.f_code.co_filename, line, frame.f_code.co_name);
  }
}
