package multiverse.process;

import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import multiverse.accounts.AccountSettings;
import multiverse.accounts.Hashers;
import multiverse.bus.Broker;
import multiverse.bus.MemoryBus;
import multiverse.bus.NatsBus;
import multiverse.classic.ClassicGateway;
import multiverse.classic.ClassicSettings;
import multiverse.console.Console;
import multiverse.console.ConsoleSettings;
import multiverse.logging.Logs;
import multiverse.login.LoginRole;
import multiverse.login.MasterRole;
import multiverse.management.Engine;
import multiverse.messages.Endpoint;
import multiverse.messages.Member;
import multiverse.metrics.MetricsServer;
import multiverse.mob.MobRole;
import multiverse.net.Sockets;
import multiverse.overview.OverviewFeed;
import multiverse.places.WorldSource;
import multiverse.process.ProcessName.Kind;
import multiverse.process.RunFiles.Phase;
import multiverse.proxy.Proxy;
import multiverse.runtime.Loop;
import multiverse.runtime.RequestWatch;
import multiverse.runtime.Role;
import multiverse.runtime.RoleContext;
import multiverse.runtime.RoleSettings;
import multiverse.script.JythonHost;
import multiverse.settings.Setting;
import multiverse.settings.Settings;
import multiverse.social.SocialRole;
import multiverse.store.Database;
import multiverse.store.Databases;
import multiverse.store.SqlStore;
import multiverse.time.SyncedClock;
import multiverse.tracing.Tracing;
import multiverse.transport.Encryption;
import multiverse.transport.NettyLoop;
import multiverse.transport.QuicListener;
import multiverse.transport.TcpListener;
import multiverse.transport.TransportSettings;
import multiverse.web.WebServer;
import multiverse.world.WorldManager;
import multiverse.worldscript.WorldScript;
import org.slf4j.LoggerFactory;

/** Builds a process's roles, and the threads, sockets, bus and store that they are handed. */
final class Assembly {
  private static final List<Kind> ROLES =
      List.of(Kind.LOGIN, Kind.PROXY, Kind.MOB, Kind.WMGR, Kind.SOCIAL);

  private final ProcessName name;
  private final Settings settings;
  private final SyncedClock clock = new SyncedClock();
  private final TcpListener listener = new TcpListener();
  private final Door loginDoor = new Door();
  private final Door proxyDoor = new Door();
  private final Door overviewDoor = new Door();
  private final List<Role> roles = new ArrayList<>();
  private final List<Runnable> doorOpeners = new ArrayList<>();
  private final Encryption encryption;
  private final List<String> operatorPorts = new ArrayList<>();
  private final Engine engine;
  private final Broker broker;
  private final Roll roll;
  private final Reloader reloader;
  private final Administration administration;
  private final SqlStore store;
  private final Tracing tracing;
  private final RequestWatch requests;
  private final MetricsServer metrics;

