package multiverse.simulation.roles.mob;

import static multiverse.simulation.harness.MobFinder.at;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import multiverse.cluster.messages.Census;
import multiverse.protocol.CommandReply;
import multiverse.protocol.EntityKind;
import multiverse.simulation.harness.MobFinder;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The dead stay dead for their time, and the spawned live on, while the world runs. */
class MobLifeTest {
  private static final String SCRIPT =
      ScriptedWorld.SPAWN
          + """
          world.property('kills', visibility='public', persistent=True)
          for name, respawn in [('dragon', False), ('troll', 3600), ('rat', 40)]:
              world.template(name)
              world.spawner(name, name, at=(0, 20), radius=15, count=6, respawn=respawn)
          world.template('imp', world.wander(radius=5, rest=1, speed=4), properties={'hp': 3})

          @world.on_command('kill')
          def kill(player, oid):
              yield world.entity(int(oid)).despawn()

          @world.on_command('conjure')
          def conjure(player, text):
              return str(world.spawn('imp', at=(0, -20)).oid)

          @world.on_command('hurt')
          def hurt(player, oid):
              yield world.entity(int(oid)).update(hp=1)

          @world.on_command('wounded')
          def count(player, text):
              found = yield world.search(template='imp', properties={'hp': 1})
              yield str(len(found))

          @world.on_command('tally')
          def tally(player, text):
              dragon = (yield world.search(template='dragon', limit=1))[0]
              yield dragon.update(kills=dragon.get('kills', 0) + 1)
              yield str(dragon.get('kills', 0))

          @world.on_command('send')
          def send(player, oid):
              yield world.entity(int(oid)).teleport((60, 0))
          """;

  enum Upheaval {
    A_MOB_ROLE_JOINS(SimWorld::addMobRole),
    THE_MOB_ROLE_DRAINS_TO_A_PEER(
        sim -> {
          sim.addMobRole();
          sim.run(3000);
          sim.retire(sim.mobRoles.get(0));
        }),
    THE_ONLY_MOB_ROLE_RESTARTS(
        sim -> {
          sim.retire(sim.mobRoles.get(0));
          sim.runUntil(sim.mobRoles.get(0).process()::isDead);
          sim.run(3000);
          sim.addMobRole();
        }),
    THE_MOB_ROLE_DIES(
        sim -> {
          sim.mobRoles.get(0).process().kill();
          sim.addMobRole();
          sim.addMobRole();
        }),
    EVERY_PROCESS_IS_REPLACED_IN_TURN(
        sim -> {
          for (int i = 0; i < 2; i++) {
            sim.managers.get(i).process().kill();
            sim.addManager();
            sim.run(8000);
          }
          sim.mobRoles.get(0).process().kill();
          sim.addMobRole();
        });

    final Consumer<SimWorld> cause;

    Upheaval(Consumer<SimWorld> cause) {
      this.cause = cause;
    }
  }

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimWorld sim;
  private SimClient player;
  private final Set<Long> dead = new TreeSet<>();

  private void start(long seed) {
    world = new ScriptedWorld(folder, SCRIPT, ScriptedWorld.PATIENT, seed);
    sim = world.sim;
    player = world.login();
  }

  @AfterEach
  void stop() throws Exception {
    world.close();
  }

  @ParameterizedTest
  @EnumSource
  void theDeadStayDeadAndTheSpawnedLiveOnWhen(Upheaval upheaval) {
    start(upheaval.ordinal());
    List<Long> imps = conjure(8);
    imps.forEach(oid -> world.run(player, "/hurt " + oid));
    imps.subList(0, 3).forEach(this::kill);
    Stream.of("dragon", "troll").forEach(name -> oids(name).subList(0, 4).forEach(this::kill));
    Set<Long> living = mobs();

    upheaval.cause.accept(sim);
    watchTheDead(70_000);

    assertThat(mobs()).isEqualTo(living);
    assertThat(world.run(player, "/wounded")).isEqualTo("5");
    assertThat(new MobFinder(world).sum(figures -> figures.getMobs())).isEqualTo(living.size());
    world.assertViewIsRight(player);
  }

  @Test
  void aMobComesBackInItsTimeUnderAnotherRole() {
    start(1);
    long rat = oids("rat").get(0);
    kill(rat);
    long killedMs = sim.time.nowMs();
    sim.run(10_000);
    Upheaval.THE_MOB_ROLE_DIES.cause.accept(sim);

    sim.runUntil(() -> mobs().contains(rat));
    assertThat(sim.time.nowMs() - killedMs).isBetween(39_000L, 40_100L);
  }

  @Test
  void aSpawnedMobKeepsItsNewHomeWhenItsRoleDies() {
    start(1);
    world.run(player, "/send " + conjure(1).get(0));
    Upheaval.THE_MOB_ROLE_DIES.cause.accept(sim);
    sim.run(40_000);

    assertThat(new MobFinder(world).place("imp").groundDistanceTo(at(60, 0))).isLessThan(5.1);
  }

