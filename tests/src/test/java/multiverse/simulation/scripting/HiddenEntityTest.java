package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import multiverse.geometry.Point;
import multiverse.protocol.Audience;
import multiverse.protocol.Chat;
import multiverse.protocol.Extension;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.PropertyChange;
import multiverse.simulation.harness.MobFinder;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A rogue hides from a stranger and a spectator, but not from a friend. All start at x = 10. */
class HiddenEntityTest {
  private static final String WORLD =
      ScriptedWorld.SPAWN
          + """
          world.property('mood', visibility='public')
          world.property('staff', persistent=True)
          world.object('tower', at=(60, 60), perception_radius=600)
          world.template('loot', kind='object')
          world.template('wolf', behaviour=world.follow('player', within=20))
          world.template('shade', behaviour=lambda mob: mob.say('boo'))
          @world.on_spawn('shade')
          def fade(shade):
              shade.visible_to = []
          @world.on_login
          def arrive(player):
              if player.get('staff'):
                  player.visible_to = []
          @world.on_command('do')
          def do(player, text):
              exec text
          @world.on_command('ask')
          def ask(player, text):
              found = yield eval(text)
              yield len(found) if isinstance(found, list) else repr(found and found.visible_to)
          @world.on_timer('vanish')
          def vanish(player):
              player.visible_to = []
          @world.on_call('hide')
          def hide(entity, but):
              entity.visible_to = but
          """;

  private static final String SECRETS =
      "player.teleport((-20, 7, 0)); player['mood'] = 'secret'; player.emit('secret');"
          + " player.say('secret')";

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimClient rogue;
  private SimClient friend;
  private SimClient stranger;
  private SimClient spectator;
  private final List<String> leaks = new ArrayList<>();

  @BeforeEach
  void open() {
    world = new ScriptedWorld(folder, WORLD);
    rogue = world.login();
    friend = world.login();
    stranger = world.login();
    spectator = world.sim.client();
    spectator.spectate(Point.ORIGIN);
    world.sim.run(500);
    for (SimClient outsider : List.of(stranger, spectator)) {
      outsider.view.onSight =
          seen -> {
            if (seen.trajectory().legAt(0).yMm() != 0
                || seen.appearance().toString().contains("secret")) {
              leaks.add(seen.appearance() + " " + seen.trajectory());
            }
          };
    }
  }

  @AfterEach
  void nothingHasLeaked() throws Exception {
    assertThat(leaks).isEmpty();
    for (SimClient outsider : List.of(stranger, spectator)) {
      assertThat(outsider.received)
          .filteredOn(
              message ->
                  message instanceof Chat
                      || message instanceof Extension
                      || message instanceof PropertyChange)
          .noneMatch(message -> message.toString().contains("secret"));
    }
    assertThat(world.faults()).isEmpty();
    world.close();
  }

  private String hiding() {
    return "player.visible_to = [" + friend.oid() + "]; ";
  }

  private List<String> eventsAt(SimClient client) {
    return client.all(Extension.class).stream().map(Extension::getType).toList();
  }

  @Test
  void onlyItsAudienceGetsWhatFollowsAndEveryoneWhatCameBefore() {
    world.run(
        rogue,
        "/do player.emit('smoke'); player.say('bye'); " + hiding() + SECRETS.replace("-20", "20"));
    rogue.say("secret too");
    rogue.walk(1, 0);
    world.sim.run(500);
    assertThat(eventsAt(stranger)).containsExactly("smoke");
    assertThat(stranger.heard()).containsExactly("bye");
    assertThat(stranger.sees(rogue) || spectator.sees(rogue)).isFalse();
    assertThat(eventsAt(friend)).containsExactly("smoke", "secret");
    assertThat(friend.heard())
        .containsExactly("bye", "secret", "secret too")
        .isEqualTo(rogue.heard());
    assertThat(friend.view.leaves).isEmpty();
    assertThat(rogue.last(Audience.class).getOidsList()).containsExactly(friend.oid());
    List.of(rogue, friend, stranger).forEach(world::assertViewIsRight);

    world.run(
        rogue,
        "/do player.teleport((20, 0, 0)); player['mood'] = 'bold'; player.visible_to = None;"
            + " player.emit('ambush')");
    assertThat(eventsAt(stranger)).containsExactly("smoke", "ambush");
    assertThat(stranger.propertiesOf(rogue.oid())).isEqualTo(Map.of("mood", "bold"));
  }

