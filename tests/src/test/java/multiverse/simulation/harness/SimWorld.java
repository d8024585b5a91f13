package multiverse.simulation.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.cluster.messages.Census;
import multiverse.cluster.messages.Endpoint;
import multiverse.cluster.territory.TerritoryTable;
import multiverse.edge.link.LinkAcceptor;
import multiverse.game.accounts.Hashers;
import multiverse.game.definition.Behaviour;
import multiverse.game.definition.Extent;
import multiverse.game.definition.Spawner;
import multiverse.game.definition.Template;
import multiverse.game.definition.WorldDefinition;
import multiverse.game.instances.WorldSource;
import multiverse.geometry.Point;
import multiverse.platform.role.RequestWatch;
import multiverse.platform.role.Role;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.platform.role.Trust;
import multiverse.protocol.Appearance;
import multiverse.protocol.EntityKind;
import multiverse.protocol.WorldMap;
import multiverse.roles.login.LoginRole;
import multiverse.roles.mob.MobRole;
import multiverse.roles.proxy.Proxy;
import multiverse.roles.social.SocialRole;
import multiverse.roles.world.WorldManager;
import multiverse.settings.Settings;
import multiverse.store.Store;
import multiverse.terrain.Area;
import multiverse.tracing.Tracing;

/**
 * The real roles, wired to a simulated clock, bus, store and sockets. One seed decides everything.
 */
public final class SimWorld implements AutoCloseable {
  /** A running role. */
  public record Node<R extends Role>(String name, SimProcess process, R role) {}

  public static final WorldDefinition EMPTY = definition(List.of());

  public final Timeline time;
  public final RandomGenerator random;
  public final SimBus bus;
  public final SimStore store;
  public final List<Node<WorldManager>> managers = new ArrayList<>();
  public final List<Node<Proxy>> proxies = new ArrayList<>();
  public final List<Node<MobRole>> mobRoles = new ArrayList<>();
  public final List<Node<SocialRole>> socials = new ArrayList<>();

  public Node<LoginRole> login;

  private final Supplier<WorldSource> sources;
  private final Settings settings;
  private long accounts;

  public SimWorld(long seed, WorldDefinition definition, Settings settings) {
    this(seed, definition, settings, 1_800_000_000_000L);
  }

  public SimWorld(long seed, WorldDefinition definition, Settings settings, long startMs) {
    this(seed, () -> WorldSource.of(definition), settings, startMs);
  }

  /** Each world manager and mob role takes its world from {@code sources}. */
  public SimWorld(long seed, Supplier<WorldSource> sources, Settings settings, long startMs) {
    this.sources = sources;
    this.settings = settings;
    time = new Timeline(startMs);
    random = new SplittableRandom(seed);
    bus = new SimBus(time, random);
    store = new SimStore(time, random);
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
            true);
    return new Spawner(name, template, centre, 0, circle, count, 0);
  }

  /** Starts login, a mob role, and that many proxies and world managers. */
  public SimWorld start(int proxyCount, int managerCount) {
    List<Runnable> starts = new ArrayList<>(List.of(this::addMobRole));
    IntStream.range(0, proxyCount).forEach(i -> starts.add(this::addProxy));
    IntStream.range(0, managerCount).forEach(i -> starts.add(this::addManager));
    starts.forEach(Runnable::run);
    restartLogin();
    run(1500);
    return this;
  }

  public void restartLogin() {
    login =
        launch(
            "login",
            contexts ->
                new LoginRole(
                    contexts.get(), new Hashers(Runnable::run, 1), Endpoint.getDefaultInstance()));
  }

  public Node<WorldManager> addManager() {
    return add(managers, "wmgr_", contexts -> new WorldManager(contexts.get(), sources.get()));
  }

  public Node<Proxy> addProxy() {
    return add(
        proxies,
        "proxy_",
        contexts ->
            new Proxy(List.of(contexts.get(), contexts.get()), Endpoint.getDefaultInstance()));
  }

  public Node<MobRole> addMobRole() {
    return add(mobRoles, "mob_", contexts -> new MobRole(contexts.get(), sources.get()));
  }

  public Node<SocialRole> addSocial() {
    return add(socials, "social_", contexts -> new SocialRole(contexts.get(), sources.get()));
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

  public void run(long durationMs) {
    time.run(durationMs);
  }

  /** Returns how long it took, and fails after a simulated minute. */
  public long runUntil(BooleanSupplier done) {
    long startMs = time.nowMs();
    while (!done.getAsBoolean()) {
      assertThat(time.nowMs() - startMs).as("simulated ms waited").isLessThan(60_000);
      time.run(5);
    }
    return time.nowMs() - startMs;
  }

  /** What the world managers of the stored territory run. Fails if two run the same entity. */
  public Map<Long, Census.Entry> truth() {
    List<String> members = TerritoryTable.read(store.db()).getManagersList();
    Map<Long, Census.Entry> truth = new TreeMap<>();
    for (Node<WorldManager> manager : managers) {
      if (!manager.process.isDead() && members.contains(manager.role.id())) {
        for (Census.Entry entry : manager.role.owned()) {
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
        node.role.drain().thenCompose(drained -> node.role.stop()).thenRun(node.process::kill);
  }

  public SimSocket connectToLogin(boolean loopback, SimSocket.Peer peer) {
    return new SimSocket(time, login.process, login.role, loopback, peer);
  }

  public SimSocket connectToProxy(String name, boolean loopback, SimSocket.Peer peer) {
    Node<Proxy> proxy =
        proxies.stream().filter(node -> node.name.equals(name)).findFirst().orElseThrow();
    List<LinkAcceptor> shards = proxy.role.shards();
    return new SimSocket(
        time, proxy.process, shards.get(random.nextInt(shards.size())), loopback, peer);
  }

  @Override
  public void close() throws SQLException {
    store.close();
  }

  private <R extends Role> Node<R> add(
      List<Node<R>> nodes, String prefix, Function<Supplier<RoleContext>, R> factory) {
    Node<R> node = launch(prefix + (nodes.size() + 1), factory);
    nodes.add(node);
    return node;
  }

  private <R extends Role> Node<R> launch(String name, Function<Supplier<RoleContext>, R> factory) {
    SimProcess process = new SimProcess(time);
    Store connection = store.connect(process);
    Iterator<SimLoop> loops =
        Stream.<SimLoop>iterate(process, earlier -> process.newLoop()).iterator();
    R role =
        factory.apply(
            () -> {
              SimLoop loop = loops.next();
              return new RoleContext(
                  name,
                  loop,
                  time,
                  random,
                  bus.connect(process, loop),
                  connection,
                  settings,
                  new RequestWatch(Tracing.OFF),
                  new Trust(settings, settings.get(RoleSettings.BOT_KEY), Optional.empty()));
            });
    CompletableFuture<Void> unused = role.start();
    return new Node<>(name, process, role);
  }
}
