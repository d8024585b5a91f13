package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import multiverse.protocol.EntityKind;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.simulation.harness.MobFinder;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GetEntityTest {
  private static final String WORLD =
      ScriptedWorld.SPAWN
          + """
          world.template('loot', kind='object', shown_as='Bag', properties={'coins': 1})
          world.template('herb', kind='object')
          world.spawner('herbs', 'herb', at=(5, 5), respawn=3)
          @world.on_command('get')
          def get(player, text):
              other = yield world.get(int(text))
              yield 'none' if other is None else '%s %s %d %s' % (
                  other.kind, other.name, other.position[0], other.get('coins'))
          @world.on_command('drop')
          def drop(player, text):
              bag = yield world.get(world.spawn('loot', at=(-20, 0), properties={'coins': 7}))
              yield bag.oid
          @world.on_command('take')
          def take(player, text):
              yield world.entity(int(text)).despawn()
          """;

  @TempDir Path folder;

  @Test
  void aSpawnedObjectIsFoundAtOnceAndThroughFailuresUntilItIsTaken() throws Exception {
    try (ScriptedWorld world = new ScriptedWorld(folder, WORLD)) {
      SimClient player = world.login();
      long bag = Long.parseLong(world.run(player, "/drop"));
      assertThat(player.view.entity(bag).appearance().getKind()).isEqualTo(EntityKind.STRUCTURE);
      world.ownerOf(bag).process().kill();
      assertThat(world.run(player, "/get " + bag)).isEqualTo("object Bag -20 7");
      world.sim.addMobRole();
      world.sim.mobRoles.get(0).process().kill();
      world.sim.run(10_000);
      assertThat(world.run(player, "/get " + bag)).isEqualTo("object Bag -20 7");
      world.run(player, "/take " + bag);
      assertThat(world.run(player, "/get " + bag)).isEqualTo("none");

      long herb = new MobFinder(world).oid("herb");
      world.run(player, "/take " + herb);
      assertThat(player.view.oids()).containsExactly(player.oid());
      world.sim.run(3000);
      assertThat(player.view.oids()).contains(herb);
    }
  }

  @Test
  void oneWhoKeepsCrossingTheBorderIsNeverTakenForGone() throws Exception {
    try (ScriptedWorld world = new ScriptedWorld(folder, WORLD)) {
      SimClient player = world.login();
      SimClient runner = world.login();
      for (int i = 0; i < 100; i++) {
        runner.teleport(i % 2 == 0 ? -20 : 20, 0);
        world.sim.run(world.sim.random.nextInt(20));
        assertThat(player.ask("/get " + runner.oid()).getText())
            .startsWith("player " + runner.name);
        world.sim.run(200);
      }
      assertThat(world.sum(WorldManagerMXBean::getHandOffCount)).isGreaterThan(50);
    }
  }

  @Test
  void anObjectWithABehaviourIsRefused() throws Exception {
    try (ScriptedWorld world = new ScriptedWorld(folder, WORLD)) {
      assertThat(
              world
                  .reload(WORLD + "world.spawner('s', 'loot', at=(0, 0), behaviour=world.wander())")
                  .toString())
          .contains("loot is an object, which can have no behaviour");
    }
  }
}
