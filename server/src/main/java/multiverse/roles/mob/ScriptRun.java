package multiverse.roles.mob;

import java.util.ArrayDeque;
import java.util.Deque;
import multiverse.script.ScriptException;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyFrame;
import org.python.core.PyGenerator;
import org.python.core.PyObject;

/**
 * A behaviour written as a generator, which is resumed whenever what it yielded is done. After a
 * fault a reaction ends, and a routine begins again later.
 */
final class ScriptRun implements Activity {
  private static final long RESTART_MS = 10_000;

  /** Well within the time for which perception keeps watching. */
  private static final long KEEP_ALERT_MS = 5000;

  private static final int MAX_NESTING = 50;
  private static final double MAX_WAIT_S = 1e9;

  private final MobMovement movement;
  private final MobContext mobContext;
  private final PyObject function;
  private final @Nullable PerceivedEntity cause;
  private final ScriptedMob mob;

  /** The innermost first. */
  private final Deque<PyGenerator> generators = new ArrayDeque<>(2);

  private Activity current = nowMs -> DONE;
  private boolean begun;

  /** {@code cause} is null for a routine. */
  ScriptRun(
      MobMovement movement,
      MobContext mobContext,
      PyObject function,
      @Nullable PerceivedEntity cause) {
    this.movement = movement;
    this.mobContext = mobContext;
    this.function = function;
    this.cause = cause;
    mob = new ScriptedMob(movement, mobContext);
  }

  @Override
  public long step(long nowMs) {
    boolean alert = mobContext.perception().prepare(movement, nowMs);
    long dueMs = current.step(nowMs);
    if (dueMs == DONE) {
      Object result = current.result();
      current = finished(result);
      dueMs = mobContext.scripts().freeAtMs(function, nowMs);
      if (alert && dueMs <= nowMs) {
        current = resume(result, nowMs);
        if (generators.isEmpty() && cause != null) {
          return DONE;
        }
        dueMs = current.step(nowMs);
      }
      // What is done at once waits for the next tick, so that no script can spin.
      if (dueMs == DONE) {
        current = finished(current.result());
        dueMs = nowMs;
      }
    }
    return Math.min(dueMs, nowMs + KEEP_ALERT_MS);
  }

  /** Left open, a generator would run its finally clauses on the JVM's finalizer thread. */
  @Override
  public void abandon() {
    for (PyGenerator generator : generators) {
      if (mobContext.scripts().freeAtMs(function, mobContext.nowMs()) <= mobContext.nowMs()) {
        mobContext
            .scripts()
            .run(function, movement.appearance, () -> mob.whileActing(generator::close));
      }
      if (generator.__getattr__("gi_frame") instanceof PyFrame frame) {
        frame.f_lasti = -1;
      }
    }
    generators.clear();
  }

  private Activity resume(@Nullable Object result, long nowMs) {
    Activity next =
        mobContext
            .scripts()
            .run(
                function, movement.appearance, () -> mob.whileActing(() -> advance(result, nowMs)));
    if (next != null) {
      return next;
    }
    abandon();
    begun = false;
    movement.halt(nowMs);
    return until(nowMs + RESTART_MS);
  }

  private Activity advance(@Nullable Object result, long nowMs) {
    if (!begun) {
      begun = true;
      PyObject started =
          cause == null
              ? function.__call__(Py.java2py(mob))
              : function.__call__(Py.java2py(mob), Py.java2py(mob.describe(cause)));
      if (started instanceof PyGenerator generator) {
        generators.push(generator);
      }
    }
    for (PyObject sent = Py.java2py(result); !generators.isEmpty(); sent = Py.None) {
      PyGenerator generator = generators.getFirst();
      PyObject yielded = send(generator, sent);
      if (yielded == null) {
        generators.pop();
      } else if (yielded instanceof PyGenerator inner && generators.size() < MAX_NESTING) {
        generators.push(inner);
      } else {
        return activity(generator, yielded, nowMs);
      }
    }
    return until(NEVER);
  }

  private Activity activity(PyGenerator generator, PyObject yielded, long nowMs) {
    if (yielded.__tojava__(ScriptedMob.Order.class) instanceof ScriptedMob.Order order) {
      return order.begin(nowMs);
    }
    if (yielded.__tojava__(Double.class) instanceof Double seconds
        && seconds >= 0
        && seconds <= MAX_WAIT_S) {
      return until(nowMs + Math.round(seconds * 1000));
    }
    PyFrame frame = (PyFrame) generator.__getattr__("gi_frame");
    throw new ScriptException(
        frame.f_code.co_filename,
        frame.f_lineno,
        yielded instanceof PyGenerator
            ? "generators are nested more than " + MAX_NESTING + " deep"
            : "yield seconds, a generator, or an order such as mob.walk_to(...), not " + yielded,
        null);
  }

  /** Returns null when the generator has ended. */
  private static @Nullable PyObject send(PyGenerator generator, PyObject value) {
    try {
      return generator.send(value);
    } catch (PyException e) {
      if (e.match(Py.StopIteration)) {
        return null;
      }
      throw e;
    }
  }

  private Activity until(long endMs) {
    return nowMs -> {
      // A reaction may have left it running.
      movement.halt(nowMs);
      return nowMs >= endMs ? DONE : endMs;
    };
  }

  private static Activity finished(@Nullable Object result) {
    return new Activity() {
      @Override
      public long step(long nowMs) {
        return DONE;
      }

      @Override
      public @Nullable Object result() {
        return result;
      }
    };
  }
}
