package multiverse.roles.world.hooks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import multiverse.cluster.messages.LedgerChange;
import multiverse.cluster.messages.Match;
import multiverse.cluster.messages.Notice;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.ScriptStates;
import multiverse.cluster.messages.Search;
import multiverse.cluster.messages.SpawnOrder;
import multiverse.game.hooks.Declined;
import multiverse.game.hooks.Subject;
import multiverse.game.hooks.Trigger;
import multiverse.game.instances.InstanceTable.Instance;
import multiverse.game.instances.Instances;
import multiverse.game.instances.WorldTemplate;
import multiverse.game.instances.WorldTemplates;
import multiverse.game.spawning.SpawnOrders;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.Chat;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;
import multiverse.protocol.Goods;
import multiverse.protocol.MatchInfo;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.script.Traceback;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * An entity for the length of one run of a hook. What a step does outside the entity is held back
 * until its controller has the step's changes, so that a failover cannot make it happen again.
 */
final class HookSubject implements Subject {
  /** The parts of a world manager that a hook can reach. */
  record Reach(
      Clock clock,
      WorldTemplates templates,
      EntityRegistry registry,
      PropertyRules properties,
      RemoteCalls remoteCalls,
      SpawnOrders spawns,
      ScriptInventory inventory,
      ScriptMatches matches) {}

  private static final int MAX_TEXT_CHARACTERS = 1000;
  private static final int MAX_MESSAGE_BYTES = 16 * 1024;
  private static final int MAX_TIMERS = 32;
  private static final int MAX_TIMER_BYTES = 1024;
  private static final int MAX_EFFECTS_PER_STEP = 1000;

  /** What the script may leave unconfirmed for one client. */
  private static final int MAX_NOTICES = 1000;

  private static final int MAX_NOTICE_BYTES = 200_000;

  /** Steps of one entity whose effects wait for its controller. */
  private static final int MAX_HELD_STEPS = 10_000;

  private final Reach reach;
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

  HookSubject(Reach reach, Entity entity, long playerOid) {
    this.reach = reach;
    this.entity = entity;
    this.playerOid = playerOid;
    registry = reach.registry;
  }

  /** The player whose action led to this run, or zero. */
  long playerOid() {
    return playerOid;
  }

