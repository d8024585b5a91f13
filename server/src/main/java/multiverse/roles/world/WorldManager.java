package multiverse.roles.world;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import multiverse.cluster.admin.AdminCommandTarget;
import multiverse.cluster.membership.Membership;
import multiverse.cluster.messages.AdminCommand;
import multiverse.cluster.messages.AdminReply;
import multiverse.cluster.messages.Census;
import multiverse.cluster.messages.Member;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.game.hooks.Trigger;
import multiverse.game.instances.WorldSource;
import multiverse.game.instances.WorldTemplates;
import multiverse.game.spawning.SpawnOrders;
import multiverse.platform.role.Role;
import multiverse.platform.role.RoleContext;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.roles.world.metrics.WorldMetrics;
import multiverse.roles.world.ownership.LoadSharing;
import multiverse.roles.world.ownership.TerritoryUpdater;
import multiverse.roles.world.saving.FencedStore;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** The world manager's life in the cluster: it joins, serves, drains and stops. */
public final class WorldManager implements Role, AdminCommandTarget {
  private static final Logger LOG = LogManager.getLogger();

  private final RoleContext context;
  private final WorldTemplates templates;
  private final SpawnOrders spawns;

  private final WorldMetrics metrics;
  private final TerritoryWatch territory = new TerritoryWatch();
  private final Membership membership;
  private final TerritoryUpdater updater;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> drained = new CompletableFuture<>();
  private volatile ManagerTerm term;
  private boolean stopping;

  public WorldManager(RoleContext unfenced, WorldSource world) {
    membership = new Membership(unfenced, Member.Kind.WORLD_MANAGER, this::describe);
    updater = new TerritoryUpdater(unfenced, membership, territory);
    context = FencedStore.around(unfenced, membership::id);
    templates = new WorldTemplates(context, world);
    spawns = new SpawnOrders(context);
    metrics = new WorldMetrics(spawns::failureCount);

    term = new ManagerTerm(context, templates, spawns, membership, territory, metrics);
  }

  @Override
  public CompletableFuture<Void> start() {
    context
        .loop()
        .execute(
            () -> {
              new MapResponder(context, templates, membership::id).start();
              templates
                  .grounds()
                  .followChanges((instance, touched) -> term.onFootprintsChange(instance, touched));
              templates.start(() -> term.onReload(), change -> term.onInstancesChange(change));
              spawns.start();
              territory.start(context.bus());
              territory.onChange(this::onTerritoryChange);
              new LoadSharing(context, membership, territory, updater, () -> term.players())
                  .start();
              term.open();
              membership.start(this::onMembershipChange);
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
    CompletableFuture<Void> stopped = new CompletableFuture<>();
    context
        .loop()
        .execute(
            () -> {
              stopping = true;
              // Heartbeats go on meanwhile: the store refuses the saves of one who has been given
              // up.
              term.close(
                  () ->
                      updater.resign(
                          () -> {
                            membership.enter(Member.Phase.STOPPED);
                            stopped.complete(null);
                          }));
            });
    return stopped;
  }

  @Override
  public CompletableFuture<AdminReply> execute(AdminCommand command) {
    CompletableFuture<AdminReply> done = new CompletableFuture<>();
    if (command.hasSave()) {
      context.loop().execute(() -> saveNow(done));
    } else if (command.hasBalance()) {
      context.loop().execute(() -> balance(command.getBalance(), done));
    } else {
      done.complete(AdminReply.getDefaultInstance());
    }
    return done;
  }

  @Override
  public List<String> unsaved() {
    return term.unsavedNames();
  }

  @Override
  public WorldManagerMXBean mbean() {
    return metrics;
  }

  /** The id that the territory knows it by. Call on its loop. */
  public String id() {
    return membership.id();
  }

  /** The entities that it runs now. Call on its loop. */
  public List<Census.Entry> owned() {
    return term.owned();
  }

  private void saveNow(CompletableFuture<AdminReply> done) {
    int players = term.playerCount();
    term.saveAll(() -> done.complete(AdminReply.newBuilder().addCounts(players).build()));
    AdminReply late =
        AdminReply.newBuilder().setError("the database is away; the saves will be retried").build();
    context.loop().schedule(AdminCommandTarget.PATIENCE_MS, () -> done.complete(late));
  }

  private void balance(AdminCommand.Balance order, CompletableFuture<AdminReply> done) {
    AdminReply failed = AdminReply.newBuilder().setError("the database is away").build();
    if (order == AdminCommand.Balance.SHOW) {
      done.complete(describeShare());
    } else {
      var unused =
          updater
              .setPaused(order == AdminCommand.Balance.PAUSE)
              .thenAccept(stored -> done.complete(stored ? describeShare() : failed));
      context.loop().schedule(AdminCommandTarget.PATIENCE_MS, () -> done.complete(failed));
    }
  }

  private AdminReply describeShare() {
    AdminReply.Builder reply = AdminReply.newBuilder();
    reply
        .addSharesBuilder()
        .setManager(context.name())
        .setTerritory(metrics.territory)
        .setPlayers(term.playerCount())
        .setInstances(metrics.instances)
        .setPaused(metrics.balancingPaused);
    return reply.build();
  }

  private void onMembershipChange() {
    if (stopping) {
      return;
    }
    updater.reconcile();
    boolean nobodyStays = membership.serving(Member.Kind.WORLD_MANAGER).isEmpty();
    if (membership.phase() == Member.Phase.DRAINING
        && (nobodyStays
            || (!territory.current().givesTerrainTo(membership.id())
                && !term.hasEntitiesToHandOff()))) {
      drained.complete(null);
    }
  }

  private void onTerritoryChange() {
    if (stopping) {
      return;
    }
    metrics.territory = territory.current().describe(membership.id());
    metrics.balancingPaused = territory.current().assignment().getPaused();
    metrics.rebalances = territory.current().assignment().getRebalances();
    updater.announce();
    if (territory.current().includes(membership.id())) {
      LOG.info(
          "Territory {}: {} has {}",
          territory.current().version(),
          context.name(),
          metrics.territory);
      term.onTerritoryChange();
      if (membership.phase() == Member.Phase.STARTING) {
        membership.enter(Member.Phase.SERVING);
        ready.complete(null);
      }
    } else if (membership.phase() == Member.Phase.DRAINING) {
      term.abandon();
      drained.complete(null);
    } else if (membership.phase() == Member.Phase.SERVING) {
      LOG.warn(
          "{} was taken for dead and its entities have new owners; joining afresh", context.name());
      metrics.expulsions.increment();
      term.abandon();
      membership.renewId();
      term = new ManagerTerm(context, templates, spawns, membership, territory, metrics);
      term.open();
    }
  }

  private void describe(Member.Builder member) {
    member
        .setPlayers(metrics.players)
        .setMobs(metrics.mobs)
        .setTerritory(metrics.territory)
        .setHasCreationHook(!templates.world().rules().on(Trigger.CREATE).isEmpty())
        .setBalancingPaused(metrics.balancingPaused)
        .setHandOffs(metrics.handOffs.sum())
        .setTickMs(metrics.ticks.meanMs());
    term.listVisiblePlayers(member);
  }
}
