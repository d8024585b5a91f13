package multiverse.simulation.roles.mob;

import static multiverse.simulation.harness.MobFinder.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import multiverse.cluster.messages.Census;
import multiverse.game.instances.WorldSource;
import multiverse.geometry.Point;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.EntityKind;
import multiverse.roles.mob.MobMXBean;
import multiverse.settings.Settings;
import multiverse.simulation.harness.MobFinder;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.terrain.Footprints;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MobTest {
  /** They keep out of the sight of bots that walk round the village. */
  private static final List<String> HUNT_TEMPLATES = List.of("dire wolf", "camp guard", "merchant");

  @TempDir Path folder;
  private ScriptedWorld world;
  private MobFinder mobs;

  private void start(String script) {
    start(script, ScriptedWorld.PATIENT);
  }

  private void start(String script, Settings settings) {
    world = new ScriptedWorld(folder, ScriptedWorld.SPAWN + script, settings, 1);
    mobs = new MobFinder(world);
  }

  @AfterEach
  void stop() throws Exception {
    if (world != null) {
      world.close();
    }
  }

  @Test
  void theVillageIsLivelyAndItsMobsKeepOutOfItsBuildings() throws Exception {
    Path sample = ScratchWorld.HOME.resolve("config/sampleworld");
    WorldSource source = ScriptedWorld.load(sample);
    world = new ScriptedWorld(sample, () -> source, ScriptedWorld.PATIENT, 1);
    mobs = new MobFinder(world);
    Footprints footprints = source.current().main().definition().ground().footprints();
    SimClient player = world.login();
    world.moveTo(player, 80, 40);
    world.sim.runUntil(
        () -> player.heard().stream().anyMatch(line -> line.startsWith("Mind the wolves")));
    world.moveTo(player, 130, 105);
    world.sim.runUntil(
        () ->
            mobs.places("wolf").stream()
                .anyMatch(at -> at.groundDistanceTo(player.position()) < 2.1));
    world.moveTo(player, 0, 0);
    List<Census.Entry> before = List.copyOf(world.sim.truth().values());
    for (int step = 0; step < 600; step++) {
      world.sim.run(200);
      for (Census.Entry entry : world.sim.truth().values()) {
        Point at = mobs.place(entry);
        boolean ofTheHunt = HUNT_TEMPLATES.contains(entry.getAppearance().getTemplate());
        assertThat(at.groundDistanceTo(Point.ORIGIN)).matches(m -> ofTheHunt ? m > 500 : m < 200);
        assertThat(
                entry.getAppearance().getKind() != EntityKind.MOB
                    || footprints.nearestOpen(at).groundDistanceTo(at) < 0.1)
            .as("%s is clear of footprints at %s", entry.getAppearance().getName(), at)
            .isTrue();
      }
    }
    for (String template : List.of("guard", "villager", "sheep", "wolf")) {
      assertThat(world.withTemplate(template)).isNotEmpty().doesNotContainAnyElementsOf(before);
    }
    assertThat(mobs.sum(figures -> figures.getFaultsByBehaviour().size())).isZero();
  }

  @Test
  void mobsThatNobodyIsNearSleepAndWakeForASpectator() {
    start(
        """
        world.template('ant', [world.flee('player', within=5), world.wander(rest=1, speed=5)])
        world.spawner('ants', 'ant', at=(5000, 5000), count=50)
        world.template('caravan', world.patrol([(-5000, 0), (-5100, 0)], speed=1), sleeps=False)
        world.spawner('caravan', 'caravan', at=(-5000, 0))
        """);
    world.login();
    world.sim.run(10_000);
    assertThat(mobs.paths()).isEqualTo(1);
    assertThat(mobs.place("caravan").x()).isLessThan(-5005);
    assertThat(mobs.sum(MobMXBean::getAsleep)).isEqualTo(50);

    SimClient spectator = world.sim.client();
    spectator.resumes = false;
    spectator.spectate(at(5050, 5000));
    world.sim.run(2500);
    assertThat(mobs.paths()).isGreaterThan(50);
    assertThat(mobs.sum(MobMXBean::getWatchedBlocks)).isPositive();
    spectator.dropLink();
    world.sim.run(20_000);
    long paths = mobs.paths();
    world.sim.run(20_000);
    assertThat(mobs.paths()).isEqualTo(paths);
    assertThat(mobs.sum(MobMXBean::getAsleep)).isEqualTo(50);
    assertThat(mobs.sum(MobMXBean::getWatchedBlocks)).isZero();
  }

  @Test
  void aDespawnedMobComesBackAtHomeInItsTime() {
    start(
        """
        def stray(mob):
            yield mob.walk_to((-30, 0), speed=20)
            mob.despawn()
        world.template('moth', stray)
        world.spawner('moth', 'moth', at=(30, 0), respawn=8)
        world.template('mayfly', stray)
        world.spawner('mayfly', 'mayfly', at=(30, 0), respawn=False)
        """);
    SimClient player = world.login();
    long moth = mobs.oid("moth");
    for (int life = 0; life < 3; life++) {
      world.sim.runUntil(() -> player.view.entity(moth) == null);
      assertThat(world.sim.runUntil(() -> !world.withTemplate("moth").isEmpty()))
          .isBetween(7800L, 8100L);
      assertThat(mobs.place("moth")).isEqualTo(at(30, 0));
      world.sim.runUntil(() -> player.view.entity(moth) != null);
    }
    assertThat(world.withTemplate("mayfly")).isEmpty();
  }

  @Test
  void aTeleportIsNotUndoneByAPathAndSpawnedMobsOutlastTheirRolesDrain() {
    start(
        """
        world.template('flea', world.wander(radius=1, rest=0, speed=20))
        @world.on_command('spawn')
        def spawn(player, text):
            world.spawn('flea', at=(20, 0))
        @world.on_command('send')
        def send(player, x):
            for flea in (yield world.search(template='flea')):
                yield flea.teleport((int(x), 0))
        """);
    SimClient player = world.login();
    world.sim.bus.lossRate = 0.1;
    world.sim.bus.maxDelayMs = 80;
    world.run(player, "/spawn");
    world.sim.run(5000);
    for (int x : new int[] {60, 30, 70, 40, 50}) {
      world.run(player, "/send " + x);
      world.sim.run(3000);
      assertThat(mobs.place("flea").groundDistanceTo(at(x, 0))).isLessThan(1.1);
    }
    world.sim.addMobRole();
    world.sim.run(2000);
    world.sim.retire(world.sim.mobRoles.get(0));
    world.sim.runUntil(world.sim.mobRoles.get(0).process()::isDead);
    world.sim.run(40_000);
    assertThat(mobs.only("flea").getController()).isEqualTo("mob_2");
    assertThat(mobs.place("flea").groundDistanceTo(at(50, 0))).isLessThan(2.1);
    assertThat(player.view.enters).containsOnlyOnce(mobs.oid("flea"));
  }

  @Test
  void aScriptFollowsFleesLooksAndLearnsThatThereIsNoWay() {
    start(
        """
        for x, z, size in [(60, 5, (11, 1)), (60, -5, (11, 1)), (55, 0, (1, 11)), (65, 0, (1, 11))]:
            world.object('wall', at=(x, z), size=size)
        def tour(mob):
            arrived = yield mob.walk_to((60, 0))
            found = yield mob.notice('wall', within=1, timeout=30)
            mob.say('%s %s' % (arrived, found))
            other = mob.near('player', within=50)[0]
            mob.say('%s %s %d' % (other.kind, other.position, len(mob.near('wall', within=100))))
            yield mob.follow(other, within=50, distance=3, give_up=10)
            mob.say('%.1f' % mob.distance_to(other))
            yield mob.flee(other, within=20)
            mob.say('%s' % (mob.distance_to(other) > 20))
        world.template('dog', tour)
        world.spawner('dog', 'dog', at=(30, 0))
        """);
    SimClient player = world.login();
    world.sim.run(50_000);
    assertThat(player.heard())
        .containsExactly("False None", "player (10.0, 0.0, 0.0) 4", "3.0", "True");
  }

  /** Faults inside a routine and a reaction, while a sound mob must keep walking. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mob.despawn()                        | false
          mob.teleport((-40, 0))               | false
          yield 0                              | false
          1 / 0                                | true
          yield 'soon'                         | true
          yield float('nan')                   | true
          yield misbehave(mob)                 | true
          mob.teleport((float('inf'), 0))      | true
          while True: mob.say('spam')          | true
          while True: pass                     | true
          raise SystemExit                     | true
          """)
  void aDeedInsideABehaviourCostsOnlyItsMob(String deed, boolean fails) {
    start(
        """
        def misbehave(mob, other=None):
            %s
            yield 1
        def stubborn(mob):
            while True:
                try:
                    yield 1
                except:
                    pass
        world.template('imp', [world.react('player', within=30, run=misbehave), misbehave])
        world.spawner('imps', 'imp', at=(20, 0), count=%d, respawn=1000)
        world.template('mule', stubborn)
        world.spawner('mule', 'mule', at=(20, 0))
        world.template('cow', world.patrol([(0, 10), (0, 50)], speed=4, rest=0))
        world.spawner('cow', 'cow', at=(0, 10))
        """
            .formatted(deed, deed.endsWith("pass") ? 200 : 3),
        deed.endsWith("pass")
            ? Settings.DEFAULTS.with(RoleSettings.HOOK_TIME_LIMIT_MS.key(), "0.1", "the test")
            : ScriptedWorld.PATIENT);
    SimClient player = world.login();
    world.sim.run(2000);
    MobMXBean figures = world.sim.mobRoles.get(0).role().mbean();
    assertThat(figures.getFaultsByBehaviour().containsKey("behaviour misbehave")).isEqualTo(fails);
    assertThat(figures.getOverrunCount())
        .as("overruns, of which a shared loop causes few")
        .isBetween(deed.endsWith("pass") ? 1L : 0L, 5L);
    assertThat(mobs.place("cow").z()).isGreaterThan(14);
    world.assertViewIsRight(player);
    world.reload(ScriptedWorld.SPAWN);
    world.sim.run(1000);
    assertThat(player.view.oids()).containsExactly(player.oid());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          world.object('a', at=(0, 0), hieght=3)                | :2: TypeError: object() takes name, at
          world.object('a')                                     | :2: TypeError: object() needs at
          world.object('a', at='nowhere')                       | a marker that is declared already, not 'nowhere'
          world.object('a', at=(0, float('nan')))               | :2: ValueError: object(): at must be (x, z)
          world.object('a', at=(0, 0), size=(0.01, 5))          | at least 5 cm thick
          world.object('a', at=(0, 0), size=5)                  | size must be (width, depth)
          world.object('a', footprint=[(0, 0), (1, 1), (2, 2)]) | the area has no size
          world.object('a', at=(0, 0), properties={'b': world}) | :2: IllegalArgumentException: cannot send
          world.spawner('a', 'b', at=(0, 0))                    | a template that is declared already
          world.template('a', world.wander(speed=10000))        | speed must be a number from 0.01 to 100
          world.template('a', world.wander)                     | behaviour must be
          world.template('a', [world.wander(), world.wander()]) | behaviour must be
          world.template('a', world.flee('wolve', within=5))    | a reacts to wolve
          world.template('a'); world.template('a')              | there is a template named a already
          world.template('a'); world.spawner('b', 'a', (0, 0), count=1.5) | count must be a whole number
          """)
  void aMistakeIsNamed(String line, String error) {
    ScriptedWorld.write(folder, ScriptedWorld.SPAWN + line);
    assertThatThrownBy(() -> ScriptedWorld.load(folder)).hasMessageContaining(error);
  }
}
