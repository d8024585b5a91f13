package multiverse.roles.mob;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.membership.Membership;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.SpawnOrder;
import multiverse.cluster.messages.SpawnReceipt;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.ownership.Controller;
import multiverse.cluster.replication.BlockFeed;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.game.definition.WorldDefinition;
import multiverse.game.instances.InstanceChange;
import multiverse.game.instances.WorldSource;
import multiverse.game.instances.WorldTemplate;
import multiverse.game.instances.WorldTemplates;
import multiverse.platform.role.Role;
import multiverse.platform.role.RoleContext;

/**
 * Runs its share of the world's mobs and static objects. Their OIDs follow from their spawners or
 * are in the store, so a role that takes one over replaces it instead of doubling it.
 */
public final class MobRole implements Role {
  private static final long SWEEP_MS = 1000;

  private final RoleContext context;
  private final WorldTemplates templates;
  private final Map<Long, WorldDefinition> opened = new LinkedHashMap<>();
  private final MobMetrics metrics = new MobMetrics();
  private final TerritoryWatch territory = new TerritoryWatch();
  private final Membership membership;
  private final BlockFeed feed;
  private final MobContext mobContext;
  private final MobRegistry registry;
  private final StoredMobs storedMobs;
  private final RestartCheck restartCheck;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> drained = new CompletableFuture<>();

  /** The roles that share the mobs, if this is one of them. */
  private List<Member> sharers = List.of();

  /** Who the sharers will be once the stored list is current. */
  private List<String> nextSharers = List.of();

  private boolean registerLoaded;

  public MobRole(RoleContext context, WorldSource world) {
    this.context = context;
    templates = new WorldTemplates(context, world);
    membership =
        new Membership(context, Member.Kind.MOB, member -> member.setMobs(metrics.getMobs()));
    feed = new BlockFeed(context, territory);
    mobContext =
        new MobContext(
            context,
            new Controller(context, membership.id(), territory),
            new ThinkScheduler(context, metrics),
            new MobPerception(context.clock(), feed),
            templates.grounds(),
            new FootprintPublisher(context, membership.id(), templates.grounds().feed()),
            new ScriptGuard(context, metrics.faults),
            metrics);
    storedMobs = new StoredMobs(context, this::onNews, this::onStored);
    registry = new MobRegistry(mobContext, storedMobs, this::isOwnShare);
    restartCheck = new RestartCheck(context, membership, territory, this::loadRegister);
  }

  @Override
  public CompletableFuture<Void> start() {
    context
        .loop()
        .execute(
            () -> {
              territory.start(context.bus());
              territory.onChange(this::takeShare);
              mobContext.controller().start();
              mobContext.scheduler().start();
              feed.start(mobContext.perception());
              templates.grounds().followChanges(registry::onFootprintsChange);
              mobContext.footprints().start(registry::footprintOf);
              context.bus().subscribe(Topics.SPAWN_ORDERS, this::onOrder);
              context.loop().every(SWEEP_MS, this::sweep);
              templates.start(this::followAllInstances, this::onInstancesChange);
              followAllInstances();
              membership.start(this::takeShare);
            });
    return ready;
  }

  @Override
  public CompletableFuture<Void> drain() {
    context.loop().execute(() -> membership.enter(Member.Phase.DRAINING));
    return drained;
  }

  @Override
  public CompletableFuture<Void> stop() {
    return CompletableFuture.runAsync(
        () -> {
          mobContext.scheduler().stop();
          membership.enter(Member.Phase.STOPPED);
        },
        context.loop());
  }

  @Override
  public MobMXBean mbean() {
    return metrics;
  }

  private void followAllInstances() {
    templates.instances().all().forEach(instance -> follow(instance.id()));
  }

  private void onInstancesChange(InstanceChange change) {
    change.ids().forEach(this::follow);
    storedMobs.review(change);
  }

  private void follow(long instance) {
    WorldTemplate template = templates.of(instance);
    if (template == null) {
      opened.remove(instance);
      registry.close(instance);
    } else if (!template.definition().equals(opened.put(instance, template.definition()))) {
      registry.open(instance, template.definition());
    }
  }

  private void loadRegister() {
    storedMobs.start();
    storedMobs.whenCurrent(
        () -> {
          registerLoaded = true;
          takeShare();
        });
  }

  private void takeShare() {
    if (membership.phase() == Member.Phase.STARTING) {
      restartCheck.advance();
      if (registerLoaded && territory.isUsable()) {
        membership.enter(Member.Phase.SERVING);
      }
    }
    List<Member> serving = membership.serving(Member.Kind.MOB);
    if (membership.phase() == Member.Phase.DRAINING
        && storedMobs.isAllStored()
        && (registry.isEmpty() || serving.isEmpty())) {
      drained.complete(null);
    }
    if (membership.phase() != Member.Phase.SERVING || !ids(serving).contains(membership.id())) {
      sharers = List.of();
      nextSharers = List.of();
      mobContext.footprints().setSharers(nextSharers);
    } else if (!ids(serving).equals(nextSharers)) {
      nextSharers = ids(serving);
      storedMobs.whenCurrent(() -> shareWith(serving));
    }
  }

  private void shareWith(List<Member> serving) {
    if (ids(serving).equals(nextSharers)) {
      sharers = serving;
      registry.takeShare();
      mobContext.footprints().setSharers(nextSharers);
      ready.complete(null);
    }
  }

  private boolean isOwnShare(long oid) {
    return membership.phase() == Member.Phase.SERVING
        && !sharers.isEmpty()
        && MemberIds.pick(sharers, oid).getId().equals(membership.id());
  }

  private void onOrder(SpawnOrder order) {
    long oid = order.getOid();
    if (!isOwnShare(oid) || context.clock().nowMs() > order.getDeadlineMs()) {
      return;
    }
    if (storedMobs.get(order.getInstance(), oid) == null && !isDestroyed(order.getInstance())) {
      registry.accept(order);
    } else if (storedMobs.isStored(oid)) {
      sendReceipt(oid);
    }
  }

  private void onNews(MobTable.Row row) {
    registry.followRegister(row.instance(), row.oid());
  }

  private void onStored(MobTable.Row row) {
    if (row.order() != null && row.session() == 0) {
      sendReceipt(row.oid());
    }
  }

  private void sendReceipt(long oid) {
    context.bus().publish(Topics.SPAWN_RECEIPTS, SpawnReceipt.newBuilder().setOid(oid).build());
  }

  /** Unlike the loss of its template at a reload, this is for good. */
  private boolean isDestroyed(long instance) {
    return templates.isGone(instance) && templates.instances().withId(instance) == null;
  }

  private void sweep() {
    long nowMs = context.clock().nowMs();
    storedMobs.forgetInstances(this::isDestroyed);
    mobContext.scheduler().sweep(nowMs);
    mobContext.perception().forgetUnused(nowMs);
    metrics.watchedBlocks = feed.watchedCount();
  }

  private static List<String> ids(List<Member> members) {
    return members.stream().map(Member::getId).toList();
  }
}
