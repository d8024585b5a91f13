package multiverse.roles.world.hooks;

import com.google.common.collect.Maps;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import multiverse.cluster.messages.LedgerChange;
import multiverse.cluster.messages.MobOrder;
import multiverse.cluster.messages.Notice;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.ScriptStates;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.game.economy.Ledger;
import multiverse.game.hooks.Trigger;
import multiverse.game.instances.LoadedWorld;
import multiverse.game.instances.WorldTemplates;
import multiverse.game.spawning.SpawnOrders;
import multiverse.geometry.Motion;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Extension;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.roles.world.entities.Fences;
import multiverse.roles.world.entities.Occupants;
import multiverse.roles.world.metrics.WorldMetrics;
import multiverse.roles.world.movement.PlayerMovement;
import multiverse.roles.world.saving.EntitySaver;
import multiverse.time.Clock;
import multiverse.wire.Data;

/** The world's script at one world manager: turns what happens to entities into runs of hooks. */
public final class HookDispatcher {
  public final RemoteCalls remoteCalls;
  public final RegionTriggers regions;
  public final CreationHooks creations;
  public final ChatHooks chat;

  private final WorldTemplates templates;
  private final EntityRegistry registry;
  private final Occupants occupants;
  private final WorldMetrics metrics;
  private final Consumer<Entity> handOffIfAbroad;
  private final LocalCalls localCalls;
  private final PropertyRules properties;
  private final PropertyRestorer restorer;
  private final ScriptInventory inventory;
  private final HookRunner runner;
  private final Timers timers;
  private final InstanceCleanup cleanup;
  private LoadedWorld world;

  public HookDispatcher(
      RoleContext context,
      String managerId,
      WorldTemplates templates,
      TerritoryWatch territory,
      EntityRegistry registry,
      PlayerMovement movement,
      Occupants occupants,
      SpawnOrders spawns,
      EntitySaver saver,
      Fences fences,
      WorldMetrics metrics,
      BooleanSupplier holdsLease,
      Consumer<Entity> handOffIfAbroad) {
    this.templates = templates;
    this.registry = registry;
    this.occupants = occupants;
    this.metrics = metrics;
    this.handOffIfAbroad = handOffIfAbroad;
    Clock clock = context.clock();
    world = templates.world();
    CallReceiver receiver = new CallReceiver(clock, registry, this::runner);
    remoteCalls =
        new RemoteCalls(
            context,
            managerId,
            territory,
            new SearchScope(context, managerId, territory, registry),
            new EntitySearch(clock, templates, registry, fences),
            receiver,
            spawns::isPending);
    localCalls = new LocalCalls(context, registry, this::runner, remoteCalls);
    properties = new PropertyRules(templates, registry);
    restorer = new PropertyRestorer(context, templates, registry, properties, this::start);
    inventory = new ScriptInventory(context, templates, registry, properties, saver);
    HookContext.Services services =
        new HookContext.Services(
            clock,
            templates,
            registry,
            movement,
            properties,
            remoteCalls,
            localCalls,
            spawns,
            inventory,
            new ScriptTables(context),
            new ScriptCharacters(context, templates, remoteCalls),
            new ScriptMatches(context, templates));
    runner = new HookRunner(context, metrics, holdsLease, services, handOffIfAbroad);
    creations = new CreationHooks(context, templates, runner.limits, holdsLease);
    chat = new ChatHooks(templates, registry, runner);
    timers = new Timers(context, templates, registry, runner, metrics);
    regions = new RegionTriggers(context, templates, registry, runner, metrics, handOffIfAbroad);
    registry.addListener(timers);
    registry.addListener(regions);
    cleanup =
        new InstanceCleanup(managerId, clock, templates, registry, occupants, territory, metrics);
  }

  /** Call it before the entity is added. Nobody sees it until its login or spawn hooks have run. */
  public void beforeAdmission(Entity entity) {
    registry.setVeiled(entity, awaitsFirstHooks(entity));
  }

