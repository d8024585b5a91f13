package multiverse.scripting.jython;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import multiverse.game.definition.Behaviour;
import multiverse.game.definition.Spawner;
import multiverse.geometry.Point;
import multiverse.protocol.Datum;
import multiverse.roles.world.hooks.HookContext;
import multiverse.terrain.Ground;
import multiverse.wire.Data;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyBaseString;
import org.python.core.PyDictionary;
import org.python.core.PyException;
import org.python.core.PyList;
import org.python.core.PyObject;
import org.python.core.PySequenceList;
import org.python.core.PyTuple;

/**
 * The arguments of a call from Python, by name. None counts as not given. Whatever is wrong is
 * raised as a Python error that names the call and the argument.
 */
public final class Arguments {
  static final long FOR_EVER_MS = Spawner.NEVER;

  static final double MAX_SPEED_M_PER_S = 100;
  private static final double MAX_DURATION_S = 365 * 86_400;
  private static final int MAX_PROPERTY_BYTES = 4000;

  /** Something that may stand for its position. */
  public interface Placed {
    Point place();
  }

  final String call;
  final PyObject[] values;
  final String[] keywords;
  private final Map<String, PyObject> given = new HashMap<>();

  Arguments(
      String call, PyObject[] values, String[] keywords, boolean keywordsAreData, String... names) {
    this.call = call;
    this.values = values;
    this.keywords = keywords;
    int unnamed = values.length - keywords.length;
    for (int i = 0; i < (keywordsAreData ? unnamed : values.length); i++) {
      String name = i >= unnamed ? keywords[i - unnamed] : i < names.length ? names[i] : "";
      if (!Arrays.asList(names).contains(name)) {
        throw Py.TypeError(
            "%s() takes %s, and %s"
                .formatted(
                    call, String.join(", ", names), name.isEmpty() ? "no more" : "not " + name));
      }
      if (!Py.None.equals(values[i]) && given.put(name, values[i]) != null) {
        throw Py.TypeError(call + "() got " + name + " twice");
      }
    }
  }

  static PyObject tuple(Point point) {
    return new PyTuple(Py.newFloat(point.x()), Py.newFloat(point.y()), Py.newFloat(point.z()));
  }

  static PyObject dict(Map<String, Datum> fields) {
    return python(Data.decodeFields(fields));
  }

  static PyObject value(Datum datum) {
    return python(Data.decode(datum));
  }

  /** Throws IllegalArgumentException for what cannot travel. */
  static Datum datum(PyObject value) {
    return Data.encode(Py.None.equals(value) ? null : value.__tojava__(Object.class));
  }

  /** The keyword arguments, of a verb that takes them as the script's own data. */
  Map<String, Datum> data() {
    Map<String, Datum> data = new LinkedHashMap<>();
    for (int i = 0; i < keywords.length; i++) {
      data.put(keywords[i], datum(values[values.length - keywords.length + i]));
    }
    return data;
  }

  /** A marker is looked up in the hook's instance. */
  Point point(String name, HookContext hook) {
    return point(
        name,
        marker -> Optional.of(hook.template().marker(marker)),
        hook.ground(),
        hook.position());
  }

  /**
   * With terrain the y is true, and markers, (x, z) and whatever is below the ground are on it.
   * Without, (x, z) is at the height of {@code own}.
   */
  Point point(String name, Function<String, Optional<Point>> markers, Ground ground, Point own) {
    if (!ground.hasTerrain()) {
      return point(name, markers, own.y());
    }
    double lowestM = -Point.WORLD_EDGE_M;
    Point place =
        point(name, marker -> markers.apply(marker).map(at -> at.withY(lowestM)), lowestM);
    return place.withY(Math.max(place.y(), ground.heightAt(place)));
  }

  int wholeNumber(String name, int min, int max) {
    double count = number(name, min, max);
    if (count != Math.rint(count)) {
      throw wrong(name, "a whole number");
    }
    return (int) count;
  }

  boolean flag(String name) {
    return has(name) && get(name).__nonzero__();
  }

  boolean has(String name) {
    return given.containsKey(name);
  }

  PyObject get(String name) {
    PyObject value = given.get(name);
    if (value == null) {
      throw Py.TypeError(call + "() needs " + name);
    }
    return value;
  }

  String text(String name) {
    if (get(name) instanceof PyBaseString text && !text.toString().isBlank()) {
      return text.toString();
    }
    throw wrong(name, "some text");
  }

  String text(String name, String fallback) {
    return has(name) ? text(name) : fallback;
  }

  double number(String name, double min, double max) {
    if (get(name).__tojava__(Double.class) instanceof Double value
        && value >= min
        && value <= max) {
      return value;
    }
    throw wrong(name, "a number from " + plain(min) + " to " + plain(max));
  }

