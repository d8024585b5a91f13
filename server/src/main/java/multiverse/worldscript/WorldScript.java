package multiverse.worldscript;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import multiverse.definition.WorldDefinition;
import multiverse.script.JythonHost;
import multiverse.settings.SettingException;

/** Loads {@code world.py} from a world's folder. */
public final class WorldScript {
  private WorldScript() {}

  /**
   * A world file, unless its name is empty, comes first, and makes the script optional. Throws
   * ScriptException or SettingException, with file, line and cause.
   */
  public static WorldDefinition load(JythonHost host, Path worldFolder, String worldFile) {
    Path file = worldFolder.resolve("world.py");
    WorldDeclarations world = new WorldDeclarations(worldFolder);
    if (!worldFile.isEmpty()) {
      world.load(worldFile);
    }
    if (worldFile.isEmpty() || Files.exists(file)) {
      host.compile(file).run(Map.of("world", world));
    }
    WorldDefinition definition;
    try {
      definition = world.build();
    } catch (IllegalArgumentException e) {
      throw new SettingException(file + ": " + e.getMessage());
    }
    if (definition.marker(WorldDefinition.SPAWN_MARKER).isEmpty()) {
      throw new SettingException(
          file + ": the world needs a marker named spawn, where new characters start");
    }
    return definition;
  }
}
