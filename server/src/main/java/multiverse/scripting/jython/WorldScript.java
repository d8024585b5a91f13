package multiverse.scripting.jython;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import multiverse.game.hooks.Declined;
import multiverse.game.instances.LoadedWorld;
import multiverse.game.instances.WorldSource;
import multiverse.script.JythonHost;
import multiverse.script.ScriptException;
import multiverse.script.TimeLimit;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Loads {@code world.py} from a world's folder, and keeps the last version that loaded. */
public final class WorldScript implements WorldSource {
  public static final String FILE = "world.py";

  private static final Logger LOG = LogManager.getLogger();
  private static final TimeLimit LOADING = new TimeLimit(30_000);

  private final JythonHost host;
  private final Path folder;
  private final String worldFile;
  private final Executor loader;
  private final Consumer<ScriptWorld> beforeScript;
  private volatile LoadedWorld current;
  private long reloadId;
  private CompletableFuture<LoadedWorld> reloaded;

  /**
   * Throws ScriptException, with file, line and cause.
   *
   * @param worldFile a .mvw file to load before the script, or empty
   * @param loader runs reloads, one at a time
   */
  public WorldScript(JythonHost host, Path folder, String worldFile, Executor loader) {
    this(host, folder, worldFile, loader, world -> {});
  }

  WorldScript(
      JythonHost host,
      Path folder,
      String worldFile,
      Executor loader,
      Consumer<ScriptWorld> beforeScript) {
    this.beforeScript = beforeScript;
    this.host = host;
    this.folder = folder;
    this.worldFile = worldFile;
    this.loader = loader;
    current = load();
    reloaded = CompletableFuture.completedFuture(current);
  }

  @Override
  public LoadedWorld current() {
    return current;
  }

  @Override
  public synchronized CompletableFuture<LoadedWorld> reload(long id) {
    if (id != reloadId) {
      reloadId = id;
      reloaded = CompletableFuture.supplyAsync(this::loadAgain, loader);
    }
    return reloaded;
  }

  private LoadedWorld loadAgain() {
    try {
      current = load();
      LOG.info("Reloaded {}", folder.resolve(FILE));
      return current;
    } catch (RuntimeException e) {
      LOG.error("The last good script keeps running: {}", e.getMessage());
      throw e;
    }
  }

  private LoadedWorld load() {
    Path file = folder.resolve(FILE);
    ScriptWorld world = new ScriptWorld(folder);
    beforeScript.accept(world);
    if (!worldFile.isEmpty()) {
      world.load(worldFile);
    }
    if (worldFile.isEmpty() || Files.exists(file)) {
      host.runAfresh(file, Map.of("world", world, "Declined", Declined.class), LOADING);
    }
    try {
      return world.finish();
    } catch (IllegalArgumentException e) {
      throw new ScriptException(file.toString(), 0, String.valueOf(e.getMessage()), e);
    }
  }
}
