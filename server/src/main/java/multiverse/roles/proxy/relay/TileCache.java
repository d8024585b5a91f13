package multiverse.roles.proxy.relay;

import com.google.common.collect.Lists;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import multiverse.cluster.messages.TileQuery;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.edge.link.Client;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.Ticker;
import multiverse.protocol.MapTile;

/** Fetches maps' tiles from a world manager, and hands them out as fast as each client reads. */
final class TileCache {
  /** The tiles that one client may be waiting for. */
  static final int MAX_WAITING = 64;

  private static final long ROUND_MS = 20;
  private static final int TILES_PER_ROUND = 8;
  private static final long RETRY_MS = 1000;
  private static final long MAX_KEPT_BYTES = 16_000_000;

  private final RoleContext context;
  private final TerritoryWatch territory;
  private final String address;
  private final Ticker rounds;
  private final Map<Client, Set<Long>> waiting = new LinkedHashMap<>();
  private final Long2ObjectLinkedOpenHashMap<MapTile> kept = new Long2ObjectLinkedOpenHashMap<>();

  /** Kept for one round only, since a reload may bring such a tile back. */
  private final Map<Long, MapTile> missing = new HashMap<>();

  private final Map<Long, Long> askedMs = new HashMap<>();
  private long keptBytes;
  private int queries;

  TileCache(RoleContext context, TerritoryWatch territory, String address) {
    this.context = context;
    this.territory = territory;
    this.address = address;
    rounds = new Ticker(context.loop(), context.clock(), ROUND_MS, this::serve);
  }

  void start() {
    context.bus().subscribe(Topics.tiles(address), this::onTile);
  }

  /** Returns false, and does nothing, if the client would be waiting for too many. */
  boolean sendTo(Client client, List<Long> digests) {
    if (waiting.getOrDefault(client, Set.of()).size() + digests.size() > MAX_WAITING) {
      return false;
    }
    waiting.computeIfAbsent(client, unused -> new LinkedHashSet<>()).addAll(digests);
    rounds.request();
    return true;
  }

  private void onTile(MapTile tile) {
    if (askedMs.remove(tile.getDigest()) == null) {
      return;
    }
    if (tile.getMissing()) {
      missing.put(tile.getDigest(), tile);
      rounds.request();
    } else if (kept.put(tile.getDigest(), tile) == null) {
      keptBytes += tile.getSerializedSize();
    }
  }

  private void serve() {
    long nowMs = context.clock().nowMs();
    askedMs.values().removeIf(timeMs -> nowMs - timeMs >= RETRY_MS);
    List<Long> wanted = new ArrayList<>();
    // A copy, since a send may end a connection.
    for (Map.Entry<Client, Set<Long>> entry : List.copyOf(waiting.entrySet())) {
      Client client = entry.getKey();
      for (long digest : entry.getValue().stream().limit(TILES_PER_ROUND).toList()) {
        MapTile tile = missing.getOrDefault(digest, kept.getAndMoveToLast(digest));
        if (tile == null && askedMs.putIfAbsent(digest, nowMs) == null) {
          wanted.add(digest);
        } else if (tile != null && !client.isBehind()) {
          entry.getValue().remove(digest);
          client.send(tile);
        }
      }
    }
    missing.clear();
    while (keptBytes > MAX_KEPT_BYTES) {
      keptBytes -= kept.removeFirst().getSerializedSize();
    }
    Lists.partition(wanted, MAX_WAITING).forEach(this::fetch);
    waiting.entrySet().removeIf(entry -> !entry.getKey().isOpen() || entry.getValue().isEmpty());
    if (!waiting.isEmpty()) {
      rounds.request();
    }
  }

  /** The world managers take turns, so that a dead one holds nobody up for long. */
  private void fetch(List<Long> digests) {
    List<String> managers = territory.current().managers();
    if (!managers.isEmpty()) {
      context
          .bus()
          .publish(
              Topics.TILE_REQUESTS,
              TileQuery.newBuilder()
                  .setManager(managers.get(Math.floorMod(queries++, managers.size())))
                  .setReplyTo(address)
                  .addAllDigests(digests)
                  .build());
    }
  }
}
