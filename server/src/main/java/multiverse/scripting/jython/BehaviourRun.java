package multiverse.scripting.jython;

import java.util.function.Supplier;
import multiverse.game.hooks.Declined;
import multiverse.protocol.Datum;
import multiverse.roles.mob.Activity;
import multiverse.roles.mob.MobContext;
import multiverse.roles.mob.MobMovement;
import multiverse.roles.mob.PerceivedEntity;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyGenerator;
import org.python.core.PyObject;

/**
 * A behaviour written as a generator, which is resumed whenever what it yielded is done. After a
 * fault a reaction ends, and a routine begins again later.
 */
final class BehaviourRun implements Activity {
  private static final long RESTART_MS = 10_000;

  /** Well within the time for which perception keeps watching. */
  private static final long KEEP_ALERT_MS = 5000;

  private static final int MAX_NESTING = 50;
  private static final double MAX_WAIT_S = 1e9;

  private final MobMovement movement;
  private final MobContext mobContext;
  private final PythonBehaviour script;
  private final @Nullable PerceivedEntity cause;
  private final ScriptedMob mob;

  private final Coroutine coroutine = new Coroutine(MAX_NESTING);

  private Activity current = nowMs -> DONE;
  private boolean begun;

  /** {@code cause} is null for a routine. */
  BehaviourRun(
      MobMovement movement,
      MobContext mobContext,
      PythonBehaviour script,
      @Nullable PerceivedEntity cause) {
    this.movement = movement;
    this.mobContext = mobContext;
    this.script = script;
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
      dueMs = mobContext.scripts().freeAtMs(script, nowMs);
      if (alert && dueMs <= nowMs) {
        current = resume(result, nowMs);
        if (coroutine.hasEnded() && cause != null) {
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

  @Override
  public void abandon() {
    coroutine.close(
        finish -> {
          if (mobContext.scripts().freeAtMs(script, mobContext.nowMs()) <= mobContext.nowMs()) {
            guarded(finish);
          }
        });
  }

  /** Returns null after a fault. */
  private <T> @Nullable T guarded(Supplier<T> code) {
    return mobContext.scripts().run(script, movement.appearance, () -> mob.whileActing(code));
  }

  private Activity resume(@Nullable Object result, long nowMs) {
    Activity next = guarded(() -> advance(result, nowMs));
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
      coroutine.begin(
          cause == null
              ? script.function().__call__(Py.java2py(mob))
              : script.function().__call__(Py.java2py(mob), Py.java2py(mob.describe(cause))));
    }
    PyObject yielded =
        result instanceof Declined declined
            ? coroutine.raise(declined)
            : coroutine.send(
                result instanceof Datum answer ? Arguments.value(answer) : Py.java2py(result));
    if (yielded == null) {
      return until(NEVER);
    }
    if (yielded.__tojava__(ScriptedMob.Order.class) instanceof ScriptedMob.Order order) {
      return order.begin.apply(nowMs);
    }
    if (yielded.__tojava__(Double.class) instanceof Double seconds
        && seconds >= 0
        && seconds <= MAX_WAIT_S) {
      return until(nowMs + Math.round(seconds * 1000));
    }
    throw coroutine.fault(
        yielded instanceof PyGenerator
            ? "generators are nested more than " + MAX_NESTING + " deep"
            : "yield seconds, a generator, or an order such as mob.walk_to(...), not " + yielded);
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
