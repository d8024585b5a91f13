package multiverse.app.process;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import multiverse.app.process.ProcessName.Kind;
import multiverse.cluster.admin.AdminCommandHandler;
import multiverse.cluster.admin.AdminCommandSender;
import multiverse.cluster.admin.AdminCommandTarget;
import multiverse.cluster.membership.MemberView;
import multiverse.edge.transport.NettyLoop;
import multiverse.game.accounts.AccountSettings;
import multiverse.game.accounts.TrustCheck;
import multiverse.metrics.MBeans;
import multiverse.metrics.MetricsServer;
import multiverse.ops.console.Commands;
import multiverse.ops.console.Console;
import multiverse.ops.console.ConsoleSettings;
import multiverse.ops.console.Moderation;
import multiverse.ops.console.Operations;
import multiverse.ops.console.Operator;
import multiverse.ops.console.RemoteJmx;
import multiverse.ops.console.Reply;
import multiverse.ops.metrics.Engine;
import multiverse.platform.bus.Bus;
import multiverse.platform.role.Role;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.Folders;
import multiverse.settings.Settings;
import org.jspecify.annotations.Nullable;

/** Builds an operator's ways into a process: commands on the bus, the console, JMX and metrics. */
final class Administration {
  final Reloader reloader;

  private final RoleContexts contexts;
  private final ProcessName name;
  private final Settings settings;
  private final Engine engine;
  private final NettyLoop loop;
  private final Commands commands;
  private final List<String> portDescriptions = new ArrayList<>();

  /** For the console and the page's address, in a process that has them. */
  private final @Nullable TrustCheck localTrust;

  private volatile boolean toldToDrain;

  Administration(RoleContexts contexts, Engine engine, NettyLoop loop, MemberView memberView) {
    this.contexts = contexts;
    this.engine = engine;
    this.loop = loop;
    name = contexts.name();
    settings = contexts.settings();
    Bus bus = contexts.broker().connect(loop);
    reloader = new Reloader(loop, bus, memberView);
    AdminCommandSender sender =
        new AdminCommandSender(loop, bus, new SecureRandom(), () -> live(memberView));
    commands =
        new Commands(
            new Operations(sender, this::reload),
            new Moderation(sender, contexts.store(), contexts.clock()));
    localTrust =
        name.runs(Kind.LOGIN) ? new TrustCheck(contexts.on(Kind.LOGIN, loop.eventLoop())) : null;
    loop.execute(() -> loop.every(1000, engine::sampleCpu));
    MBeans.register("type=Engine", engine);
    MBeans.register("type=Bus", contexts.broker());
    MBeans.register("type=Store", contexts.store());
    MBeans.register("type=Requests", contexts.requests());
    MBeans.register("type=Scripts", reloader);
    MBeans.register("type=Operator", new Operator(commands));
  }

  /** Binds the operators' ports. {@code trouble} gives the answer of {@code /health}. */
  void listen(Listeners listeners, Supplier<Optional<String>> trouble) throws IOException {
    if (name.kind() == Kind.MASTER) {
      portDescriptions.add(
          "checking passwords on port " + settings.get(AccountSettings.MASTER_PORT));
    }
    MetricsServer metrics = new MetricsServer(name.text(), trouble);
    listeners.listenToPrometheus(loop.eventLoop(), metrics);
    portDescriptions.add("metrics on port " + metrics.getPort());
    if (localTrust != null && settings.get(ConsoleSettings.PORT) != 0) {
      int port = listeners.listenAsConsole(loop.eventLoop(), newConsole(localTrust));
      portDescriptions.add("console on port " + port);
    }
    if (settings.get(ConsoleSettings.JMX)) {
      int port = listeners.portOfProcess(ConsoleSettings.JMX_PORT);
      serveJmx(port);
      portDescriptions.add("JMX on port " + port);
    }
  }

  List<String> describePorts() {
    return portDescriptions;
  }

  /**
   * Where a browser on this host finds the page, if this process serves it. A generated key that is
   * needed goes in the fragment, which browsers do not send. One that the operator chose is never
   * shown.
   */
  Optional<String> pageAddress() {
    TrustCheck check = localTrust;
    if (check == null || !name.servesPage()) {
      return Optional.empty();
    }
    if (settings.isSet(RoleSettings.BOT_KEY)) {
      return Optional.of(ProcessSettings.pageAddress(settings));
    }
    String withKey = "#key=" + URLEncoder.encode(contexts.trust().botKey(), StandardCharsets.UTF_8);
    CompletableFuture<String> fragment = new CompletableFuture<>();
    loop.execute(
        () ->
            check.checkLoopback(
                () -> fragment.complete(""), refusal -> fragment.complete(withKey)));
    return Optional.of(ProcessSettings.pageAddress(settings) + fragment.join());
  }

  /** Also answers load tests' requests for the process's figures. */
  void takeCommands(List<Role> roles) {
    Bus bus = contexts.broker().connect(loop);
    FiguresSource figures =
        new FiguresSource(engine, contexts.broker(), contexts.store(), contexts.requests(), roles);
    loop.execute(() -> figures.answerOn(bus));
    List<AdminCommandTarget> targets = new ArrayList<>();
    targets.add(new ProcessCommands(name, roles, () -> toldToDrain = true));
    for (Role role : roles) {
      if (role instanceof AdminCommandTarget target) {
        targets.add(target);
      }
    }
    new AdminCommandHandler(name.text(), loop, bus, contexts.clock(), targets).open();
  }

  boolean isToldToDrain() {
    return toldToDrain;
  }

  private Console newConsole(TrustCheck trust) {
    Console console =
        new Console(
            settings,
            ProcessSettings.address(settings, ConsoleSettings.ADDRESS),
            commands,
            contexts.trust().botKey(),
            (onTrusted, onRefusal) -> trust.checkLoopback(onTrusted, refusal -> onRefusal.run()));
    MBeans.register("type=Console", console);
    return console;
  }

  private void serveJmx(int port) throws IOException {
    InetAddress address = ProcessSettings.address(settings, ConsoleSettings.JMX_ADDRESS);
    String hostname = settings.get(ConsoleSettings.JMX_HOSTNAME);
    MBeans.register(
        "type=RemoteJmx",
        new RemoteJmx(
            new InetSocketAddress(address, port),
            hostname.isEmpty() && !address.isAnyLocalAddress()
                ? address.getHostAddress()
                : hostname,
            settings.isSet(ConsoleSettings.JMX_PASSWORD)
                ? settings.get(ConsoleSettings.JMX_PASSWORD)
                : PrivateFiles.keptSecret(Folders.var().resolve("jmx.password"))));
  }

  private Set<String> live(MemberView memberView) {
    Set<String> processes =
        new HashSet<>(name.isInCluster() ? memberView.members().keySet() : Set.of());
    processes.add(name.text());
    return processes;
  }

  private CompletableFuture<Reply> reload() {
    return reloader
        .start()
        .thenApply(result -> result.ok() ? Reply.of(result.text()) : Reply.error(result.text()));
  }
}
