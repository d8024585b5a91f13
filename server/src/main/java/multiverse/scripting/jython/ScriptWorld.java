package multiverse.scripting.jython;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import multiverse.cluster.messages.ScriptState;
import multiverse.game.definition.WorldDefinition;
import multiverse.game.economy.Catalogue;
import multiverse.game.hooks.Hook;
import multiverse.game.hooks.Rules;
import multiverse.game.hooks.Trigger;
import multiverse.game.hooks.Trigger.Kind;
import multiverse.game.instances.InstanceTable.Instance;
import multiverse.game.instances.LoadedWorld;
import multiverse.game.instances.WorldTemplate;
import multiverse.game.matches.Mode;
import multiverse.protocol.Goods;
import multiverse.protocol.Item;
import multiverse.wire.Data;
import org.python.core.PyObject;

/**
 * A script's {@code world}, which collects what the script declares. Its verbs are in the modules
 * that {@link Verbs} lists.
 */
public final class ScriptWorld extends WorldDeclarations {
  final Map<Trigger, List<Hook>> hooks = new LinkedHashMap<>();
  final Map<String, ScriptState.Property> properties = new LinkedHashMap<>();
  final Map<String, InstanceVerbs.Declared> instanceTemplates = new LinkedHashMap<>();
  final Map<String, MatchVerbs.Declared> modes = new LinkedHashMap<>();
  final Map<String, Item> items = new LinkedHashMap<>();
  Goods startingInventory = Goods.getDefaultInstance();

  private final Set<String> relayedVerbs = Verbs.install();

  ScriptWorld(Path folder) {
    super(folder);
  }

  /** Seconds on the world's clock. */
  public double getNow() {
    return CurrentHook.get().nowMs() / 1000.0;
  }

  /** The templates of the instances, by the instances' names. */
  public PyObject getInstances() {
    return Arguments.dict(
        Data.encodeFields(
            CurrentHook.get().templates().instances().all().stream()
                .collect(Collectors.toMap(Instance::name, Instance::template))));
  }

  Catalogue catalogue() {
    return new Catalogue(items, startingInventory);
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
                    template.declarations().build(),
                    template.keepEmptyMs())));
    hooks.forEach(
        (trigger, declared) ->
            HookDeclarations.checkNames(trigger, declared.get(0), templates.values()));
    relayedVerbs.forEach(
        verb ->
            hooks.put(
                new Trigger(Kind.CALL, OtherEntity.RELAY_PREFIX + verb),
                List.of(OtherEntity.relayHook(verb))));
    hooks.putIfAbsent(InstanceVerbs.COMMAND, List.of(InstanceVerbs.command(templates.keySet())));
    Map<String, Mode> fitted = new LinkedHashMap<>();
    modes.forEach((name, mode) -> fitted.put(name, MatchVerbs.fit(mode, templates)));
    return new LoadedWorld(templates, new Rules(hooks, properties), catalogue(), fitted);
  }

  private static WorldTemplate template(String what, WorldDefinition definition, long keepEmptyMs) {
    if (definition.marker(WorldDefinition.SPAWN_MARKER).isEmpty()) {
      throw new IllegalArgumentException(what + " needs a marker named spawn, where players start");
    }
    return WorldTemplate.of(definition, keepEmptyMs);
  }
}
