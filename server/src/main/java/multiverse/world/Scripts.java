package multiverse.world;

import com.google.common.collect.Maps;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import multiverse.cluster.TerritoryWatch;
import multiverse.geometry.Motion;
import multiverse.ledger.Ledger;
import multiverse.messages.CallOutcome;
import multiverse.messages.Dossier;
import multiverse.messages.Dossiers;
import multiverse.messages.Inquiry;
import multiverse.messages.InquiryAnswer;
import multiverse.messages.LedgerChange;
import multiverse.messages.Notice;
import multiverse.messages.Placement;
import multiverse.messages.Topics;
import multiverse.places.Places;
import multiverse.places.World;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Extension;
import multiverse.rules.Trigger;
import multiverse.runtime.RoleContext;
import multiverse.spawning.SpawnOrders;
import multiverse.time.Clock;
import multiverse.wire.Data;
import org.jspecify.annotations.Nullable;

/** The world's script at one world manager: turns what happens to entities into runs of hooks. */
final class Scripts {
  final Inquiries inquiries;
  final RegionPatrol regions;

  private final RoleContext context;
  private final String managerId;
  private final Places places;
  private final Population population;
  private final WorldFigures figures;
  private final Consumer<Entity> handOffIfAbroad;
  private final PropertyKeeper properties;
  private final PropertyRestorer restorer;
  private final Treasurer treasurer;
  private final HookRunner runner;
  private final HookPatrol patrol;
  private final Finder finder;
  private final Callee callee;
  private final InstanceWarden warden;
  private World world;

  Scripts(
      RoleContext context,
      String managerId,
      Places places,
      TerritoryWatch territory,
      Population population,
      SpawnOrders spawns,
      Saver saver,
      Fences fences,
      WorldFigures figures,
      BooleanSupplier holdsLease,
      Consumer<Entity> handOffIfAbroad) {
    this.context = context;
    this.managerId = managerId;
    this.places = places;
    this.population = population;
    this.figures = figures;
    this.handOffIfAbroad = handOffIfAbroad;
    Clock clock = context.clock();
    world = places.world();
    inquiries = new Inquiries(context, managerId, territory, spawns::isPending);
    properties = new PropertyKeeper(places, population);
    restorer = new PropertyRestorer(context, places, population, properties, this::start);
    treasurer = new Treasurer(context, places, population, properties, saver);
    HookSubject.Reach reach =
        new HookSubject.Reach(
            clock,
            places,
            population,
            properties,
            inquiries,
            spawns,
            treasurer,
            new Umpire(context, places));
    runner = new HookRunner(context, figures, holdsLease, reach, handOffIfAbroad);
    patrol = new HookPatrol(context, places, population, runner);
    regions = new RegionPatrol(context, places, population, runner, handOffIfAbroad);
    finder = new Finder(clock, places, population, fences);
    callee = new Callee(clock, population, runner);
    warden =
        new InstanceWarden(
            managerId,
            clock,
            places,
            population,
            id -> territory.isUsable() && territory.current().ownerAt(id, 0, 0).equals(managerId));
  }

  /** Before it replaces an earlier copy. The hooks that were waiting on that go on with it. */
  void onArriving(Entity entity, @Nullable Entity earlier) {
    if (earlier != null) {
      population.confirmAll(earlier);
      entity.runs = earlier.runs;
    }
  }

  void onAdmitted(Entity entity) {
    warden.evictIfStranded(entity);
    properties.restamp(entity);
    if (entity.dossier.getDespawned()) {
      // A new controller has not been told.
      population.tell(entity, Notice.newBuilder().setDespawn(true));
    }
    start(entity);
  }

  void onLedgerOutcome(Entity entity, LedgerChange change, Ledger.Outcome outcome) {
    treasurer.onOutcome(entity, change, outcome);
    runner.stepSoon();
    handOffIfAbroad.accept(entity);
  }

  void onGone(Entity entity) {
    runner.abandon(entity);
  }

  void onTravel(Entity player, Placement destination) {
    population.teleport(
        player, destination.getInstance(), Motion.fromWire(destination.getMotion()).position());
    warden.evictIfStranded(player);
  }

  void onLeaving(Entity entity) {
    if (entity.ready && !entity.dossier.getEnded()) {
      regions.leaveAll(entity);
      Trigger trigger = new Trigger(Trigger.Kind.END, "", entity.template());
      if (!world.rules().on(trigger).isEmpty()) {
        population.amend(entity, entity.dossier.toBuilder().setEnded(true).build());
        runner.fire(entity, trigger, Map.of());
      }
    }
  }

