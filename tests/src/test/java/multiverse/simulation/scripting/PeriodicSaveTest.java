package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.DatumMap;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.wire.Data;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PeriodicSaveTest {
  /** Their OIDs are hashes, and so many fall in every turn of a round. */
  private static final int CHESTS = 80;

  private static final int PER_COMMAND = 10;

  /** For the world manager's next tick, and the store. */
  private static final long WRITE_MS = 30;

  private static final String SCRIPT =
      ScriptedWorld.SPAWN
          + """
          for i in range(%d):
              world.object("chest" + str(i), at=(i - 40.5, 5))
          world.property("gold", "private", persistent=True)

          @world.on_command("fill")
          def fill(player, text):
              for oid in text.split():
                  yield world.entity(int(oid)).call("add")
              add(player)

          @world.on_call("add")
          def add(entity):
              entity["gold"] = entity.get("gold", 0) + 1
          """
              .formatted(CHESTS);

  @Test
  void eachChangeIsStoredWithinTheInterval(@TempDir Path folder) throws Exception {
    try (ScriptedWorld world = new ScriptedWorld(folder, SCRIPT)) {
      SimClient player = world.login();
      world.sim.runUntil(() -> world.sim.truth().size() == CHESTS + 1);
      List<String> oids =
          world.sim.truth().keySet().stream()
              .filter(oid -> oid != player.oid())
              .map(String::valueOf)
              .toList();
      for (long gold = 1; gold <= 2; gold++) {
        for (List<String> some : Lists.partition(oids, PER_COMMAND)) {
          assertThat(player.ask("/fill " + String.join(" ", some)).getOk()).isTrue();
        }
        world.sim.run(ScriptedWorld.PATIENT.get(RoleSettings.SAVE_INTERVAL_MS) + WRITE_MS);
        byte[] expected =
            DatumMap.newBuilder().putFields("gold", Data.encode(gold)).build().toByteArray();
        assertThat(
                world
                    .sim
                    .store
                    .db()
                    .select(
                        "SELECT COUNT(*) FROM entity_properties WHERE properties = ?",
                        (Object) expected)
                    .mapTo(Integer.class)
                    .one())
            .isEqualTo(CHESTS);
        assertThat(world.sim.store.propertiesOf(player.oid()))
            .isEqualTo(Map.of("gold", gold * CHESTS / PER_COMMAND));
      }
    }
  }
}
