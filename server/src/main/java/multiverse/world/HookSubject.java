package multiverse.world;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import multiverse.geometry.Point;
import multiverse.messages.Dossier;
import multiverse.messages.Dossiers;
import multiverse.messages.Match;
import multiverse.messages.Notice;
import multiverse.messages.Search;
import multiverse.places.Place;
import multiverse.places.Places;
import multiverse.protocol.Appearance;
import multiverse.protocol.Chat;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;
import multiverse.protocol.MatchInfo;
import multiverse.rules.Belongings;
import multiverse.rules.Declined;
import multiverse.rules.Subject;
import multiverse.rules.Trigger;
import multiverse.spawning.SpawnOrders;
import multiverse.tables.InstanceTable.Instance;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;

/** An entity for the length of one run of a hook. */
final class HookSubject implements Subject {
  /** The parts of a world manager that a hook can reach. */
  record Reach(
      Clock clock,
      Places places,
      Population population,
      PropertyKeeper properties,
      Inquiries inquiries,
      SpawnOrders spawns,
      Belongings belongings,
      Umpire umpire) {}

  private static final int MAX_TEXT_CHARACTERS = 1000;
  private static final int MAX_MESSAGE_BYTES = 16 * 1024;
  private static final int MAX_TIMERS = 32;
  private static final int MAX_TIMER_BYTES = 1024;
  private static final int MAX_EFFECTS_PER_STEP = 1000;

  /** What the script may leave unconfirmed for one client. */
  private static final int MAX_NOTICES = 1000;

  private static final int MAX_NOTICE_BYTES = 200_000;

  private final Reach reach;
  private final Population population;
  private Entity entity;
  private int effects;

  HookSubject(Reach reach, Entity entity) {
    this.reach = reach;
    this.entity = entity;
    population = reach.population;
  }

  /** Onlookers get a step's changes of public properties all at once. */
  void endStep() {
    effects = 0;
    if (population.running(entity.oid()) != null) {
      population.show(latest());
    }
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
    return latest().trajectory.positionAt(nowMs());
  }

  @Override
  public String instance() {
    return reach.places.nameOf(instanceId());
  }

  @Override
  public List<String> regions() {
    Place place = reach.places.of(instanceId());
    Point at = position();
    return place == null
        ? List.of()
        : place.regions().keySet().stream().filter(name -> place.isIn(name, at)).toList();
  }

  @Override
  public Map<String, Datum> properties() {
    return Dossiers.values(latest().dossier, property -> true);
  }

  @Override
  public void setProperty(String name, Datum value) {
    reach.properties.set(present(), name, value);
  }

  @Override
  public void setTimer(String name, long delayMs, long periodMs, Map<String, Datum> data) {
    requireHook(Trigger.Kind.TIMER, name);
    PropertyKeeper.requireWithin(MAX_TIMER_BYTES, "a timer's data", data);
    Dossier.Timer.Builder timer =
        Dossier.Timer.newBuilder().setDueMs(nowMs() + delayMs).setPeriodMs(periodMs);
    Dossier.Builder dossier =
        present().dossier.toBuilder().putTimers(name, timer.putAllData(data).build());
    if (dossier.getTimersCount() > MAX_TIMERS) {
      throw new IllegalStateException("an entity may have " + MAX_TIMERS + " timers");
    }
    population.amend(entity, dossier.build());
  }

  @Override
  public void cancelTimer(String name) {
    if (present().dossier.containsTimers(name)) {
      population.amend(entity, entity.dossier.toBuilder().removeTimers(name).build());
    }
  }

  @Override
  public void tell(String text) {
    tellClient(Notice.newBuilder().setChat(Chat.newBuilder().setChannel(2).setText(line(text))));
  }

  @Override
  public void say(String text) {
    countEffect();
    population.say(present(), line(text));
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
    population.teleport(withRoomForNotice(), instanceId(), to);
  }

  @Override
  public void despawn() {
    population.amend(present(), entity.dossier.toBuilder().setDespawned(true).build());
    population.tell(withRoomForNotice(), Notice.newBuilder().setDespawn(true));
  }

