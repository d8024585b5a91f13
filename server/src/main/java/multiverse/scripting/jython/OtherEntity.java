package multiverse.scripting.jython;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import multiverse.cluster.messages.Match;
import multiverse.cluster.messages.ScriptState;
import multiverse.game.hooks.Hook;
import multiverse.game.hooks.Trigger;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumList;
import multiverse.protocol.DatumMap;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyObject;

/**
 * An entity that may be on another world manager. What it shows is what a search found, and each
 * change is a request, which runs the same verb where the entity is.
 */
public final class OtherEntity extends ScriptEntity {
  /** No script can declare a hook whose name starts so. */
  static final String RELAY_PREFIX = ".";

  private final long oid;
  private final @Nullable Match match;

  OtherEntity(long oid, @Nullable Match match) {
    this.oid = oid;
    this.match = match;
  }

  /** The hook that runs a relayed verb where the entity is. */
  static Hook relayHook(String verb) {
    PyObject function =
        new Callback(
            (values, keywords) -> {
              Arguments given =
                  new Arguments(verb, values, keywords, false, "entity", "values", "keywords");
              return given
                  .get("entity")
                  .__getattr__(verb)
                  ._callextra(
                      Py.EmptyObjects, Py.NoKeywords, given.get("values"), given.get("keywords"));
            });
    return new PythonHook(Trigger.Kind.CALL, verb + "() on another entity", function, false);
  }

  @Override
  Appearance appearance() {
    return found().getAppearance();
  }

  @Override
  Map<String, Datum> values() {
    return appearance().getPropertiesMap();
  }

  @Override
  ScriptState attributes() {
    return found().getAttributes();
  }

  @Override
  public long getOid() {
    return oid;
  }

  @Override
  public String getInstance() {
    return found().getInstance();
  }

  @Override
  public Point place() {
    Point position = Motion.fromWire(found().getMotion()).position();
    return found().hasTrueY() ? position.withY(found().getTrueY()) : position;
  }

  @SuppressWarnings("DoNotCallSuggester") // Python calls it, to be told what to do instead.
  public void __setitem__(PyObject name, PyObject value) {
    throw Py.TypeError(
        "a hook sets only its own entity's properties: use other.update(name=value), or"
            + " other.call()");
  }

  Request relay(String verb, PyObject[] values, String[] keywords) {
    return relay(verb, values, keywords, false);
  }

  /** An entity among the values stands for its OID if {@code byOid}, and else for its position. */
  Request relay(String verb, PyObject[] values, String[] keywords, boolean byOid) {
    List<Datum> all =
        Stream.of(values)
            .map(
                value ->
                    value.__tojava__(ScriptEntity.class) instanceof ScriptEntity entity
                        ? (byOid ? Py.newLong(entity.getOid()) : entity.getPosition())
                        : value)
            .map(Arguments::datum)
            .toList();
    int unnamed = values.length - keywords.length;
    DatumMap.Builder named = DatumMap.newBuilder();
    for (int i = 0; i < keywords.length; i++) {
      named.putFields(keywords[i], all.get(unnamed + i));
    }
    Map<String, Datum> data =
        Map.of(
            "values",
            Datum.newBuilder()
                .setList(DatumList.newBuilder().addAllItems(all.subList(0, unnamed)))
                .build(),
            "keywords",
            Datum.newBuilder().setMap(named).build());
    return MessageVerbs.callHook(CurrentHook.get(), oid, RELAY_PREFIX + verb, data);
  }

  private Match found() {
    if (match == null) {
      throw Py.RuntimeError(
          "only its oid is known here: yield world.get(oid) to read it, or call() it");
    }
    return match;
  }
}
