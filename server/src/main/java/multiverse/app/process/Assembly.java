package multiverse.app.process;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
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
import java.util.function.Supplier;
import multiverse.app.process.ProcessName.Kind;
import multiverse.app.process.RunFiles.Phase;
import multiverse.cluster.membership.MemberView;
import multiverse.cluster.messages.Endpoint;
import multiverse.cluster.messages.Member;
import multiverse.edge.transport.NettyLoop;
import multiverse.edge.transport.TcpListener;
import multiverse.game.accounts.AccountSettings;
import multiverse.game.accounts.Hashers;
import multiverse.game.accounts.TrustCheck;
import multiverse.game.instances.WorldSource;
import multiverse.logging.Logs;
import multiverse.metrics.MetricsServer;
import multiverse.net.Sockets;
import multiverse.ops.console.ConsoleSettings;
import multiverse.ops.metrics.Engine;
import multiverse.ops.overview.OverviewFeed;
import multiverse.platform.bus.Broker;
import multiverse.platform.bus.MemoryBus;
import multiverse.platform.bus.NatsBus;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RequestWatch;
import multiverse.platform.role.Role;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.platform.role.Trust;
import multiverse.roles.login.LoginRole;
import multiverse.roles.login.MasterRole;
import multiverse.roles.mob.MobRole;
import multiverse.roles.proxy.Proxy;
import multiverse.roles.social.SocialRole;
import multiverse.roles.world.WorldManager;
import multiverse.script.JythonHost;
import multiverse.scripting.jython.WorldScript;
import multiverse.settings.Settings;
import multiverse.store.Database;
import multiverse.store.Databases;
import multiverse.store.SqlStore;
import multiverse.time.SyncedClock;
import multiverse.tracing.Tracing;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Builds a process's roles, and the threads, bus and store that they are handed. */
final class Assembly {
  private final ProcessName name;
  private final Settings settings;
  private final SyncedClock clock = new SyncedClock();
  private final List<Role> roles = new ArrayList<>();
  private final List<Runnable> portOpeners = new ArrayList<>();
  private final Listeners listeners;
  private final List<String> operatorPorts = new ArrayList<>();
  private final Engine engine;
  private final Broker broker;
  private final MemberView memberView;
  private final Reloader reloader;
  private final Administration administration;
  private final SqlStore store;
  private final Tracing tracing;
  private final RequestWatch requests;
  private final MetricsServer metrics;
  private final Trust trust;

  /** For the console and the page's address, in a process that has them. */
  private final @Nullable TrustCheck localTrust;

  private final Loop housekeeping;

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

    TcpListener tcp = new TcpListener();
    engine = new Engine(name.text(), settings.get(RoleSettings.WORLD_NAME), clock, tcp);
    trust = HostTrust.establish(name, settings);
    listeners = new Listeners(name, settings, clock, tcp, engine, trust);
    EventLoopGroup loginLoop = name.runs(Kind.LOGIN) ? newLoops("login", 1) : null;
    EventLoopGroup proxyLoops = name.runs(Kind.PROXY) ? newLoops("proxy", proxyThreads()) : null;
    if (loginLoop != null) {
      listeners.listenAsLogin(loginLoop);
    }
    EventLoopGroup webLoops = proxyLoops == null ? loginLoop : proxyLoops;
    int webPort =
        webLoops != null && (name.servesPage() || proxyLoops != null)
            ? listeners.listenToBrowsers(webLoops)
            : 0;
    Endpoint endpoint =
        proxyLoops == null
            ? Endpoint.getDefaultInstance()
            : listeners.listenAsProxy(proxyLoops, webPort);

    broker = name.isInCluster() ? NatsBus.open(name.text(), settings) : new MemoryBus();
    EventLoop housekeepingThread = newLoops("chores", 1).next();
    housekeeping = new NettyLoop(housekeepingThread);
    memberView = MemberView.listeningTo(broker.connect(housekeeping));
    if (name.isInCluster()) {
      joinCluster();
    }
    housekeeping.every(1000, engine::sampleCpu);
    engine.register("Engine", engine);
    engine.register("Bus", broker);
    reloader = new Reloader(housekeeping, broker.connect(housekeeping), memberView);
    engine.register("Scripts", reloader);
    administration = new Administration(name, settings, housekeeping, broker, memberView, reloader);

    tracing = Tracing.to(settings.get(ProcessSettings.OTLP_ENDPOINT), name.text());
    requests = new RequestWatch(tracing);
    engine.register("Requests", requests);
    store = new SqlStore(database.get());
    engine.register("Store", store);
    localTrust = name.runs(Kind.LOGIN) ? new TrustCheck(context(Kind.LOGIN, housekeeping)) : null;
    listenToOperators(housekeepingThread);
    metrics =
        new MetricsServer(
            name.text(),
            () ->
                phase.get() == Phase.RUNNING
                    ? troubles().stream().findFirst()
                    : Optional.of(phase.get().name().toLowerCase(Locale.ROOT)));
    listeners.listenToPrometheus(housekeepingThread, metrics);
    FiguresSource figures = new FiguresSource(engine, broker, store, requests, roles);
    portOpeners.add(
        () -> housekeeping.execute(() -> figures.answerOn(broker.connect(housekeeping))));

