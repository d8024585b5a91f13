package multiverse.app.check;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import multiverse.app.simulation.ClientView;
import multiverse.app.simulation.SimCluster;
import multiverse.app.simulation.SimPlayer;
import multiverse.game.accounts.Token;
import multiverse.game.accounts.TokenKey;
import multiverse.game.economy.Audit;
import multiverse.game.instances.WorldSource;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.Settings;

/**
 * The world of one test, with an empty database. It has two world managers, so that a rule which
 * works only within one process fails. {@code multiverse_check.py} calls its public methods.
 */
public final class TestCluster implements AutoCloseable {
  /** 08:00 UTC on 15 January 2027. */
  private static final long START_MS = 1_800_000_000_000L;

  private static final long MAX_WAIT_MS = 60_000;
  private static final long TOKEN_LIFETIME_MS = 3_600_000;

  private final SimCluster sim;
  private final Settings settings;
  private final TestLog log;
  private final EntityProbe probe;

  TestCluster(WorldSource world, Settings settings, long seed, TestLog log) {
    this.settings = settings;
    this.log = log;
    sim = new SimCluster(seed, () -> world, settings, START_MS);
    probe = new EntityProbe(sim);
  }

  public long nowMs() {
    return sim.time.nowMs();
  }

  public void advance(long durationMs) {
    sim.run(durationMs);
  }

  /** True once a hook or a behaviour has failed, after which the test need not go on. */
  public boolean hasFault() {
    return !log.errors().isEmpty();
  }

  public EntityProbe probe() {
    return probe;
  }

  public SimPlayer newClient(ClientView view) {
    SimPlayer client = new SimPlayer(sim, 0, view);
    client.resumes = false;
    return client;
  }

  /** What the master would give that account for its password. */
  public String token(String account, boolean operator) {
    byte[] key = new TokenKey(settings).findOrStore(sim.store.db(), TokenKey.draw(sim.random));
    String world = settings.get(RoleSettings.WORLD_NAME);
    return new Token(account, world, operator, nowMs() + TOKEN_LIFETIME_MS, 0L, null).sign(key);
  }

  /** Kills the world manager that has the entity, and starts another. */
  public void crashOwnerOf(long oid) {
    await("an owner of the entity", () -> sim.ownerOf(oid).isPresent());
    sim.ownerOf(oid).orElseThrow().process().kill();
    sim.addManager();
  }

  /** Stops every role as the launcher would, and starts new ones after that time. */
  public void restart(long downMs) {
    for (SimCluster.Node<?> node : liveNodes()) {
      CompletableFuture<Void> stopped = node.role().stop();
      await("the stop of " + node.name(), stopped::isDone);
      node.process().kill();
    }
    sim.run(downMs);
    start();
  }

  @Override
  public void close() throws SQLException {
    sim.close();
  }

  void start() {
    sim.addSocial();
    sim.start(1, 2).run(1000);
  }

  List<String> ledgerFaults() {
    return Audit.of(sim.store.db()).faults();
  }

  /** In the order of stopping. */
  private List<SimCluster.Node<?>> liveNodes() {
    return Stream.of(List.of(sim.login), sim.proxies, sim.socials, sim.mobRoles, sim.managers)
        .<SimCluster.Node<?>>flatMap(List::stream)
        .filter(node -> !node.process().isDead())
        .toList();
  }

  private void await(String what, BooleanSupplier done) {
    long deadlineMs = nowMs() + MAX_WAIT_MS;
    while (!done.getAsBoolean()) {
      if (nowMs() > deadlineMs) {
        throw new IllegalStateException("waited in vain for " + what);
      }
      sim.run(10);
    }
  }
}
