package multiverse.scripting.jython;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import multiverse.cluster.messages.LedgerChange;
import multiverse.game.economy.Ledger;
import multiverse.game.hooks.Subject;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import multiverse.protocol.EntityKind;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyObject;

/** What a hook can read of any entity. Its properties read like a dict. */
public abstract class ScriptEntity implements Arguments.Placed {
  static final Map<EntityKind, String> KIND_NAMES =
      Map.of(EntityKind.PLAYER, "player", EntityKind.MOB, "mob", EntityKind.STRUCTURE, "object");

  final Running running;

  ScriptEntity(Running running) {
    this.running = running;
  }

  abstract Appearance appearance();

  abstract Map<String, Datum> values();

  public abstract long getOid();

  public abstract String getInstance();

  public String getName() {
    return appearance().getName();
  }

  public String getKind() {
    return Objects.requireNonNull(KIND_NAMES.get(appearance().getKind()));
  }

  public String getTemplate() {
    return appearance().getTemplate();
  }

  public PyObject getPosition() {
    return Arguments.tuple(place());
  }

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

  public double distance_to(PyObject[] values, String[] keywords) {
    return place()
        .groundDistanceTo(
            point(running.subject(), new Arguments("distance_to", values, keywords, "to"), "to"));
  }

  /** Runs the {@code on_call} hook of that name on the entity, wherever it is. */
  public Request call(PyObject[] values, String[] keywords) {
    KeywordData call = KeywordData.of("call", values, keywords, "hook");
    return running.request(
        running.subject().call(getOid(), call.given().text("hook"), call.data()), Arguments::value);
  }

  public Request inventory() {
    return running.request(running.subject().inventory(getOid()), GoodsArguments::dict);
  }

  public Request grant(PyObject[] values, String[] keywords) {
    Arguments given = new Arguments("grant", values, keywords, "items", "coins", "key");
    return changeLedger(
        given,
        LedgerChange.newBuilder()
            .setKind(LedgerChange.Kind.GRANT)
            .setGrant(GoodsArguments.read(given)),
        Map.of());
  }

  public Request take(PyObject[] values, String[] keywords) {
    Arguments given = new Arguments("take", values, keywords, "items", "coins", "key");
    return changeLedger(
        given,
        LedgerChange.newBuilder()
            .setKind(LedgerChange.Kind.TAKE)
            .setTake(GoodsArguments.read(given)),
        Map.of());
  }

  /** Takes, grants and sets properties in one transaction. */
  public Request exchange(PyObject[] values, String[] keywords) {
    Arguments given = exchangeArguments(values, keywords);
    return changeLedger(
        given,
        LedgerChange.newBuilder()
            .setKind(LedgerChange.Kind.EXCHANGE)
            .setTake(GoodsArguments.read(given, "take"))
            .setGrant(GoodsArguments.read(given, "grant")),
        given.fields("set"));
  }

  static Arguments exchangeArguments(PyObject[] values, String[] keywords) {
    return new Arguments("exchange", values, keywords, "take", "grant", "set", "key");
  }

  private Request changeLedger(
      Arguments given, LedgerChange.Builder change, Map<String, Datum> set) {
    if (given.has("key")) {
      change.setKey(Ledger.checkKey(given.text("key")));
    }
    return running.request(
        running.subject().changeLedger(change.setOid(getOid()).build(), set), Py::newBoolean);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof ScriptEntity entity && entity.getOid() == getOid();
  }

  @Override
  public final int hashCode() {
    return Long.hashCode(getOid());
  }

  @Override
  public String toString() {
    return "<entity " + getOid() + ">";
  }

  /** A marker is looked up in the subject's instance, and (x, z) is at the subject's height. */
  static Point point(Subject subject, Arguments given, String name) {
    return given.point(name, marker -> Optional.of(subject.marker(marker)), subject.position().y());
  }
}
