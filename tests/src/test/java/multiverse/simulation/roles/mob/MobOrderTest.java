package multiverse.simulation.roles.mob;

import static multiverse.simulation.harness.MobFinder.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Map;
import multiverse.simulation.harness.MobFinder;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hooks steer a wolf that lives west of the border, and its behaviour talks to its hooks. */
class MobOrderTest {
  private static final String WORLD =
      ScriptedWorld.SPAWN
          + """
          world.object('rock', at=(-20, 0), size=(2, 10))
          world.template('wolf', properties={'hp': 5})
          world.spawner('pack', 'wolf', at=(-30, 0))
          @world.on_command('do')
          def do(player, text):
              wolf = (yield world.search(template='wolf'))[0]
              yield repr((yield wolf.call('do', code=text, me=player.oid)))
          @world.on_call('do')
          def run(wolf, code, me):
              exec code
              return [wolf.order, wolf.target == me, wolf.max_speed, wolf.get('ends', 0)]
          @world.on_call('end')
          def end(wolf):
              wolf['ends'] = wolf.get('ends', 0) + 1
          """;

  @TempDir Path folder;
  private ScriptedWorld world;
  private MobFinder mobs;
  private SimClient player;

  private void open(String script) {
    world = new ScriptedWorld(folder, script);
    mobs = new MobFinder(world);
    player = world.login();
  }

  @AfterEach
  void close() throws Exception {
    world.close();
  }

  private String order(String code) {
    return world.run(player, "/do " + code).replace("u'", "'");
  }

  @Test
  void aChaseCrossesTheBorderAndOutlastsEveryProcessThatHasTheWolf() {
    open(WORLD);
    assertThat(order("wolf.chase(me, speed=2, then='end')")).isEqualTo("['chase', True, None, 0]");
    world.sim.addMobRole();
    world.sim.mobRoles.get(0).process().kill();
    world.sim.run(9000);
    world.ownerOf(mobs.oid("wolf")).process().kill();
    world.sim.addManager();
    mobs.awaitNear("wolf", player.position(), 2.01);
    world.reload(WORLD + "\n");
    world.moveTo(player, 40, 0);
    mobs.awaitNear("wolf", player.position(), 2.01);

    long paths = mobs.paths();
    assertThat(order("wolf.chase(me, speed=2, then='end')")).isEqualTo("['chase', True, None, 0]");
    assertThat(mobs.paths()).as("paths for the same order").isEqualTo(paths);

    world.moveTo(player, 95, 0);
    mobs.awaitNear("wolf", at(-30, 0), 0.1);
    assertThat(order("pass")).isEqualTo("[None, False, None, 1]");
    assertThat(world.faults()).isEmpty();
  }

  @Test
  void aWalkEndsOnceAndAStoppedOrderRunsNoHook() {
    open(WORLD);
    order("wolf.walk_to((-10, 0), speed=10, stay=True, then='end')");
    world.sim.run(5000);
    world.sim.addMobRole();
    world.sim.mobRoles.get(0).process().kill();
    world.sim.run(15_000);
    assertThat(mobs.place("wolf")).isEqualTo(at(-10, 0));
    assertThat(order("wolf.walk_to((50, 0), then='end')")).isEqualTo("['walk_to', False, None, 1]");
    assertThat(order("wolf.stop()")).isEqualTo("[None, False, None, 1]");
    mobs.awaitNear("wolf", at(-30, 0), 0.1);
    order("wolf.chase(me, give_up=1, then='end')");
    world.sim.run(1000);
    assertThat(order("pass")).isEqualTo("[None, False, None, 2]");
  }

  @Test
  void anOrderWakesAMobThatNobodyIsNear() {
    open(WORLD);
    world.moveTo(player, 3000, 0);
    world.sim.run(10_000);
    order("wolf.walk_to((-40, 0), speed=10, then='end')");
    world.sim.run(1000);
    assertThat(order("pass")).isEqualTo("[None, False, None, 1]");
  }