  double number(String name, double min, double max, double fallback) {
    return has(name) ? number(name, min, max) : fallback;
  }

  /** An entity, or its OID. */
  long oid(String name) {
    return oid(get(name), () -> wrong(name, "an entity or its OID"));
  }

  static long oid(PyObject value, Supplier<PyException> wrong) {
    Object plain = value.__tojava__(Object.class);
    if (plain instanceof ScriptEntity entity) {
      return entity.getOid();
    }
    if (plain instanceof Integer
        || (plain instanceof BigInteger large && large.bitLength() < Long.SIZE)) {
      return ((Number) plain).longValue();
    }
    throw wrong.get();
  }

  double distance(String name) {
    return number(name, 0, Point.WORLD_EDGE_M);
  }

  double distance(String name, double fallbackM) {
    return has(name) ? distance(name) : fallbackM;
  }

  double sight() {
    return number("within", 0, Behaviour.MAX_SIGHT_M);
  }

  double speed(double fallbackMPerS) {
    return number("speed", 0.01, MAX_SPEED_M_PER_S, fallbackMPerS);
  }

  long durationMs(String name, long fallbackMs) {
    return has(name) ? Math.round(1000 * number(name, 0, MAX_DURATION_S)) : fallbackMs;
  }

  <T> T object(String name, Class<T> type, String expected) {
    Object value = get(name).__tojava__(type);
    if (!type.isInstance(value)) {
      throw wrong(name, expected);
    }
    return type.cast(value);
  }

  /** (x, z), which is at height {@code y}; (x, y, z); a marker's name; or something placed. */
  Point point(String name, Function<String, Optional<Point>> markers, double y) {
    return point(name, get(name), markers, y);
  }

  List<Point> points(String name, Function<String, Optional<Point>> markers, int min, int max) {
    if (!(get(name) instanceof PySequenceList list) || list.size() < min || list.size() > max) {
      throw wrong(name, "a list of " + min + " to " + max + " points");
    }
    List<Point> points = new ArrayList<>();
    list.asIterable().forEach(item -> points.add(point(name, item, markers, 0)));
    return points;
  }

  /** Empty if it is not given. */
  Map<String, Datum> fields(String name) {
    return Data.encodeFields(map(name));
  }

  Map<String, Datum> properties() {
    if (!has("properties")) {
      return Map.of();
    }
    Map<?, ?> properties = map("properties");
    if (Data.encode(properties).getSerializedSize() > MAX_PROPERTY_BYTES) {
      throw Py.ValueError(call + "(): properties take more than " + MAX_PROPERTY_BYTES + " bytes");
    }
    return Data.encodeFields(properties);
  }

  PyException wrong(String name, String expected) {
    return wrong(name, expected, get(name));
  }

  private Map<?, ?> map(String name) {
    return has(name) ? object(name, Map.class, "a dict") : Map.of();
  }

  private PyException wrong(String name, String expected, PyObject value) {
    return Py.ValueError(
        "%s(): %s must be %s, not %.80s".formatted(call, name, expected, value.__repr__()));
  }

  private Point point(
      String name, PyObject value, Function<String, Optional<Point>> markers, double y) {
    if (value instanceof PyBaseString) {
      return markers
          .apply(value.toString())
          .orElseThrow(() -> wrong(name, "a point, or a marker that is declared already", value));
    }
    if (value.__tojava__(Placed.class) instanceof Placed placed) {
      return placed.place();
    }
    if (value instanceof PySequenceList list && (list.size() == 2 || list.size() == 3)) {
      Point point =
          new Point(
              coordinate(list, 0),
              list.size() == 3 ? coordinate(list, 1) : y,
              coordinate(list, list.size() - 1));
      if (point.isInWorld()) {
        return point;
      }
    }
    throw wrong(
        name,
        "(x, z) or (x, y, z), each within " + plain(Point.WORLD_EDGE_M) + " m of zero",
        value);
  }

  private static double coordinate(PySequenceList list, int index) {
    return list.pyget(index).__tojava__(Double.class) instanceof Double metres
        ? metres
        : Double.NaN;
  }

  private static String plain(double number) {
    return number == Math.rint(number) ? Long.toString((long) number) : Double.toString(number);
  }

  private static PyObject python(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      PyDictionary dict = new PyDictionary();
      map.forEach((key, item) -> dict.__setitem__(Py.java2py(key), python(item)));
      return dict;
    }
    if (value instanceof Long integer) {
      // An int where it fits, which prints without an L.
      return Py.newInteger(integer.longValue());
    }
    return value instanceof List<?> list
        ? new PyList(list.stream().map(Arguments::python).toList())
        : Py.java2py(value);
  }
}
