package multiverse.scripting.jython;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.Visibility;
import multiverse.game.definition.Spawner;
import multiverse.game.hooks.Hook;
import multiverse.game.hooks.Trigger;
import multiverse.game.hooks.Trigger.Kind;
import multiverse.game.instances.WorldTemplate;
import org.python.core.Py;
import org.python.core.PyBaseCode;
import org.python.core.PyFunction;
import org.python.core.PyObject;

/** The verbs of a script's {@code world} that declare properties and hooks. */
final class HookDeclarations {
  private static final Pattern COMMAND = Pattern.compile("/?(\\S+)");

  private HookDeclarations() {}

  @Verb(
      value = {"name", "visibility", "persistent"},
      declares = true)
  static void property(ScriptWorld world, Arguments given) {
    Visibility visibility =
        switch (given.text("visibility", "server")) {
          case "public" -> Visibility.PUBLIC;
          case "private" -> Visibility.PRIVATE;
          case "server" -> Visibility.SERVER;
          default -> throw given.wrong("visibility", "public, private or server");
        };
    ScriptState.Property declared =
        ScriptState.Property.newBuilder()
            .setVisibility(visibility)
            .setPersistent(given.flag("persistent"))
            .build();
    if (world.properties.putIfAbsent(given.text("name"), declared) != null) {
      throw given.wrong("name", "one that is not declared yet");
    }
  }

  @Verb(declares = true)
  static PyObject on_create(ScriptWorld world, PyObject function) {
    return add(world, "on_create", Trigger.CREATE, function, false);
  }

  @Verb(declares = true)
  static PyObject on_login(ScriptWorld world, PyObject function) {
    return add(world, "on_login", new Trigger(Kind.START, ""), function, false);
  }

  @Verb(declares = true)
  static PyObject on_logout(ScriptWorld world, PyObject function) {
    return add(world, "on_logout", new Trigger(Kind.END, ""), function, false);
  }

  @Verb(declares = true)
  static PyObject on_chat(ScriptWorld world, PyObject function) {
    return add(world, "on_chat", Trigger.CHAT, function, false);
  }

  @Verb(value = "template", declares = true)
  static PyObject on_spawn(ScriptWorld world, Arguments given) {
    return decorator(world, given, new Trigger(Kind.START, "", given.text("template")));
  }

  @Verb(value = "template", declares = true)
  static PyObject on_despawn(ScriptWorld world, Arguments given) {
    return decorator(world, given, new Trigger(Kind.END, "", given.text("template")));
  }

  @Verb(
      value = {"region", "template"},
      declares = true)
  static PyObject on_enter(ScriptWorld world, Arguments given) {
    return decorator(world, given, inRegion(Kind.ENTER, given));
  }

  @Verb(
      value = {"region", "template"},
      declares = true)
  static PyObject on_leave(ScriptWorld world, Arguments given) {
    return decorator(world, given, inRegion(Kind.LEAVE, given));
  }

  @Verb(value = "name", declares = true)
  static PyObject on_timer(ScriptWorld world, Arguments given) {
    return decorator(world, given, named(Kind.TIMER, given));
  }

  @Verb(value = "name", declares = true)
  static PyObject on_call(ScriptWorld world, Arguments given) {
    return decorator(world, given, named(Kind.CALL, given));
  }

  @Verb(
      value = {"type", "trusted"},
      declares = true)
  static PyObject on_message(ScriptWorld world, Arguments given) {
    return decorator(world, given, new Trigger(Kind.MESSAGE, given.text("type")));
  }

  @Verb(
      value = {"name", "trusted"},
      declares = true)
  static PyObject on_command(ScriptWorld world, Arguments given) {
    Matcher word = COMMAND.matcher(given.text("name").toLowerCase(Locale.ROOT));
    if (!word.matches()) {
      throw given.wrong("name", "one word");
    }
    return decorator(world, given, new Trigger(Kind.COMMAND, "/" + word.group(1)));
  }

  /** A hook that could never run is a mistake in the script. */
  static void checkNames(Trigger trigger, Hook hook, Collection<WorldTemplate> templates) {
    if ((trigger.kind() == Kind.ENTER || trigger.kind() == Kind.LEAVE)
        && templates.stream()
            .noneMatch(worldTemplate -> worldTemplate.regions().containsKey(trigger.name()))) {
      throw hook.fault("there is no region named " + trigger.name());
    }
    if (!trigger.template().isEmpty()
        && templates.stream()
            .map(WorldTemplate::definition)
            .flatMap(
                definition ->
                    Stream.concat(
                        definition.templates().values().stream(),
                        definition.spawners().stream().map(Spawner::template)))
            .noneMatch(
                template -> template.appearance().getTemplate().equals(trigger.template()))) {
      throw hook.fault("no mob or object has the template " + trigger.template());
    }
  }

  private static Trigger inRegion(Kind kind, Arguments given) {
    return new Trigger(
        kind, given.text("region").toLowerCase(Locale.ROOT), given.text("template", ""));
  }

  private static Trigger named(Kind kind, Arguments given) {
    if (given.text("name").startsWith(OtherEntity.RELAY_PREFIX)) {
      throw given.wrong("name", "one that does not start with a dot");
    }
    return new Trigger(kind, given.text("name"));
  }

  private static PyObject decorator(ScriptWorld world, Arguments given, Trigger trigger) {
    return new Callback(
        (values, keywords) -> {
          Arguments decorated = new Arguments(given.call, values, keywords, false, "function");
          return add(world, given.call, trigger, decorated.get("function"), given.flag("trusted"));
        });
  }

  private static PyObject add(
      ScriptWorld world, String call, Trigger trigger, PyObject function, boolean trustedOnly) {
    world.requireLoading();
    checkParameters(call, trigger.kind(), function);
    List<Hook> declared = world.hooks.computeIfAbsent(trigger, unused -> new ArrayList<>());
    if (trigger.kind().isAnswered() && !declared.isEmpty()) {
      String occasion = trigger.equals(Trigger.CHAT) ? "chat" : trigger.name();
      throw Py.ValueError(call + "(): " + occasion + " has a hook already");
    }
    String name =
        String.join(" ", call, trigger.name(), trigger.template()).strip().replace("  ", " ");
    declared.add(new PythonHook(trigger.kind(), name, function, trustedOnly));
    return function;
  }

  private static void checkParameters(String call, Kind kind, PyObject function) {
    List<String> passed =
        switch (kind) {
          case COMMAND -> List.of("player", "text");
          case CHAT -> List.of("player", "channel", "text");
          case CREATE -> List.of("character", "chosen");
          case MESSAGE -> List.of("player", "fields");
          default -> List.of("entity");
        };
    boolean fits = function.isCallable();
    if (function instanceof PyFunction defined && defined.__code__ instanceof PyBaseCode code) {
      int required =
          code.co_argcount - (defined.__defaults__ == null ? 0 : defined.__defaults__.length);
      boolean takesData = kind == Kind.TIMER || kind == Kind.CALL;
      fits =
          (code.varargs || code.co_argcount >= passed.size())
              && (takesData || required <= passed.size());
    }
    if (!fits) {
      throw Py.TypeError(
          "@world." + call + " needs a function of (" + String.join(", ", passed) + ")");
    }
  }
}
