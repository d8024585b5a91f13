package multiverse.script;

import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.python.core.CodeFlag;
import org.python.core.Py;
import org.python.core.PyBaseCode;
import org.python.core.PyFrame;
import org.python.core.PyObject;
import org.python.core.PyStringMap;

/**
 * A function's variables, for code that was moved out of it. As in the function itself, reading one
 * that has no value is an error, and does not find a global of that name.
 */
final class FunctionVariables extends PyStringMap {
  private static final long serialVersionUID = 1;

  private final transient Set<String> names;

  private FunctionVariables(PyBaseCode code) {
    names =
        Stream.of(code.co_varnames, code.co_cellvars, code.co_freevars)
            .filter(Objects::nonNull)
            .flatMap(Arrays::stream)
            .collect(Collectors.toSet());
  }

  static PyObject orLocalsOf(PyFrame frame) {
    if (!frame.f_code.co_flags.isFlagSet(CodeFlag.CO_OPTIMIZED)) {
      return frame.getLocals();
    }
    // A copy that stayed in the frame would keep variables that are deleted later.
    PyObject earlier = frame.f_locals;
    frame.f_locals = new FunctionVariables(frame.f_code);
    PyObject variables = frame.getLocals();
    frame.f_locals = earlier;
    return variables;
  }

  @Override
  public @Nullable PyObject __finditem__(String name) {
    PyObject value = super.__finditem__(name);
    if (value == null && names.contains(name)) {
      throw Py.UnboundLocalError("local variable '" + name + "' referenced before assignment");
    }
    return value;
  }
}
