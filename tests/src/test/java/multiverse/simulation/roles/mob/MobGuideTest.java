package multiverse.simulation.roles.mob;

import static multiverse.simulation.harness.MobFinder.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import multiverse.geometry.Point;
import multiverse.protocol.Correction;
import multiverse.roles.mob.MobMXBean;
import multiverse.simulation.harness.MobFinder;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.tests.harness.ScratchWorld;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each example of docs/mobs.md, on two world managers. */
class MobGuideTest {
  @TempDir Path folder;
  private ScriptedWorld world;
  private MobFinder mobs;
  private SimClient player;

  private final List<Runnable> checks =
      List.of(
          this::objects,
          this::spawners,
          this::behaviours,
          this::generators,
          this::calls,
          this::orders,
          this::worldFiles);

  static List<String> examples() throws IOException {
    return Pattern.compile("^```python\n(.*?)^```", Pattern.MULTILINE | Pattern.DOTALL)
        .matcher(Files.readString(ScratchWorld.HOME.resolve("docs/mobs.md")))
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  static IntStream numbers() throws IOException {
    return IntStream.range(0, examples().size());
  }

  @ParameterizedTest
  @MethodSource("numbers")
  void theExampleDoesWhatTheGuideSays(int number) throws Exception {
    assertThat(examples()).hasSameSizeAs(checks);
    PathUtils.copyDirectory(Path.of("src/test/resources/worlds/town"), folder);
    try (ScriptedWorld running = new ScriptedWorld(folder, examples().get(number))) {
      world = running;
      mobs = new MobFinder(world);
      player = world.login();
      checks.get(number).run();
      assertThat(mobs.sum(figures -> figures.getFaultsByBehaviour().size())).isZero();
      assertThat(world.faults()).isEmpty();
    }
  }

  private void objects() {
    assertThat(player.view.oids())
        .containsExactlyInAnyOrder(
            player.oid(),
            mobs.oid("house"),
            mobs.oid("fence"),
            mobs.oid("tower"),
            mobs.oid("barrel"));
    assertThat(mobs.place("fence").groundDistanceTo(at(20.15, 0))).isLessThan(0.01);
    player.walk(5, 5);
    world.sim.run(1000);
    player.walk(7, 0);
    world.sim.run(4000);
    assertThat(player.all(Correction.class))
        .extracting(Correction::getCause)
        .containsExactly("blocked by a footprint");
    assertThat(player.position().groundDistanceTo(at(20, 5))).isLessThan(0.1);
  }

  private void spawners() {
    List<Point> before = mobs.places("sheep");
    assertThat(mobs.only("guard").getAppearance().getName()).isEqualTo("Captain");
    mobs.awaitNear("guard", at(-20, 30), 0.1);
    mobs.awaitNear("guard", at(-50, 30), 0.1);
    assertThat(mobs.only("guard").getPath().getPointsMmCount()).as("one lap").isEqualTo(4 * 3);
    mobs.awaitNear("guard", at(-20, 0), 0.1);
    assertThat(mobs.places("sheep"))
        .hasSize(12)
        .doesNotContainAnyElementsOf(before)
        .allMatch(at -> at.x() >= 10 && at.x() <= 50 && at.z() >= 10 && at.z() <= 40);
  }

  private void behaviours() {
    world.moveTo(player, 40, 0);
    world.sim.runUntil(() -> Math.abs(mobs.place("wolf").z()) > 5.4);
    mobs.awaitNear("wolf", player.position(), 2.01);
    long paths = mobs.paths();
    world.sim.run(5000);
    assertThat(mobs.paths()).as("paths while the target stands").isEqualTo(paths);
    assertThat(mobs.awaitNear("wolf", at(60, 0), 3))
        .as("ms until it is home")
        .isGreaterThan(15_000);

    world.moveTo(player, -35, 0);
    world.sim.run(3000);
    assertThat(mobs.place("hare").x()).isLessThan(-50);
    world.moveTo(player, 0, 0);
    mobs.awaitNear("hare", at(-40, 0), 0.01);

    world.moveTo(player, 60, 20);
    mobs.awaitNear("wolf", player.position(), 2.01);
    player.walk(0, 5);
    double furthestM = 0;
    for (int second = 0; second < 12; second++) {
      world.sim.run(1000);
      furthestM = Math.max(furthestM, mobs.place("wolf").z());
    }
    assertThat(furthestM).as("the leash").isCloseTo(46, within(4.0));
  }

  private void generators() {
    world.sim.runUntil(() -> player.heard().size() == 3);
    assertThat(player.heard())
        .containsExactly("You look thirsty, " + player.name + ".", "Shoo!", "Here is some water.");
    assertThat(mobs.place("farmer")).isEqualTo(at(0, 3));
    assertThat(mobs.sum(MobMXBean::getPathCount)).as("there and back").isEqualTo(2);
  }

  private void calls() {
    world.sim.runUntil(() -> !player.heard().isEmpty());
    assertThat(player.heard()).containsExactly("A wolf bites you.");
  }

  private void orders() {
    world.run(player, "/provoke");
    mobs.awaitNear("boar", player.position(), 2.01);
    world.moveTo(player, -25, 0);
    mobs.awaitNear("boar", at(20, 0), 3);
    assertThat(player.heard()).containsExactly("Grunt");
  }

  private void worldFiles() {
    assertThat(player.position()).isEqualTo(new Point(-1.5, 0.251, 2));
    assertThat(mobs.places("Brax")).hasSize(3).allMatch(at -> at.groundDistanceTo(at(30, 0)) <= 14);
    assertThat(player.view.oids())
        .contains(mobs.oid("guard"), mobs.oid("lighthouse.mesh"), mobs.oid("crate.mesh"));
    assertThat(world.run(player, "/getregion -pxz harbour"))
        .isEqualTo("POINTS: -60000,10000,-20000,10000,-20000,40000");
  }
}