  public void onAdmitted(Entity entity) {
    cleanup.evictIfStranded(entity);
    properties.restamp(entity);
    chat.announce(entity);
    if (entity.script.state().getDespawned()) {
      // A new controller has not been told.
      registry.tell(entity, Notice.newBuilder().setDespawn(true));
    }
    start(entity);
  }

  public void onLedgerOutcome(Entity entity, LedgerChange change, Ledger.Outcome outcome) {
    inventory.onOutcome(entity, change, outcome);
    runner.stepSoon();
    handOffIfAbroad.accept(entity);
  }

  public void onGone(Entity entity) {
    runner.abandon(entity);
    chat.onGone(entity);
  }

  public void onTravel(Entity player, Placement destination) {
    registry.teleport(
        player, destination.getInstance(), Motion.fromWire(destination.getMotion()).position());
    cleanup.evictIfStranded(player);
  }

  /**
   * The order may have been replaced since. The mob role repeats the news until the order is gone,
   * so it can be ignored while the order's hook could not begin at once.
   */
  public void onOrderEnded(Entity mob, long number) {
    ScriptState scriptState = mob.script.state();
    MobOrder order = scriptState.getOrder();
    if (!runner.isFree(mob)
        || order.getNumber() != number
        || order.getArrived()
        || order.getBodyCase() == MobOrder.BodyCase.BODY_NOT_SET) {
      return;
    }
    MobOrder.Builder ended =
        order.getWalk().getStay()
            ? order.toBuilder().setArrived(true)
            : MobOrder.newBuilder().setNumber(number);
    registry.amend(mob, scriptState.toBuilder().setOrder(ended).build());
    if (!scriptState.getDespawned()) {
      runner.fire(mob, new Trigger(Trigger.Kind.CALL, order.getThen()), Map.of());
    }
  }

  /** True if a hook of the entity would begin at once. */
  public boolean isFree(Entity entity) {
    return runner.isFree(entity);
  }

  /**
   * Wait until it is free, or a failover could start from the note that its last hooks have run.
   */
  public void onLeaving(Entity entity) {
    if (entity.ready && !entity.script.state().getEnded()) {
      regions.leaveAll(entity);
      Trigger trigger = new Trigger(Trigger.Kind.END, "", entity.template());
      if (!world.rules().on(trigger).isEmpty()) {
        registry.amend(entity, entity.script.state().toBuilder().setEnded(true).build());
        runner.fire(entity, trigger, Map.of());
      }
    }
  }

  /** What a login that comes before the logout is saved should find. Mobs wait for the store. */
  public static ScriptState remainsOf(Entity entity) {
    if (!entity.isPlayer()) {
      return entity.script.state().getDespawned()
          ? ScriptStates.OF_DESPAWNED_MOB
          : ScriptState.getDefaultInstance();
    }
    ScriptState scriptState = entity.script.state();
    ScriptState.Builder remains =
        ScriptState.newBuilder()
            .setRestored(scriptState.getRestored())
            .putAllProperties(
                Maps.filterValues(
                    scriptState.getPropertiesMap(), ScriptState.Property::getPersistent))
            .addAllLedgerChanges(scriptState.getLedgerChangesList());
    return (scriptState.hasOrigin() ? remains.setOrigin(scriptState.getOrigin()) : remains).build();
  }

  /** The names of the script's commands, with their slashes. */
  public Stream<String> commandNames() {
    return world.rules().names(Trigger.Kind.COMMAND);
  }

