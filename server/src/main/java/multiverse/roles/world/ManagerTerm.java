package multiverse.roles.world;

import com.google.protobuf.MessageLite;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import multiverse.cluster.membership.Membership;
import multiverse.cluster.messages.Census;
import multiverse.cluster.messages.LedgerChange;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.Requests;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.replication.FootprintFeed;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.game.economy.Ledger;
import multiverse.game.instances.InstanceChange;
import multiverse.game.instances.WorldTemplates;
import multiverse.game.spawning.SpawnOrders;
import multiverse.platform.bus.Topic;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.platform.role.Ticker;
import multiverse.roles.world.entities.BlockPublisher;
import multiverse.roles.world.entities.CensusResponder;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.roles.world.entities.Fences;
import multiverse.roles.world.entities.Occupants;
import multiverse.roles.world.entities.Reporter;
import multiverse.roles.world.hooks.HookDispatcher;
import multiverse.roles.world.hooks.Timers;
import multiverse.roles.world.input.InputRules;
import multiverse.roles.world.input.SlashCommands;
import multiverse.roles.world.metrics.WorldMetrics;
import multiverse.roles.world.movement.PlayerMovement;
import multiverse.roles.world.ownership.Ownership;
import multiverse.roles.world.ownership.TerritoryBorders;
import multiverse.roles.world.saving.EntitySaver;
import multiverse.roles.world.saving.PeriodicSaves;

/**
 * A world manager's work under one id. If the others give that id up, the term is closed with
 * everything in it, since its entities have new owners by then.
 */
final class ManagerTerm implements EntitySaver.Listener {
  private static final long TICK_MS = 10;
  private static final long SWEEP_MS = 1000;

  private final RoleContext context;
  private final Membership membership;
  private final TerritoryWatch territory;
  private final WorldMetrics metrics;
  private final Ticker ticker;
  private final BlockPublisher blocks;
  private final Reporter reporter;
  private final EntityRegistry registry;
  private final EntitySaver saver;
  private final PeriodicSaves periodicSaves;
  private final Occupants occupants = new Occupants();
  private final Fences fences = new Fences();
  private final CensusResponder census;
  private final HookDispatcher hookDispatcher;
  private final PlayerMovement movement;
  private final Ownership ownership;
  private final List<Runnable> onClose = new ArrayList<>();

  ManagerTerm(
      RoleContext context,
      WorldTemplates templates,
      SpawnOrders spawns,
      Membership membership,
      TerritoryWatch territory,
      WorldMetrics metrics) {
    this.context = context;
    this.membership = membership;
    this.territory = territory;
    this.metrics = metrics;
    String id = membership.id();
    ticker = new Ticker(context.loop(), context.clock(), TICK_MS, this::tick);
    blocks = new BlockPublisher(context.bus(), id, ticker::request);
    reporter = new Reporter(context.bus(), context.loop(), id, territory, ticker::request);
    TerritoryBorders borders = new TerritoryBorders(id, territory, context.clock());
    registry = new EntityRegistry(context.clock(), blocks, reporter, borders);
    saver = new EntitySaver(context, templates, metrics, this);
    periodicSaves = new PeriodicSaves(saver, metrics);
    registry.addListener(periodicSaves);
    registry.addListener(occupants);
    census = new CensusResponder(context, registry);
    movement = new PlayerMovement(context, templates, registry, metrics);
    hookDispatcher =
        new HookDispatcher(
            context,
            id,
            templates,
            territory,
            registry,
            movement,
            occupants,
            spawns,
            saver,
            fences,
            metrics,
            membership::holdsLease,
            this::handOffIfAbroad);
    SlashCommands commands =
        new SlashCommands(
            templates,
            hookDispatcher,
            registry,
            () ->
                membership.alive(Member.Kind.WORLD_MANAGER).stream()
                    .filter(member -> !member.getId().equals(id))
                    .toList());

    InputRules rules = new InputRules(movement, commands, hookDispatcher, metrics);
    ownership =
        new Ownership(
            context,
            templates,
            hookDispatcher,
            registry,
            borders,
            reporter,
            rules,
            saver,
            fences,
            census,
            metrics);
  }

  void open() {
    listen(Topics.requests(membership.id()), this::onRequests);
    listen(Topics.snapshotRequests(membership.id()), blocks::sendSnapshots);
    listen(Topics.creationRequests(membership.id()), hookDispatcher.creations::answer);
    listen(Topics.CENSUS_REQUESTS, census::answer);
    hookDispatcher.remoteCalls.start();

    onClose.add(hookDispatcher.remoteCalls::close);
    onClose.add(ticker::stop);
    repeat(
        Timers.PERIOD_MS,
        () -> {
          hookDispatcher.runRound();
          ownership.refileMoved();
          ownership.releaseDisplaced();
        });
    repeat(SWEEP_MS, this::sweep);
    for (int turn = 0; turn < PeriodicSaves.TURNS_PER_ROUND; turn++) {
      repeatSaves(turn);
    }
  }

