package multiverse.scripting.jython;

import java.util.Map;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.ScriptStates;
import multiverse.game.instances.WorldTemplate;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import multiverse.roles.world.hooks.HookContext;
import org.python.core.Py;
import org.python.core.PyList;
import org.python.core.PyObject;

/** The entity that a hook runs on, which it may change directly. */
public final class OwnEntity extends ScriptEntity {
  private final HookContext hook;

  OwnEntity(HookContext hook) {
    this.hook = hook;
  }

  @Override
  Appearance appearance() {
    return hook.entity().appearance;
  }

  @Override
  Map<String, Datum> values() {
    return ScriptStates.allValues(hook().entity().script.state());
  }

  @Override
  ScriptState attributes() {
    return hook().entity().script.state();
  }

  @Override
  public long getOid() {
    return hook.entity().appearance.getOid();
  }

  @Override
  public String getInstance() {
    return hook().instance();
  }

  @Override
  public Point place() {
    return hook().position();
  }

  public boolean isTrusted() {
    return hook.entity().trusted;
  }

  public boolean isMuted() {
    return hook().nowMs() < hook.entity().mutedUntilMs;
  }

  public PyList getRegions() {
    WorldTemplate template = hook().templates().of(hook.instanceId());
    Point at = hook.position();
    return template == null
        ? new PyList()
        : new PyList(
            template.regions().keySet().stream().filter(name -> template.isIn(name, at)).toList());
  }

  public void __setitem__(String name, PyObject value) {
    hook().setProperty(name, Arguments.datum(value));
  }

  public void __delitem__(String name) {
    __setitem__(name, Py.None);
  }

  public PyObject setdefault(String name, PyObject value) {
    if (!__contains__(name)) {
      __setitem__(name, value);
    }
    return get(name);
  }

  /** The hook that is about to set an attribute of the entity, which must be its own. */
  static HookContext toSet(ScriptEntity entity, String attribute) {
    if (entity instanceof OwnEntity own) {
      return own.hook();
    }
    throw Py.TypeError(
        "a hook sets only its own entity's "
            + attribute
            + ": use other.call(), and set it in that hook");
  }

  /** Refuses an entity that was kept in a global, which would work only outside a cluster. */
  HookContext hook() {
    if (!CurrentHook.get().equals(hook)) {
      throw Py.RuntimeError(
          "an entity is good only in the hook that got it: keep its oid, and use"
              + " world.entity(oid)");
    }
    return hook;
  }
}
