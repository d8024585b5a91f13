package multiverse.game.instances;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import multiverse.game.definition.WorldDefinition;
import multiverse.game.economy.Catalogue;
import multiverse.game.hooks.Rules;

/** Where a process's roles get their world. Thread-safe. */
public interface WorldSource {
  /** The last one that loaded. */
  LoadedWorld current();

  /** Loads the script again, once for each id. It fails with a message for the script's author. */
  CompletableFuture<LoadedWorld> reload(long id);

  /** A world without a script. */
  static WorldSource of(WorldDefinition definition) {
    LoadedWorld world =
        new LoadedWorld(
            Map.of(
                LoadedWorld.MAIN,
                WorldTemplate.of(definition, WorldTemplate.DEFAULT_KEEP_EMPTY_MS)),
            Rules.NONE,
            Catalogue.EMPTY,
            Map.of());
    return new WorldSource() {
      @Override
      public LoadedWorld current() {
        return world;
      }

      @Override
      public CompletableFuture<LoadedWorld> reload(long id) {
        return CompletableFuture.completedFuture(world);
      }
    };
  }
}
