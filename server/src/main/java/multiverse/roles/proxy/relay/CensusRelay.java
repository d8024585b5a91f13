package multiverse.roles.proxy.relay;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.messages.CensusRequest;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.reliable.GroupRequest;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.edge.link.Client;
import multiverse.geometry.Point;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Census;
import multiverse.protocol.EntityKind;
import multiverse.time.TokenBucket;

/**
 * Asks the world managers who is near a player. Bots check their views against the answer, so it
 * must not come from the shard's own copy of the world.
 */
public final class CensusRelay {
  private static final double RANGE_FACTOR = 1.1;
  private static final long TIMEOUT_MS = 2000;

  /** For the whole shard, since each costs every world manager a pass over its entities. */
  private static final int CENSUSES_PER_S = 50;

  private final RoleContext context;
  private final TerritoryWatch territory;
  private final TokenBucket allowance;

  public CensusRelay(RoleContext context, TerritoryWatch territory) {
    this.context = context;
    this.territory = territory;
    allowance = new TokenBucket(CENSUSES_PER_S, CENSUSES_PER_S, context.clock().nowMs());
  }

  /** Returns false if the census was refused, which the client is told. */
  public boolean ask(Client client, int id, long viewerOid, Placement around) {
    long nowMs = context.clock().nowMs();
    if (!allowance.tryTake(1, nowMs)) {
      refuse(client, id, "at most " + CENSUSES_PER_S + " censuses a second");
      return false;
    }
    String replyTo = MemberIds.fresh(context);
    collect(client, id, replyTo);
    Point at = Placements.trajectory(around).positionAt(nowMs);
    context
        .bus()
        .publish(
            Topics.CENSUS_REQUESTS,
            CensusRequest.newBuilder()
                .setReplyTo(replyTo)
                .setArea(
                    CensusRequest.Area.newBuilder()
                        .setInstance(around.getInstance())
                        .setViewerOid(viewerOid)
                        .setX(at.x())
                        .setZ(at.z())
                        .setRadiusM(
                            RANGE_FACTOR * context.settings().get(RoleSettings.PERCEIVER_RANGE_M)))
                .build());
    return true;
  }

  public static void refuse(Client client, int id, String cause) {
    client.send(Census.newBuilder().setId(id).setError(cause).build());
  }

  private static Census.Entry forClient(multiverse.cluster.messages.Census.Entry entry) {
    Census.Entry.Builder listed =
        Census.Entry.newBuilder()
            .setOid(entry.getAppearance().getOid())
            .setPropertiesDigest(entry.getPropertiesDigest());
    return (entry.hasPath() ? listed.setPath(entry.getPath()) : listed.setMotion(entry.getMotion()))
        .build();
  }

  /** Answers the client once every world manager has sent its last chunk. */
  private void collect(Client client, int id, String replyTo) {
    List<String> managers = territory.current().managers().stream().map(MemberIds::nameOf).toList();
    Map<Long, Census.Entry> byOid = new LinkedHashMap<>();
    GroupRequest<Boolean> request = new GroupRequest<>(context.loop(), () -> managers);
    request.listen(
        context.bus(),
        Topics.census(replyTo),
        chunk -> {
          if (request.missing().contains(chunk.getManager())) {
            chunk.getEntriesList().forEach(entry -> merge(entry, byOid));
            if (chunk.getLast()) {
              request.onAnswer(chunk.getManager(), true);
            }
          }
        });
    request.start(
        TIMEOUT_MS,
        () -> {
          if (request.hasTimedOut()) {
            refuse(client, id, "no answer from " + String.join(", ", request.missing()));
          } else {
            client.send(Census.newBuilder().setId(id).addAllEntries(byOid.values()).build());
          }
        });
  }

  private static void merge(
      multiverse.cluster.messages.Census.Entry entry, Map<Long, Census.Entry> byOid) {
    long oid = entry.getAppearance().getOid();
    if (entry.getAppearance().getKind() != EntityKind.STRUCTURE
        && !(entry.getFrozen() && byOid.containsKey(oid))) {
      byOid.put(oid, forClient(entry));
    }
  }
}
