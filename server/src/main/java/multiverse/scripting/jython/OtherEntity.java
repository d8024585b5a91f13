package multiverse.scripting.jython;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import multiverse.cluster.messages.Match;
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
 * change is a request, which runs the same method of {@link OwnEntity} where the entity is.
 */
public final class OtherEntity extends ScriptEntity {
  private static final List<String> RELAYED =
      List.of(
          "tell",
          "say",
          "send",
          "send_unreliable",
          "update",
          "teleport",
          "enter",
          "despawn",
          "exchange");

  /** No script can declare a hook whose name starts so. */
  static final String RELAY_PREFIX = ".";

  private final long oid;
  private final @Nullable Match match;

  OtherEntity(Running running, long oid, @Nullable Match match) {
    super(running);
    this.oid = oid;
    this.match = match;
  }

  /** The far ends of the relayed methods. */
  static Map<Trigger, List<Hook>> relayHooks(Running running) {
    Map<Trigger, List<Hook>> hooks = new LinkedHashMap<>();
    for (String method : RELAYED) {
      PyObject function =
          new Callback(
              (values, keywords) -> {
                Arguments given =
                    new Arguments(method, values, keywords, "entity", "values", "keywords");
                return given
                    .get("entity")
                    .__getattr__(method)
                    ._callextra(
                        Py.EmptyObjects, Py.NoKeywords, given.get("values"), given.get("keywords"));
              });
      hooks.put(
          new Trigger(Trigger.Kind.CALL, RELAY_PREFIX + method),
          List.of(
              new PythonHook(
                  running, Trigger.Kind.CALL, method + "() on another entity", function, false)));
    }
    return hooks;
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
  public long getOid() {
    return oid;
  }

  @Override
  public String getInstance() {
    return found().getInstance();
  }

  @Override
  public Point place() {
    return Motion.fromWire(found().getMotion()).position();
  }

  @SuppressWarnings("DoNotCallSuggester") // Python calls it, to be told what to do instead.
  public void __setitem__(PyObject name, PyObject value) {
    throw Py.TypeError(
        "a hook sets only its own entity's properties: use other.update(name=value), or other.call()");
  }

  public Request tell(PyObject[] values, String[] keywords) {
    return relay("tell", values, keywords);
  }

  public Request say(PyObject[] values, String[] keywords) {
    return relay("say", values, keywords);
  }

  public Request send(PyObject[] values, String[] keywords) {
    return relay("send", values, keywords);
  }

  public Request send_unreliable(PyObject[] values, String[] keywords) {
    return relay("send_unreliable", values, keywords);
  }

  public Request update(PyObject[] values, String[] keywords) {
    return relay("update", values, keywords);
  }

  public Request teleport(PyObject[] values, String[] keywords) {
    return relay("teleport", values, keywords);
  }

  public Request enter(PyObject[] values, String[] keywords) {
    return relay("enter", values, keywords);
  }

  public Request despawn() {
    return relay("despawn", Py.EmptyObjects, Py.NoKeywords);
  }

  /** Only where the entity is can its properties be set. */
  @Override
  public Request exchange(PyObject[] values, String[] keywords) {
    return exchangeArguments(values, keywords).fields("set").isEmpty()
        ? super.exchange(values, keywords)
        : relay("exchange", values, keywords);
  }

  private Request relay(String method, PyObject[] values, String[] keywords) {
    List<Datum> all =
        Stream.of(values)
            .map(
                value ->
                    value.__tojava__(ScriptEntity.class) instanceof ScriptEntity entity
                        ? entity.getPosition()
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
    return running.request(
        running.subject().call(oid, RELAY_PREFIX + method, data), Arguments::value);
  }

  private Match found() {
    if (match == null) {
      throw Py.RuntimeError(
          "only its oid is known here: search for an entity to read it, or call() it");
    }
    return match;
  }
}
