package multiverse.tests.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import multiverse.protocol.Chat;
import multiverse.tests.harness.BlockingClient;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;

class OwnWorldTest {
  private static final String ARENA =
      """
      arena = world.instance_template("arena")
      arena.marker("spawn", (0, 0))
      arena.region("ring", [(-9, -9), (9, -9), (9, 9), (-9, 9)])
      world.property("mood", "public")
      world.on_command("mood")(lambda player, text: player.update(mood=text))
      """;

  private static final String DUEL =
      """
      def run(swarm):
          first, second = swarm.bot(), swarm.bot()
          for bot in (first, second):
              yield bot.login()
              yield bot.enter_instance("arena")
          assert [entity.oid for entity in second.view] == [first.oid]
          change = second.once("properties", lambda change: change.oid == first.oid, timeout=100)
          yield first.command("/mood grim")
          assert first.properties == {"visits": 1, "mood": "grim"}
          change = yield change
          assert change.values == second.see(first).properties == {"mood": "grim"}
      """;

  @Test
  void aNewWorldRunsReloadsAndServesBotsInInstances() throws Exception {
    try (ScratchWorld world = new ScratchWorld().set("hook_time_limit", 20)) {
      String folder = world.folder().resolve("my world").toString();
      Path script = Path.of(folder, "world.py");
      world.multiverse("new", folder).succeeds();
      assertThat(world.multiverse("new", folder).exitsWith(1)).contains("exists already");
      world.start("-w", folder);
      try (BlockingClient player = BlockingClient.enter(world, 9001)) {
        assertThat(player.await(Chat.class).getText()).contains("This is visit 1");

        String good =
            "\ufeff"
                + Files.readString(script).replace("sheep are near", "mötön").replace("\n", "\r\n");
        Files.writeString(script, good);
        assertThat(world.multiverse("reload").succeeds())
            .contains("Reloaded in mob_1, social_1, wmgr_1");
        assertThat(player.command("/sheep").getText()).endsWith("mötön.");

        Files.writeString(script, good + "wrold.marker()\n");
        String error = script + ":" + (good.lines().count() + 1) + ": NameError";
        assertThat(world.multiverse("reload").exitsWith(1))
            .contains(error, "The last good script still runs");
        ObjectName scripts = new ObjectName("net.multiverse:type=Scripts");
        MBeanServerConnection beans = world.beans("world").server();
        assertThatThrownBy(() -> beans.invoke(scripts, "reload", null, null))
            .hasMessageContaining(error);
        assertThat(player.command("/sheep").getText()).endsWith("mötön.");

        Files.writeString(script, good.replace("mötön", "ewes"));
        assertThat(beans.invoke(scripts, "reload", null, null)).asString().startsWith("Reloaded");
        assertThat(player.command("/sheep").getText()).endsWith("ewes.");
      }

      Files.writeString(script, ARENA, StandardOpenOption.APPEND);
      world.multiverse("reload").succeeds();
      Path scenario = Files.writeString(world.folder().resolve("duel.py"), DUEL);
      world
          .client("multisimple.sh", "1", "--scenario", scenario.toString(), "--max-lag", "60000")
          .succeeds();
      world
          .client(
              "multisimple.sh",
              "4",
              "--duration",
              "2",
              "--max-lag",
              "60000",
              "-X",
              "--instance arena --polygon_region ring")
          .succeeds();
    }
  }
}
