package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import multiverse.game.instances.Reloading;
import multiverse.game.instances.WorldSource;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
  private static final String SCRIPT =
      ScriptedWorld.SPAWN
          + """
          import rules
          class Version(object):
              number = NUMBER
          world.template("rat", behaviour=world.wander(radius=20))
          world.spawner("rats", "rat", at=(0, 0), count=5)
          world.property("ticks", "public")
          world.on_login(lambda player: player.every(1, "tick"))
          @world.on_timer("tick")
          def tick(player):
              player["ticks"] = player.get("ticks", 0) + 1
          @world.on_command("version")
          def version(player, text):
              yield world.search()
              yield "%d %d" % (Version.number, rules.number)
          """;

  @TempDir Path folder;

  @Test
  void twoHundredReloadsUnderLoadLeaveOneScriptAndNoClasses() throws Exception {
    WorldSource source = ScriptedWorld.load(ScriptedWorld.write(folder, version(0)));
    try (ScriptedWorld world = new ScriptedWorld(folder, () -> source, ScriptedWorld.PATIENT, 1)) {
      List<SimClient> players = Stream.generate(world::login).limit(6).toList();
      Set<Long> entities = world.sim.truth().keySet();
      long startMs = world.sim.time.nowMs();
      long startTicks = (Long) players.get(0).properties().get("ticks");
      world.sim.bus.lossRate = 0.05;
      int good = 0;
      long settledClasses = 0;
      long settledBytes = 0;
      for (int number = 1; number <= 200; number++) {
        boolean broken = number % 7 == 0;
        Reloading.Result result =
            world.reload(version(number) + (broken ? number % 2 == 0 ? "1 / 0\n" : "def\n" : ""));
        assertThat(result.ok()).as(result.text()).isEqualTo(!broken);
        assertThat(result.text())
            .contains(broken ? "world.py:16: " : "Reloaded in mob_1, wmgr_1, wmgr_2");
        good = broken ? good : number;
        SimClient player = players.get(number % players.size());
        player.walk(player.position().x() > 0 ? -15 : 15, 0);
        assertThat(player.ask("/version").getText()).isEqualTo(good + " " + good);
        if (number == 50) {
          settledClasses = classesAfterCollecting(0);
          settledBytes = metaspaceBytes();
        }
      }
      world.sim.bus.lossRate = 0;
      world.sim.run(2000);
      assertThat((Long) players.get(0).properties().get("ticks") - startTicks)
          .isCloseTo((world.sim.time.nowMs() - startMs) / 1000, within(3L));
      assertThat(world.sim.truth().keySet()).isEqualTo(entities);
      assertThat(world.sum(WorldManagerMXBean::getHandOffCount)).isGreaterThan(20);
      assertThat(world.faults()).isEmpty();
      // A leak would be at least one class for each of the 150 later reloads.
      assertThat(classesAfterCollecting(settledClasses + 100)).isLessThan(settledClasses + 100);
      // The JIT compiler's profiles are kept there too, and add over 1 MB.
      assertThat(metaspaceBytes() - settledBytes).as("growth of metaspace").isLessThan(3_000_000);
    }
  }

  @Test
  void aReloadChangesTheMapTheMobsAndWhoSeesAProperty() throws Exception {
    String common =
        ScriptedWorld.SPAWN + "world.on_login(lambda p: p.update(hp=p.get('hp', 0) + 5))\n";
    try (ScriptedWorld world =
        new ScriptedWorld(
            folder,
            common + "world.property('hp', 'public', True)\nworld.object('well', (5, 5))\n")) {
      SimClient player = world.login();
      SimClient other = world.login();
      assertThat(other.propertiesOf(player.oid())).isEqualTo(Map.of("hp", 5L));

      world.reload(common + "world.marker('new', (30, 0))\nworld.object('tower', (5, 5))\n");
      world.run(player, "/goto new");
      assertThat(world.withTemplate("well")).isEmpty();
      assertThat(world.withTemplate("tower")).hasSize(1);
      assertThat(other.propertiesOf(player.oid())).isEmpty();
      assertThat(player.properties()).isEmpty();

      world.restart(player, other);
      world.reload(common + "world.property('hp', 'private', True)\n");
      assertThat(world.login(player.twin()).properties())
          .as("what was stored while it was not declared")
          .isEqualTo(Map.of("hp", 10L));
    }
  }

  private String version(int number) throws IOException {
    Files.writeString(
        folder.resolve("rules.py"), "number = " + number + "\nworld.property('from a module')\n");
    return SCRIPT.replace("NUMBER", String.valueOf(number));
  }

  private static long metaspaceBytes() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getName().equals("Metaspace"))
        .findAny()
        .orElseThrow()
        .getUsage()
        .getUsed();
  }

  /** Finalizers and reference queues let classes go only after several collections. */
  private static long classesAfterCollecting(long enough) throws InterruptedException {
    ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
    for (int round = 0;
        round < (enough == 0 ? 2 : 20) && classes.getLoadedClassCount() >= enough;
        round++) {
      System.gc();
      Thread.sleep(50);
    }
    return classes.getLoadedClassCount();
  }
}
