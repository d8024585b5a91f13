package multiverse.app.process;

import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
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
import multiverse.edge.transport.NettyLoop;
import multiverse.edge.transport.TcpListener;
import multiverse.game.instances.WorldSource;
import multiverse.logging.Logs;
import multiverse.ops.metrics.Engine;
import multiverse.platform.bus.Broker;
import multiverse.platform.bus.Bus;
import multiverse.platform.bus.MemoryBus;
import multiverse.platform.bus.NatsBus;
import multiverse.platform.role.RequestWatch;
import multiverse.platform.role.Role;
import multiverse.platform.role.RoleSettings;
import multiverse.platform.role.Trust;
import multiverse.script.JythonHost;
import multiverse.scripting.jython.WorldScript;
import multiverse.settings.Settings;
import multiverse.store.Database;
import multiverse.store.Databases;
import multiverse.store.SqlStore;
import multiverse.time.SyncedClock;
import multiverse.tracing.Tracing;
import org.slf4j.LoggerFactory;

/** Puts a process together, in the order in which its parts need each other. */
final class Assembly {
  private final Listeners listeners;
  private final RoleContexts contexts;
  private final Tracing tracing;
  private final ProcessHealth health;
  private final Administration administration;
  private final ProcessRoles roles;

  /** The slow parts, which are Jython, Flyway and Netty, start side by side. */
  Assembly(ProcessName name, Settings settings, Supplier<Phase> phase)
      throws IOException, InterruptedException, ExecutionException {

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

    SyncedClock clock = new SyncedClock();
    TcpListener tcp = new TcpListener();
    Engine engine = new Engine(name.text(), settings.get(RoleSettings.WORLD_NAME), clock, tcp);
    Trust trust = HostTrust.establish(name, settings);
    listeners = new Listeners(name, settings, clock, tcp, engine, trust);

    Broker broker = name.isInCluster() ? NatsBus.open(name.text(), settings) : new MemoryBus();
    NettyLoop housekeeping = new NettyLoop(engine.newLoop("chores"));
    Bus bus = broker.connect(housekeeping);
    MemberView memberView =
        CompletableFuture.supplyAsync(() -> MemberView.listeningTo(bus), housekeeping).get();
    if (name.isInCluster()) {
      joinCluster(
          name, memberView, new ClockSync(housekeeping, bus, clock, new SecureRandom().nextLong()));
    }
    tracing = Tracing.to(settings.get(ProcessSettings.OTLP_ENDPOINT), name.text());
    SqlStore store = new SqlStore(database.get());
    contexts =
        new RoleContexts(name, settings, clock, broker, store, new RequestWatch(tracing), trust);

    health = new ProcessHealth(name, broker, store, memberView);
    administration = new Administration(contexts, engine, housekeeping, memberView);
    administration.listen(listeners, () -> health.trouble(phase.get()));
    roles = new ProcessRoles(contexts, engine, listeners, world);
  }

  CompletableFuture<Void> start() {
    CompletableFuture<Void> started = roles.start();
    administration.takeCommands(roles.list());
    return started;
  }

  Administration administration() {
    return administration;
  }

  /** In the order of stopping. */
  List<Role> roles() {
    return roles.list();
  }

  String describe() {
    return health.describe(listeners.loginPort(), administration.describePorts());
  }

  /** Waits for the store and the bus to take what the roles left with them. */
  void close() {
    contexts.store().close();
    contexts.broker().close();
    tracing.close();
  }

  private static void joinCluster(ProcessName name, MemberView memberView, ClockSync clockSync)
      throws IOException, InterruptedException, ExecutionException {
    Future<Void> synced = clockSync.start();
    Thread.sleep(MemberView.LISTENING_TIME.toMillis());
    if (memberView.members().containsKey(name.text())) {
      throw new IOException("the cluster already has a process called " + name);
    }
    synced.get();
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
