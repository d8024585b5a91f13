package multiverse.scripting.jython;

import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import multiverse.game.hooks.Declined;
import multiverse.game.hooks.Hook;
import multiverse.game.hooks.Trigger;
import multiverse.protocol.Datum;
import multiverse.roles.world.hooks.CreationHooks;
import multiverse.roles.world.hooks.HookContext;
import multiverse.script.ScriptException;
import multiverse.tracing.Step;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyBaseCode;
import org.python.core.PyException;
import org.python.core.PyFunction;
import org.python.core.PyGenerator;
import org.python.core.PyObject;
import org.python.core.PyString;

/** A Python function as a hook. A generator is run up to each request that it yields. */
final class PythonHook implements Hook {
  private final Trigger.Kind kind;
  private final String name;
  private final PyObject function;
  private final boolean trustedOnly;

  PythonHook(Trigger.Kind kind, String name, PyObject function, boolean trustedOnly) {
    this.kind = kind;
    this.name = name;
    this.function = function;
    this.trustedOnly = trustedOnly;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public ScriptException fault(String reason) {
    return function instanceof PyFunction defined && defined.__code__ instanceof PyBaseCode code
        ? new ScriptException(code.co_filename, code.co_firstlineno, reason, null)
        : new ScriptException(name, 0, reason, null);
  }

  @Override
  public Step start(Context context, Map<String, Datum> data) {
    if (context instanceof CreationHooks.Draft draft) {
      return guarded(() -> create(draft, data));
    }
    HookContext hook = (HookContext) context;
    if (trustedOnly && !hook.entity().trusted) {
      throw new Declined("Only trusted logins may do this");
    }
    return guarded(
        hook,
        () -> {
          PyObject result = call(Py.java2py(new OwnEntity(hook)), data);
          // A hook may not yield another generator.
          Coroutine coroutine = new Coroutine(1);
          if (coroutine.begin(result)) {
            return afterYield(hook, coroutine, coroutine.send(Py.None));
          }
          return result.__tojava__(Request.class) instanceof Request request
              ? waitFor(hook, request, last -> done(last.result.join()), () -> {})
              : done(result);
        });
  }

  private Step create(CreationHooks.Draft draft, Map<String, Datum> chosen) {
    if (function.__call__(Py.java2py(new NewCharacter(draft)), Arguments.dict(chosen))
        instanceof PyGenerator) {
      throw fault("on_create cannot yield, as the character does not exist yet");
    }
    return done(Py.None);
  }

  private PyObject call(PyObject entity, Map<String, Datum> data) {
    if (kind == Trigger.Kind.MESSAGE) {
      return function.__call__(entity, Arguments.dict(data));
    }
    PyObject[] values = new PyObject[1 + data.size()];
    String[] keywords = new String[data.size()];
    values[0] = entity;
    int count = 0;
    for (Map.Entry<String, Datum> field : data.entrySet()) {
      keywords[count++] = field.getKey().intern();
      values[count] = Arguments.value(field.getValue());
    }
    return kind == Trigger.Kind.COMMAND || kind == Trigger.Kind.CHAT
        ? function.__call__(values)
        : function.__call__(values, keywords);
  }

  /** {@code yielded} is null if the generator has ended. */
  private Step afterYield(HookContext hook, Coroutine coroutine, @Nullable PyObject yielded) {
    if (yielded == null) {
      return done(Py.None);
    }
    if (yielded.__tojava__(Request.class) instanceof Request request) {
      return waitFor(
          hook,
          request,
          last -> afterYield(hook, coroutine, deliver(last, coroutine)),
          () -> coroutine.close(finish -> guarded(hook, () -> done(finish.get()))));
    }
    coroutine.close(finish -> done(finish.get()));
    if (yielded instanceof PyGenerator) {
      throw fault("it yielded a generator, which a hook cannot run: yield each request itself");
    }
    if (!kind.isAnswered() || Py.None.equals(yielded)) {
      throw fault("it yielded " + yielded.__repr__() + ", which is not a request");
    }
    return done(yielded);
  }

  /** {@code then} gets the last of the request's parts. */
  private Step waitFor(
      HookContext hook, Request request, Function<Request, Step> then, Runnable abandon) {
    Supplier<Step> next =
        () -> {
          Request following = request.following();
          return following == null ? then.apply(request) : waitFor(hook, following, then, abandon);
        };
    return new Waiting(request.result, () -> guarded(hook, next), abandon);
  }

  private static @Nullable PyObject deliver(Request request, Coroutine coroutine) {
    PyObject result;
    try {
      result = request.result.join();
    } catch (CompletionException e) {
      return coroutine.raise(e.getCause());
    }
    return coroutine.send(result);
  }

  private Step done(PyObject answer) {
    if (Py.None.equals(answer) || !kind.isAnswered()) {
      return new Done(Datum.getDefaultInstance());
    }
    if (kind == Trigger.Kind.MESSAGE && !(answer.__tojava__(Object.class) instanceof Map)) {
      throw fault("the answer to a message must be a dict or None");
    }
    if (kind == Trigger.Kind.CHAT && !(answer instanceof PyString)) {
      throw fault("on_chat must return text or None, or raise Declined to refuse the line");
    }
    return new Done(Arguments.datum(kind == Trigger.Kind.COMMAND ? answer.__unicode__() : answer));
  }

  private Step guarded(HookContext hook, Supplier<Step> step) {
    return guarded(() -> CurrentHook.run(hook, step));
  }

  /** Lets Declined through, and gives a place to failures that happened at no line. */
  private Step guarded(Supplier<Step> step) {
    try {
      return step.get();
    } catch (PyException e) {
      e.normalize();
      if (e.value.__tojava__(Declined.class) instanceof Declined declined) {
        throw declined;
      }
      throw e.traceback == null ? fault(ScriptException.of(e).reason()) : e;
    } catch (CompletionException e) {
      throw e.getCause() instanceof Declined declined
          ? declined
          : fault(String.valueOf(e.getCause()));
    } catch (IllegalArgumentException e) {
      throw fault("its answer: " + e.getMessage());
    }
  }
}
