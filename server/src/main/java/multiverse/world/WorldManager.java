package multiverse.world;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import multiverse.cluster.Roster;
import multiverse.cluster.TerritoryWatch;
import multiverse.messages.Census;
import multiverse.messages.MapQuery;
import multiverse.messages.Member;
import multiverse.messages.Obedience;
import multiverse.messages.Order;
import multiverse.messages.Topics;
import multiverse.orders.OrderTaker;
import multiverse.places.Place;
import multiverse.places.Places;
import multiverse.places.WorldSource;
import multiverse.runtime.Role;
import multiverse.runtime.RoleContext;
import multiverse.runtime.RoleSettings;
import multiverse.spawning.SpawnOrders;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** The world manager's life in the cluster: it joins, serves, drains and stops. */
public final class WorldManager implements Role, OrderTaker {
  private static final Logger LOG = LogManager.getLogger();

  private final RoleContext context;
  private final Places places;
  private final SpawnOrders spawns;

  private final WorldFigures figures;
  private final TerritoryWatch territory = new TerritoryWatch();
  private final Roster roster;
  private final TerritoryKeeper keeper;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> drained = new CompletableFuture<>();
  private volatile Tenure tenure;
  private boolean stopping;

  public WorldManager(RoleContext unfenced, WorldSource world) {
    roster = new Roster(unfenced, Member.Kind.WORLD_MANAGER, this::describe);
    keeper = new TerritoryKeeper(unfenced, roster, territory);
    context = FencedStore.around(unfenced, roster::id);
    places = new Places(context, world);
    spawns = new SpawnOrders(context);
    figures = new WorldFigures(spawns::failureCount);

    tenure = new Tenure(context, places, spawns, roster, territory, figures);
  }

  @Override
  public CompletableFuture<Void> start() {
    context
        .loop()
        .execute(
            () -> {
              context.bus().subscribe(Topics.MAP_REQUESTS, this::sendMap);
              places.start(() -> tenure.onPlacesChange());
              spawns.start();
              territory.start(context.bus());
              territory.onChange(this::onTerritoryChange);
              tenure.open();
              roster.start(this::onRosterChange);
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
    CompletableFuture<Void> stopped = new CompletableFuture<>();
    context
        .loop()
        .execute(
            () -> {
              stopping = true;
              // Heartbeats go on meanwhile: the store refuses the saves of one who has been given
              // up.
              tenure.close(
                  () ->
                      keeper.resign(
                          () -> {
                            roster.enter(Member.Phase.STOPPED);
                            stopped.complete(null);
                          }));
            });
    return stopped;
  }

  @Override
  public CompletableFuture<Obedience> obey(Order order) {
    CompletableFuture<Obedience> done = new CompletableFuture<>();
    if (order.hasSave()) {
      context.loop().execute(() -> saveNow(done));
    } else {
      done.complete(Obedience.getDefaultInstance());
    }
    return done;
  }

  @Override
  public List<String> unsaved() {
    return tenure.unsavedNames();
  }

  @Override
  public WorldManagerMXBean mbean() {
    return figures;
  }

  /** The id that the territory knows it by. Call on its loop. */
  public String id() {
    return roster.id();
  }

  /** The entities that it runs now. Call on its loop. */
  public List<Census.Entry> owned() {
    return tenure.owned();
  }

  private void saveNow(CompletableFuture<Obedience> done) {
    int players = tenure.playerCount();
    tenure.saveAll(() -> done.complete(Obedience.newBuilder().addCounts(players).build()));
    Obedience late =
        Obedience.newBuilder().setError("the database is away; the saves will be retried").build();
    context.loop().schedule(OrderTaker.PATIENCE_MS, () -> done.complete(late));
  }

  private void sendMap(MapQuery query) {
    Place place = places.of(query.getInstance());
    if (place != null) {
      context
          .bus()
          .publish(
              Topics.MAP,
              place.definition().map().toBuilder()
                  .setName(context.settings().get(RoleSettings.WORLD_NAME))
                  .setInstance(query.getInstance())
                  .build());
    }
  }

  private void onRosterChange() {
    if (stopping) {
      return;
    }
    keeper.reconcile();
    boolean nobodyStays = roster.serving(Member.Kind.WORLD_MANAGER).isEmpty();
    if (roster.phase() == Member.Phase.DRAINING
        && (nobodyStays
            || (!territory.current().givesTerrainTo(roster.id())
                && !tenure.hasEntitiesToHandOff()))) {
      drained.complete(null);
    }
  }

  private void onTerritoryChange() {
    if (stopping) {
      return;
    }
    figures.territory = territory.current().describe(roster.id());
    keeper.announce();
    if (territory.current().includes(roster.id())) {
      LOG.info(
          "Territory {}: {} has {}",
          territory.current().version(),
          context.name(),
          figures.territory);
      tenure.onTerritoryChange();
      if (roster.phase() == Member.Phase.STARTING) {
        roster.enter(Member.Phase.SERVING);
        ready.complete(null);
      }
    } else if (roster.phase() == Member.Phase.DRAINING) {
      tenure.abandon();
      drained.complete(null);
    } else if (roster.phase() == Member.Phase.SERVING) {
      LOG.warn(
          "{} was taken for dead and its entities have new owners; joining afresh", context.name());
      figures.expulsions.increment();
      tenure.abandon();
      roster.renewId();
      tenure = new Tenure(context, places, spawns, roster, territory, figures);
      tenure.open();
    }
  }

  private void describe(Member.Builder member) {
    member
        .setPlayers(figures.players)
        .setMobs(figures.mobs)
        .setTerritory(figures.territory)
        .setHandOffs(figures.handOffs.sum())
        .setTickMs(figures.ticks.meanMs())
        .addAllPlayerNames(tenure.somePlayerNames());
  }
}
