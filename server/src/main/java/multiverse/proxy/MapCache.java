package multiverse.proxy;

import java.util.LinkedHashSet;
import java.util.Set;
import multiverse.link.Client;
import multiverse.messages.Topics;
import multiverse.protocol.MapRequest;
import multiverse.protocol.WorldMap;
import multiverse.runtime.RoleContext;
import org.jspecify.annotations.Nullable;

/** Fetches the world's map from a world manager, for the clients that ask. */
final class MapCache {
  private static final long RETRY_MS = 1000;

  /** The map changes only with the world's script, so a copy this young serves. */
  private static final long FRESH_MS = 5000;

  private final RoleContext context;
  private final Set<Client> waiting = new LinkedHashSet<>();
  private @Nullable WorldMap map;
  private long fetchedMs;

  MapCache(RoleContext context) {
    this.context = context;
  }

  void start() {
    context
        .bus()
        .subscribe(
            Topics.MAP,
            fetched -> {
              map = fetched;
              fetchedMs = context.clock().nowMs();
              waiting.forEach(client -> client.send(fetched));
              waiting.clear();
            });
    context
        .loop()
        .every(
            RETRY_MS,
            () -> {
              waiting.removeIf(client -> !client.isOpen());
              if (!waiting.isEmpty()) {
                fetch();
              }
            });
  }

  void sendTo(Client client) {
    if (map != null && context.clock().nowMs() - fetchedMs < FRESH_MS) {
      client.send(map);
    } else if (waiting.add(client) && waiting.size() == 1) {
      fetch();
    }
  }

  private void fetch() {
    context.bus().publish(Topics.MAP_REQUESTS, MapRequest.getDefaultInstance());
  }
}
