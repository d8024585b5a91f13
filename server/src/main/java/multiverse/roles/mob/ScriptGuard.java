package multiverse.roles.mob;

import java.util.IdentityHashMap;
import java.util.function.Supplier;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Appearance;
import multiverse.script.ScriptException;
import multiverse.script.ScriptFaults;
import multiverse.script.TimeLimit;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;
import org.python.core.PyObject;

/**
 * Runs behaviours' Python code, and contains its faults. A function that overruns is barred for a
 * while for all mobs, or a thousand mobs that share an endless loop would stall the role in turn.
 */
final class ScriptGuard {
  private static final int BAR_PER_LIMIT = 10;

  private final Clock clock;
  private final ScriptFaults faults;
  private final TimeLimit limit;
  private final long barMs;
  private final IdentityHashMap<PyObject, Long> barredUntilMs = new IdentityHashMap<>();

  ScriptGuard(RoleContext context, ScriptFaults faults) {
    this.faults = faults;
    clock = context.clock();
    long limitMs = context.settings().get(RoleSettings.HOOK_TIME_LIMIT_MS);
    limit = new TimeLimit(limitMs);
    barMs = BAR_PER_LIMIT * limitMs;
  }

  /** When the function may next run. */
  long freeAtMs(PyObject function, long nowMs) {
    barredUntilMs.values().removeIf(untilMs -> untilMs <= nowMs);
    return barredUntilMs.getOrDefault(function, nowMs);
  }

  /** Returns null after a fault. */
  <T> @Nullable T run(PyObject function, Appearance mob, Supplier<T> work) {
    try {
      return limit.run(work);
    } catch (ScriptException fault) {
      PyObject name = function.__findattr__("__name__");
      faults.record(name == null ? "behaviour" : "behaviour " + name, mob, fault);
      if (fault.isOverrun()) {
        barredUntilMs.put(function, clock.nowMs() + barMs);
      }
      return null;
    }
  }
}
