package multiverse.simulation.harness;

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
import multiverse.app.simulation.SimCluster;
import multiverse.app.simulation.SimProcess;
import multiverse.cluster.messages.Census;
import multiverse.game.instances.Reloading;
import multiverse.game.instances.WorldSource;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.CommandReply;
import multiverse.roles.world.WorldManager;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.script.JythonHost;
import multiverse.scripting.jython.WorldScript;
import multiverse.settings.Settings;

/**
 * A simulated cluster of two proxies and two world managers, which meet at x = 0. Each role loads
 * the script for itself, as in a process of its own.
 */
public final class ScriptedWorld implements AutoCloseable {
  static final JythonHost HOST = new JythonHost();

  /** Classes load during the first hooks, which a short limit would take for overruns. */
  public static final Settings PATIENT =
      Settings.DEFAULTS.with(RoleSettings.HOOK_TIME_LIMIT_MS.key(), "20", "the test");

  public static final String SPAWN = "world.marker('spawn', (10, 0))\n";

  public final SimWorld sim;

  private final Path folder;

  public ScriptedWorld(Path folder, String script) {
    this(folder, script, PATIENT, 1);
  }

  public ScriptedWorld(Path folder, String script, Settings settings, long seed) {
    this(write(folder, script), () -> load(folder), settings, seed);
  }

  public ScriptedWorld(Path folder, Supplier<WorldSource> sources, Settings settings, long seed) {
    this.folder = folder;
    sim = new SimWorld(seed, sources, settings, 1_800_000_000_000L).start(2, 2);
  }

  public static WorldSource load(Path folder) {
    return new WorldScript(HOST, folder, "", Runnable::run);
  }

  /** Returns the folder. */
  public static Path write(Path folder, String script) {
    try {
      Files.writeString(folder.resolve(WorldScript.FILE), script);
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public SimClient login() {
    return login(sim.client());
  }

  public SimClient login(SimClient client) {
    client.login();
    sim.runUntil(client::isPlaying);
    sim.run(500);
    return client;
  }

  public void logout(SimClient client) {
    client.logout();
    sim.runUntil(() -> !sim.truth().containsKey(client.oid()));
    sim.run(300);
  }

  /** The reply to a command that must succeed. Its effects have then had time to show. */
  public String run(SimClient client, String command) {
    CommandReply reply = client.ask(command);
    assertThat(reply.getOk()).as("%s: %s", command, reply.getText()).isTrue();
    sim.run(500);
    return reply.getText();
  }

  public String declined(SimClient client, String command) {
    CommandReply reply = client.ask(command);
    assertThat(reply.getOk()).as("%s: %s", command, reply.getText()).isFalse();
    return reply.getText();
  }

  public void moveTo(SimClient client, int x, int z) {
    run(client, "/setloc " + x * 1000 + " 0 " + z * 1000);
  }

  public Reloading.Result reload(String script) {
    write(folder, script);
    SimProcess operator = new SimProcess(sim.time);
    CompletableFuture<Reloading.Result> result =
        Reloading.start(
            operator,
            sim.bus.connect(operator),
            sim.random.nextLong(),
            () -> scriptRoles().map(SimCluster.Node::name).collect(Collectors.toSet()));
    sim.runUntil(result::isDone);
    return result.join();
  }

  /** Ends every process, so that only the store remains, and starts new ones. */
  public void restart(SimClient... clients) {
    Stream.of(clients).forEach(client -> client.resumes = false);
    List<SimCluster.Node<?>> nodes = new ArrayList<>(sim.proxies);
    scriptRoles().forEach(nodes::add);
    nodes.removeIf(node -> node.process().isDead());
    for (SimCluster.Node<?> node : nodes) {
      CompletableFuture<Void> stopped = node.role().stop();
      sim.runUntil(stopped::isDone);
      node.process().kill();
    }
    sim.start(2, 2).run(1000);
  }

  public SimCluster.Node<WorldManager> ownerOf(long oid) {
    return sim.ownerOf(oid).orElseThrow();
  }

  public List<Census.Entry> withTemplate(String template) {
    return sim.truth().values().stream()
        .filter(entry -> entry.getAppearance().getTemplate().equals(template))
        .toList();
  }

  public long instanceOf(SimClient client) {
    return sim.truth().get(client.oid()).getInstance();
  }

  /** By hook, over all world managers. */
  public Map<String, Long> faults() {
    Map<String, Long> faults = new TreeMap<>();
    sim.managers.forEach(
        node ->
            node.role()
                .mbean()
                .getHookFaultsByHook()
                .forEach((hook, count) -> faults.merge(hook, count, Long::sum)));
    return faults;
  }

  public long sum(ToLongFunction<WorldManagerMXBean> figure) {
    return sim.managers.stream().mapToLong(node -> figure.applyAsLong(node.role().mbean())).sum();
  }

  public void assertViewIsRight(SimClient client) {
    long instance = instanceOf(client);
    client.view.assertMatches(
        Maps.filterValues(
            sim.truth(), entry -> entry.getInstance() == instance && client.maySee(entry)),
        client.position(),
        100,
        sim.time.nowMs());
  }

  @Override
  public void close() throws SQLException {
    sim.close();
  }

  private Stream<SimCluster.Node<?>> scriptRoles() {
    return Stream.of(sim.socials, sim.mobRoles, sim.managers)
        .<SimCluster.Node<?>>flatMap(List::stream)
        .filter(node -> !node.process().isDead());
  }
}
