package multiverse.simulation.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import multiverse.app.simulation.SimCluster;
import multiverse.cluster.messages.Census;
import multiverse.cluster.territory.TerritoryTable;
import multiverse.game.definition.Behaviour;
import multiverse.game.definition.Extent;
import multiverse.game.definition.Spawner;
import multiverse.game.definition.Template;
import multiverse.game.definition.WorldDefinition;
import multiverse.game.instances.WorldSource;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.EntityKind;
import multiverse.protocol.WorldMap;
import multiverse.roles.world.WorldManager;
import multiverse.settings.Settings;
import multiverse.terrain.Area;

/** A simulated cluster, with the clients and checks that tests need. */
public final class SimWorld extends SimCluster {
  public static final WorldDefinition EMPTY = definition(List.of());

  private long accounts;

  public SimWorld(long seed, WorldDefinition definition, Settings settings) {
    this(seed, definition, settings, 1_800_000_000_000L);
  }

  public SimWorld(long seed, WorldDefinition definition, Settings settings, long startMs) {
    this(seed, () -> WorldSource.of(definition), settings, startMs);
  }

  /** Each world manager and mob role takes its world from {@code sources}. */
  public SimWorld(long seed, Supplier<WorldSource> sources, Settings settings, long startMs) {
    super(seed, sources, settings, startMs);
  }

  /** A world with a spawn marker at the origin, a marker {@code far} and a region {@code field}. */
  public static WorldDefinition definition(List<Spawner> spawners) {
    WorldMap.Builder map = WorldMap.newBuilder();
    map.addMarkersBuilder().setName("spawn");
    map.addMarkersBuilder().setName("far").setX(-3000).setZ(2000);
    map.addRegionsBuilder()
        .setName("field")
        .addAllCorners(List.of(0.0, 0.0, 10.5, 0.0, 10.5, -20.0));
    return new WorldDefinition(map.build(), spawners, Map.of());
  }

  /** Mobs that begin in a circle and wander in it. */
  public static Spawner wanderers(
      String name, int count, Point centre, double radiusM, double speedMPerS, long maxRestS) {
    Extent circle = new Extent(0, Area.circle(centre, radiusM));
    Template template =
        new Template(
            Appearance.newBuilder().setKind(EntityKind.MOB).setName(name).setTemplate(name).build(),
            new Behaviour(List.of(), new Behaviour.Wander(circle, 0, speedMPerS, maxRestS * 1000)),
            Map.of(),
            true,
            null);
    return new Spawner(name, template, centre, 0, circle, count, 0);
  }

  /** A client with an account of its own, not yet logged in. */
  public SimClient client() {
    return new SimClient(this, ++accounts);
  }

  /** A client that has logged in and stands at that place. */
  public SimClient clientAt(double x, double z) {
    SimClient client = client();
    client.login();
    runUntil(client::isPlaying);
    client.teleport(x, z);
    runUntil(() -> client.position().groundDistanceTo(new Point(x, 0, z)) < 0.001);
    return client;
  }

  /** Returns how long it took, and fails after a simulated minute. */
  public long runUntil(BooleanSupplier done) {
    long startMs = time.nowMs();
    while (!done.getAsBoolean()) {
      assertThat(time.nowMs() - startMs).as("simulated ms waited").isLessThan(60_000);
      run(5);
    }
    return time.nowMs() - startMs;
  }

  /** What the world managers of the stored territory run. Fails if two run the same entity. */
  public Map<Long, Census.Entry> truth() {
    List<String> members = TerritoryTable.read(store.db()).getManagersList();
    Map<Long, Census.Entry> truth = new TreeMap<>();
    for (Node<WorldManager> manager : managers) {
      if (!manager.process().isDead() && members.contains(manager.role().id())) {
        for (Census.Entry entry : manager.role().owned()) {
          assertThat(truth.put(entry.getAppearance().getOid(), entry))
              .as("a second owner of %s", entry.getAppearance().getName())
              .isNull();
        }
      }
    }
    return truth;
  }

  /** Stops a role as its launcher would, and ends its process. */
  public void retire(Node<?> node) {
    CompletableFuture<Void> unused =
        node.role()
            .drain()
            .thenCompose(drained -> node.role().stop())
            .thenRun(node.process()::kill);
  }

  @Override
  public SimWorld start(int proxyCount, int managerCount) {
    super.start(proxyCount, managerCount);
    return this;
  }
}
