package multiverse.scripting.jython;

import java.util.Map;
import multiverse.protocol.Datum;
import org.python.core.Py;
import org.python.core.PyObject;

/** Something whose properties a script reads like a dict. */
public abstract class PropertyHolder {
  PropertyHolder() {}

  abstract Map<String, Datum> values();

  public PyObject getProperties() {
    return Arguments.dict(values());
  }

  public PyObject __getitem__(String name) {
    Datum value = values().get(name);
    if (value == null) {
      throw Py.KeyError(Py.newUnicode(name));
    }
    return Arguments.value(value);
  }

  public boolean __contains__(String name) {
    return values().containsKey(name);
  }

  public PyObject get(String name) {
    return get(name, Py.None);
  }

  public PyObject get(String name, PyObject fallback) {
    return __contains__(name) ? __getitem__(name) : fallback;
  }
}
