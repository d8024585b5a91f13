package multiverse.roles.world.hooks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import multiverse.cluster.messages.LedgerChange;
import multiverse.game.hooks.Declined;
import multiverse.game.hooks.Hook;
import multiverse.game.hooks.Trigger;
import multiverse.game.instances.WorldTemplate;
import multiverse.game.instances.WorldTemplates;
import multiverse.game.spawning.SpawnOrders;
import multiverse.geometry.Point;
import multiverse.protocol.Datum;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.roles.world.movement.PlayerMovement;
import multiverse.script.Traceback;
import multiverse.terrain.Ground;
import multiverse.time.Clock;

/**
 * What the verbs of one run of a hook act on: its entity, and the world manager's services. What a
 * step does outside the entity is held back until its controller has the step's changes, so that a
 * failover cannot make it happen again. A change throws Declined once the entity has left, and
 * IllegalArgumentException or IllegalStateException beyond a limit.
 */
public final class HookContext implements Hook.Context {
  /** The parts of a world manager that a hook can use. */
  public record Services(
      Clock clock,
      WorldTemplates templates,
      EntityRegistry registry,
      PlayerMovement movement,
      PropertyRules properties,
      RemoteCalls remoteCalls,
      LocalCalls localCalls,
      SpawnOrders spawns,
      ScriptInventory inventory,
      ScriptTables tables,
      ScriptCharacters characters,
      ScriptMatches matches) {}

  private static final int MAX_EFFECTS_PER_STEP = 1000;

  /** What the script may leave unconfirmed for one client. */
  private static final int MAX_NOTICES = 1000;

  private static final int MAX_NOTICE_BYTES = 200_000;

  /** Steps of one entity whose effects wait for its controller. */
  private static final int MAX_HELD_STEPS = 10_000;

  private final Services services;
  private final EntityRegistry registry;
  private final long playerOid;
  private final List<Runnable> held = new ArrayList<>(0);
  private final Map<CompletableFuture<?>, Traceback> tracked = new LinkedHashMap<>(0);
  private final List<CompletableFuture<?>> ledgerOutcomes = new ArrayList<>(0);
  private final List<CompletableFuture<?>> spawned = new ArrayList<>(0);
  private Entity entity;
  private int effects;
  private boolean setAfterLedgerChange;
  private boolean setsProperties;
  private boolean closed;

  HookContext(Services services, Entity entity, long playerOid) {
    this.services = services;
    this.entity = entity;
    this.playerOid = playerOid;
    registry = services.registry;
  }

  /** The player whose action led to this run, or zero. */
  public long playerOid() {
    return playerOid;
  }

  /** A resumed session puts a new object in the old one's place. */
  public Entity entity() {
    Entity current = registry.get(entity.oid());
    if (current != null && current.runs == entity.runs) {
      entity = current;
    }
    return entity;
  }

  void endStep() {
    effects = 0;
    if (!held.isEmpty()) {
      List<Runnable> actions = List.copyOf(held);
      held.clear();
      registry.whenConfirmed(entity(), () -> actions.forEach(Runnable::run));
    }
  }

  /** True once after a step that asked the ledger to set properties. */
  boolean takeSetsProperties() {
    boolean was = setsProperties;
    setsProperties = false;
    return was;
  }

  /** Completes when the run's ledger changes, and what it set along with them, are on disk. */
  CompletableFuture<?> whenStored() {
    CompletableFuture<?> answered = whenLedgerHasAnswered();
    if (!setAfterLedgerChange) {
      return answered;
    }
    CompletableFuture<Boolean> confirmed = new CompletableFuture<>();
    registry.whenConfirmed(entity(), () -> confirmed.complete(true));
    return CompletableFuture.allOf(
        answered, confirmed.thenCompose(unused -> services.inventory.store(entity())));
  }

  /** Completes when the mobs that the run has spawned would outlast this world manager. */
  CompletableFuture<?> whenSpawned() {
    return CompletableFuture.allOf(spawned.toArray(CompletableFuture<?>[]::new));
  }

  /** From now on it refuses every change. */
  void close() {
    closed = true;
  }

  boolean isClosed() {
    return closed;
  }

