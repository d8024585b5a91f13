package multiverse.process;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import multiverse.accounts.TrustCheck;
import multiverse.bus.Broker;
import multiverse.console.Commands;
import multiverse.console.Console;
import multiverse.console.ConsoleSettings;
import multiverse.console.Operations;
import multiverse.console.Operator;
import multiverse.console.RemoteJmx;
import multiverse.console.Reply;
import multiverse.metrics.MBeans;
import multiverse.orders.OrderDesk;
import multiverse.orders.OrderTaker;
import multiverse.orders.Orders;
import multiverse.runtime.Loop;
import multiverse.runtime.Role;
import multiverse.settings.Folders;
import multiverse.settings.Settings;
import multiverse.time.Clock;

/** Builds an operator's ways into a process: orders on the bus, the console and JMX. */
final class Administration {
  private final ProcessName name;
  private final Settings settings;
  private final Loop loop;
  private final Broker broker;
  private final Commands commands;
  private volatile boolean toldToDrain;

  Administration(
      ProcessName name, Settings settings, Loop loop, Broker broker, Roll roll, Reloader reloader) {
    this.name = name;
    this.settings = settings;
    this.loop = loop;
    this.broker = broker;
    Orders orders = new Orders(loop, broker.connect(loop), new SecureRandom(), () -> live(roll));
    commands = new Commands(new Operations(orders, () -> reload(reloader)));
    MBeans.register("type=Operator", new Operator(commands));
  }

  void takeOrders(List<Role> roles, Clock clock) {
    List<OrderTaker> takers = new ArrayList<>();
    takers.add(new ProcessOrders(name, roles, () -> toldToDrain = true));
    for (Role role : roles) {
      if (role instanceof OrderTaker taker) {
        takers.add(taker);
      }
    }
    new OrderDesk(name.text(), loop, broker.connect(loop), clock, takers).open();
  }

  boolean isToldToDrain() {
    return toldToDrain;
  }

  /** The check must answer on this process's loop for chores. */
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

  private Set<String> live(Roll roll) {
    Set<String> processes = new HashSet<>(name.isInCluster() ? roll.members().keySet() : Set.of());
    processes.add(name.text());
    return processes;
  }

  private static CompletableFuture<Reply> reload(Reloader reloader) {
    return reloader
        .start()
        .thenApply(result -> result.ok() ? Reply.of(result.text()) : Reply.error(result.text()));
  }
}
