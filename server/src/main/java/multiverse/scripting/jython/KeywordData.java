package multiverse.scripting.jython;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import multiverse.protocol.Datum;
import org.python.core.Py;
import org.python.core.PyObject;

/** A call from Python whose keywords are the script's own data. */
record KeywordData(Arguments given, Map<String, Datum> data) {
  static KeywordData of(String call, PyObject[] values, String[] keywords, String... names) {
    int unnamed = values.length - keywords.length;
    Map<String, Datum> data = new LinkedHashMap<>();
    for (int i = 0; i < keywords.length; i++) {
      data.put(keywords[i], Arguments.datum(values[unnamed + i]));
    }
    return new KeywordData(
        new Arguments(call, Arrays.copyOf(values, unnamed), Py.NoKeywords, names), data);
  }
}
