package multiverse.scripting.jython;

import java.util.Map;
import java.util.Objects;
import multiverse.cluster.messages.ScriptState;
import multiverse.protocol.Appearance;
import multiverse.protocol.EntityKind;
import org.jspecify.annotations.Nullable;
import org.python.core.PyObject;

/** What a hook can read of any entity. Its properties read like a dict. */
public abstract class ScriptEntity extends PropertyHolder implements Arguments.Placed {
  static final Map<EntityKind, String> KIND_NAMES =
      Map.of(EntityKind.PLAYER, "player", EntityKind.MOB, "mob", EntityKind.STRUCTURE, "object");

  ScriptEntity() {}

  abstract Appearance appearance();

  /** Its script state, or at least the parts that are not properties and that scripts may read. */
  ScriptState attributes() {
    return ScriptState.getDefaultInstance();
  }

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
