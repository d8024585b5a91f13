package multiverse.process;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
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
import multiverse.settings.SettingException;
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

  Console newConsole() {
    Console console =
        new Console(settings, ProcessSettings.address(settings, ConsoleSettings.ADDRESS), commands);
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
                : generatedPassword()));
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

  /** Of processes that start together, the first to link its draft sets the password for all. */
  private static String generatedPassword() throws IOException {
    Path file = Folders.var().resolve("jmx.password");
    // A temporary file can be read only by its owner.
    Path draft = Files.createTempFile(Folders.var(), "jmx", ".new");
    try {
      Files.createLink(file, Files.writeString(draft, UUID.randomUUID() + "\n"));
    } catch (FileAlreadyExistsException e) {
      // It is kept between starts.
    } finally {
      Files.delete(draft);
    }
    String password = Files.readString(file).strip();
    if (password.isEmpty()) {
      throw new SettingException(file + " is empty: delete it to get a new password");
    }
    return password;
  }
}
