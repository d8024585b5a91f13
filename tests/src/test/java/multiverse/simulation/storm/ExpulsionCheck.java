package multiverse.simulation.storm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import multiverse.app.simulation.SimCluster;
import multiverse.app.simulation.SimProcess;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.territory.TerritoryTable;
import multiverse.platform.role.RoleSettings;
import multiverse.roles.world.WorldManager;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimWorld;

/**
 * A world manager that was given up may hold its old entities until it learns of that. This checks
 * that it is no second owner meanwhile: it writes nothing, and without its lease it runs no hooks.
 */
final class ExpulsionCheck {
  private static final long LEASE_MS = Settings.DEFAULTS.get(RoleSettings.LEASE_MS);

  private record Seen(long reachableMs, long hooks) {}

  private final SimWorld world;
  private final Map<String, Seen> seen = new HashMap<>();

  ExpulsionCheck(SimWorld world) {
    this.world = world;
    world.store.onWrite = this::checkWrite;
  }

  void checkHooks() {
    long nowMs = world.time.nowMs();
    for (SimCluster.Node<WorldManager> manager : world.managers) {
      long hooks = manager.role().mbean().getHookCount();
      Seen before = seen.getOrDefault(manager.name(), new Seen(nowMs, hooks));
      boolean cutOff = manager.process().cutFromBus || world.bus.down;
      if (cutOff && nowMs - before.reachableMs > LEASE_MS + 200) {
        assertThat(hooks)
            .as("%s ran hooks without its lease", manager.name())
            .isEqualTo(before.hooks);
      }
      seen.put(manager.name(), new Seen(cutOff ? before.reachableMs : nowMs, hooks));
    }
  }

  private void checkWrite(SimProcess writer, String callName) {
    for (SimCluster.Node<WorldManager> manager : world.managers) {
      if (manager.process() == writer && !callName.equals("keep territory")) {
        assertThat(TerritoryTable.read(world.store.db()).getManagersList())
            .as("%s wrote to the database after it was given up: %s", manager.name(), callName)
            .anyMatch(id -> MemberIds.nameOf(id).equals(manager.name()));
      }
    }
  }
}
