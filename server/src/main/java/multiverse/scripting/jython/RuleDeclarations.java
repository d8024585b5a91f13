package multiverse.scripting.jython;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.Visibility;
import multiverse.game.definition.Spawner;
import multiverse.game.definition.WorldDefinition;
import multiverse.game.hooks.Hook;
import multiverse.game.hooks.Rules;
import multiverse.game.hooks.Trigger;
import multiverse.game.hooks.Trigger.Kind;
import multiverse.game.instances.Instances;
import multiverse.game.instances.LoadedWorld;
import multiverse.game.instances.WorldTemplate;
import org.python.core.Py;
import org.python.core.PyBaseCode;
import org.python.core.PyBoolean;
import org.python.core.PyFunction;
import org.python.core.PyObject;

/** The calls of a script's {@code world} that declare properties, hooks and instance templates. */
public class RuleDeclarations extends MatchDeclarations {
  private static final Pattern COMMAND = Pattern.compile("/?(\\S+)");

  private record InstanceTemplate(WorldDeclarations declarations, long keepEmptyMs) {}

  final Running running = new Running();

  private final Path folder;
  private final Map<Trigger, List<Hook>> hooks = new LinkedHashMap<>();
  private final Map<String, ScriptState.Property> properties = new LinkedHashMap<>();
  private final Map<String, InstanceTemplate> instanceTemplates = new LinkedHashMap<>();

  RuleDeclarations(Path folder) {
    super(folder);
    this.folder = folder;
  }

  public void property(PyObject[] values, String[] keywords) {
    Arguments given = parse("property", values, keywords, "name", "visibility", "persistent");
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
    if (properties.putIfAbsent(given.text("name"), declared) != null) {
      throw given.wrong("name", "one that is not declared yet");
    }
  }

  /** It starts with the mob templates that are declared so far. */
  public WorldDeclarations instance_template(PyObject[] values, String[] keywords) {
    Arguments given = parse("instance_template", values, keywords, "name", "keep_empty");
    String name = Instances.canonical(given.text("name"));
    if (name.equals(LoadedWorld.MAIN) || instanceTemplates.containsKey(name)) {
      throw given.wrong("name", "one that is not taken");
    }
    WorldDeclarations declarations = new WorldDeclarations(folder);
    declarations.world.inheritTemplates(world);
    boolean kept =
        given.has("keep_empty")
            && given.get("keep_empty") instanceof PyBoolean always
            && always.getBooleanValue();
    instanceTemplates.put(
        name,
        new InstanceTemplate(
            declarations,
            kept
                ? Long.MAX_VALUE
                : given.durationMs("keep_empty", WorldTemplate.DEFAULT_KEEP_EMPTY_MS)));
    return declarations;
  }

  public PyObject on_login(PyObject function) {
    return add("on_login", new Trigger(Kind.START, ""), function, false);
  }

  public PyObject on_logout(PyObject function) {
    return add("on_logout", new Trigger(Kind.END, ""), function, false);
  }

  public PyObject on_spawn(PyObject[] values, String[] keywords) {
    return lifeHook("on_spawn", Kind.START, values, keywords);
  }

  public PyObject on_despawn(PyObject[] values, String[] keywords) {
    return lifeHook("on_despawn", Kind.END, values, keywords);
  }

  public PyObject on_enter(PyObject[] values, String[] keywords) {
    return regionHook("on_enter", Kind.ENTER, values, keywords);
  }

  public PyObject on_leave(PyObject[] values, String[] keywords) {
    return regionHook("on_leave", Kind.LEAVE, values, keywords);
  }

  public PyObject on_timer(PyObject[] values, String[] keywords) {
    return namedHook("on_timer", Kind.TIMER, values, keywords);
  }

  public PyObject on_call(PyObject[] values, String[] keywords) {
    return namedHook("on_call", Kind.CALL, values, keywords);
  }

  public PyObject on_message(PyObject[] values, String[] keywords) {
    Arguments given = parse("on_message", values, keywords, "type", "trusted");
    return decorator(
        "on_message", new Trigger(Kind.MESSAGE, given.text("type")), given.flag("trusted"));
  }