  /** The slow parts, which are Jython, Flyway and Netty, start side by side. */
  Assembly(ProcessName name, Settings settings, Supplier<Phase> phase)
      throws IOException, InterruptedException, ExecutionException {
    this.name = name;
    this.settings = settings;
    Future<WorldSource> world =
        name.runs(Kind.WMGR) || name.runs(Kind.MOB) || name.runs(Kind.SOCIAL)
            ? inBackground("load-world", () -> loadWorld(settings))
            : null;
    Logs.start(name.text(), settings.get(ProcessSettings.LOG_LEVEL));
    // SLF4J prints a warning if the database's thread and Netty both start it.
    LoggerFactory.getILoggerFactory();
    Future<Database> database =
        inBackground(
            "open-store",
            () -> Databases.open(settings, ProcessSettings.defaultDatabase(settings)));

    engine = new Engine(name.text(), settings.get(RoleSettings.WORLD_NAME), clock, listener);
    encryption = new Encryption(settings);
    engine.register("Encryption", encryption);
    EventLoopGroup loginLoop = name.runs(Kind.LOGIN) ? newLoops("login", 1) : null;
    EventLoopGroup proxyLoops = name.runs(Kind.PROXY) ? newLoops("proxy", proxyThreads()) : null;
    if (loginLoop != null) {
      listen(loginLoop, ProcessSettings.LOGIN_PORT, name.number() - 1, loginDoor::admit);
      listenToQuic(loginLoop, ProcessSettings.LOGIN_PORT, loginDoor);
      listenToClassic(loginLoop, ClassicSettings.LOGIN_PORT, ClassicGateway::adaptLogin, loginDoor);
    }
    EventLoopGroup webLoops = proxyLoops == null ? loginLoop : proxyLoops;
    int webPort =
        webLoops != null && (servesPage() || proxyLoops != null) ? listenToBrowsers(webLoops) : 0;
    Endpoint endpoint =
        proxyLoops == null ? Endpoint.getDefaultInstance() : listenAsProxy(proxyLoops, webPort);

    broker = name.isInCluster() ? NatsBus.open(name.text(), settings) : new MemoryBus();
    EventLoop choresThread = newLoops("chores", 1).next();
    Loop chores = new NettyLoop(choresThread);
    roll = new Roll(broker.connect(chores));
    if (name.isInCluster()) {
      joinCluster(chores);
    }
    chores.every(1000, engine::sampleCpu);
    engine.register("Engine", engine);
    engine.register("Bus", broker);
    reloader = new Reloader(chores, broker.connect(chores), roll);
    engine.register("Scripts", reloader);
    administration = new Administration(name, settings, chores, broker, roll, reloader);
    listenToOperators(choresThread);
    tracing = Tracing.to(settings.get(ProcessSettings.OTLP_ENDPOINT), name.text());
    requests = new RequestWatch(tracing);
    engine.register("Requests", requests);
    store = new SqlStore(database.get());
    engine.register("Store", store);
    metrics =
        new MetricsServer(
            name.text(),
            () ->
                phase.get() == Phase.RUNNING
                    ? troubles().stream().findFirst()
                    : Optional.of(phase.get().name().toLowerCase(Locale.ROOT)));
    listenToPrometheus(choresThread);
    FiguresSource figures = new FiguresSource(engine, broker, store, requests, roles);
    doorOpeners.add(() -> chores.execute(() -> figures.answerOn(broker.connect(chores))));

    if (loginLoop != null) {
      addLogin(loginLoop, servesPage() ? webPort : 0);
    } else if (name.kind() == Kind.MASTER) {
      addMaster(newLoops("master", 1));
    }
    if (servesPage()) {
      OverviewFeed feed = new OverviewFeed(contexts(Kind.LOGIN, newLoops("overview", 1)).get(0));
      engine.register("Overview", feed);
      doorOpeners.add(() -> overviewDoor.open(List.of(feed)));
    }
    if (proxyLoops != null) {
      Proxy proxy = new Proxy(contexts(Kind.PROXY, proxyLoops), endpoint);
      add("Proxy", proxy);
      doorOpeners.add(() -> proxyDoor.open(proxy.shards()));
    }
    if (world != null && name.runs(Kind.SOCIAL)) {
      SocialRole social =
          new SocialRole(contexts(Kind.SOCIAL, newLoops("social", 1)).get(0), world.get());
      add("Social", social);
      social.serviceBeans().forEach(engine::registerPlugin);
    }
    if (world != null && name.runs(Kind.MOB)) {
      add("Mob", new MobRole(contexts(Kind.MOB, newLoops("mob", 1)).get(0), world.get()));
    }
    if (world != null && name.runs(Kind.WMGR)) {
      add(
          "WorldManager",
          new WorldManager(contexts(Kind.WMGR, newLoops("wmgr", 1)).get(0), world.get()));
    }
  }

  /** Starts the roles together, since each waits for the others. */
  CompletableFuture<Void> start() {
    CompletableFuture<?>[] started =
        roles.stream().map(Role::start).toArray(CompletableFuture<?>[]::new);
    doorOpeners.forEach(Runnable::run);
    administration.takeOrders(roles, clock);
    return CompletableFuture.allOf(started);
  }

  boolean isToldToDrain() {
    return administration.isToldToDrain();
  }

  Reloader reloader() {
    return reloader;
  }

  /** In the order of stopping. */
  List<Role> roles() {
    return roles;
  }

  /** The process's players or territory, for a person to read. */
  String describe() {
    Map<String, Member> members = roll.members();
    List<String> parts = new ArrayList<>();
    for (Kind kind : ROLES) {
      Member member = name.runs(kind) ? members.get(name.roleName(kind)) : null;
      if (member != null) {
        parts.add(
            Roll.describe(member)
                + (kind == Kind.LOGIN
                    ? " on port " + port(ProcessSettings.LOGIN_PORT, name.number() - 1)
                    : ""));
      }
    }
    if (name.kind() == Kind.MASTER) {
      parts.add("checking passwords on port " + settings.get(AccountSettings.MASTER_PORT));
    }
    parts.add("metrics on port " + metrics.getPort());
    parts.addAll(operatorPorts);
    parts.addAll(troubles());
    return String.join(", ", parts);
  }

  private List<String> troubles() {
    List<String> troubles = new ArrayList<>();
    if (!broker.isConnected()) {
      troubles.add("cannot reach the bus");
    } else {
      Set<String> heard = roll.members().keySet();
      ROLES.stream()
          .filter(name::runs)
          .map(name::roleName)
          .filter(role -> !heard.contains(role))
          .forEach(role -> troubles.add("the heartbeat of " + role + " is missing"));
    }
    if (!store.isAvailable()) {
      troubles.add("cannot reach the database");
    }
    return troubles;
  }

