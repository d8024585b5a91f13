package multiverse.scripting.jython;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.python.core.PyObject;
import org.python.core.PyProperty;
import org.python.core.PyType;

/** Adds each {@link Verb} to the Python type of the object that gets it, once for the process. */
final class Verbs {
  private static final List<Class<?>> MODULES =
      List.of(
          WorldDeclarations.class,
          BehaviourDeclarations.class,
          HookDeclarations.class,
          EntityVerbs.class,
          GroundVerbs.class,
          InstanceVerbs.class,
          InventoryVerbs.class,
          LootVerbs.class,
          TableVerbs.class,
          CharacterVerbs.class,
          MatchVerbs.class,
          MessageVerbs.class,
          MovementVerbs.class,
          TimerVerbs.class,
          ScriptedMob.class);

  private static final Set<String> RELAYED = new TreeSet<>();
  private static boolean installed;

  private Verbs() {}

  /** Jython must have started. Returns the names of the relayed verbs. */
  static synchronized Set<String> install() {
    if (!installed) {
      installed = true;
      MODULES.stream()
          .flatMap(module -> Stream.of(module.getDeclaredMethods()))
          .filter(method -> method.isAnnotationPresent(Verb.class))
          .forEach(Verbs::add);
    }
    return RELAYED;
  }

  private static void add(Method method) {
    String name = method.getName().intern();
    VerbFunction function = new VerbFunction(method);
    if (function.verb.attribute()) {
      addAttribute(name, function, method.getParameterCount() == 1);
      return;
    }
    PyType.fromClass(function.receiver).__setattr__(name, function);
    if (function.verb.relayed()) {
      RELAYED.add(name);
      if (function.receiver == OwnEntity.class) {
        PyType.fromClass(OtherEntity.class).__setattr__(name, function);
      }
    }
  }

  private static void addAttribute(String name, VerbFunction function, boolean reads) {
    PyType type = PyType.fromClass(function.receiver);
    PyObject property =
        type.lookup(name) instanceof PyProperty half ? half : PyProperty.TYPE.__call__();
    type.__setattr__(name, property.invoke(reads ? "getter" : "setter", function));
  }
}
