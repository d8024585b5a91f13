package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import multiverse.geometry.Point;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scripts in config, on two world managers. */
class ShippedWorldsTest {
  @Test
  void theGreetersKeyOpensThePortalToAGladeOfOnesOwn() throws Exception {
    Path folder = ScratchWorld.HOME.resolve("config/sampleworld");
    try (ScriptedWorld world =
        new ScriptedWorld(folder, () -> ScriptedWorld.load(folder), ScriptedWorld.PATIENT, 1)) {
      SimClient player = world.login();
      SimClient other = world.login();
      long greeter = world.withTemplate("greeter").get(0).getAppearance().getOid();
      world.moveTo(player, -16, 20);
      assertThat(world.instanceOf(player)).as("without a key").isZero();
      world.moveTo(player, -4, 5);
      world.sim.runUntil(
          () ->
              player.heard().stream().anyMatch(line -> line.startsWith("Welcome, " + player.name)));
      assertThat(world.run(player, "/key")).contains("key number 1");

      world.moveTo(other, 30, 0);
      assertThat(world.declined(other, "/key")).contains("Find the greeter");
      world.moveTo(other, 6, 7);
      assertThat(world.ownerOf(other.oid())).isNotEqualTo(world.ownerOf(greeter));
      assertThat(world.run(other, "/key")).contains("key number 2");
      assertThat(player.propertiesOf(greeter)).isEqualTo(Map.of("keys_given", 2L));

      for (SimClient visitor : List.of(player, other)) {
        world.run(visitor, "/goto portal");
        visitor.walk(0, 5);
        world.sim.run(2500);
        assertThat(visitor.view.oids()).as("itself, five sheep, a well and a portal").hasSize(8);
      }
      assertThat(world.instanceOf(player)).isNotIn(0L, world.instanceOf(other));
      player.walk(0, -5);
      world.sim.run(3000);
      assertThat(player.position()).isEqualTo(new Point(-16, 0, 14));
      assertThat(player.view.oids()).contains(greeter).doesNotContain(other.oid());
      assertThat(world.faults()).isEmpty();
    }
  }

  @Test
  void aNewWorldCountsVisitsAndSheep(@TempDir Path folder) throws Exception {
    String script = Files.readString(ScratchWorld.HOME.resolve("config/common/new_world.py"));
    try (ScriptedWorld world = new ScriptedWorld(folder, script)) {
      SimClient first = world.login();
      world.logout(first);
      SimClient player = world.login(first.twin());
      world.moveTo(player, 20, 0);
      assertThat(player.heard())
          .containsExactly(
              "Welcome, " + player.name + ". This is visit 2. Try /sheep.",
              "You are in the meadow.");
      assertThat(world.run(player, "/sheep")).isEqualTo("5 sheep are near.");
    }
  }
}
