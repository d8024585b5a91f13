package multiverse.scripting.jython;

import java.util.LinkedHashMap;
import java.util.Map;
import multiverse.cluster.messages.ScriptStates;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import multiverse.protocol.EntityKind;
import multiverse.roles.world.hooks.CreationHooks;
import multiverse.roles.world.hooks.PropertyRules;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyObject;

/** What an on_create hook gets: a name, and the properties that the character will start with. */
public final class NewCharacter extends ScriptEntity {
  private final CreationHooks.Draft draft;

  NewCharacter(CreationHooks.Draft draft) {
    this.draft = draft;
  }

  @Override
  Appearance appearance() {
    return Appearance.newBuilder().setName(draft.name()).setKind(EntityKind.PLAYER).build();
  }

  @Override
  Map<String, Datum> values() {
    return draft.properties();
  }

  @Override
  public long getOid() {
    throw notCreatedYet();
  }

  @Override
  public String getInstance() {
    throw notCreatedYet();
  }

  @Override
  public Point place() {
    throw notCreatedYet();
  }

  public void __setitem__(String name, PyObject value) {
    set(name, Arguments.datum(value));
  }

  public void __delitem__(String name) {
    set(name, Datum.getDefaultInstance());
  }

  @Override
  public String toString() {
    return "<new character " + draft.name() + ">";
  }

  void set(String name, Datum value) {
    CharacterVerbs.requirePersistent(draft.rules(), name);
    if (value.equals(Datum.getDefaultInstance())) {
      draft.properties().remove(name);
      return;
    }
    Map<String, Datum> after = new LinkedHashMap<>(draft.properties());
    after.put(name, value);
    PropertyRules.requireWithin(ScriptStates.MAX_PROPERTY_BYTES, "properties", after);
    draft.properties().put(name, value);
  }

  private static PyException notCreatedYet() {
    return Py.RuntimeError(
        "in on_create a character has only a name and properties: do the rest in on_login");
  }
}
