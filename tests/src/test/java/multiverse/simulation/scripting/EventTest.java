package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.protocol.Extension;
import multiverse.protocol.PropertyChange;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An entity's events reach those who see it, once, and in order with its properties. */
class EventTest {
  private static final String SCRIPT =
      ScriptedWorld.SPAWN
          + """
          world.property("count", "public")
          world.template("frog")
          world.marker("far", (2000, 0))

          def count(entity, times):
              for unused in range(times):
                  entity["count"] = entity.get("count", 0) + 1
                  entity.emit("counted", count=entity["count"])

          @world.on_command("count")
          def count_now(player, text):
              count(player, int(text))

          @world.on_command("set")
          def set_count(player, text):
              player["count"] = int(text)

          @world.on_command("tell")
          def tell(player, text):
              player.emit("counted", count=player["count"])

          @world.on_command("keep")
          def keep(player, text):
              player.every(0.1, "count")

          @world.on_command("stop")
          def stop(player, text):
              player.cancel("count")

          @world.on_timer("count")
          def count_again(player):
              count(player, 2)

          @world.on_command("visit")
          def visit(player, text):
              player.teleport("far")
              count(player, 2)

          @world.on_command("blink")
          def blink(player, text):
              player.teleport((int(text), 0))
              count(player, 2)

          @world.on_logout
          def wave(player):
              count(player, 1)

          @world.on_command("conjure")
          def conjure(player, text):
              world.spawn("frog", at=player)

          @world.on_spawn("frog")
          def croak(frog):
              count(frog, 2)

          @world.on_command("poke")
          def poke(player, text):
              yield world.entity(int(text)).emit("poked", count=7)

          @world.on_command("shout")
          def shout(player, text):
              player.emit("shout", text="x" * 5000)
          """;

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimClient player;
  private SimClient onlooker;

  @BeforeEach
  void start() {
    world = new ScriptedWorld(folder, SCRIPT);
    player = world.login();
    onlooker = world.login();
  }

  @AfterEach
  void stop() throws Exception {
    world.close();
  }

  @Test
  void eachEventComesBetweenTheChangesAroundIt() {
    world.run(player, "/count 3");
    List<String> expected = List.of("is 1", "event 1", "is 2", "event 2", "is 3", "event 3");
    assertThat(story(onlooker, player.oid(), player.oid())).isEqualTo(expected);
    assertThat(story(player, player.oid(), 0)).isEqualTo(expected);
  }

  @Test
  void aLaterEventDoesNotRepeatTheChangeBeforeIt() {
    for (String command : List.of("/set 1", "/tell", "/set 2", "/tell")) {
      player.command(command);
      world.sim.run(50);
    }
    assertThat(story(onlooker, player.oid(), player.oid()))
        .containsExactly("is 1", "event 1", "is 2", "event 2");
  }

  @Test
  void viewsThatGoAlongWithAnswersHaveEachEventAndLineOnce() {
    for (int turn = 1; turn <= 30; turn++) {
      onlooker.setReading(turn < 10 || turn > 15);
      player.command("/count 1");
      if (turn % 10 == 2) {
        player.say("line " + turn);
      }
      world.sim.run(turn % 7);
      onlooker.command("/count 1");
      world.sim.run(100);
    }
    world.sim.run(500);
    List<String> expected =
        IntStream.rangeClosed(1, 30)
            .boxed()
            .flatMap(count -> Stream.of("is " + count, "event " + count))
            .toList();
    assertThat(story(onlooker, player.oid(), player.oid())).isEqualTo(expected);
    assertThat(story(onlooker, onlooker.oid(), 0)).isEqualTo(expected);
    assertThat(story(player, onlooker.oid(), onlooker.oid())).isEqualTo(expected);
    assertThat(onlooker.heard()).containsExactly("line 2", "line 12", "line 22");
  }

  @Test
  void nobodyGetsItBeyondTheRangeInAnotherInstanceOrLater() {
    SimClient away = world.login();
    world.run(away, "/instance copy");
    world.moveTo(onlooker, 120, 0);
    world.run(player, "/count 1");
    world.moveTo(onlooker, 20, 0);
    assertThat(onlooker.sees(player)).isTrue();
    assertThat(onlooker.all(Extension.class)).isEmpty();
    assertThat(away.all(Extension.class)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5})
  void noneIsLostWhileTheEntityCrossesBlocksAndWorldManagers(int busDelayMs) {
    world.sim.bus.maxDelayMs = busDelayMs;
    world.run(player, "/keep");
    for (int turn = 0; turn < 6; turn++) {
      player.walk(turn % 2 == 0 ? -7 : 7, 0);
      world.sim.run(3000);
    }
    world.run(player, "/stop");
    assertThat(world.sum(manager -> manager.getHandOffCount())).isGreaterThan(4);
    int last = ((Number) player.properties().get("count")).intValue();
    List<String> expected = counting(last);
    assertThat(story(player, player.oid(), 0)).isEqualTo(expected);
    assertThat(story(onlooker, player.oid(), player.oid())).isEqualTo(expected);
  }

