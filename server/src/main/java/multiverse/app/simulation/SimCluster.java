package multiverse.app.simulation;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.cluster.messages.Endpoint;
import multiverse.edge.link.LinkAcceptor;
import multiverse.game.accounts.Hashers;
import multiverse.game.instances.WorldSource;
import multiverse.platform.role.RequestWatch;
import multiverse.platform.role.Role;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.platform.role.Trust;
import multiverse.roles.login.LoginRole;
import multiverse.roles.mob.MobRole;
import multiverse.roles.proxy.Proxy;
import multiverse.roles.social.SocialRole;
import multiverse.roles.world.WorldManager;
import multiverse.settings.Settings;
import multiverse.store.Store;
import multiverse.tracing.Tracing;

/**
 * The real roles, wired to a simulated clock, bus, store and sockets. One seed decides everything.
 */
public class SimCluster implements AutoCloseable {
  /** A running role. */
  public record Node<R extends Role>(String name, SimProcess process, R role) {}

  public final Timeline time;
  public final RandomGenerator random;
  public final SimBus bus;
  public final SimStore store;
  public final List<Node<WorldManager>> managers = new ArrayList<>();
  public final List<Node<Proxy>> proxies = new ArrayList<>();
  public final List<Node<MobRole>> mobRoles = new ArrayList<>();
  public final List<Node<SocialRole>> socials = new ArrayList<>();

  @SuppressWarnings("NullAway.Init")
  public Node<LoginRole> login;

  private final Supplier<WorldSource> sources;
  private final Settings settings;

  /** Each role that runs the script takes its world from {@code sources}. */
  public SimCluster(long seed, Supplier<WorldSource> sources, Settings settings, long startMs) {
    this.sources = sources;
    this.settings = settings;
    time = new Timeline(startMs);
    random = new SplittableRandom(seed);
    bus = new SimBus(time, random);
    store = new SimStore(time, random);
  }

  /** Starts login, a mob role, and that many proxies and world managers. */
  public SimCluster start(int proxyCount, int managerCount) {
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
                    contexts.get(),
                    new Hashers(Runnable::run, 1),
                    null,
                    Endpoint.getDefaultInstance()));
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

  public void run(long durationMs) {
    time.run(durationMs);
  }

  /** The ids of the world managers that are running. */
  public List<String> managerIds() {
    return liveManagers().map(node -> node.role.id()).toList();
  }

  /** Empty for a moment of a hand-off. */
  public Optional<Node<WorldManager>> ownerOf(long oid) {
    return liveManagers()
        .filter(
            node ->
                node.role.owned().stream().anyMatch(entry -> entry.getAppearance().getOid() == oid))
        .findAny();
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

  private Stream<Node<WorldManager>> liveManagers() {
    return managers.stream().filter(node -> !node.process.isDead());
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
