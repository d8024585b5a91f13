package multiverse.roles.world;

import java.util.function.Supplier;
import java.util.stream.Stream;
import multiverse.cluster.messages.MapQuery;
import multiverse.cluster.messages.TileQuery;
import multiverse.cluster.messages.Topics;
import multiverse.game.instances.WorldTemplate;
import multiverse.game.instances.WorldTemplates;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.MapTile;

/** Gives proxies the maps of instances, and their tiles. */
final class MapResponder {
  private final RoleContext context;
  private final WorldTemplates templates;
  private final Supplier<String> managerId;

  MapResponder(RoleContext context, WorldTemplates templates, Supplier<String> managerId) {
    this.context = context;
    this.templates = templates;
    this.managerId = managerId;
  }

  void start() {
    context.bus().subscribe(Topics.MAP_REQUESTS, this::sendMap);
    context.bus().subscribe(Topics.TILE_REQUESTS, this::sendTiles);
  }

  private void sendMap(MapQuery query) {
    WorldTemplate template = templates.of(query.getInstance());
    if (template != null) {
      context
          .bus()
          .publish(
              Topics.MAP,
              template.definition().map().toBuilder()
                  .setName(context.settings().get(RoleSettings.WORLD_NAME))
                  .setInstance(query.getInstance())
                  .build());
    }
  }

  private void sendTiles(TileQuery query) {
    if (query.getManager().equals(managerId.get())) {
      for (long digest : query.getDigestsList()) {
        context.bus().publish(Topics.tiles(query.getReplyTo()), tileWith(digest));
      }
    }
  }

  private MapTile tileWith(long digest) {
    return templates.world().templates().values().stream()
        .flatMap(template -> Stream.ofNullable(template.definition().tiles().withDigest(digest)))
        .findFirst()
        .orElseGet(() -> MapTile.newBuilder().setDigest(digest).setMissing(true).build());
  }
}
