package multiverse.places;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import multiverse.definition.WorldDefinition;
import multiverse.ledger.Catalogue;
import multiverse.rules.Rules;

/** Where a process's roles get their world. Thread-safe. */
public interface WorldSource {
  /** The last one that loaded. */
  World current();

  /** Loads the script again, once for each id. It fails with a message for the script's author. */
  CompletableFuture<World> reload(long id);

  /** A world without a script. */
  static WorldSource of(WorldDefinition definition) {
    World world =
        new World(
            Map.of(World.MAIN, Place.of(definition, Place.DEFAULT_KEEP_EMPTY_MS)),
            Rules.NONE,
            Catalogue.EMPTY,
            Map.of());
    return new WorldSource() {
      @Override
      public World current() {
        return world;
      }

      @Override
      public CompletableFuture<World> reload(long id) {
        return CompletableFuture.completedFuture(world);
      }
    };
  }
}