  /** Waits for the store and the bus to take what the roles left with them. */
  void close() {
    store.close();
    broker.close();
    tracing.close();
  }

  private void joinCluster(Loop chores)
      throws IOException, InterruptedException, ExecutionException {
    Future<Void> synced =
        new ClockKeeper(chores, broker.connect(chores), clock, new SecureRandom().nextLong())
            .start();
    Thread.sleep(Roll.CALL_TIME.toMillis());
    if (roll.members().containsKey(name.text())) {
      throw new IOException("the cluster already has a process called " + name);
    }
    synced.get();
  }

  /**
   * Login, proxy_1, mob_1, wmgr_1 and social_1 take the first five ports, their seconds the next
   * five, and so on.
   */
  private int processOffset() {
    return ROLES.size() * (name.number() - 1) + Math.max(0, ROLES.indexOf(name.kind()));
  }

  private void listenToOperators(EventLoop loop) throws IOException {
    if (name.runs(Kind.LOGIN) && settings.get(ConsoleSettings.PORT) != 0) {
      Console console = administration.newConsole();
      int port =
          listen(
              loop,
              ConsoleSettings.ADDRESS,
              ConsoleSettings.PORT,
              name.number() - 1,
              console::accept);
      operatorPorts.add("console on port " + port);
    }
    if (settings.get(ConsoleSettings.JMX)) {
      int port = port(ConsoleSettings.JMX_PORT, processOffset());
      administration.serveJmx(port);
      operatorPorts.add("JMX on port " + port);
    }
  }

  private void listenToPrometheus(EventLoop loop) throws IOException {
    try {
      metrics.listen(
          loop,
          new InetSocketAddress(
              ProcessSettings.address(settings, ProcessSettings.METRICS_ADDRESS),
              port(ProcessSettings.METRICS_PORT, processOffset())),
          settings.isSet(ProcessSettings.METRICS_PORT));
    } catch (IOException e) {
      throw new IOException(
          e.getMessage() + " (see " + ProcessSettings.METRICS_PORT.key() + ")", e);
    }
  }

  private void addLogin(EventLoopGroup loop, int webPort) {
    Endpoint advertised =
        Endpoint.newBuilder()
            .setHost(advertisedHost(AccountSettings.LOGIN_HOST))
            .setPort(port(ProcessSettings.LOGIN_PORT, name.number() - 1))
            .setWebPort(webPort)
            .build();
    LoginRole login =
        new LoginRole(contexts(Kind.LOGIN, loop).get(0), Hashers.pool(settings), advertised);
    add("Login", login);
    engine.registerPlugin("Master", login.masterMbean());
    doorOpeners.add(() -> loginDoor.open(List.of(login)));
  }

  private void addMaster(EventLoopGroup loop) throws IOException {
    MasterRole master = new MasterRole(contexts(Kind.MASTER, loop).get(0), Hashers.pool(settings));
    listen(loop, AccountSettings.MASTER_PORT, 0, loginDoor::admit);
    listenToQuic(loop, AccountSettings.MASTER_PORT, loginDoor);
    WebServer web =
        new WebServer(
            settings, settings.get(ProcessSettings.WEB_PORT), Map.of("/master", loginDoor::admit));
    engine.register("Web", web);
    listen(loop, AccountSettings.MASTER_WEB_PORT, 0, web::accept);
    add("Login", master);
    engine.registerPlugin("Master", master.masterMbean());
    doorOpeners.add(() -> loginDoor.open(List.of(master)));
  }

  private boolean servesPage() {
    return name.runs(Kind.LOGIN) && name.number() == 1;
  }

  /** The page is on the first web port, and a cluster's proxies take the ports after it. */
  private int listenToBrowsers(EventLoopGroup loops) throws IOException {
    Map<String, Consumer<Channel>> sockets = new HashMap<>();
    if (servesPage()) {
      sockets.put("/login", loginDoor::admit);
      sockets.put("/master", loginDoor::admit);
      sockets.put("/overview", overviewDoor::admit);
    }
    if (name.runs(Kind.PROXY)) {
      sockets.put("/play", proxyDoor::admit);
    }
    WebServer web = new WebServer(settings, settings.get(ProcessSettings.WEB_PORT), sockets);
    engine.register("Web", web);
    return listen(loops, ProcessSettings.WEB_PORT, servesPage() ? 0 : name.number(), web::accept);
  }

