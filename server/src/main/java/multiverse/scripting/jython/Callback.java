package multiverse.scripting.jython;

import java.util.function.BiFunction;
import org.python.core.Py;
import org.python.core.PyObject;

/** Java code that Python can call. */
final class Callback extends PyObject {
  private static final long serialVersionUID = 1;

  private final transient BiFunction<PyObject[], String[], PyObject> body;

  Callback(BiFunction<PyObject[], String[], PyObject> body) {
    this.body = body;
  }

  @Override
  public PyObject __call__(PyObject[] values, String[] keywords) {
    try {
      return body.apply(values, keywords);
    } catch (IllegalArgumentException e) {
      throw Py.JavaError(e);
    }
  }
}
