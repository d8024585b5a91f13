package multiverse.app.process;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import multiverse.cluster.admin.AdminCommandHandler;
import multiverse.cluster.admin.AdminCommandSender;
import multiverse.cluster.admin.AdminCommandTarget;
import multiverse.cluster.membership.MemberView;
import multiverse.game.accounts.TrustCheck;
import multiverse.metrics.MBeans;
import multiverse.ops.console.Commands;
import multiverse.ops.console.Console;
import multiverse.ops.console.ConsoleSettings;
import multiverse.ops.console.Operations;
import multiverse.ops.console.Operator;
import multiverse.ops.console.RemoteJmx;
import multiverse.ops.console.Reply;
import multiverse.platform.bus.Broker;
import multiverse.platform.role.Loop;
import multiverse.platform.role.Role;
import multiverse.settings.Folders;
import multiverse.settings.Settings;
import multiverse.time.Clock;

/** Builds an operator's ways into a process: commands on the bus, the console and JMX. */
final class Administration {
  private final ProcessName name;
  private final Settings settings;
  private final Loop loop;
  private final Broker broker;
  private final Commands commands;
  private volatile boolean toldToDrain;

  Administration(
      ProcessName name,
      Settings settings,
      Loop loop,
      Broker broker,
      MemberView memberView,
      Reloader reloader) {
    this.name = name;
    this.settings = settings;
    this.loop = loop;
    this.broker = broker;
    AdminCommandSender sender =
        new AdminCommandSender(
            loop, broker.connect(loop), new SecureRandom(), () -> live(memberView));
    commands = new Commands(new Operations(sender, () -> reload(reloader)));
    MBeans.register("type=Operator", new Operator(commands));
  }

  void takeCommands(List<Role> roles, Clock clock) {
    List<AdminCommandTarget> targets = new ArrayList<>();
    targets.add(new ProcessCommands(name, roles, () -> toldToDrain = true));
    for (Role role : roles) {
      if (role instanceof AdminCommandTarget target) {
        targets.add(target);
      }
    }
    new AdminCommandHandler(name.text(), loop, broker.connect(loop), clock, targets).open();
  }

  boolean isToldToDrain() {
    return toldToDrain;
  }

  /** The check must answer on this process's housekeeping loop. */
  Console newConsole(String botKey, TrustCheck trust) {
    Console console =
        new Console(
            settings,
            ProcessSettings.address(settings, ConsoleSettings.ADDRESS),
            commands,
            botKey,
            (onTrusted, onRefusal) -> trust.checkLoopback(onTrusted, refusal -> onRefusal.run()));
    MBeans.register("type=Console", console);
    return console;
  }

  void serveJmx(int port) throws IOException {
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

  private static CompletableFuture<Reply> reload(Reloader reloader) {
    return reloader
        .start()
        .thenApply(result -> result.ok() ? Reply.of(result.text()) : Reply.error(result.text()));
  }
}
