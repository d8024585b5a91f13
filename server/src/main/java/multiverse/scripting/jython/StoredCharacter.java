package multiverse.scripting.jython;

import java.util.Map;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import multiverse.protocol.EntityKind;
import multiverse.roles.world.hooks.ScriptCharacters;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyObject;

/** What {@code world.character} gives: a character as it was found, in the world or not. */
public final class StoredCharacter extends ScriptEntity {
  final ScriptCharacters.Found found;

  /** As they were read, with this hook's own updates. */
  Map<String, Datum> values;

  StoredCharacter(ScriptCharacters.Found found) {
    this.found = found;
    values = found.properties();
  }

  @Override
  Appearance appearance() {
    return Appearance.newBuilder()
        .setOid(getOid())
        .setName(found.row().name())
        .setKind(EntityKind.PLAYER)
        .build();
  }

  @Override
  Map<String, Datum> values() {
    return values;
  }

  @Override
  public long getOid() {
    return found.row().oid();
  }

  public boolean isOnline() {
    return found.online();
  }

  @Override
  public String getInstance() {
    throw placeUnknown();
  }

  @Override
  public Point place() {
    throw placeUnknown();
  }

  @SuppressWarnings("DoNotCallSuggester") // Python calls it, to be told what to do instead.
  public void __setitem__(PyObject name, PyObject value) {
    throw Py.TypeError("to change a character, write yield character.update(name=value)");
  }

  private static PyException placeUnknown() {
    return Py.RuntimeError("world.character() does not show where a character is: search for it");
  }
}