  private Endpoint listenAsProxy(EventLoopGroup loops, int webPort) throws IOException {
    int port = listen(loops, ProcessSettings.PROXY_PORT, name.number() - 1, proxyDoor::admit);
    return Endpoint.newBuilder()
        .setHost(advertisedHost(ProcessSettings.PROXY_HOST))
        .setPort(port)
        .setWebPort(webPort)
        .setQuicPort(listenToQuic(loops, ProcessSettings.PROXY_PORT, proxyDoor))
        .setClassicPort(
            listenToClassic(
                loops, ClassicSettings.PROXY_PORT, ClassicGateway::adaptProxy, proxyDoor))
        .build();
  }

  /** Returns the UDP port that was bound, or 0 if QUIC is off. */
  private int listenToQuic(EventLoopGroup loops, Setting<Integer> firstPort, Door door)
      throws IOException {
    InetSocketAddress address =
        new InetSocketAddress(
            ProcessSettings.bindAddress(settings), port(firstPort, name.number() - 1));
    return TransportSettings.usesQuic(settings)
        ? QuicListener.listen(
            (EventLoop) loops.iterator().next(), address, settings, encryption, door::admit)
        : 0;
  }

  /** Returns the port that was bound, or 0 if the classic protocol is off. */
  private int listenToClassic(
      EventLoopGroup loops,
      Setting<Integer> firstPort,
      BiFunction<ClassicGateway, Channel, Channel> adapt,
      Door door)
      throws IOException {
    if (settings.get(ClassicSettings.LOGIN_PORT) == 0) {
      return 0;
    }
    ClassicGateway gateway =
        new ClassicGateway(
            settings, ProcessSettings.address(settings, ClassicSettings.BIND_ADDRESS), clock);
    return listen(
        loops,
        ClassicSettings.BIND_ADDRESS,
        firstPort,
        name.number() - 1,
        channel -> door.admit(adapt.apply(gateway, channel)));
  }

  /** A cluster's process that listens on one address may be on another host than the rest. */
  private String advertisedHost(Setting<String> key) {
    String named = settings.get(key);
    InetAddress bound = ProcessSettings.bindAddress(settings);
    boolean ownAddress =
        name.isInCluster() && !bound.isAnyLocalAddress() && !bound.isLoopbackAddress();
    return named.isEmpty() && ownAddress ? bound.getHostAddress() : named;
  }

  /** Returns the port that was bound. */
  private int listen(
      EventLoopGroup loops, Setting<Integer> firstPort, int offset, Consumer<Channel> onAccept)
      throws IOException {
    return listen(
        loops, ProcessSettings.BIND_ADDRESS, firstPort, offset, encryption.secure(onAccept));
  }

  private int listen(
      EventLoopGroup loops,
      Setting<String> host,
      Setting<Integer> firstPort,
      int offset,
      Consumer<Channel> onAccept)
      throws IOException {
    InetSocketAddress address =
        new InetSocketAddress(ProcessSettings.address(settings, host), port(firstPort, offset));
    try {
      return ((InetSocketAddress) listener.listen(loops, address, onAccept).localAddress())
          .getPort();
    } catch (IOException e) {
      throw new IOException(
          e.getMessage() + " (see " + firstPort.key() + " and " + host.key() + ")", e);
    }
  }

  /** Numbered processes take the ports after the first. Zero, for any free port, stays zero. */
  private int port(Setting<Integer> firstPort, int offset) {
    int first = settings.get(firstPort);
    return first == 0 ? 0 : first + offset;
  }

  private int proxyThreads() {
    int threads = settings.get(ProcessSettings.PROXY_THREADS);
    return threads == 0 ? Runtime.getRuntime().availableProcessors() : threads;
  }

  private EventLoopGroup newLoops(String threadName, int threads) {
    EventLoopGroup loops = Sockets.newEventLoops(threadName, threads);
    engine.watch(threadName, loops);
    return loops;
  }

  private List<RoleContext> contexts(Kind role, EventLoopGroup loops) {
    List<RoleContext> contexts = new ArrayList<>();
    for (EventExecutor executor : loops) {
      Loop loop = new NettyLoop((EventLoop) executor);
      contexts.add(
          new RoleContext(
              name.roleName(role),
              loop,
              clock,
              new SecureRandom(),
              broker.connect(loop),
              store,
              settings,
              requests));
    }
    return contexts;
  }

  private void add(String plugin, Role role) {
    roles.add(role);
    engine.registerPlugin(plugin, role.mbean());
  }

  private static WorldSource loadWorld(Settings settings) {
    Path folder = ProcessSettings.worldFolder(settings);
    return new WorldScript(
        new JythonHost(),
        folder,
        settings.get(ProcessSettings.WORLD_FILE),
        Executors.newSingleThreadExecutor(work -> new Thread(work, "reload")));
  }

  private static <T> Future<T> inBackground(String threadName, Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task, threadName).start();
    return task;
  }
}
