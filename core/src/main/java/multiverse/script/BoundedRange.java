package multiverse.script;

import org.python.core.Py;
import org.python.core.PyObject;

/**
 * Python's {@code range}, but it refuses a list that would take much of the heap. Other huge
 * requests fail in one allocation; this one fills the heap number by number, which starves every
 * other thread.
 */
final class BoundedRange extends PyObject {
  private static final long serialVersionUID = 1;
  private static final int BYTES_PER_NUMBER = 32;
  private static final long MAX_LENGTH = Runtime.getRuntime().maxMemory() / 4 / BYTES_PER_NUMBER;

  private final PyObject range;

  private BoundedRange(PyObject range) {
    this.range = range;
  }

  static void install() {
    PyObject builtins = Py.getSystemState().getBuiltins();
    builtins.__setitem__("range", new BoundedRange(builtins.__getitem__(Py.newString("range"))));
  }

  @Override
  public PyObject __call__(PyObject[] values, String[] keywords) {
    if (length(values) > MAX_LENGTH) {
      throw Py.MemoryError("range() would make too long a list: use xrange()");
    }
    return range.__call__(values, keywords);
  }

  @Override
  public PyObject __findattr_ex__(String name) {
    return range.__findattr_ex__(name);
  }

  /** 0 for arguments that range itself refuses. */
  private static double length(PyObject[] values) {
    double[] numbers = {0, 0, 1};
    for (int i = 0; i < values.length; i++) {
      if (i == numbers.length || !values[i].isIndex()) {
        return 0;
      }
      numbers[values.length == 1 ? 1 : i] = values[i].__index__().asDouble();
    }
    return numbers[2] == 0 ? 0 : (numbers[1] - numbers[0]) / numbers[2];
  }
}
