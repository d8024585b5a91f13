package multiverse.worldscript;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Set;
import multiverse.definition.WorldDefinition;
import multiverse.places.Instances;
import multiverse.places.World;
import multiverse.rules.Declined;
import multiverse.rules.Hook;
import multiverse.rules.Trigger;
import org.python.core.Py;
import org.python.core.PyObject;

/** {@code /instance [NAME [TEMPLATE]]}, by which bots and operators get about. */
final class InstanceCommand {
  static final Trigger TRIGGER = new Trigger(Trigger.Kind.COMMAND, "/instance");

  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

  private InstanceCommand() {}

  /**
   * A new instance is a copy of the template of its own name, or failing that of the main world.
   */
  static Hook hook(Running running, Set<String> templates) {
    PyObject function =
        new Callback(
            (values, keywords) -> {
              List<String> words = WORDS.splitToList(values[1].toString());
              if (words.size() > 2) {
                throw new Declined("Use /instance NAME, or /instance NAME TEMPLATE");
              }
              String name = Instances.canonical(words.isEmpty() ? World.MAIN : words.get(0));
              String template =
                  words.size() == 2 ? words.get(1) : templates.contains(name) ? name : World.MAIN;
              return Py.java2py(
                  running.request(
                      running.subject().enter(name, template, WorldDefinition.SPAWN_MARKER),
                      done -> Py.newUnicode("Entered " + name)));
            });
    return new PythonHook(running, TRIGGER.kind(), TRIGGER.name(), function, true);
  }
}
