package multiverse.scripting.jython;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import multiverse.game.definition.WorldDefinition;
import multiverse.game.hooks.Declined;
import multiverse.game.hooks.Hook;
import multiverse.game.hooks.Trigger;
import multiverse.game.instances.Instances;
import multiverse.game.instances.LoadedWorld;
import multiverse.game.instances.WorldTemplate;
import multiverse.game.instances.WorldTemplates;
import multiverse.roles.world.hooks.HookContext;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyBoolean;
import org.python.core.PyObject;

/** The verbs that declare, create, enter and destroy instances. */
final class InstanceVerbs {
  static final Trigger COMMAND = new Trigger(Trigger.Kind.COMMAND, "/instance");

  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

  record Declared(WorldDeclarations declarations, long keepEmptyMs) {}

  private InstanceVerbs() {}

  /** It starts with the mob templates that are declared so far. */
  @Verb(
      value = {"name", "keep_empty"},
      declares = true)
  static WorldDeclarations instance_template(ScriptWorld world, Arguments given) {
    String name = Instances.canonical(given.text("name"));
    if (name.equals(LoadedWorld.MAIN) || world.instanceTemplates.containsKey(name)) {
      throw given.wrong("name", "one that is not taken");
    }
    WorldDeclarations declarations = new WorldDeclarations(world.folder);
    declarations.world.inheritTemplates(world.world);
    boolean kept =
        given.has("keep_empty")
            && given.get("keep_empty") instanceof PyBoolean always
            && always.getBooleanValue();
    world.instanceTemplates.put(
        name,
        new Declared(
            declarations,
            kept
                ? Long.MAX_VALUE
                : given.durationMs("keep_empty", WorldTemplate.DEFAULT_KEEP_EMPTY_MS)));
    return declarations;
  }

  /** Does nothing if it is there already. */
  @Verb({"name", "template"})
  static Request create_instance(ScriptWorld world, Arguments given) {
    HookContext hook = CurrentHook.get();
    hook.countEffect();
    return new Request(hook.templates().open(given.text("name"), given.text("template")));
  }

  @Verb
  static Request destroy_instance(ScriptWorld world, String name) {
    HookContext hook = CurrentHook.get();
    Instances instances = hook.templates().instances();
    String canonical = Instances.canonical(name);
    return new Request(
        hook.request(() -> instances.find(canonical).thenCompose(instances::destroy)));
  }

  @Verb(
      value = {"instance", "template", "at"},
      relayed = true)
  static Request enter(OwnEntity entity, Arguments given) {
    return new Request(
        travel(
            entity.hook(),
            given.text("instance"),
            given.has("template") ? given.text("template") : null,
            given.text("at", WorldDefinition.SPAWN_MARKER)));
  }

  /**
   * {@code /instance [NAME [TEMPLATE]]}, by which bots and operators get about. A new instance is a
   * copy of the template of its own name, or failing that of the main world.
   */
  static Hook command(Set<String> templates) {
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
                  new Request(
                      travel(CurrentHook.get(), name, template, WorldDefinition.SPAWN_MARKER),
                      done -> Py.newUnicode("Entered " + name)));
            });
    return new PythonHook(COMMAND.kind(), COMMAND.name(), function, true);
  }

  /** Goes to a marker of an instance, which is made if it is missing and there is a template. */
  private static CompletableFuture<?> travel(
      HookContext hook, String instance, @Nullable String template, String marker) {
    if (!hook.withRoomForNotice().isPlayer()) {
      throw new IllegalArgumentException("only players go from one instance to another");
    }
    WorldTemplates templates = hook.templates();
    return (template == null
            ? templates.instances().find(instance)
            : templates.open(instance, template))
        .thenAccept(
            found ->
                hook.registry()
                    .teleport(
                        hook.present(), found.id(), templates.require(found.id()).marker(marker)));
  }
}
