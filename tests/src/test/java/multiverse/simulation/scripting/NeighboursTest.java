package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import multiverse.cluster.messages.RemoteRequest;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Searches and calls use the bus only when another world manager may have the entity. */
class NeighboursTest {
  private static final String SCRIPT =
      ScriptedWorld.SPAWN
          + """
          world.template("post")
          world.object("tower", at=(-500, -500), perception_radius=1000)

          @world.on_command("strike")
          def strike(player, text):
              found = yield world.search(kind="player", within=30, limit=1)
              yield (yield found[0].call("hurt")) if found else "nobody"

          @world.on_call("hurt")
          def hurt(victim):
              victim["hits"] = victim.get("hits", 0) + 1
              return victim["hits"]

          @world.on_command("look")
          def look(player, text):
              yield " ".join(each.name for each in (yield world.search(within=30))) or "nobody"

          @world.on_command("line")
          def line_up(player, text):
              for metres in range(int(text), 0, -1):
                  world.spawn("post", at=(100 + metres, 0), shown_as=str(metres),
                              properties={"marked": metres % 10 == 0})

          @world.on_command("marked")
          def marked(player, text):
              found = yield world.search(properties={"marked": True}, within=95, limit=3)
              yield " ".join(each.name for each in found)

          @world.on_command("stray")
          def stray(player, text):
              player.teleport((-500, 500))
              yield player.grant(coins=1)

          @world.on_call("bounce")
          def bounce(player):
              player.call("bounce")

          @world.on_command("bounce")
          def start_bouncing(player, text):
              player.call("bounce")
          """;

  @TempDir Path folder;
  private final List<String> asked = new ArrayList<>();
  private ScriptedWorld world;
  private SimClient player;
  private SimClient other;

  @BeforeEach
  void start() {
    world = new ScriptedWorld(folder, SCRIPT);
    player = world.login();
    other = world.login();
    world.sim.run(6000);
    world.sim.bus.tap =
        (topic, message) -> {
          if (message instanceof RemoteRequest) {
            asked.add(topic.subject());
          }
        };
  }

  @AfterEach
  void stop() throws Exception {
    assertThat(world.faults()).isEmpty();
    world.close();
  }

  @Test
  void aStrikeBetweenNeighboursNeverTouchesTheBus() {
    world.moveTo(player, 100, 0);
    world.moveTo(other, 110, 0);
    assertThat(world.run(player, "/strike")).isEqualTo("1");
    assertThat(asked).isEmpty();
  }

  @Test
  void aStrikeReachesAcrossTheBorder() {
    world.moveTo(other, -10, 0);
    assertThat(world.run(player, "/strike")).isEqualTo("1");
    assertThat(asked).isNotEmpty();
  }

  @Test
  void aSearchFindsOneThatItsOldWorldManagerCannotHandOffYet() {
    world.moveTo(player, -500, 505);
    world.sim.store.down = true;
    other.command("/stray");
    world.sim.run(100);
    assertThat(world.ownerOf(other.oid())).isNotEqualTo(world.ownerOf(player.oid()));
    assertThat(world.run(player, "/look")).isEqualTo(other.name);
    world.sim.store.down = false;
  }

  @Test
  void aSearchFindsAStrayThatComesAsTheLastAnnouncementRunsOut() {
    // The world managers must sweep at different times, as real ones do.
    world.sim.managers.get(1).process().kill();
    world.sim.run(15_000);
    world.sim.run(1500 - world.sim.time.nowMs() % 1000);
    world.sim.addManager();
    world.sim.run(15_000);
    world.moveTo(player, -500, 505);

    for (int pauseMs = 0; pauseMs < 1000; pauseMs += 150) {
      world.sim.run(7000 + pauseMs);
      world.moveTo(other, 500, 0);
      world.run(other, "/stray");
      world.moveTo(other, 500, 0);
      world.sim.run(4500);
      world.sim.store.down = true;
      other.command("/stray");
      world.sim.run(30);

      assertThat(world.ownerOf(other.oid())).isNotEqualTo(world.ownerOf(player.oid()));
      assertThat(player.ask("/strike").getText()).isNotEqualTo("nobody");
      world.sim.store.down = false;
    }
  }

  // A world manager filters many candidates before it sorts them, and a few afterwards.
  @ParameterizedTest
  @ValueSource(ints = {45, 90})
  void aSearchPassesOverNearerOnesThatDoNotFit(int count) {
    world.moveTo(player, 100, 0);
    world.run(player, "/line " + count);
    world.sim.run(1000);
    assertThat(world.run(player, "/marked")).isEqualTo("10 20 30");
  }

  @Test
  void aSearchFindsALandmarkWhoeverOwnsIt() {
    world.moveTo(player, -500, -505);
    assertThat(world.run(player, "/look")).isEqualTo("tower");
  }

  @Test
  void hooksThatCallWithoutEndLeaveTheWorldRunning() {
    world.run(player, "/bounce");
    assertThat(world.run(player, "/look")).isEqualTo(other.name);
  }
}
