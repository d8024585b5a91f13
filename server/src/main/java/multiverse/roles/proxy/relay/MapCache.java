package multiverse.roles.proxy.relay;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import multiverse.cluster.messages.MapQuery;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.edge.link.Client;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.TileRequest;
import multiverse.protocol.WorldMap;
import org.jspecify.annotations.Nullable;

/** Fetches the maps of instances from a world manager, for the clients that ask. */
public final class MapCache {
  private static final long RETRY_MS = 1000;

  /** A map changes only with the world's script, so a copy is reused for this long. */
  private static final long FRESH_MS = 5000;

  private record Fetched(WorldMap map, long timeMs) {}

  private final RoleContext context;
  private final TileCache tiles;
  private final Map<Long, Set<Client>> waitingByInstance = new LinkedHashMap<>();
  private final Map<Long, Fetched> fetchedByInstance = new HashMap<>();

  /** The address is this shard's own, to which tiles are sent. */
  public MapCache(RoleContext context, TerritoryWatch territory, String address) {
    tiles = new TileCache(context, territory, address);
    this.context = context;
  }

  public void start() {
    context.bus().subscribe(Topics.MAP, this::onMap);
    context.loop().every(RETRY_MS, this::sweep);
    tiles.start();
  }

  /** Returns why the request is refused, or null. */
  public @Nullable String sendTiles(Client client, TileRequest request) {
    return tiles.sendTo(client, request.getDigestsList())
        ? null
        : "a client may wait for " + TileCache.MAX_WAITING + " tiles at a time";
  }

  /** A client that is behind gets one map when it has caught up, however often it asks. */
  public void sendTo(Client client, long instance) {
    Fetched fetched = fetchedByInstance.get(instance);
    if (fetched != null && !client.isBehind()) {
      client.send(fetched.map);
      return;
    }
    Set<Client> waiting =
        waitingByInstance.computeIfAbsent(instance, unused -> new LinkedHashSet<>());
    if (waiting.add(client) && waiting.size() == 1 && fetched == null) {
      fetch(instance);
    }
  }

  private void onMap(WorldMap map) {
    Set<Client> waiting = waitingByInstance.remove(map.getInstance());
    if (waiting != null) {
      fetchedByInstance.put(map.getInstance(), new Fetched(map, context.clock().nowMs()));
      waiting.forEach(client -> sendTo(client, map.getInstance()));
    }
  }

  private void sweep() {
    long nowMs = context.clock().nowMs();
    fetchedByInstance.values().removeIf(fetched -> nowMs - fetched.timeMs >= FRESH_MS);
    waitingByInstance.values().forEach(waiting -> waiting.removeIf(client -> !client.isOpen()));
    waitingByInstance.values().removeIf(Set::isEmpty);
    waitingByInstance.keySet().forEach(this::fetch);
  }

  private void fetch(long instance) {
    context.bus().publish(Topics.MAP_REQUESTS, MapQuery.newBuilder().setInstance(instance).build());
  }
}
