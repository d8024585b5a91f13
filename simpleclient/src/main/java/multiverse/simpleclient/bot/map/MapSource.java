package multiverse.simpleclient.bot.map;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import multiverse.protocol.MapTile;
import multiverse.protocol.WorldMap;

/** A bot's way to ask its proxy. It is called on the bot's thread, and answers there. */
public interface MapSource {
  CompletableFuture<WorldMap> fetchMap();

  /** Fails if the world no longer has one of them. */
  CompletableFuture<List<MapTile>> fetchTiles(List<Long> digests);
}