  /**
   * Stops taking input, and runs {@code whenSaved} once every character is stored. Hooks that wait
   * for the ledger get its answer first, so that what they took has its effect.
   */
  void close(Runnable whenSaved) {
    onClose.forEach(Runnable::run);
    saveAll(
        () ->
            context
                .loop()
                .execute(
                    () -> {
                      hookDispatcher.close();
                      registry.all().stream()
                          .filter(entity -> entity.saves.propertiesUnsaved)
                          .forEach(saver::save);
                      saver.whenAllSaved(whenSaved);
                    }));
  }

  void saveAll(Runnable whenSaved) {
    registry.all().forEach(saver::save);
    saver.whenAllSaved(whenSaved);
  }

  int playerCount() {
    return ownership.headcount.players().size();
  }

  Collection<Entity> players() {
    return ownership.headcount.players();
  }

  void abandon() {
    onClose.forEach(Runnable::run);
    hookDispatcher.close();
    saver.abandon();
  }

  /** True while a live controller's entity is here, frozen or not. */
  boolean hasEntitiesToHandOff() {
    return registry.all().stream().anyMatch(entity -> entity.control.orphanedMs == null);
  }

  /** For /who on the other world managers. */
  void listVisiblePlayers(Member.Builder heartbeat) {
    int count = 0;
    for (Entity player : ownership.headcount.players()) {
      if (!player.audience().getRestricted() && ++count <= SlashCommands.MAX_NAMES) {
        heartbeat.addPlayerNames(player.appearance.getName());
      }
    }
    heartbeat.setVisiblePlayers(count);
  }

  List<Census.Entry> owned() {
    return census.entries();
  }

  /** Thread-safe. */
  List<String> unsavedNames() {
    return saver.unsavedNames();
  }

  void onReload() {
    movement.onPlacesChange(registry.all());
    hookDispatcher.onReload();
    // The script may store other properties now.
    registry.all().forEach(periodicSaves::add);
  }

  void onInstancesChange(InstanceChange change) {
    Set<Long> ids = new LinkedHashSet<>(change.ids());
    if (change.isPartial()) {
      ids.addAll(occupants.occupiedInstances());
    }
    movement.onPlacesChange(occupants.in(ids));
    hookDispatcher.onInstancesChange(ids);
  }

  void onFootprintsChange(long instance, List<FootprintFeed.Located> touched) {
    movement.onFootprintsChange(
        instance == 0 ? players() : occupants.in(Set.of(instance)), instance, touched);
  }

  void onTerritoryChange() {
    ownership.onTerritoryChange();
    hookDispatcher.remoteCalls.onTerritoryChange();
    sweep();
  }

  private void sweep() {
    hookDispatcher.sweep();
    ownership.sweep(membership::isGone);
    blocks.announceNumbers();
    metrics.players = playerCount();
    metrics.mobs = ownership.headcount.mobCount();
    metrics.entities = registry.all().size();
    metrics.blocks = blocks.blockCount();
    metrics.fences = ownership.fenceCount();
    // For the departures that it has begun, and to keep the tick times current.
    ticker.request();
  }

  private void onRequests(Requests requests) {
    territory.hearOf(requests.getTerritoryVersion());
    for (int i = 0; i < requests.getRequestsCount(); i++) {
      ownership.handle(requests, requests.getRequests(i));
    }
    reporter.noteHandled(requests);
    reporter.sendIfUrgent();
    // The requests have waited for their batch already.
    ticker.runOrRequest();
  }

  private void tick() {
    long startNs = context.loop().nanoTime();
    if (ownership.advanceDepartures()) {
      ticker.request();
    }
    blocks.publishChanges();
    reporter.send();
    saver.write();
    metrics.ticks.record(startNs, context.loop().nanoTime());
  }

  private void handOffIfAbroad(Entity entity) {
    ownership.releaseIfAbroad(entity);
  }

  @Override
  public void onQueued() {
    ticker.request();
  }

  @Override
  public void onRefused(Entity entity) {
    ownership.onSaveRefused(entity);
  }

  @Override
  public void onLedgerOutcome(Entity entity, LedgerChange change, Ledger.Outcome outcome) {
    hookDispatcher.onLedgerOutcome(entity, change, outcome);
  }

  @Override
  public void onLastSaved(long oid) {
    fences.renew(oid, context.clock().nowMs());
  }

  private <M extends MessageLite> void listen(Topic<M> topic, Consumer<M> handler) {
    onClose.add(context.bus().subscribe(topic, handler)::cancel);
  }

  /** With one timer for all turns, a round would be late by the sum of their delays. */
  private void repeatSaves(int turn) {
    long roundMs = context.settings().get(RoleSettings.SAVE_INTERVAL_MS);
    Runnable first =
        () -> {
          repeat(roundMs, () -> periodicSaves.takeTurn(turn));
          periodicSaves.takeTurn(turn);
        };
    long startMs = roundMs * (turn + 1) / PeriodicSaves.TURNS_PER_ROUND;
    onClose.add(context.loop().schedule(startMs, first)::cancel);
  }

  private void repeat(long periodMs, Runnable task) {
    onClose.add(context.loop().every(periodMs, task)::cancel);
  }
}
