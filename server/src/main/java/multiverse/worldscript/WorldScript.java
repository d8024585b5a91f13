package multiverse.worldscript;

import java.nio.file.Path;
import java.util.Map;
import multiverse.definition.WorldDefinition;
import multiverse.script.JythonHost;
import multiverse.settings.SettingException;

/** Loads {@code world.py} from a world's folder. */
public final class WorldScript {
  private WorldScript() {}

  /** Throws ScriptException, with file, line and cause. */
  public static WorldDefinition load(JythonHost host, Path worldFolder) {
    Path file = worldFolder.resolve("world.py");
    WorldDeclarations world = new WorldDeclarations();
    host.compile(file).run(Map.of("world", world));
    WorldDefinition definition = world.build();
    if (definition.marker(WorldDefinition.SPAWN_MARKER).isEmpty()) {
      throw new SettingException(
          file + ": the world needs a marker named spawn, where new characters start");
    }
    return definition;
  }
}