  /** Returns false if the script has no such command. */
  public boolean onCommand(Entity player, int id, String name, String text) {
    Trigger trigger = new Trigger(Trigger.Kind.COMMAND, name);
    if (world.rules().on(trigger).isEmpty()) {
      return false;
    }
    runner.ask(
        player,
        trigger,
        Map.of("text", Data.encode(text)),
        0,
        outcome ->
            registry.answer(
                player,
                Notice.newBuilder()
                    .setReply(
                        CommandReply.newBuilder()
                            .setId(id)
                            .setOk(outcome.hasAnswer())
                            .setDeclined(outcome.getDeclined())
                            .setText(
                                outcome.hasAnswer()
                                    ? outcome.getAnswer().getText()
                                    : outcome.getRefusal()))));
    return true;
  }

  /** From a player it is a message, and from a mob's behaviour a call. */
  public void onExtension(Entity entity, Extension message) {
    runner.ask(
        entity,
        new Trigger(
            entity.isPlayer() ? Trigger.Kind.MESSAGE : Trigger.Kind.CALL, message.getType()),
        message.getFieldsMap(),
        0,
        outcome -> {
          if (message.getId() != 0 || outcome.hasRefusal()) {
            registry.answer(
                entity,
                Notice.newBuilder()
                    .setExtension(
                        Extension.newBuilder()
                            .setType(message.getType())
                            .setId(message.getId())
                            .putAllFields(
                                entity.isPlayer()
                                    ? outcome.getAnswer().getMap().getFieldsMap()
                                    : Map.of(ScriptStates.ANSWER_FIELD, outcome.getAnswer()))
                            .setError(outcome.getRefusal())
                            .setDeclined(outcome.getDeclined())));
          }
        });
  }

  public void onReload() {
    if (runner.isClosed()) {
      return;
    }
    world = templates.world();
    runner.onReload();
    timers.onReload();
    regions.onReload();
    cleanup.reviewAll();
    for (Entity entity : registry.all()) {
      if (!entity.control.frozen) {
        properties.restamp(entity);
        chat.announce(entity);
        start(entity);
      }
      evictIfStranded(entity);
    }
  }

  /** These instances have come or gone. */
  public void onInstancesChange(Set<Long> ids) {
    if (!runner.isClosed()) {
      cleanup.review(ids);
      occupants.in(ids).forEach(this::evictIfStranded);
    }
  }

  public void runRound() {
    restorer.fetch();
    runner.stepAll();
    regions.startRound();
    timers.startRound();
  }

  public void sweep() {
    runner.sweep();
    metrics.instances = cleanup.sweep();
    remoteCalls.sweep();
    localCalls.sweep();
    metrics.openInquiries = remoteCalls.openCount() + localCalls.openCount();
  }

  public void close() {
    runner.close();
    timers.close();
    regions.close();
  }

  private HookRunner runner() {
    return runner;
  }

  private void evictIfStranded(Entity entity) {
    if (cleanup.evictIfStranded(entity)) {
      handOffIfAbroad.accept(entity);
    }
  }

  /** Runs its login or spawn hooks, unless they have run or it has yet to be restored. */
  private void start(Entity entity) {
    entity.ready = restorer.isRestored(entity);
    if (!entity.ready) {
      return;
    }
    inventory.resume(entity);
    if (awaitsFirstHooks(entity)) {
      runner.whenFree(entity, this::fireFirstHooks);
    }
    if (entity.concealment.isVeiled()) {
      runner.afterDueRuns(entity, () -> registry.setVeiled(entity, false));
    }
    runner.stepSoon();
    registry.report(entity);
  }

  private void fireFirstHooks(Entity entity) {
    if (!entity.script.state().getStarted()) {
      registry.amend(entity, entity.script.state().toBuilder().setStarted(true).build());
      runner.fire(entity, firstTrigger(entity), Map.of());
    }
  }

  private boolean awaitsFirstHooks(Entity entity) {
    ScriptState scriptState = entity.script.state();
    return !scriptState.getStarted()
        && !scriptState.getDespawned()
        && !scriptState.getEnded()
        && !world.rules().on(firstTrigger(entity)).isEmpty();
  }

  private static Trigger firstTrigger(Entity entity) {
    return new Trigger(Trigger.Kind.START, "", entity.template());
  }
}