  @Test
  void aClientThatFallsBehindStillGetsEachOne() {
    onlooker.setReading(false);
    for (int i = 0; i < 4; i++) {
      world.run(player, "/count 500");
    }
    onlooker.setReading(true);
    world.sim.run(2000);
    assertThat(story(onlooker, player.oid(), player.oid())).isEqualTo(counting(2000));
  }

  @Test
  void thoseAtTheEndOfATeleportGetWhatIsEmittedOnArrival() {
    world.run(onlooker, "/goto far");
    world.run(player, "/visit");
    assertThat(story(onlooker, player.oid(), player.oid())).isEqualTo(counting(2));
    assertThat(story(player, player.oid(), 0)).isEqualTo(counting(2));
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 250, 270, 2000})
  void thoseLeftBehindByATeleportDoNotGetWhatIsEmittedOnArrival(int xM) {
    world.moveTo(onlooker, 120, 0);
    world.moveTo(player, 90, 0);
    assertThat(onlooker.sees(player)).isTrue();

    world.run(player, "/blink " + xM);

    assertThat(onlooker.sees(player)).isFalse();
    assertThat(story(onlooker, player.oid(), player.oid())).isEmpty();
  }

  @Test
  void thoseWhoSeeBothEndsOfATeleportGetEachEventOnce() {
    world.run(player, "/blink 60");
    world.run(player, "/blink -30");

    assertThat(story(onlooker, player.oid(), player.oid())).isEqualTo(counting(4));
  }

  @Test
  void aLogoutHooksEventIsSeen() {
    world.logout(player);

    assertThat(story(onlooker, player.oid(), player.oid())).isEqualTo(counting(1));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, -7})
  void eventsKeepTheirPlacesWhenTheEntityResumesAfterItsProxyDied(int vxMPerS) {
    SimClient spectator = world.sim.client();
    spectator.spectate(player.position());
    SimClient resumer = player.ticket.getProxyName().equals("proxy_1") ? onlooker : player;
    assertThat(resumer.ticket.getProxyName()).isEqualTo("proxy_2");
    world.sim.run(500);
    world.run(resumer, "/keep");
    resumer.walk(vxMPerS, 0);
    world.sim.run(1900);

    world.sim.proxies.get(1).process().kill();
    world.sim.run(15_000);
    world.run(resumer, "/stop");

    int last = ((Number) resumer.properties().get("count")).intValue();
    assertThat(story(spectator, resumer.oid(), resumer.oid())).isEqualTo(counting(last));
  }

  @Test
  void aMobsFirstEventsAreSeen() {
    world.run(player, "/conjure");
    long frog = world.withTemplate("frog").get(0).getAppearance().getOid();
    assertThat(story(onlooker, frog, frog)).isEqualTo(counting(2));
  }

  @Test
  void aHookCanEmitFromAnEntityOnAnotherWorldManager() {
    world.moveTo(onlooker, -20, 0);
    world.run(player, "/poke " + onlooker.oid());
    assertThat(story(player, onlooker.oid(), onlooker.oid())).containsExactly("event 7");
  }

  @Test
  void anEventThatIsTooLargeIsAFaultAndReachesNobody() {
    world.declined(player, "/shout");
    world.sim.run(500);
    assertThat(world.faults().values()).containsExactly(1L);
    assertThat(onlooker.all(Extension.class)).isEmpty();
  }

  @Test
  void nobodySeesAnEventThatAFailoverUndoes() {
    world.run(player, "/keep");
    var owner = world.ownerOf(player.oid());
    world.sim.proxies.forEach(proxy -> proxy.process().cutFromBus = true);
    world.sim.run(300);
    owner.process().kill();
    world.sim.proxies.forEach(proxy -> proxy.process().cutFromBus = false);
    world.sim.run(15_000);
    assertThat(onlooker.all(Extension.class))
        .extracting(event -> event.getFieldsOrThrow("count").getInteger())
        .hasSizeGreaterThan(50)
        .isSorted()
        .doesNotHaveDuplicates();
  }

  private static List<String> counting(int last) {
    return IntStream.rangeClosed(1, last)
        .boxed()
        .flatMap(count -> List.of("is " + count, "event " + count).stream())
        .toList();
  }

  /** The events of an entity, among the property changes that came under that OID. */
  private static List<String> story(SimClient client, long subject, long changesOid) {
    List<String> story = new ArrayList<>();
    for (MessageLite message : client.received) {
      if (message instanceof Extension event && event.getSubject() == subject) {
        story.add("event " + event.getFieldsOrThrow("count").getInteger());
      } else if (message instanceof PropertyChange change && change.getOid() == changesOid) {
        story.add("is " + change.getValuesOrThrow("count").getInteger());
      }
    }
    return story;
  }
}
