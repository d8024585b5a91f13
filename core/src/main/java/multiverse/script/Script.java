package multiverse.script;

import java.nio.file.Path;
import java.util.Map;
import org.python.core.Py;
import org.python.core.PyCode;
import org.python.core.PyException;
import org.python.core.PyObject;
import org.python.core.PyStringMap;

/** A compiled script, which any thread may run any number of times. */
public final class Script {
  private final Path file;
  private final PyCode code;
  private final Parts parts;

  Script(Path file, PyCode code, Parts parts) {
    this.file = file;
    this.code = code;
    this.parts = parts;
  }

  public Path file() {
    return file;
  }

  /**
   * Runs in a fresh namespace that starts with the globals, and returns it. Throws ScriptException.
   */
  public PyStringMap run(Map<String, ?> globals) {
    PyStringMap namespace = new PyStringMap();
    namespace.__setitem__("__name__", Py.newString("__main__"));
    globals.forEach((name, value) -> namespace.__setitem__(name.intern(), Py.java2py(value)));
    runIn(namespace);
    return namespace;
  }

  /** Calls a function that a script defined. Throws ScriptException. */
  public static PyObject call(PyObject function, Object... arguments) {
    try {
      return function.__call__(Py.javas2pys(arguments));
    } catch (PyException e) {
      throw ScriptException.of(e);
    }
  }

  void runIn(PyObject namespace) {
    namespace.__setitem__("__file__", Py.newUnicode(file.toString()));
    parts.addTo(namespace);
    try {
      Py.runCode(code, namespace, namespace);
    } catch (PyException e) {
      throw ScriptException.of(e);
    }
  }
}
