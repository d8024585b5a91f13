package multiverse.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import multiverse.messages.Census;
import multiverse.places.Reloading;
import multiverse.places.WorldSource;
import multiverse.protocol.CommandReply;
import multiverse.runtime.RoleSettings;
import multiverse.script.JythonHost;
import multiverse.settings.Settings;
import multiverse.world.WorldManager;
import multiverse.world.WorldManagerMXBean;
import multiverse.worldscript.WorldScript;

/**
 * A simulated cluster of two proxies and two world managers, which meet at x = 0. Each role loads
 * the script for itself, as in a process of its own.
 */
final class ScriptedWorld implements AutoCloseable {
  static final JythonHost HOST = new JythonHost();

  /** Classes load during the first hooks, which a short limit would take for overruns. */
  static final Settings PATIENT =
      Settings.DEFAULTS.with(RoleSettings.HOOK_TIME_LIMIT_MS.key(), "20", "the test");

  static final String SPAWN = "world.marker('spawn', (10, 0))\n";

  final SimWorld sim;

  private final Path folder;

  ScriptedWorld(Path folder, String script) {
    this(folder, script, PATIENT, 1);
  }

  ScriptedWorld(Path folder, String script, Settings settings, long seed) {
    this(write(folder, script), () -> load(folder), settings, seed);
  }

  ScriptedWorld(Path folder, Supplier<WorldSource> sources, Settings settings, long seed) {
    this.folder = folder;
    sim = new SimWorld(seed, sources, settings, 1_800_000_000_000L).start(2, 2);
  }

  static WorldSource load(Path folder) {
    return new WorldScript(HOST, folder, "", Runnable::run);
  }

  /** Returns the folder. */
  static Path write(Path folder, String script) {
    try {
      Files.writeString(folder.resolve(WorldScript.FILE), script);
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  SimClient login() {
    return login(sim.client());
  }

  SimClient login(SimClient client) {
    client.login();
    sim.runUntil(client::isPlaying);
    sim.run(500);
    return client;
  }

  void logout(SimClient client) {
    client.logout();
    sim.runUntil(() -> !sim.truth().containsKey(client.oid()));
    sim.run(300);
  }

  /** The reply to a command that must succeed. Its effects have then had time to show. */
  String run(SimClient client, String command) {
    CommandReply reply = client.ask(command);
    assertThat(reply.getOk()).as("%s: %s", command, reply.getText()).isTrue();
    sim.run(500);
    return reply.getText();
  }

  String declined(SimClient client, String command) {
    CommandReply reply = client.ask(command);
    assertThat(reply.getOk()).as("%s: %s", command, reply.getText()).isFalse();
    return reply.getText();
  }

  void moveTo(SimClient client, int x, int z) {
    run(client, "/setloc " + x * 1000 + " 0 " + z * 1000);
  }

  Reloading.Result reload(String script) {
    write(folder, script);
    SimProcess operator = new SimProcess(sim.time);
    CompletableFuture<Reloading.Result> result =
        Reloading.start(
            operator,
            sim.bus.connect(operator),
            sim.random.nextLong(),
            () -> scriptRoles().map(SimWorld.Node::name).collect(Collectors.toSet()));
    sim.runUntil(result::isDone);
    return result.join();
  }

  /** Ends every process, so that only the store remains, and starts new ones. */
  void restart(SimClient... clients) {
    Stream.of(clients).forEach(client -> client.resumes = false);
    List<SimWorld.Node<?>> nodes = new ArrayList<>(sim.proxies);
    scriptRoles().forEach(nodes::add);
    nodes.removeIf(node -> node.process().isDead());
    for (SimWorld.Node<?> node : nodes) {
      CompletableFuture<Void> stopped = node.role().stop();
      sim.runUntil(stopped::isDone);
      node.process().kill();
    }
    sim.start(2, 2).run(1000);
  }

  SimWorld.Node<WorldManager> ownerOf(long oid) {
    return sim.managers.stream()
        .filter(node -> !node.process().isDead())
        .filter(
            node ->
                node.role().owned().stream()
                    .anyMatch(entry -> entry.getAppearance().getOid() == oid))
        .findAny()
        .orElseThrow();
  }

  List<Census.Entry> withTemplate(String template) {
    return sim.truth().values().stream()
        .filter(entry -> entry.getAppearance().getTemplate().equals(template))
        .toList();
  }

  long instanceOf(SimClient client) {
    return sim.truth().get(client.oid()).getInstance();
  }

  /** By hook, over all world managers. */
  Map<String, Long> faults() {
    Map<String, Long> faults = new TreeMap<>();
    sim.managers.forEach(
        node ->
            node.role()
                .mbean()
                .getHookFaultsByHook()
                .forEach((hook, count) -> faults.merge(hook, count, Long::sum)));
    return faults;
  }

  long sum(ToLongFunction<WorldManagerMXBean> figure) {
    return sim.managers.stream().mapToLong(node -> figure.applyAsLong(node.role().mbean())).sum();
  }

  void assertViewIsRight(SimClient client) {
    long instance = instanceOf(client);
    client.view.assertMatches(
        Maps.filterValues(sim.truth(), entry -> entry.getInstance() == instance),
        client.position(),
        100,
        sim.time.nowMs());
  }

  @Override
  public void close() throws SQLException {
    sim.close();
  }

  private Stream<SimWorld.Node<?>> scriptRoles() {
    return Stream.of(sim.socials, sim.mobRoles, sim.managers)
        .<SimWorld.Node<?>>flatMap(List::stream)
        .filter(node -> !node.process().isDead());
  }
}
