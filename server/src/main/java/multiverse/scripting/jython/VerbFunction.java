package multiverse.scripting.jython;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyObject;
import org.python.core.PyReflectedFunction;

/** Calls one {@link Verb} for Python. Jython binds it as a method only if this class is public. */
public final class VerbFunction extends PyReflectedFunction {
  private static final long serialVersionUID = 1;

  final transient Verb verb;
  final Class<?> receiver;
  private final @Nullable Class<?> parameter;
  private final String[] names;
  private final boolean keywordsAreData;
  private final boolean declares;
  private final transient MethodHandle body;

  VerbFunction(Method method) {
    super(method.getName());
    verb = method.getAnnotation(Verb.class);
    // Copied because an annotation's methods are slow, and clone their arrays.
    names = verb.value();
    keywordsAreData = verb.data();
    declares = verb.declares();
    MethodHandle handle;
    try {
      handle = MethodHandles.lookup().unreflect(method);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("a verb must not be private: " + method, e);
    }
    receiver = handle.type().parameterType(0);
    parameter = handle.type().parameterCount() > 1 ? handle.type().parameterType(1) : null;
    body =
        (parameter == null ? MethodHandles.dropArguments(handle, 1, Object.class) : handle)
            .asType(MethodType.genericMethodType(2));
  }

  /** Without {@code self}, the object is the first of the values. */
  @Override
  public PyObject __call__(@Nullable PyObject self, PyObject[] values, String[] keywords) {
    try {
      return self == null
          ? __call__(values[0], Arrays.copyOfRange(values, 1, values.length), keywords)
          : call(self.__tojava__(Object.class), values, keywords);
    } catch (Throwable failure) {
      throw Py.JavaError(failure);
    }
  }

  private PyObject call(Object target, PyObject[] values, String[] keywords) throws Throwable {
    if (parameter == null) {
      requireCount(0, values, keywords);
    }
    if (target instanceof OtherEntity other && receiver == OwnEntity.class) {
      return Py.java2py(other.relay(__name__, values, keywords, verb.byOid()));
    } else if (target instanceof ScriptedMob mob) {
      mob.requireTurn();
    } else if (declares) {
      ((WorldDeclarations) target).requireLoading();
    }
    return Py.java2py((Object) body.invokeExact(target, argument(values, keywords)));
  }

  private @Nullable Object argument(PyObject[] values, String[] keywords) {
    if (parameter == null) {
      return null;
    } else if (parameter == Arguments.class) {
      return new Arguments(__name__, values, keywords, keywordsAreData, names);
    }
    requireCount(1, values, keywords);
    Object value = values[0].__tojava__(parameter);
    if (Py.NoConversion.equals(value)) {
      throwError("1st arg can't be coerced to " + parameter.getSimpleName());
    }
    return value;
  }

  private void requireCount(int count, PyObject[] values, String[] keywords) {
    if (keywords.length > 0) {
      throwError("takes no keyword arguments");
    } else if (values.length != count) {
      throwError("expected " + count + " args; got " + values.length);
    }
  }
}
