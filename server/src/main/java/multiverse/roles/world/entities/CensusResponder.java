package multiverse.roles.world.entities;

import com.google.common.collect.EvictingQueue;
import java.util.List;
import java.util.Queue;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.messages.Census;
import multiverse.cluster.messages.CensusRequest;
import multiverse.cluster.messages.Topics;
import multiverse.geometry.Point;
import multiverse.platform.bus.Topic;
import multiverse.platform.role.RoleContext;
import multiverse.wire.Digests;

/** Lists what this world manager owns, for operators' maps and for checks of views. */
public final class CensusResponder {
  private static final int ENTRIES_PER_CHUNK = 2000;
  private static final int HAND_OFFS_KEPT = 200;

  /** A session's first admission follows one claim; any later hop came from another owner. */
  private static final long FIRST_HOP = 2;

  private final RoleContext context;
  private final EntityRegistry registry;
  private final Queue<Census.HandOff> handOffs = EvictingQueue.create(HAND_OFFS_KEPT);

  public CensusResponder(RoleContext context, EntityRegistry registry) {
    this.context = context;
    this.registry = registry;
  }

  public void noteAdmission(Entity entity) {
    if (entity.epoch.getHop() > FIRST_HOP) {
      long nowMs = context.clock().nowMs();
      Point at = entity.positionAt(nowMs);
      handOffs.add(
          Census.HandOff.newBuilder()
              .setOid(entity.oid())
              .setInstance(entity.instance())
              .setTimeMs(nowMs)
              .setX(at.x())
              .setZ(at.z())
              .build());
    }
  }

  public void answer(CensusRequest request) {
    Topic<Census> replies = Topics.census(request.getReplyTo());
    Census.Builder chunk = Census.newBuilder().setManager(context.name());
    for (Census.Entry entry : request.hasArea() ? entriesIn(request.getArea()) : entries()) {
      if (chunk.addEntries(entry).getEntriesCount() == ENTRIES_PER_CHUNK) {
        context.bus().publish(replies, chunk.build());
        chunk.clearEntries();
      }
    }
    context.bus().publish(replies, chunk.setLast(true).addAllHandOffs(handOffs).build());
  }

  public List<Census.Entry> entries() {
    return registry.all().stream()
        .filter(entity -> !entity.control.frozen)
        .map(entity -> entry(entity).build())
        .toList();
  }

  /** Frozen ones too: they stay in view for as long as a silent controller holds up a hand-off. */
  private List<Census.Entry> entriesIn(CensusRequest.Area area) {
    long nowMs = context.clock().nowMs();
    Point centre = new Point(area.getX(), 0, area.getZ());
    return registry.all().stream()
        .filter(
            entity ->
                entity.instance() == area.getInstance()
                    && entity.isVisibleTo(area.getViewerOid())
                    && entity.positionAt(nowMs).groundDistanceTo(centre) <= area.getRadiusM())
        .map(
            entity ->
                entry(entity)
                    .setPropertiesDigest(
                        Digests.of(
                            entity
                                .withPublicProperties(entity.script.confirmed())
                                .getPropertiesMap()))
                    .build())
        .toList();
  }

  private Census.Entry.Builder entry(Entity entity) {
    Census.Entry.Builder entry =
        Census.Entry.newBuilder()
            .setAppearance(entity.appearance)
            .setInstance(entity.instance())
            .setMotion(entity.body.trajectory().legAt(context.clock().nowMs()).toWire())
            .setFrozen(entity.control.frozen)
            .setController(MemberIds.nameOf(entity.control.member));
    if (entity.audience().getRestricted()) {
      entry.setAudience(entity.audience());
    }
    return entity.body.placement().hasPath()
        ? entry.setPath(entity.body.placement().getPath())
        : entry;
  }
}
