package multiverse.simpleclient.scenario;

import java.net.http.HttpTimeoutException;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import multiverse.script.Script;
import multiverse.script.ScriptException;
import multiverse.script.TimeLimit;
import multiverse.simpleclient.bot.BotException;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyObject;

/** The Python half of the scenario API, and what all copies share with it. Thread-safe. */
final class Library {
  /** Generous, because a scenario's first step may compile the modules that it imports. */
  private static final long MAX_STEP_MS = 5_000;

  final TimeLimit limit = new TimeLimit(MAX_STEP_MS);
  final ForgottenYields forgottenYields = new ForgottenYields();
  final Coverage coverage = new Coverage();

  /** What a scenario can name without importing it. */
  final Map<String, PyObject> globals;

  private final PyObject module = org.python.core.imp.load("multiverse_bots");

  /** Jython must have started. */
  Library() {
    globals =
        Stream.of("BotError", "Declined", "Timeout", "Return")
            .collect(Collectors.toMap(name -> name, module::__getattr__));
  }

  PyObject newSwarm(ScenarioContext context) {
    return Script.call(module.__getattr__("Swarm"), context);
  }

  /** What a scenario sees of a future's failure. */
  PyException toPython(Throwable failure) {
    if (failure instanceof ScriptException) {
      return Py.JavaError(failure);
    }
    if (failure instanceof PyException raised) {
      // Python's "except Exception" does not catch Java's exceptions.
      raised.normalize();
      if (!(raised.value.__tojava__(Throwable.class) instanceof Throwable java)
          || java instanceof ScriptException) {
        return raised;
      }
      PyException converted = toPython(java);
      converted.traceback = raised.traceback;
      return converted;
    }
    boolean late =
        failure instanceof BotException.Timeout
            || failure instanceof TimeoutException
            || failure instanceof HttpTimeoutException;
    PyObject type =
        module.__getattr__(
            late ? "Timeout" : failure instanceof BotException.Declined ? "Declined" : "BotError");
    return new PyException(type, type.__call__(Py.newUnicode(BotException.describe(failure))));
  }
}
