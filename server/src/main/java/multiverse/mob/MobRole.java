package multiverse.mob;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import multiverse.cluster.MemberIds;
import multiverse.cluster.Roster;
import multiverse.cluster.TerritoryWatch;
import multiverse.control.Controller;
import multiverse.definition.WorldDefinition;
import multiverse.messages.Member;
import multiverse.messages.SpawnOrder;
import multiverse.messages.SpawnReceipt;
import multiverse.messages.Topics;
import multiverse.places.Place;
import multiverse.places.Places;
import multiverse.places.WorldSource;
import multiverse.replica.BlockFeed;
import multiverse.runtime.Role;
import multiverse.runtime.RoleContext;
import multiverse.tables.InstanceTable;
import multiverse.tables.MobTable;

/**
 * Runs its share of the world's mobs and static objects. Their OIDs follow from their spawners or
 * are in the store, so a role that takes one over replaces it instead of doubling it.
 */
public final class MobRole implements Role {
  private static final long SWEEP_MS = 1000;

  private final RoleContext context;
  private final Places places;
  private final Map<Long, WorldDefinition> opened = new LinkedHashMap<>();
  private final MobFigures figures = new MobFigures();
  private final TerritoryWatch territory = new TerritoryWatch();
  private final Roster roster;
  private final BlockFeed feed;
  private final Habitat habitat;
  private final Herd herd;
  private final Register register;
  private final RestartCheck restartCheck;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> drained = new CompletableFuture<>();

  /** The roles that share the mobs, if this is one of them. */
  private List<Member> sharers = List.of();

  /** Who the sharers will be once the register is current. */
  private List<String> nextSharers = List.of();

  private boolean registerLoaded;

  public MobRole(RoleContext context, WorldSource world) {
    this.context = context;
    places = new Places(context, world);
    roster = new Roster(context, Member.Kind.MOB, member -> member.setMobs(figures.getMobs()));
    feed = new BlockFeed(context, territory);
    habitat =
        new Habitat(
            context,
            new Controller(context, roster.id(), territory),
            new Agenda(context, figures),
            new Senses(context.clock(), feed),
            new ScriptGuard(context, figures.faults),
            figures);
    register = new Register(context, this::onNews, this::onStored);
    herd = new Herd(habitat, register, this::isOwnShare);
    restartCheck = new RestartCheck(context, roster, territory, this::loadRegister);
  }

  @Override
  public CompletableFuture<Void> start() {
    context
        .loop()
        .execute(
            () -> {
              territory.start(context.bus());
              territory.onChange(this::takeShare);
              habitat.controller().start();
              habitat.agenda().start();
              feed.start(habitat.senses());
              context.bus().subscribe(Topics.SPAWN_ORDERS, this::onOrder);
              context.loop().every(SWEEP_MS, this::sweep);
              places.start(this::followPlaces);
              followPlaces();
              roster.start(this::takeShare);
            });
    return ready;
  }

  @Override
  public CompletableFuture<Void> drain() {
    context.loop().execute(() -> roster.enter(Member.Phase.DRAINING));
    return drained;
  }

  @Override
  public CompletableFuture<Void> stop() {
    return CompletableFuture.runAsync(
        () -> {
          habitat.agenda().stop();
          roster.enter(Member.Phase.STOPPED);
        },
        context.loop());
  }

  @Override
  public MobMXBean mbean() {
    return figures;
  }

  private void followPlaces() {
    for (long instance : List.copyOf(opened.keySet())) {
      if (places.of(instance) == null) {
        opened.remove(instance);
        herd.close(instance);
      }
    }
    for (InstanceTable.Instance instance : places.instances().all()) {
      Place place = places.of(instance.id());
      if (place != null
          && !place.definition().equals(opened.put(instance.id(), place.definition()))) {
        herd.open(instance.id(), place.definition());
      }
    }
  }

  private void loadRegister() {
    register.start();
    register.whenCurrent(
        () -> {
          registerLoaded = true;
          takeShare();
        });
  }

  private void takeShare() {
    if (roster.phase() == Member.Phase.STARTING) {
      restartCheck.advance();
      if (registerLoaded && territory.isUsable()) {
        roster.enter(Member.Phase.SERVING);
      }
    }
    List<Member> serving = roster.serving(Member.Kind.MOB);
    if (roster.phase() == Member.Phase.DRAINING
        && register.isAllStored()
        && (herd.isEmpty() || serving.isEmpty())) {
      drained.complete(null);
    }
    if (roster.phase() != Member.Phase.SERVING || !ids(serving).contains(roster.id())) {
      sharers = List.of();
      nextSharers = List.of();
    } else if (!ids(serving).equals(nextSharers)) {
      nextSharers = ids(serving);
      register.whenCurrent(() -> shareWith(serving));
    }
  }

  private void shareWith(List<Member> serving) {
    if (ids(serving).equals(nextSharers)) {
      sharers = serving;
      herd.takeShare();
      ready.complete(null);
    }
  }

  private boolean isOwnShare(long oid) {
    return roster.phase() == Member.Phase.SERVING
        && !sharers.isEmpty()
        && MemberIds.pick(sharers, oid).getId().equals(roster.id());
  }

  private void onOrder(SpawnOrder order) {
    long oid = order.getOid();
    if (!isOwnShare(oid) || context.clock().nowMs() > order.getDeadlineMs()) {
      return;
    }
    if (register.get(order.getInstance(), oid) == null && !isDestroyed(order.getInstance())) {
      herd.accept(order);
    } else if (register.isStored(oid)) {
      sendReceipt(oid);
    }
  }

  private void onNews(MobTable.Row row) {
    herd.followRegister(row.instance(), row.oid());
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
    return places.isGone(instance) && places.instances().withId(instance) == null;
  }

  private void sweep() {
    long nowMs = context.clock().nowMs();
    register.forgetInstances(this::isDestroyed);
    habitat.agenda().sweep(nowMs);
    habitat.senses().forgetUnused(nowMs);
    figures.watchedBlocks = feed.watchedCount();
  }

  private static List<String> ids(List<Member> members) {
    return members.stream().map(Member::getId).toList();
  }
}