  @Override
  public long nowMs() {
    return reach.clock.nowMs();
  }

  @Override
  public Point marker(String name) {
    return reach.places.require(instanceId()).marker(name);
  }

  @Override
  public long spawn(String template, Point at, String name, Map<String, Datum> properties) {
    countEffect();
    Set<String> templates = reach.places.require(instanceId()).definition().templates().keySet();
    if (!templates.contains(template)) {
      throw Declined.unknown("template", template, templates.stream().sorted());
    }
    PropertyKeeper.requireWithin(MAX_MESSAGE_BYTES, "properties", properties);
    return reach.spawns.spawn(instanceId(), template, at, line(name), properties);
  }

  @Override
  public CompletableFuture<List<Match>> search(Search search, String instance) {
    countEffect();
    if (search.getSerializedSize() > MAX_MESSAGE_BYTES) {
      throw new IllegalArgumentException("a search may take " + MAX_MESSAGE_BYTES + " bytes");
    }
    Search.Builder others = search.toBuilder().setExceptOid(entity.oid());
    if (instance.equals(ANY_INSTANCE)) {
      return reach.inquiries.search(others.build());
    }
    if (instance.equals(instance())) {
      return reach.inquiries.search(others.setInstance(instanceId()).build());
    }
    return reach
        .places
        .instances()
        .find(instance)
        .thenCompose(found -> reach.inquiries.search(others.setInstance(found.id()).build()));
  }

  @Override
  public CompletableFuture<Datum> call(long oid, String name, Map<String, Datum> data) {
    countEffect();
    requireHook(Trigger.Kind.CALL, name);
    return reach.inquiries.call(message(name, data).setSubject(oid).build());
  }

  @Override
  public CompletableFuture<?> enter(String instance, @Nullable String template, String marker) {
    if (!withRoomForNotice().isPlayer()) {
      throw new IllegalArgumentException("only players go from one instance to another");
    }
    return (template == null
            ? reach.places.instances().find(instance)
            : reach.places.open(instance, template))
        .thenAccept(
            found ->
                population.teleport(
                    present(), found.id(), reach.places.require(found.id()).marker(marker)));
  }

  @Override
  public CompletableFuture<?> createInstance(String name, String template) {
    countEffect();
    return reach.places.open(name, template);
  }

  @Override
  public CompletableFuture<?> destroyInstance(String name) {
    countEffect();
    return reach.places.instances().find(name).thenCompose(reach.places.instances()::destroy);
  }

  @Override
  public Belongings belongings() {
    countEffect();
    return reach.belongings;
  }

  @Override
  public CompletableFuture<MatchInfo> match() {
    countEffect();
    return reach.umpire.describe(instanceId());
  }

  @Override
  public CompletableFuture<?> endMatch(ToIntFunction<MatchInfo> winningTeam) {
    countEffect();
    return reach.umpire.end(instanceId(), winningTeam);
  }

  @Override
  public Map<String, String> instances() {
    return reach.places.instances().all().stream()
        .collect(Collectors.toMap(Instance::name, Instance::template));
  }

  /** A resumed session has put a new object in the old one's place. */
  private Entity latest() {
    entity = Objects.requireNonNullElse(population.running(entity.oid()), entity);
    return entity;
  }

  private Entity present() {
    if (population.running(entity.oid()) == null) {
      throw new Declined(entity.appearance.getName() + " has left the world");
    }
    return latest();
  }

  private long instanceId() {
    return latest().placement.getInstance();
  }

  private void tellClient(Notice.Builder notice) {
    if (entity.isPlayer()) {
      population.tell(withRoomForNotice(), notice);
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
    if (reach.places.world().rules().on(new Trigger(kind, name)).isEmpty()) {
      throw new IllegalArgumentException(
          "the script has no @world.on_"
              + kind.name().toLowerCase(Locale.ROOT)
              + "(\""
              + name
              + "\")");
    }
  }

  private static Extension.Builder message(String type, Map<String, Datum> fields) {
    PropertyKeeper.requireWithin(MAX_MESSAGE_BYTES, "the fields", fields);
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