  @Test
  void aMobIsSlowedRootedAndFreedInTheMiddleOfAWalk() {
    open(WORLD);
    order("wolf.walk_to((-30, 90), speed=8)");
    for (int speed : new int[] {2, 0, 50}) {
      order("wolf.max_speed = " + speed);
      double z = mobs.place("wolf").z();
      world.sim.run(2000);
      assertThat(mobs.place("wolf").z() - z).isCloseTo(2 * Math.min(8, speed), within(0.01));
    }
  }

  @Test
  void aPushOverridesAWalkAndEndsAtAWall() {
    open(WORLD);
    order("wolf.max_speed = 0; wolf.push(20, towards=(0, 0), speed=10)");
    assertThat(mobs.place("wolf").x()).isBetween(-26.0, -24.0);
    world.sim.run(3000);
    assertThat(mobs.place("wolf").x()).isBetween(-21.1, -21.0);
    order("wolf.max_speed = None; wolf.push(15, away_from=(0, 0), speed=10)");
    mobs.awaitNear("wolf", at(-36, 0), 0.2);
    mobs.awaitNear("wolf", at(-30, 0), 0.1);
    world.sim.run(500);
    world.assertViewIsRight(player);
  }

  @Test
  void aBadOrderIsAFaultThatNamesItsCause() {
    open(
        WORLD
            + """
            @world.on_command('try')
            def attempt(player, text):
                wolf = (yield world.search(template='wolf'))[0]
                try:
                    exec text
                except (TypeError, ValueError), error:
                    yield str(error)
            """);
    Map.of(
            "player.stop()", "only a mob takes orders",
            "wolf.max_speed = 1", "use other.call()",
            "player.max_speed = -1", "from 0 to 100, not -1",
            "player.max_speed = float('nan')", "from 0 to 100",
            "player.push(3)", "either away_from or towards",
            "player.push(31, away_from=wolf)", "covers in 2 s",
            "world.get('7')", "an entity or its OID")
        .forEach((code, cause) -> assertThat(world.run(player, "/try " + code)).contains(cause));
    world.declined(player, "/do wolf.chase(me, then='unknown')");
  }

  @Test
  void aBehaviourGetsAnswersAndRefusalsAndReadsWhatTheHookChanged() {
    open(
        ScriptedWorld.SPAWN
            + """
            def count(mob):
                mob.say('%s %s' % (mob['hp'], 'mana' in mob))
                while True:
                    try:
                        answer = yield mob.call('spend', cost=2)
                        mob.say('%s %s' % (answer['left'], mob.get('hp')))
                    except Declined, refusal:
                        mob.say(str(refusal))
                        yield 1000
            @world.on_call('spend')
            def spend(mob, cost):
                if mob['hp'] < cost:
                    raise Declined('spent')
                mob['hp'] -= cost
                return {'left': mob['hp']}
            world.template('imp', behaviour=count, properties={'hp': 5})
            @world.on_command('imp')
            def imp(player, text):
                world.spawn('imp')
            """);
    world.run(player, "/imp");
    world.sim.run(2000);
    assertThat(player.heard()).containsExactly("5 False", "3 3", "1 1", "spent");
  }

  @Test
  void aBehaviourIsToldWhenItsCallDiesWithAWorldManager() {
    open(
        ScriptedWorld.SPAWN
            + """
            def ask(mob):
                try:
                    yield mob.call('linger')
                except Declined, refusal:
                    yield 2
                    mob.say(str(refusal))
            @world.on_call('linger')
            def linger(mob):
                yield world.get(12345)
            world.template('imp', behaviour=ask)
            @world.on_command('imp')
            def imp(player, text):
                world.spawn('imp', at=(-20, 0))
            """);
    world.run(player, "/imp");
    world.ownerOf(mobs.oid("imp")).process().kill();
    world.sim.runUntil(() -> !player.heard().isEmpty());
    assertThat(player.heard()).containsExactly("A world manager failed while the call was running");
  }
}
