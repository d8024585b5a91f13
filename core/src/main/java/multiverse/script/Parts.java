package multiverse.script;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.python.core.Py;
import org.python.core.PyCode;
import org.python.core.PyDictionary;
import org.python.core.PyException;
import org.python.core.PyFrame;
import org.python.core.PyList;
import org.python.core.PyObject;
import org.python.core.PySet;
import org.python.core.PyTraceback;
import org.python.core.PyTuple;

/** Runs what the {@link Splitter} moved out of a script, with the variables of the caller. */
final class Parts extends PyObject {

  private static final long serialVersionUID = 1;

  enum Kind {
    STATEMENTS,
    LIST,
    TUPLE,
    SET,
    DICT
  }

  /** Each piece of a literal gives a tuple of its items, which for a dict are pairs. */
  record Part<T>(Kind kind, List<T> pieces) {
    <R> Part<R> map(Function<T, R> change) {
      return new Part<>(kind, pieces.stream().map(change).toList());
    }
  }

  private final String name;
  private final transient List<Part<PyCode>> parts;

  Parts(Path file, List<Part<PyCode>> parts) {
    name = nameIn(file);
    this.parts = parts;
  }

  /**
   * The global by which a script calls its parts, by number. Each file has its own, since a script
   * may copy the globals of another.
   */
  static String nameIn(Path file) {
    return ("__parts of " + file.getFileName() + "__").intern();
  }

  void addTo(PyObject namespace) {
    if (!parts.isEmpty()) {
      namespace.__setitem__(name, this);
    }
  }

  @Override
  public PyObject __call__(PyObject[] values, String[] keywords) {
    Part<PyCode> part = parts.get(values[0].asInt());
    PyFrame caller = Py.getFrame();
    PyList items = new PyList();
    for (PyCode piece : part.pieces) {
      PyObject result = run(piece, caller);
      if (part.kind != Kind.STATEMENTS) {
        items.extend(result);
      }
    }
    return switch (part.kind) {
      case STATEMENTS -> Py.None;
      case LIST -> items;
      case TUPLE -> PyTuple.fromIterable(items);
      case SET -> PySet.TYPE.__call__(items);
      case DICT -> PyDictionary.TYPE.__call__(items);
    };
  }

  private static PyObject run(PyCode piece, PyFrame caller) {
    try {
      return Py.runCode(piece, FunctionVariables.orLocalsOf(caller), caller.f_globals);
    } catch (PyException e) {
      // The traceback reads as if the piece had stayed in its place.
      if (e.traceback != null) {
        caller.f_lineno = e.traceback.tb_lineno;
        e.traceback = e.traceback.tb_next instanceof PyTraceback inner ? inner : null;
      }
      throw e;
    }
  }
}