  /** What a login that comes before the logout is saved should find. Mobs wait for the store. */
  static Dossier remainsOf(Entity entity) {
    if (!entity.isPlayer()) {
      return entity.dossier.getDespawned()
          ? Dossiers.OF_DESPAWNED_MOB
          : Dossier.getDefaultInstance();
    }
    Dossier dossier = entity.dossier;
    Dossier.Builder remains =
        Dossier.newBuilder()
            .setRestored(dossier.getRestored())
            .putAllProperties(
                Maps.filterValues(dossier.getPropertiesMap(), Dossier.Property::getPersistent))
            .addAllLedgerChanges(dossier.getLedgerChangesList());
    return (dossier.hasOrigin() ? remains.setOrigin(dossier.getOrigin()) : remains).build();
  }

  /** The names of the script's commands, with their slashes. */
  Stream<String> commandNames() {
    return world.rules().names(Trigger.Kind.COMMAND);
  }

  /** Returns false if the script has no such command. */
  boolean onCommand(Entity player, int id, String name, String text) {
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
            population.answer(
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
  void onExtension(Entity entity, Extension message) {
    runner.ask(
        entity,
        new Trigger(
            entity.isPlayer() ? Trigger.Kind.MESSAGE : Trigger.Kind.CALL, message.getType()),
        message.getFieldsMap(),
        0,
        outcome -> {
          if (entity.isPlayer() && (message.getId() != 0 || outcome.hasRefusal())) {
            population.answer(
                entity,
                Notice.newBuilder()
                    .setExtension(
                        Extension.newBuilder()
                            .setType(message.getType())
                            .setId(message.getId())
                            .putAllFields(outcome.getAnswer().getMap().getFieldsMap())
                            .setError(outcome.getRefusal())
                            .setDeclined(outcome.getDeclined())));
          }
        });
  }

  void onInquiry(Inquiry inquiry) {
    if (context.clock().nowMs() > inquiry.getDeadlineMs()) {
      return;
    }
    Entity entity = population.get(inquiry.getCall().getSubject());
    if (inquiry.hasSearch()) {
      reply(inquiry, finder.answer(inquiry.getSearch()));
    } else if (entity == null) {
      reply(inquiry, InquiryAnswer.newBuilder());
    } else if (entity.frozen || !entity.ready) {
      reply(inquiry, InquiryAnswer.newBuilder().setOutcome(CallOutcome.getDefaultInstance()));
    } else {
      callee.take(
          entity,
          inquiry,
          outcome -> reply(inquiry, InquiryAnswer.newBuilder().setOutcome(outcome)));
    }
  }

  /** After a reload, or a change of instances. */
  void onPlacesChange() {
    if (runner.isClosed()) {
      return;
    }
    boolean reloaded = !places.world().equals(world);
    if (reloaded) {
      world = places.world();
      runner.onReload();
      patrol.onReload();
      regions.onReload();
    }
    for (Entity entity : population.all()) {
      if (reloaded && !entity.frozen) {
        properties.restamp(entity);
        start(entity);
      }
      if (warden.evictIfStranded(entity)) {
        handOffIfAbroad.accept(entity);
      }
    }
  }

  void patrol() {
    restorer.fetch();
    runner.stepAll();
    regions.startRound();
    patrol.startRound();
  }

  void sweep() {
    runner.sweep();
    figures.instances = warden.sweep();
    figures.openInquiries = inquiries.openCount();
  }

  void close() {
    runner.close();
    patrol.close();
    regions.close();
  }

  /** Runs its login or spawn hooks, unless they have run or it has yet to be restored. */
  private void start(Entity entity) {
    entity.ready = restorer.isRestored(entity);
    if (!entity.ready) {
      return;
    }
    treasurer.resume(entity);
    Dossier dossier = entity.dossier;
    Trigger trigger = new Trigger(Trigger.Kind.START, "", entity.template());
    if (!dossier.getStarted()
        && !dossier.getDespawned()
        && !dossier.getEnded()
        && !world.rules().on(trigger).isEmpty()) {
      population.amend(entity, dossier.toBuilder().setStarted(true).build());
      runner.fire(entity, trigger, Map.of());
    }
    runner.stepSoon();
    population.report(entity);
  }

  private void reply(Inquiry inquiry, InquiryAnswer.Builder answer) {
    context
        .bus()
        .publish(
            Topics.inquiryAnswers(inquiry.getAsker()),
            answer.setManager(managerId).setId(inquiry.getId()).build());
  }
}
