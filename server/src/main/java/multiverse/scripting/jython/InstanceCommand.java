package multiverse.scripting.jython;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Set;
import multiverse.game.definition.WorldDefinition;
import multiverse.game.hooks.Declined;
import multiverse.game.hooks.Hook;
import multiverse.game.hooks.Trigger;
import multiverse.game.instances.Instances;
import multiverse.game.instances.LoadedWorld;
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
              String name = Instances.canonical(words.isEmpty() ? LoadedWorld.MAIN : words.get(0));
              String template =
                  words.size() == 2
                      ? words.get(1)
                      : templates.contains(name) ? name : LoadedWorld.MAIN;
              return Py.java2py(
                  running.request(
                      running.subject().enter(name, template, WorldDefinition.SPAWN_MARKER),
                      done -> Py.newUnicode("Entered " + name)));
            });
    return new PythonHook(running, TRIGGER.kind(), TRIGGER.name(), function, true);
  }
}
