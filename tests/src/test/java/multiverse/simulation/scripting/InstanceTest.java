package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import multiverse.geometry.Point;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Correction;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.MapRequest;
import multiverse.protocol.WorldMap;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstanceTest {
  private static final String SCRIPT =
      ScriptedWorld.SPAWN
          + """
          world.template("rat")
          cave = world.instance_template("cave", keep_empty=20)
          cave.marker("spawn", (3, 3))
          cave.marker("deep", (3, 300))
          cave.object("rock", at=(10, 3), size=(2, 20))
          cave.spawner("rats", "rat", at=(0, 0), count=2)
          world.instance_template("hall", keep_empty=True).marker("spawn", (0, 0))
          world.instance_template("tent", keep_empty=1).marker("spawn", (5, 5))

          @world.on_command("linger")
          def linger(player, name):
              yield player.enter(name, template="tent")
              until = world.now + 15
              while world.now < until:
                  yield world.search(name="nobody")

          world.on_command("destroy")(lambda player, name: world.destroy_instance(name))
          world.on_command("make")(lambda player, name: world.create_instance(name, "hall"))
          world.on_command("list")(lambda player, text: " ".join(sorted(world.instances)))
          """;

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimClient player;

  @BeforeEach
  void start() {
    world = new ScriptedWorld(folder, SCRIPT);
    player = world.login();
  }

  @AfterEach
  void stop() throws Exception {
    assertThat(world.faults()).isEmpty();
    world.close();
  }

  @Test
  void instancesAreSealedAndSpreadOverTheWorldManagers() {
    List<SimClient> cavers = Stream.generate(world::login).limit(16).toList();
    // Two race to make each instance.
    for (int i = 0; i < cavers.size(); i++) {
      cavers.get(i).command((i % 2 == 0 ? "/instance Cave-" : "/instance cave-") + i / 2 + " cave");
    }
    world.sim.run(2000);
    cavers.forEach(caver -> caver.say("from " + world.instanceOf(caver)));
    world.sim.run(500);
    for (SimClient caver : cavers) {
      world.assertViewIsRight(caver);
      assertThat(caver.view.oids()).as("two players, two rats and a rock").hasSize(5);
      assertThat(caver.heard()).hasSize(2).containsOnly("from " + world.instanceOf(caver));
    }
    assertThat(player.view.oids()).containsExactly(player.oid());
    assertThat(player.heard()).isEmpty();
    assertThat(world.sim.managers).allMatch(node -> node.role().mbean().getInstances() > 0);
  }

  @Test
  void anInstanceHasItsOwnMapAndWalls() {
    world.run(player, "/instance cave");
    player.send(MapRequest.getDefaultInstance());
    player.walk(5, 0);
    world.sim.run(4000);
    assertThat(player.position().x()).isBetween(8.0, 9.0);
    assertThat(player.last(WorldMap.class).getStructuresList()).hasSize(1);
    assertThat(player.last(WorldMap.class).getInstance())
        .isEqualTo(player.last(Correction.class).getInstance())
        .isPositive();
    world.run(player, "/goto deep");
    world.run(player, "/instance");
    assertThat(world.declined(player, "/goto deep")).contains("no marker");
    assertThat(world.declined(player, "/instance a b"))
        .contains("no instance template \"b\"", "cave, hall, main, tent");
    assertThat(world.declined(player, "/instance a/b")).contains("letters, digits");
    assertThat(world.declined(player, "/destroy main")).contains("cannot be destroyed");
    world.sim.store.down = true;
    assertThat(world.declined(player, "/instance new")).contains("database is down");
  }

  @Test
  void anInstanceOutlastsFailoverAndRestartButNotItsDestruction() {
    world.run(player, "/instance cave");
    long cave = world.instanceOf(player);
    world.ownerOf(player.oid()).process().kill();
    world.sim.run(15_000);
    world.assertViewIsRight(player);
    assertThat(player.view.oids()).hasSize(4);

    world.restart(player);
    SimClient again = world.login(player.twin());
    assertThat(again.last(LoginResponse.class).getInstance()).isEqualTo(cave);
    assertThat(again.view.oids()).hasSize(4);

    SimClient sleeper = world.login();
    world.run(sleeper, "/instance cave");
    world.logout(sleeper);
    world.run(world.login(), "/destroy cave");
    for (SimClient evicted : List.of(again, world.login(sleeper.twin()))) {
      assertThat(world.instanceOf(evicted)).isZero();
      assertThat(evicted.position()).isEqualTo(new Point(10, 0, 0));
    }
    assertThat(world.withTemplate("rat")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void whoeverEntersAsAnEmptyInstanceRunsOutIsInIt(long seed) throws Exception {
    world.close();
    world = new ScriptedWorld(folder, SCRIPT, ScriptedWorld.PATIENT, seed);
    SimWorld sim = world.sim;
    List<SimClient> campers = Stream.generate(world::login).limit(24).toList();
    sim.bus.maxDelayMs = 150;
    sim.store.maxDelayMs = 150;
    sim.store.lostAnswerRate = 0.02;
    int entries = 0;
    for (int round = 0; round < 4; round++) {
      campers.forEach(camper -> camper.command("/instance"));
      for (SimClient camper : campers) {
        String enter = "/instance tent-" + camper.oid() + " tent";
        sim.time.after(1000 + sim.random.nextInt(2500), () -> camper.command(enter));
      }
      sim.run(3500);
      if (round == 2) {
        sim.managers.get(0).process().kill();
        sim.addManager();
      }
      sim.run(15_000);
      for (SimClient camper : campers) {
        if (camper.last(CommandReply.class).getText().startsWith("Entered tent")) {
          entries++;
          assertThat(world.instanceOf(camper)).as("round %d, %s", round, camper.name).isPositive();
        }
      }
    }
    assertThat(entries).isGreaterThan(70);
  }

  @Test
  void anInstanceIsNotEmptyWhileAHookKeepsItsPlayerOnAnotherWorldManager() {
    List<SimClient> campers = Stream.generate(world::login).limit(6).toList();
    world.sim.bus.maxDelayMs = 60;
    campers.forEach(camper -> camper.command("/linger tent-" + camper.oid()));
    world.sim.run(20_000);

    assertThat(campers).allMatch(camper -> world.instanceOf(camper) > 0);
  }

  @Test
  void aWorldManagerThatWasGivenUpDestroysNothing() {
    List<SimClient> cavers = Stream.generate(world::login).limit(6).toList();
    cavers.forEach(caver -> world.run(caver, "/instance cave-" + caver.oid() + " cave"));
    cavers.forEach(caver -> caver.command("/instance"));
    world.sim.run(1000);
    world.sim.managers.get(0).process().cutFromBus = true;
    cavers.forEach(caver -> caver.command("/instance cave-" + caver.oid()));
    world.sim.run(40_000);

    assertThat(cavers).allMatch(caver -> world.instanceOf(caver) > 0);
  }

  @Test
  void anEmptyInstanceGoesInTimeEvenOnALossyBus() {
    world.sim.bus.lossRate = 0.2;
    world.run(player, "/make kept");
    world.run(player, "/instance cave");
    world.sim.run(30_000);
    world.run(player, "/instance");
    world.sim.run(15_000);
    assertThat(world.run(player, "/list")).isEqualTo("cave kept main");
    world.sim.run(60_000);
    assertThat(world.run(player, "/list")).isEqualTo("kept main");
    assertThat(world.withTemplate("rat")).isEmpty();
  }
}