  /** If the hook never waits for this request, its failure is a fault of the hook. */
  public void track(CompletableFuture<?> request, Traceback madeAt) {
    tracked.put(request, madeAt);
  }

  @SuppressWarnings("CollectionUndefinedEquality") // A request is the same only as itself.
  public void untrack(CompletableFuture<?> request) {
    tracked.remove(request);
  }

  void forEachTracked(BiConsumer<CompletableFuture<?>, Traceback> action) {
    tracked.forEach(action);
  }

  public Services services() {
    return services;
  }

  public EntityRegistry registry() {
    return registry;
  }

  public WorldTemplates templates() {
    return services.templates;
  }

  public long nowMs() {
    return services.clock.nowMs();
  }

  /** With its true y. */
  public Point position() {
    return ground().toTrue(entity().positionAt(nowMs()));
  }

  public Ground ground() {
    return templates().grounds().of(instanceId());
  }

  public String instance() {
    return templates().nameOf(instanceId());
  }

  /** The template of its instance. */
  public WorldTemplate template() {
    return templates().require(instanceId());
  }

  /** A null value removes it. */
  public void setProperty(String name, Datum value) {
    boolean persistent = services.properties.set(present(), name, value);
    setAfterLedgerChange |= persistent && !ledgerOutcomes.isEmpty();
  }

  /**
   * Changes a character's inventory, and in the same transaction sets properties of this entity.
   * Completes once that is durable, with false if the key had been used and so nothing changed.
   */
  public CompletableFuture<Boolean> changeLedger(LedgerChange change, Map<String, Datum> set) {
    hold(() -> services.inventory.send(entity()));
    CompletableFuture<Boolean> outcome = services.inventory.open(present(), change, set);
    ledgerOutcomes.add(outcome);
    setsProperties |= !set.isEmpty();
    return outcome;
  }

  /** Holds the hook's answer back until the mob that it has spawned is stored. */
  public void answerAfter(CompletableFuture<?> spawn) {
    spawned.add(spawn);
  }

  public CompletableFuture<?> whenLedgerHasAnswered() {
    return CompletableFuture.allOf(ledgerOutcomes.toArray(CompletableFuture<?>[]::new))
        .exceptionally(refused -> null);
  }

  /** Runs the effect once the controller has the changes of this step. */
  public void hold(Runnable effect) {
    countEffect();
    if (present().script.deferredCount() >= MAX_HELD_STEPS) {
      throw new IllegalStateException(
          "too much waits for the controller of " + entity.appearance.getName());
    }
    held.add(effect);
  }

  /** Like {@link #hold}, for an effect that has a result. */
  public <T> CompletableFuture<T> request(Supplier<CompletableFuture<T>> send) {
    CompletableFuture<Supplier<CompletableFuture<T>>> released = new CompletableFuture<>();
    hold(() -> released.complete(send));
    return released.thenCompose(Supplier::get);
  }

  /** The entity, for a change to it. */
  public Entity present() {
    if (closed || registry.running(entity.oid()) != entity()) {
      throw new Declined(entity.appearance.getName() + " has left the world");
    }
    return entity;
  }

  public long instanceId() {
    return entity().instance();
  }

  /** The entity, for a change that its client will be told of. */
  public Entity withRoomForNotice() {
    countEffect();
    if (!present().notices.areFewerThan(MAX_NOTICES, MAX_NOTICE_BYTES)) {
      throw new IllegalStateException("too much is on its way to " + entity.appearance.getName());
    }
    return entity;
  }

  public void countEffect() {
    if (++effects > MAX_EFFECTS_PER_STEP) {
      throw new IllegalStateException(
          "a hook may make "
              + MAX_EFFECTS_PER_STEP
              + " messages, teleports, spawns and requests at a time");
    }
  }

  public void requireHook(Trigger.Kind kind, String name) {
    if (services.templates.world().rules().on(new Trigger(kind, name)).isEmpty()) {
      throw new IllegalArgumentException(
          "the script has no @world.on_"
              + kind.name().toLowerCase(Locale.ROOT)
              + "(\""
              + name
              + "\")");
    }
  }
}