  /** A resumed session puts a new object in the old one's place. */
  Entity entity() {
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
        answered, confirmed.thenCompose(unused -> reach.inventory.store(entity())));
  }

  /** Completes when the mobs that the run has spawned would outlast this world manager. */
  CompletableFuture<?> whenSpawned() {
    return CompletableFuture.allOf(spawned.toArray(CompletableFuture<?>[]::new));
  }

  /** From now on it refuses every change. */
  void close() {
    closed = true;
  }

  @Override
  public void track(CompletableFuture<?> request, Traceback madeAt) {
    tracked.put(request, madeAt);
  }

  @SuppressWarnings("CollectionUndefinedEquality") // A request is the same only as itself.
  void untrack(CompletableFuture<?> request) {
    tracked.remove(request);
  }

  void forEachTracked(BiConsumer<CompletableFuture<?>, Traceback> action) {
    tracked.forEach(action);
  }

  @Override
  public Appearance appearance() {
    return entity.appearance;
  }

  @Override
  public boolean isTrusted() {
    return entity.trusted;
  }

  @Override
  public Point position() {
    return entity().trajectory.positionAt(nowMs());
  }

  @Override
  public String instance() {
    return reach.templates.nameOf(instanceId());
  }

  @Override
  public List<String> regions() {
    WorldTemplate template = reach.templates.of(instanceId());
    Point at = position();
    return template == null
        ? List.of()
        : template.regions().keySet().stream().filter(name -> template.isIn(name, at)).toList();
  }

  @Override
  public Map<String, Datum> properties() {
    return ScriptStates.values(entity().scriptState, property -> true);
  }

  @Override
  public void setProperty(String name, Datum value) {
    boolean persistent = reach.properties.set(present(), name, value);
    setAfterLedgerChange |= persistent && !ledgerOutcomes.isEmpty();
  }

  @Override
  public void setTimer(String name, long delayMs, long periodMs, Map<String, Datum> data) {
    requireHook(Trigger.Kind.TIMER, name);
    PropertyRules.requireWithin(MAX_TIMER_BYTES, "a timer's data", data);
    ScriptState.Timer.Builder timer =
        ScriptState.Timer.newBuilder().setDueMs(nowMs() + delayMs).setPeriodMs(periodMs);
    ScriptState.Builder scriptState =
        present().scriptState.toBuilder().putTimers(name, timer.putAllData(data).build());
    if (scriptState.getTimersCount() > MAX_TIMERS) {
      throw new IllegalStateException("an entity may have " + MAX_TIMERS + " timers");
    }
    registry.amend(entity, scriptState.build());
  }

  @Override
  public void cancelTimer(String name) {
    if (present().scriptState.containsTimers(name)) {
      registry.amend(entity, entity.scriptState.toBuilder().removeTimers(name).build());
    }
  }

  @Override
  public void tell(String text) {
    tellClient(Notice.newBuilder().setChat(Chat.newBuilder().setChannel(2).setText(line(text))));
  }

  @Override
  public void say(String text) {
    hold(registry.prepareToSay(present(), line(text), /* scripted= */ true));
  }

  @Override
  public void send(String type, Map<String, Datum> fields) {
    tellClient(Notice.newBuilder().setExtension(message(type, fields)));
  }

  @Override
  public void sendUnreliably(String type, Map<String, Datum> fields) {
    tellClient(Notice.newBuilder().setExtension(message(type, fields).setUnreliable(true)));
  }

  @Override
  public void teleport(Point to) {
    registry.teleport(withRoomForNotice(), instanceId(), to);
  }

  @Override
  public void despawn() {
    registry.amend(present(), entity.scriptState.toBuilder().setDespawned(true).build());
    registry.tell(withRoomForNotice(), Notice.newBuilder().setDespawn(true));
  }

  @Override
  public long nowMs() {
    return reach.clock.nowMs();
  }

  @Override
  public Point marker(String name) {
    return reach.templates.require(instanceId()).marker(name);
  }

  @Override
  public long spawn(String template, Point at, String name, Map<String, Datum> properties) {
    Set<String> templates = reach.templates.require(instanceId()).definition().templates().keySet();
    if (!templates.contains(template)) {
      throw Declined.unknown("template", template, templates.stream().sorted());
    }
    PropertyRules.requireWithin(MAX_MESSAGE_BYTES, "properties", properties);
    SpawnOrder order = reach.spawns.prepare(instanceId(), template, at, line(name), properties);
    spawned.add(request(() -> reach.spawns.place(order)));
    return order.getOid();
  }

  @Override
  public CompletableFuture<List<Match>> search(Search search, String instance) {
    countEffect();
    if (search.getSerializedSize() > MAX_MESSAGE_BYTES) {
      throw new IllegalArgumentException("a search may take " + MAX_MESSAGE_BYTES + " bytes");
    }
    Search.Builder others = search.toBuilder().setExceptOid(entity.oid());
    if (instance.equals(ANY_INSTANCE)) {
      return reach.remoteCalls.search(others.build());
    }
    if (instance.equals(instance())) {
      return reach.remoteCalls.search(others.setInstance(instanceId()).build());
    }
    return reach
        .templates
        .instances()
        .find(instance)
        .thenCompose(found -> reach.remoteCalls.search(others.setInstance(found.id()).build()));
  }

  @Override
  public CompletableFuture<Datum> call(long oid, String name, Map<String, Datum> data) {
    requireHook(Trigger.Kind.CALL, name);
    Extension call = message(name, data).setSubject(oid).build();
    return request(() -> reach.remoteCalls.call(call, playerOid));
  }

  @Override
  public CompletableFuture<?> enter(String instance, @Nullable String template, String marker) {
    if (!withRoomForNotice().isPlayer()) {
      throw new IllegalArgumentException("only players go from one instance to another");
    }
    return (template == null
            ? reach.templates.instances().find(instance)
            : reach.templates.open(instance, template))
        .thenAccept(
            found ->
                registry.teleport(
                    present(), found.id(), reach.templates.require(found.id()).marker(marker)));
  }

  @Override
  public CompletableFuture<?> createInstance(String name, String template) {
    countEffect();
    return reach.templates.open(name, template);
  }

  @Override
  public CompletableFuture<?> destroyInstance(String name) {
    String canonical = Instances.canonical(name);
    return request(
        () ->
            reach
                .templates
                .instances()
                .find(canonical)
                .thenCompose(reach.templates.instances()::destroy));
  }

  @Override
  public CompletableFuture<Goods> inventory(long oid) {
    countEffect();
    return whenLedgerHasAnswered().thenCompose(unused -> reach.inventory.read(oid));
  }

  @Override
  public CompletableFuture<Boolean> changeLedger(LedgerChange change, Map<String, Datum> set) {
    hold(() -> reach.inventory.send(entity()));
    CompletableFuture<Boolean> outcome = reach.inventory.open(present(), change, set);
    ledgerOutcomes.add(outcome);
    setsProperties |= !set.isEmpty();
    return outcome;
  }

  @Override
  public CompletableFuture<MatchInfo> match() {
    countEffect();
    return reach.matches.describe(instanceId());
  }

  @Override
  public CompletableFuture<?> endMatch(ToIntFunction<MatchInfo> winningTeam) {
    long instance = instanceId();
    return request(() -> reach.matches.end(instance, winningTeam));
  }

  @Override
  public Map<String, String> instances() {
    return reach.templates.instances().all().stream()
        .collect(Collectors.toMap(Instance::name, Instance::template));
  }

  private CompletableFuture<?> whenLedgerHasAnswered() {
    return CompletableFuture.allOf(ledgerOutcomes.toArray(CompletableFuture<?>[]::new))
        .exceptionally(refused -> null);
  }

  private void hold(Runnable effect) {
    countEffect();
    if (present().confirmations.deferredCount() >= MAX_HELD_STEPS) {
      throw new IllegalStateException(
          "too much waits for the controller of " + entity.appearance.getName());
    }
    held.add(effect);
  }

  private <T> CompletableFuture<T> request(Supplier<CompletableFuture<T>> send) {
    CompletableFuture<Supplier<CompletableFuture<T>>> released = new CompletableFuture<>();
    hold(() -> released.complete(send));
    return released.thenCompose(Supplier::get);
  }

  private Entity present() {
    if (closed || registry.running(entity.oid()) != entity()) {
      throw new Declined(entity.appearance.getName() + " has left the world");
    }
    return entity;
  }

  private long instanceId() {
    return entity().placement.getInstance();
  }

  private void tellClient(Notice.Builder notice) {
    if (entity.isPlayer()) {
      registry.tell(withRoomForNotice(), notice);
    }
  }

  private Entity withRoomForNotice() {
    countEffect();
    if (!present().notices.areFewerThan(MAX_NOTICES, MAX_NOTICE_BYTES)) {
      throw new IllegalStateException("too much is on its way to " + entity.appearance.getName());
    }
    return entity;
  }

  private void countEffect() {
    if (++effects > MAX_EFFECTS_PER_STEP) {
      throw new IllegalStateException(
          "a hook may make "
              + MAX_EFFECTS_PER_STEP
              + " messages, teleports, spawns and requests at a time");
    }
  }

  private void requireHook(Trigger.Kind kind, String name) {
    if (reach.templates.world().rules().on(new Trigger(kind, name)).isEmpty()) {
      throw new IllegalArgumentException(
          "the script has no @world.on_"
              + kind.name().toLowerCase(Locale.ROOT)
              + "(\""
              + name
              + "\")");
    }
  }

  private static Extension.Builder message(String type, Map<String, Datum> fields) {
    PropertyRules.requireWithin(MAX_MESSAGE_BYTES, "the fields", fields);
    return Extension.newBuilder().setType(line(type)).putAllFields(fields);
  }

  private static String line(String text) {
    if (text.codePointCount(0, text.length()) > MAX_TEXT_CHARACTERS) {
      throw new IllegalArgumentException(
          "a line or name has at most " + MAX_TEXT_CHARACTERS + " characters");
    }
    return text;
  }
}
