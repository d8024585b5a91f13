package multiverse.tests.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Postgres;
import multiverse.tests.harness.ScratchWorld;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** Bots play the examples of docs/stored-data.md on PostgreSQL, at full size in a cluster. */
class StoredDataWithBotsTest {
  private static final int COPIES = Needs.size(4, 100);
  private static final String SCENARIO =
      """
      from multiverse_bots import BotError, Return

      def attempt(bot, command):
          try:
              yield bot.command(command)
          except BotError as refusal:
              raise Return(unicode(refusal))
          raise Return("won")

      def run(swarm):
          ann, bob = swarm.bot(properties={"class": "mage"}), swarm.bot()
          yield ann.login(), bob.login()
          yield ann.until(lambda: ann.properties.get("hp") == 70)
          x = 200 * (swarm.number % 2) - 100
          yield [bot.teleport((x, 20 * swarm.number)) for bot in (ann, bob)]

          yield ann.command("/forge")
          held = yield ann.store.inventory()
          sword = held["sword"][0]
          assert sword == {"id": sword["id"], "damage": 7, "maker": ann.name}, sword
          yield ann.store.offer(bob, give={"sword": sword}, want={"coins": 10})
          seen = yield bob.store.offered()
          assert seen.give["sword"] == [sword], seen.give
          yield bob.store.accept(seen)
          back = yield ann.store.offer(bob, want={"sword": [sword["id"]]})
          assert back.want["sword"] == [sword], back.want

          yield ann.command("/dig")
          yield ann.until(lambda: any(
              seen.template == "bag" and seen.position.distance_to(ann) < 5 for seen in ann.view))
          tries = yield attempt(ann, "/loot"), attempt(bob, "/loot")
          assert list(tries).count("won") == 1, tries

          yield attempt(ann, "/found all")
          yield ann.command("/join all"), bob.command("/join all"), ann.command("/score")
          yield bob.logout()
          for _ in range(50):
              outcome = yield attempt(ann, "/praise " + bob.name)
              if outcome == "won":
                  break
          yield ann.command("/send " + bob.name)
          told = bob.once("chat", lambda line: "gift" in line.text)
          yield bob.login()
          yield told
          yield bob.until(lambda: bob.properties.get("fame") == 1)
          for _ in range(300):
              reply = yield ann.command("/join all")
              if " EVERYONE members" in reply:
                  return
              yield swarm.sleep(0.2)
          assert False, reply
      """;

  @Test
  void gearLootGuildsMailAndClassesWorkAndTheAuditBalances() throws IOException {
    try (Postgres postgres = new Postgres();
        ScratchWorld world = new ScratchWorld()) {
      postgres.settings().forEach(world::set);
      String guide = Files.readString(ScratchWorld.HOME.resolve("docs/stored-data.md"));
      Path folder = Files.createDirectory(world.folder().resolve("game"));
      Files.writeString(
          folder.resolve("world.py"),
          String.join("", StringUtils.substringsBetween(guide, "```python\n", "```")));
      Files.writeString(folder.resolve("bots.py"), SCENARIO.replace("EVERYONE", "" + 2 * COPIES));
      world.set("hook_time_limit", 20);
      if (Needs.FULL) {
        world.start("-w", folder.toString(), "--cluster");
      } else {
        world.start("-w", folder.toString());
      }
      world
          .client("multisimple.sh", "" + COPIES, "--scenario=game/bots.py", "--max-lag=600000")
          .succeeds();

      assertThat(world.multiverse("audit", "-w", folder.toString()).succeeds())
          .containsPattern("sword +0 +%d +0 +0 +%d\n".formatted(2 * COPIES, 2 * COPIES))
          .containsPattern("coins .* %d\n".formatted((200 - 10 + 5) * COPIES - 50));
    }
  }
}