  public PyObject on_command(PyObject[] values, String[] keywords) {
    Arguments given = parse("on_command", values, keywords, "name", "trusted");
    Matcher word = COMMAND.matcher(given.text("name").toLowerCase(Locale.ROOT));
    if (!word.matches()) {
      throw given.wrong("name", "one word");
    }
    return decorator(
        "on_command", new Trigger(Kind.COMMAND, "/" + word.group(1)), given.flag("trusted"));
  }

  /** Throws ScriptException or IllegalArgumentException if the parts do not fit together. */
  LoadedWorld finish() {
    Map<String, WorldTemplate> templates = new LinkedHashMap<>();
    templates.put(
        LoadedWorld.MAIN, template("the world", build(), WorldTemplate.DEFAULT_KEEP_EMPTY_MS));
    instanceTemplates.forEach(
        (name, template) ->
            templates.put(
                name,
                template(
                    "the instance template " + name,
                    template.declarations.build(),
                    template.keepEmptyMs)));
    hooks.forEach((trigger, declared) -> checkNames(trigger, declared.get(0), templates.values()));
    hooks.putAll(OtherEntity.relayHooks(running));
    hooks.putIfAbsent(
        InstanceCommand.TRIGGER, List.of(InstanceCommand.hook(running, templates.keySet())));
    return new LoadedWorld(templates, new Rules(hooks, properties), catalogue(), modes(templates));
  }

  private static WorldTemplate template(String what, WorldDefinition definition, long keepEmptyMs) {
    if (definition.marker(WorldDefinition.SPAWN_MARKER).isEmpty()) {
      throw new IllegalArgumentException(what + " needs a marker named spawn, where players start");
    }
    return WorldTemplate.of(definition, keepEmptyMs);
  }

  /** A hook that could never run is a slip of the pen. */
  private static void checkNames(Trigger trigger, Hook hook, Collection<WorldTemplate> templates) {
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

  private PyObject lifeHook(String call, Kind kind, PyObject[] values, String[] keywords) {
    return decorator(
        call,
        new Trigger(kind, "", parse(call, values, keywords, "template").text("template")),
        false);
  }

  private PyObject regionHook(String call, Kind kind, PyObject[] values, String[] keywords) {
    Arguments given = parse(call, values, keywords, "region", "template");
    return decorator(
        call,
        new Trigger(
            kind, given.text("region").toLowerCase(Locale.ROOT), given.text("template", "")),
        false);
  }

  private PyObject namedHook(String call, Kind kind, PyObject[] values, String[] keywords) {
    Arguments given = parse(call, values, keywords, "name");
    if (given.text("name").startsWith(OtherEntity.RELAY_PREFIX)) {
      throw given.wrong("name", "one that does not start with a dot");
    }
    return decorator(call, new Trigger(kind, given.text("name")), false);
  }

  private PyObject decorator(String call, Trigger trigger, boolean trustedOnly) {
    return new Callback(
        (values, keywords) ->
            add(
                call,
                trigger,
                new Arguments(call, values, keywords, "function").get("function"),
                trustedOnly));
  }

  private PyObject add(String call, Trigger trigger, PyObject function, boolean trustedOnly) {
    requireLoading();
    checkParameters(call, trigger.kind(), function);
    List<Hook> declared = hooks.computeIfAbsent(trigger, unused -> new ArrayList<>());
    if (trigger.kind().isAnswered() && !declared.isEmpty()) {
      throw Py.ValueError(call + "(): " + trigger.name() + " has a hook already");
    }
    String name =
        String.join(" ", call, trigger.name(), trigger.template()).strip().replace("  ", " ");
    declared.add(new PythonHook(running, trigger.kind(), name, function, trustedOnly));
    return function;
  }

  private static void checkParameters(String call, Kind kind, PyObject function) {
    List<String> passed =
        switch (kind) {
          case COMMAND -> List.of("player", "text");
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
