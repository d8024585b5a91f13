package multiverse.roles.proxy.relay;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.messages.CensusRequest;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.edge.link.Client;
import multiverse.geometry.Point;
import multiverse.platform.bus.Bus;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Census;
import multiverse.protocol.EntityKind;
import multiverse.time.TokenBucket;

/**
 * Asks the world managers who is near a player. It bypasses the shard's copy, which is on trial.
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
  public boolean ask(Client client, int id, Placement around) {
    long nowMs = context.clock().nowMs();
    if (!allowance.tryTake(1, nowMs)) {
      refuse(client, id, "at most " + CENSUSES_PER_S + " censuses a second");
      return false;
    }
    String replyTo = MemberIds.fresh(context);
    new Count(client, id, replyTo);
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

  /** One census, until every world manager has answered. */
  private final class Count {
    private final Client client;
    private final int id;
    private final Map<Long, Census.Entry> byOid = new LinkedHashMap<>();
    private final Set<String> awaited;
    private final Bus.Subscription subscription;
    private final Loop.Timer timeout;

    Count(Client client, int id, String replyTo) {
      this.client = client;
      this.id = id;
      awaited =
          territory.current().managers().stream()
              .map(MemberIds::nameOf)
              .collect(Collectors.toCollection(HashSet::new));
      subscription = context.bus().subscribe(Topics.census(replyTo), this::add);
      timeout =
          context
              .loop()
              .schedule(
                  TIMEOUT_MS,
                  () -> {
                    subscription.cancel();
                    refuse(client, id, "no answer from " + String.join(", ", awaited));
                  });
    }

    private void add(multiverse.cluster.messages.Census chunk) {
      if (!awaited.contains(chunk.getManager())) {
        return;
      }
      for (multiverse.cluster.messages.Census.Entry entry : chunk.getEntriesList()) {
        long oid = entry.getAppearance().getOid();
        if (entry.getAppearance().getKind() != EntityKind.STRUCTURE
            && !(entry.getFrozen() && byOid.containsKey(oid))) {
          byOid.put(oid, forClient(entry));
        }
      }
      if (chunk.getLast() && awaited.remove(chunk.getManager()) && awaited.isEmpty()) {
        subscription.cancel();
        timeout.cancel();
        client.send(Census.newBuilder().setId(id).addAllEntries(byOid.values()).build());
      }
    }
  }
}