  @Test
  void aRestartOfTheWholeWorldRevivesTheDeadAndEndsTheSpawned() {
    start(1);
    Set<Long> declared = mobs();
    conjure(2);
    oids("dragon").forEach(this::kill);

    world.restart(player);

    assertThat(mobs()).isEqualTo(declared);
  }

  @Test
  void aWorldWhoseProxiesLiveOnHasNotRestarted() {
    start(1);
    conjure(2);
    Set<Long> before = mobs();

    sim.mobRoles.forEach(node -> node.process().kill());
    sim.managers.forEach(node -> node.process().kill());
    sim.addManager();
    sim.addMobRole();
    sim.run(15_000);

    assertThat(mobs()).isEqualTo(before);
  }

  @Test
  void persistentPropertiesAreSavedAfterARestartWithTheClockSetBack() {
    start(1);
    assertThat(world.run(player, "/tally")).isEqualTo("0");
    sim.run(5000);
    // The row as a run whose clock was a day ahead would have left it.
    String dayAhead =
        """
        UPDATE entity_properties SET saved_session = saved_session + 86400000,
          fence_session = fence_session + 86400000
        WHERE saved_session > 0\
        """;
    assertThat(sim.store.db().execute(dayAhead)).isOne();

    for (String tally : List.of("1", "2")) {
      world.restart(player);
      assertThat(world.run(world.login(player), "/tally")).isEqualTo(tally);
    }
  }

  @Test
  void aReloadThatMovesASpawnerRevivesItsDeadForGood() {
    start(1);
    oids("dragon").forEach(this::kill);
    world.reload(SCRIPT.replace("at=(0, 20)", "at=(0, 25)"));
    sim.run(1000);
    assertThat(oids("dragon")).hasSize(6);

    Upheaval.THE_MOB_ROLE_DIES.cause.accept(sim);
    sim.run(45_000);
    assertThat(oids("dragon")).hasSize(6);
  }

  @Test
  void mobsSpawnDieAndComeBackWhileTheDatabaseIsAway() {
    start(1);
    sim.store.down = true;
    int answers = player.all(CommandReply.class).size();
    player.command("/conjure");
    player.command("/conjure");
    sim.run(1000);
    assertThat(player.all(CommandReply.class))
        .as("replies before the mobs are stored")
        .hasSize(answers);
    List<Long> imps = oids("imp");
    kill(imps.get(0));
    kill(oids("dragon").get(0));
    Set<Long> living = mobs();
    world.run(player, "/kill " + oids("rat").get(0));
    watchTheDead(41_000);
    assertThat(mobs()).contains(imps.get(1)).isEqualTo(living);

    sim.store.down = false;
    sim.run(2000);
    Upheaval.THE_MOB_ROLE_DIES.cause.accept(sim);
    watchTheDead(45_000);
    assertThat(mobs()).isEqualTo(living);
  }

  @Test
  void theDeadStayDeadIfTheirRoleDiesBeforeItHasStoredThat() {
    start(1);
    long imp = conjure(1).get(0);
    sim.mobRoles.get(0).process().cutFromStore = true;
    kill(imp);
    kill(oids("dragon").get(0));
    Set<Long> living = mobs();
    Upheaval.THE_MOB_ROLE_DIES.cause.accept(sim);
    watchTheDead(45_000);
    assertThat(mobs()).isEqualTo(living);
  }

  private List<Long> conjure(int count) {
    List<Long> oids = new ArrayList<>();
    while (oids.size() < count) {
      oids.add(Long.parseLong(world.run(player, "/conjure")));
    }
    return oids;
  }

  private void kill(long oid) {
    world.run(player, "/kill " + oid);
    dead.add(oid);
  }

  /** Not even for a moment may one of them come into view. */
  private void watchTheDead(long durationMs) {
    int before = player.view.enters.size();
    sim.run(durationMs);
    assertThat(player.view.enters.subList(before, player.view.enters.size()))
        .noneMatch(dead::contains);
    assertThat(mobs()).noneMatch(dead::contains);
  }

  private List<Long> oids(String template) {
    return world.withTemplate(template).stream().map(MobLifeTest::oid).toList();
  }

  /** From several looks, since nobody has a mob for a moment of its hand-off. */
  private Set<Long> mobs() {
    Set<Long> oids = new TreeSet<>();
    for (int look = 0; look < 3; look++) {
      sim.truth().values().stream()
          .filter(entry -> entry.getAppearance().getKind() == EntityKind.MOB)
          .forEach(entry -> oids.add(oid(entry)));
      sim.run(20);
    }
    return oids;
  }

  private static long oid(Census.Entry entry) {
    return entry.getAppearance().getOid();
  }
}
