package multiverse.world;

import com.google.protobuf.MessageLite;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import multiverse.bus.Topic;
import multiverse.cluster.Roster;
import multiverse.cluster.TerritoryWatch;
import multiverse.ledger.Ledger;
import multiverse.messages.Census;
import multiverse.messages.LedgerChange;
import multiverse.messages.Member;
import multiverse.messages.Requests;
import multiverse.messages.Topics;
import multiverse.places.Places;
import multiverse.protocol.EntityKind;
import multiverse.runtime.RoleContext;
import multiverse.runtime.RoleSettings;
import multiverse.spawning.SpawnOrders;

/**
 * A world manager's work under one id. If the others give that id up, the tenure is closed with
 * everything in it, since its entities have new owners by then.
 */
final class Tenure implements Saver.Listener {
  private static final long TICK_MS = 10;
  private static final long PATROL_MS = 100;
  private static final long SWEEP_MS = 1000;

  private final RoleContext context;
  private final Roster roster;
  private final TerritoryWatch territory;
  private final WorldFigures figures;
  private final BlockPublisher blocks;
  private final Reporter reporter;
  private final Population population;
  private final Saver saver;
  private final Fences fences = new Fences();
  private final CensusTaker census;
  private final Scripts scripts;
  private final Steering steering;
  private final Custody custody;
  private final List<Runnable> onClose = new ArrayList<>();

  Tenure(
      RoleContext context,
      Places places,
      SpawnOrders spawns,
      Roster roster,
      TerritoryWatch territory,
      WorldFigures figures) {
    this.context = context;
    this.roster = roster;
    this.territory = territory;
    this.figures = figures;
    String id = roster.id();
    blocks = new BlockPublisher(context.bus(), id);
    reporter = new Reporter(context.bus(), context.loop(), id, territory);
    population =
        new Population(
            context.clock(),
            blocks,
            reporter,
            block -> territory.isUsable() && !territory.current().ownerOf(block).equals(id));
    saver = new Saver(context, places, figures, this);
    census = new CensusTaker(context, population);
    scripts =
        new Scripts(
            context,
            id,
            places,
            territory,
            population,
            spawns,
            saver,
            fences,
            figures,
            roster::holdsLease,
            this::handOffIfAbroad);
    SlashCommands commands =
        new SlashCommands(
            places,
            scripts,
            population,
            () ->
                roster.alive(Member.Kind.WORLD_MANAGER).stream()
                    .filter(member -> !member.getId().equals(id))
                    .toList());
    steering = new Steering(context, places, population, figures);
    InputRules rules = new InputRules(population, steering, commands, scripts, figures);
    custody =
        new Custody(
            context, places, scripts, population, reporter, rules, saver, fences, census, figures);
  }

  void open() {
    listen(Topics.requests(roster.id()), this::onRequests);
    listen(Topics.snapshotRequests(roster.id()), blocks::sendSnapshots);
    listen(Topics.CENSUS_REQUESTS, census::answer);
    listen(Topics.INQUIRIES, scripts::onInquiry);
    listen(Topics.inquiryAnswers(roster.id()), scripts.inquiries::onAnswer);

    repeat(Inquiries.RETRY_MS, scripts.inquiries::retry);
    repeat(HookPatrol.PERIOD_MS, scripts::patrol);
    repeat(TICK_MS, this::tick);
    repeat(PATROL_MS, custody::patrol);
    repeat(SWEEP_MS, this::sweep);
    repeat(context.settings().get(RoleSettings.SAVE_INTERVAL_MS), this::saveChanged);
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
                      scripts.close();
                      population.all().stream()
                          .filter(entity -> entity.propertiesUnsaved)
                          .forEach(saver::save);
                      saver.whenAllSaved(whenSaved);
                    }));
  }

  void saveAll(Runnable whenSaved) {
    population.all().forEach(saver::save);
    saver.whenAllSaved(whenSaved);
  }

  int playerCount() {
    return (int)
        population.all().stream().filter(entity -> entity.isPlayer() && !entity.frozen).count();
  }

  void abandon() {
    onClose.forEach(Runnable::run);
    scripts.close();
    saver.abandon();
  }

  /** True while a live controller's entity is here, frozen or not. */
  boolean hasEntitiesToHandOff() {
    return population.all().stream().anyMatch(entity -> entity.orphanedMs == null);
  }

  List<String> somePlayerNames() {
    return population.all().stream()
        .filter(entity -> entity.isPlayer() && !entity.frozen)
        .limit(SlashCommands.MAX_NAMES)
        .map(entity -> entity.appearance.getName())
        .toList();
  }

  List<Census.Entry> owned() {
    return census.entries();
  }

  /** Thread-safe. */
  List<String> unsavedNames() {
    return saver.unsavedNames();
  }

  void onPlacesChange() {
    steering.onPlacesChange();
    scripts.onPlacesChange();
  }

  void onTerritoryChange() {
    custody.onTerritoryChange();
    sweep();
  }

  private void sweep() {
    scripts.sweep();
    custody.sweep(roster::isGone);
    blocks.announceNumbers();
    figures.players = playerCount();
    figures.mobs =
        (int)
            population.all().stream()
                .filter(entity -> entity.appearance.getKind() == EntityKind.MOB && !entity.frozen)
                .count();
    figures.entities = population.all().size();
    figures.blocks = blocks.blockCount();
    figures.fences = custody.fenceCount();
  }

  private void onRequests(Requests requests) {
    territory.hearOf(requests.getTerritoryVersion());
    for (int i = 0; i < requests.getRequestsCount(); i++) {
      custody.handle(requests, requests.getRequests(i));
    }
    reporter.sendIfUrgent();
  }

  private void tick() {
    long startNs = context.loop().nanoTime();
    custody.tick();
    blocks.publishChanges();
    reporter.send();
    saver.write();
    figures.ticks.record(startNs, context.loop().nanoTime());
  }

  private void saveChanged() {
    long nowMs = context.clock().nowMs();
    for (Entity entity : population.all()) {
      if (entity.savedVersion != entity.version
          || entity.propertiesUnsaved
          || entity.trajectory.legAt(nowMs).isMoving()) {
        entity.savedVersion = entity.version;
        saver.save(entity);
      }
    }
  }

  private void handOffIfAbroad(Entity entity) {
    custody.releaseIfAbroad(entity);
  }

  @Override
  public void onRefused(Entity entity) {
    custody.onSaveRefused(entity);
  }

  @Override
  public void onLedgerOutcome(Entity entity, LedgerChange change, Ledger.Outcome outcome) {
    scripts.onLedgerOutcome(entity, change, outcome);
  }

  @Override
  public void onLastSaved(long oid) {
    fences.renew(oid, context.clock().nowMs());
  }

  private <M extends MessageLite> void listen(Topic<M> topic, Consumer<M> handler) {
    onClose.add(context.bus().subscribe(topic, handler)::cancel);
  }

  private void repeat(long periodMs, Runnable task) {
    onClose.add(context.loop().every(periodMs, task)::cancel);
  }
}
