package multiverse.scripting.jython;

import multiverse.roles.mob.Activity;
import multiverse.roles.mob.BehaviourScript;
import multiverse.roles.mob.MobContext;
import multiverse.roles.mob.MobMovement;
import multiverse.roles.mob.PerceivedEntity;
import org.jspecify.annotations.Nullable;
import org.python.core.PyObject;

/** A Python function as a behaviour. It gets the mob and, as a response, the other entity. */
record PythonBehaviour(PyObject function) implements BehaviourScript {
  @Override
  public String name() {
    PyObject name = function.__findattr__("__name__");
    return name == null ? "behaviour" : "behaviour " + name;
  }

  @Override
  public Activity begin(
      MobMovement movement, MobContext mobContext, @Nullable PerceivedEntity cause) {
    return new BehaviourRun(movement, mobContext, this, cause);
  }
}
