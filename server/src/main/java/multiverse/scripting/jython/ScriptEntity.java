package multiverse.scripting.jython;

import java.util.Map;
import java.util.Objects;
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

  ScriptEntity() {}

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
}
