package multiverse.simpleclient.scenario;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import multiverse.script.ScriptException;
import multiverse.simpleclient.bot.BotException;
import org.apache.logging.log4j.LogManager;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyFrame;
import org.python.core.PyGenerator;
import org.python.core.PyObject;
import org.python.core.PyTraceback;

/**
 * Runs a generator, and those that it yields, from one wait to the next. For its context's loop.
 */
final class Task {
  /** A task that never has to wait lets others run after this many steps. */
  private static final int MAX_STEPS_IN_A_ROW = 1_000;

  private static final int MAX_DEPTH = 1_000;

  private record Call(PyGenerator generator, PyFrame frame, Coverage.Progress progress) {}

  private final ScenarioContext context;
  private final Deque<Call> calls = new ArrayDeque<>(2);
  private final CompletableFuture<PyObject> result = new CompletableFuture<>();
  private @Nullable Wait awaited;
  private PyObject value = Py.None;
  private @Nullable PyException failure;

  private Task(ScenarioContext context) {
    this.context = context;
  }

  /**
   * Runs the generator at once, up to its first wait. It fails with a PyException or
   * ScriptException.
   */
  static Wait start(ScenarioContext context, PyGenerator generator) {
    Task task = new Task(context);
    task.push(generator);
    task.run();
    return new Wait(task.result, task::cancel, task::waitLocations);
  }

  private void push(PyGenerator generator) {
    PyFrame frame = (PyFrame) generator.__getattr__("gi_frame");
    calls.push(
        new Call(generator, frame, context.library.coverage.of(Coverage.Definition.of(frame))));
  }

  private Stream<WaitLocation> waitLocations() {
    List<WaitLocation.Line> lines = new ArrayList<>();
    calls
        .descendingIterator()
        .forEachRemaining(
            call -> {
              Coverage.Definition function = Coverage.Definition.of(call.frame);
              if (!ScriptException.isLibrary(function.file())) {
                lines.add(new WaitLocation.Line(function, call.frame.f_lineno));
              }
            });
    return Stream.ofNullable(awaited).flatMap(Wait::waitLocations).map(each -> each.within(lines));
  }

  private void run() {
    try {
      context.library.limit.run(this::advance);
    } catch (ScriptException overrun) {
      result.completeExceptionally(overrun);
    }
  }

  private Task advance() {
    for (int steps = 0; awaited == null && !result.isDone(); steps++) {
      if (calls.isEmpty()) {
        finish();
      } else if (steps == MAX_STEPS_IN_A_ROW && failure == null) {
        await(Wait.of(CompletableFuture.completedFuture(value)));
      } else {
        step(calls.getFirst());
      }
    }
    return this;
  }

  private void step(Call call) {
    try {
      call.progress.pass(call.frame.f_lineno);
      PyObject yielded = resume(call.generator);
      call.progress.reach(call.frame.f_lineno);
      follow(yielded);
    } catch (PyException e) {
      if (e.match(Py.KeyboardInterrupt)) {
        // It is the time limit's.
        throw e;
      }
      calls.pop().progress.reachEnd();
      if (e.type.equals(Py.StopIteration) && e.traceback != null) {
        // Python would end the generator quietly, and so skip its remaining checks.
        failure = Py.RuntimeError("StopIteration was raised, as by a next() that found nothing");
        failure.traceback = e.traceback;
      } else if (e.match(Py.StopIteration)) {
        e.normalize();
        value = Objects.requireNonNullElse(e.value.__findattr__("result"), Py.None);
      } else {
        failure = e;
      }
    }
  }

  /** Throws StopIteration when the generator ends. */
  private PyObject resume(PyGenerator generator) {
    PyObject sent = value;
    PyException thrown = failure;
    value = Py.None;
    failure = null;
    if (thrown != null) {
      return raise(generator, thrown);
    }
    return generator.send(sent);
  }

  /** Jython would leave the yield's line out of the traceback, or give the def's in its place. */
  private static PyObject raise(PyGenerator generator, PyException thrown) {
    thrown.normalize();
    return generator.throw$(
        thrown.type,
        thrown.value,
        new PyTraceback(thrown.traceback, (PyFrame) generator.__getattr__("gi_frame")));
  }

  private void follow(PyObject yielded) {
    try {
      if (yielded instanceof PyGenerator inner) {
        if (calls.size() == MAX_DEPTH) {
          throw Py.RuntimeError("generators are nested more than " + MAX_DEPTH + " deep");
        }
        push(inner);
      } else if (!yielded.equals(Py.None)) {
        Wait wait = context.waitFor(yielded);
        if (wait.outcome.isDone() && wait.dueNanos == null) {
          take(wait);
        } else {
          await(wait);
        }
      }
    } catch (PyException e) {
      failure = e;
    }
  }

  private void await(Wait wait) {
    awaited = wait;
    wait.outcome.whenCompleteAsync(
        (unused, unusedFailure) -> {
          if (result.isDone()) {
            return;
          }
          awaited = null;
          take(wait);
          context.loop.runAsDue(
              Objects.requireNonNullElseGet(wait.dueNanos, System::nanoTime), this::run);
        },
        // Other futures complete in the middle of a bot's work, which a scenario must not disturb.
        wait.dueNanos == null || wait.outcome.isDone() ? context.loop : Runnable::run);
  }

  private void take(Wait finished) {
    try {
      value = Py.java2py(finished.outcome.join());
    } catch (CompletionException | CancellationException e) {
      finished.cancel.run();
      failure = context.library.toPython(BotException.unwrap(e));
    }
  }

  private void finish() {
    if (failure == null) {
      result.complete(value);
    } else {
      result.completeExceptionally(failure);
    }
  }

  private void cancel() {
    if (!result.cancel(false)) {
      return;
    }
    if (awaited != null) {
      awaited.cancel.run();
    }
    // Later, since a task may be cancelled from inside its own generator.
    context.loop.execute(() -> calls.forEach(call -> close(call.generator)));
  }

  private void close(PyGenerator generator) {
    try {
      context.library.limit.run(generator::close);
    } catch (ScriptException e) {
      LogManager.getLogger("bot")
          .debug("a scenario that was stopped could not run to the end of a finally block", e);
    }
  }
}
