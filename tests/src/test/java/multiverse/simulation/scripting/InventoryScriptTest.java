package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import multiverse.game.economy.Audit;
import multiverse.protocol.Reason;
import multiverse.protocol.SocialReply;
import multiverse.protocol.SocialRequest;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.tests.harness.ScratchWorld;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a world's script does to inventories, starting from the example of docs/inventory.md. */
class InventoryScriptTest {
  @TempDir Path folder;

  private static String example() throws IOException {
    String guide = Files.readString(ScratchWorld.HOME.resolve("docs/inventory.md"));
    return ScriptedWorld.SPAWN + StringUtils.substringBetween(guide, "```python\n", "```");
  }

  @Test
  void aProxyReadsInventoriesWithoutTheBusAndFollowsAReload() throws IOException, SQLException {
    try (ScriptedWorld world = new ScriptedWorld(folder, example())) {
      world.sim.addSocial();
      world.sim.run(2000);
      SimClient player = world.login();
      world.reload(example().replace("coins=100", "coins=7"));
      world.sim.run(100);
      world.sim.bus.down = true;
      assertThat(read(world, player).getInventory().getGoods().getCoins()).isEqualTo(7);
      world.sim.bus.down = false;

      world.run(player, "/claim");
      world.sim.store.down = true;
      for (int i = 0; i < 101; i++) {
        assertThat(read(world, player).getReason()).isEqualTo(Reason.UNAVAILABLE);
      }
      world.sim.store.down = false;
      assertThat(read(world, player).getInventory().getGoods().getCoins()).isEqualTo(57);
    }
  }

  private static SocialReply read(ScriptedWorld world, SimClient player) {
    int before = player.all(SocialReply.class).size();
    player.send(SocialRequest.newBuilder().setId(before + 1).setReadInventory(true).build());
    world.sim.run(20);
    assertThat(player.all(SocialReply.class)).hasSize(before + 1);
    return player.last(SocialReply.class);
  }

  @Test
  void grantsAndTakesAreMadeOnceAndReachThoseWhoAreOffline() throws IOException, SQLException {
    String script =
        example()
            + """
            @world.on_command("send")
            def send(player, text):
                yield world.entity(int(text)).grant({"Potion": 2})
            """;
    try (ScriptedWorld world = new ScriptedWorld(folder, script)) {
      SimClient player = world.login();
      SimClient other = world.login();
      assertThat(world.run(player, "/drink")).isEqualTo("You have 0 left");
      assertThat(world.declined(player, "/drink")).isEqualTo("You have fewer than 1 potion");
      assertThat(world.run(player, "/claim")).isEqualTo("Welcome, founder");
      world.moveTo(player, -20, 0);
      assertThat(world.run(player, "/claim")).isEqualTo("You have had yours");

      world.logout(other);
      world.run(player, "/send " + other.oid());
      world.run(player, "/send " + other.oid());
      assertThat(world.declined(player, "/send 999999")).contains("no character");
      assertThat(world.run(world.login(other), "/drink")).isEqualTo("You have 4 left");

      world.sim.store.down = true;
      world.sim.time.after(3000, () -> world.sim.store.down = false);
      assertThat(world.run(player, "/send " + player.oid())).isEmpty();
      assertThat(world.sim.store.held(player.oid(), "potion", 0)).isEqualTo(2);
      Audit audit = Audit.of(world.sim.store.db());
      assertThat(audit.faults()).isEmpty();
      assertThat(audit.total("coins", Audit.HELD)).isEqualTo(250);
      assertThat(world.faults()).isEmpty();

      assertThat(world.reload(script + "world.item('Coins')").text()).contains("not taken");
      assertThat(world.reload(script + "world.item('a', price=1.5)").text())
          .contains("whole numbers");
      assertThat(world.reload(script + "world.starting_inventory(items='b')").text())
          .contains("no item \"b\"");
    }
  }
}