    if (loginLoop != null) {
      addLogin(loginLoop, name.servesPage() ? webPort : 0);
    } else if (name.kind() == Kind.MASTER) {
      addMaster(newLoops("master", 1));
    }
    if (name.servesPage()) {
      OverviewFeed feed = new OverviewFeed(contexts(Kind.LOGIN, newLoops("overview", 1)).get(0));
      engine.register("Overview", feed);
      portOpeners.add(() -> listeners.overviewBinding.open(List.of(feed)));
    }
    if (proxyLoops != null) {
      Proxy proxy = new Proxy(contexts(Kind.PROXY, proxyLoops), endpoint);
      add("Proxy", proxy);
      portOpeners.add(() -> listeners.proxyBinding.open(proxy.shards()));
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
    portOpeners.forEach(Runnable::run);
    administration.takeCommands(roles, clock);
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
    Map<String, Member> members = memberView.members();
    List<String> parts = new ArrayList<>();
    for (Kind kind : ProcessName.ROLES) {
      Member member = name.runs(kind) ? members.get(name.roleName(kind)) : null;
      if (member != null) {
        parts.add(
            MemberView.describe(member)
                + (kind == Kind.LOGIN ? " on port " + listeners.loginPort() : ""));
      }
    }
    if (name.kind() == Kind.MASTER) {
      parts.add("checking passwords on port " + settings.get(AccountSettings.MASTER_PORT));
    }
    parts.add("metrics on port " + metrics.getPort());
    parts.addAll(operatorPorts);
    parts.addAll(troubles());
    return (store.isAvailable() ? "" : RunFiles.UNHEALTHY) + String.join(", ", parts);
  }

  /**
   * Where a browser on this host finds the page, if this process serves it. A key that is needed
   * goes in the fragment, which browsers do not send.
   */
  Optional<String> pageAddress() {
    TrustCheck check = localTrust;
    if (check == null || !name.servesPage()) {
      return Optional.empty();
    }
    CompletableFuture<String> fragment = new CompletableFuture<>();
    housekeeping.execute(
        () ->
            check.checkLoopback(
                () -> fragment.complete(""),
                refusal ->
                    fragment.complete(
                        "#key=" + URLEncoder.encode(trust.botKey(), StandardCharsets.UTF_8))));
    return Optional.of(ProcessSettings.pageAddress(settings) + fragment.join());
  }

  private List<String> troubles() {
    List<String> troubles = new ArrayList<>();
    if (!broker.isConnected()) {
      troubles.add("cannot reach the bus");
    } else {
      Set<String> heard = memberView.members().keySet();
      ProcessName.ROLES.stream()
          .filter(name::runs)
          .map(name::roleName)
          .filter(role -> !heard.contains(role))
          .forEach(role -> troubles.add("the heartbeat of " + role + " is missing"));
    }
    store.trouble().ifPresent(troubles::add);
    return troubles;
  }

  /** Waits for the store and the bus to take what the roles left with them. */
  void close() {
    store.close();
    broker.close();
    tracing.close();
  }

  private void joinCluster() throws IOException, InterruptedException, ExecutionException {
    Future<Void> synced =
        new ClockSync(
                housekeeping, broker.connect(housekeeping), clock, new SecureRandom().nextLong())
            .start();
    Thread.sleep(MemberView.LISTENING_TIME.toMillis());
    if (memberView.members().containsKey(name.text())) {
      throw new IOException("the cluster already has a process called " + name);
    }
    synced.get();
  }

  private void listenToOperators(EventLoop loop) throws IOException {
    if (localTrust != null && settings.get(ConsoleSettings.PORT) != 0) {
      int port =
          listeners.listenAsConsole(loop, administration.newConsole(trust.botKey(), localTrust));
      operatorPorts.add("console on port " + port);
    }
    if (settings.get(ConsoleSettings.JMX)) {
      int port = listeners.portOfProcess(ConsoleSettings.JMX_PORT);
      administration.serveJmx(port);
      operatorPorts.add("JMX on port " + port);
    }
  }

  private void addLogin(EventLoopGroup loop, int webPort) {
    Endpoint advertised = listeners.loginEndpoint(webPort);
    LoginRole login =
        new LoginRole(contexts(Kind.LOGIN, loop).get(0), Hashers.pool(settings), advertised);
    add("Login", login);
    engine.registerPlugin("Master", login.masterMbean());
    portOpeners.add(() -> listeners.loginBinding.open(List.of(login)));
  }

  private void addMaster(EventLoopGroup loop) throws IOException {
    MasterRole master = new MasterRole(contexts(Kind.MASTER, loop).get(0), Hashers.pool(settings));
    listeners.listenAsMaster(loop);
    add("Login", master);
    engine.registerPlugin("Master", master.masterMbean());
    portOpeners.add(() -> listeners.loginBinding.open(List.of(master)));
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
      contexts.add(context(role, new NettyLoop((EventLoop) executor)));
    }
    return contexts;
  }

  private RoleContext context(Kind role, Loop loop) {
    return new RoleContext(
        name.roleName(role),
        loop,
        clock,
        new SecureRandom(),
        broker.connect(loop),
        store,
        settings,
        requests,
        trust);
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