  @Test
  void aClientThatWasBehindDoesNotCatchUpOnWhatWasHidden() {
    stranger.setReading(false);
    for (int i = 0; i < 40; i++) {
      // These fill its socket.
      world.run(friend, "/do for i in range(10): player.emit('noise', text='x' * 3000)");
    }
    world.run(rogue, "/do " + hiding() + SECRETS.replace("-20", "12"));
    world.run(
        rogue,
        "/do player.teleport((12, 0, 0)); player['mood'] = 'calm'; player.visible_to = None");
    stranger.setReading(true);
    world.sim.run(3000);
    assertThat(stranger.propertiesOf(rogue.oid())).isEqualTo(Map.of("mood", "calm"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"player.emit('secret')", "player.teleport((12, 7, 0))"})
  void nothingLeaksWhenTheBatchThatHidesItIsLost(String secret) {
    rogue.ask("/do player.after(0.2, 'vanish')");
    world.sim.run(50);
    world.sim.bus.down = true;
    world.sim.run(300);
    world.sim.bus.down = false;
    // The snapshot that mends the gap then comes well after the next batch.
    world.sim.bus.minDelayMs = 30;
    world.sim.bus.maxDelayMs = 30;
    assertThat(stranger.sees(rogue)).isTrue();
    world.run(rogue, "/do " + secret);
    assertThat(stranger.sees(rogue)).isFalse();
  }

  @Test
  void itStaysHiddenThroughAHandOffAFailoverAndResumes() {
    world.run(rogue, "/do " + hiding() + SECRETS);
    world.ownerOf(rogue.oid()).process().kill();
    world.sim.run(8000);
    for (SimClient client : List.of(rogue, stranger)) {
      client.dropLink();
      world.sim.runUntil(client::isPlaying);
    }
    world.run(rogue, "/do " + SECRETS.replace("-20", "20"));
    assertThat(rogue.last(LoginResponse.class).getAudience().getRestricted()).isTrue();
    assertThat(stranger.view.enters).containsOnlyOnce(rogue.oid());
    assertThat(friend.sees(rogue)).isTrue();
  }

  @Test
  void whatIsHiddenFromItsFirstInstantNeverEntersAView() {
    world.run(rogue, "/do player['staff'] = True");
    world.logout(rogue);
    stranger.view.enters.clear();
    world.login(rogue);
    world.run(friend, "/do world.spawn('loot', visible_to=[player]); world.spawn('shade')");
    world.sim.addMobRole();
    world.sim.mobRoles.get(0).process().kill();
    world.ownerOf(rogue.oid()).process().kill();
    world.sim.run(20_000);
    assertThat(stranger.view.enters).isEmpty();
    assertThat(stranger.heard()).isEmpty();
    assertThat(friend.view.oids()).contains(new MobFinder(world).oid("loot"));
    assertThat(world.withTemplate("shade")).hasSize(1);
  }

  @Test
  void aLandmarkIsHiddenToo() {
    long tower = new MobFinder(world).oid("tower");
    world.run(friend, "/do world.entity(%d).call('hide', but=[player.oid])".formatted(tower));
    assertThat(stranger.view.oids()).doesNotContain(tower);
    assertThat(friend.view.oids()).contains(tower);
  }

  @ParameterizedTest
  @ValueSource(ints = {20, -20})
  void searchesAndWhoLeaveItOutOnEitherWorldManager(int x) {
    world.moveTo(rogue, x, 0);
    world.run(rogue, "/do " + hiding());
    world.sim.run(1000);
    String search = "/ask world.search(kind='player', within=50%s)";
    String get = "/ask world.get(" + rogue.oid() + "%s)";
    assertThat(world.run(stranger, search.formatted(""))).isEqualTo("1");
    assertThat(world.run(stranger, search.formatted(", hidden=True"))).isEqualTo("2");
    assertThat(world.run(friend, search.formatted(""))).isEqualTo("2");
    assertThat(world.run(stranger, get.formatted(""))).isEqualTo("None");
    assertThat(world.run(stranger, get.formatted(", hidden=True")))
        .isEqualTo("[" + friend.oid() + "]")
        .isEqualTo(world.run(friend, get.formatted("")));
    assertThat(world.run(stranger, "/who"))
        .isEqualTo("2 online: " + friend.name + ", " + stranger.name);
    assertThat(world.run(rogue, "/who")).startsWith("3 online");
  }

  @Test
  void aMobLosesOneWhoHidesUnlessItIsInTheAudience() {
    MobFinder mobs = new MobFinder(world);
    world.moveTo(rogue, 60, 0);
    world.run(rogue, "/do world.spawn('wolf', at=(75, 0))");
    mobs.awaitNear("wolf", rogue.position(), 2.01);
    world.run(rogue, "/do player.visible_to = []");
    mobs.awaitNear("wolf", new Point(75, 0, 0), 0.1);
    world.run(rogue, "/do player.visible_to = set([" + mobs.oid("wolf") + "])");
    mobs.awaitNear("wolf", rogue.position(), 2.01);
  }

  @Test
  void aBadListIsRefusedAndChangesNothing() {
    world.reload(
        WORLD
            + """
            @world.on_command('try')
            def attempt(player, text):
                try:
                    player.visible_to = eval(text)
                except ValueError, error:
                    return str(error)
            """);
    for (String list : List.of("range(1, 102)", "7", "'12'", "['12']", "[1.5]", "False")) {
      assertThat(world.run(rogue, "/try " + list)).contains("a list of up to 100 entities or OIDs");
    }
    assertThat(stranger.sees(rogue)).isTrue();
  }
}
