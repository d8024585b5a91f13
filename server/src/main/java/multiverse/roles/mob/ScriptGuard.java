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

/**
 * Runs behaviours' Python code, and contains its faults. A function that overruns is barred for a
 * while for all mobs, or a thousand mobs that share an endless loop would stall the role in turn.
 */
public final class ScriptGuard {
  private static final int BAR_PER_LIMIT = 10;

  private final Clock clock;
  private final ScriptFaults faults;
  private final TimeLimit limit;
  private final long barMs;
  private final IdentityHashMap<Object, Long> barredUntilMs = new IdentityHashMap<>();

  ScriptGuard(RoleContext context, ScriptFaults faults) {
    this.faults = faults;
    clock = context.clock();
    long limitMs = context.settings().get(RoleSettings.HOOK_TIME_LIMIT_MS);
    limit = new TimeLimit(limitMs);
    barMs = BAR_PER_LIMIT * limitMs;
  }

  /** When the function may next run. */
  public long freeAtMs(BehaviourScript script, long nowMs) {
    barredUntilMs.values().removeIf(untilMs -> untilMs <= nowMs);
    return barredUntilMs.getOrDefault(script.function(), nowMs);
  }

  /** Returns null after a fault. */
  public <T> @Nullable T run(BehaviourScript script, Appearance mob, Supplier<T> work) {
    try {
      return limit.run(work);
    } catch (ScriptException fault) {
      faults.record(script.name(), mob, fault);
      if (fault.isOverrun()) {
        barredUntilMs.put(script.function(), clock.nowMs() + barMs);
      }
      return null;
    }
  }
}
