package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumList;
import multiverse.protocol.Extension;
import multiverse.protocol.PropertyChange;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.wire.Data;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Properties, timers, searches and calls, across borders and through faults. */
class ScriptStateTest {
  private static final String SCRIPT =
      ScriptedWorld.SPAWN
          + """
          world.region("west", [(-90, -50), (-20, -50), (-20, 50), (-90, 50)])
          world.object("bank", at=(-30, 0))
          world.object("tower", at=(-60, 0), perception_radius=500)
          world.template("rat")
          world.spawner("rats", "rat", at=(40, 0), count=2, properties={"tame": True})
          for name in ("hp", "mood", "total"):
              world.property(name, "public")
          world.property("gold", "private", persistent=True)

          @world.on_message("set")
          def assign(player, fields):
              player.update(**dict((str(k), v) for k, v in fields.items()))
              return player.properties

          @world.on_message("search")
          def search(player, fields):
              found = yield world.search(**dict((str(k), v) for k, v in fields.items()))
              yield {"names": [each.name for each in found]}

          @world.on_login
          def start(player):
              player["logins"] = player.get("logins", 0) + 1
              player["bank"] = (yield world.search(name="bank"))[0].oid

          @world.on_command("pay")
          def pay(player, text):
              total = yield world.entity(int(text) if text else player["bank"]).call("receive")
              player["gold"] = player.get("gold", 0) + 1
              yield total

          @world.on_call("receive")
          def receive(entity):
              entity["total"] = entity.get("total", 0) + 1
              return entity["total"]

          @world.on_command("summon")
          def summon(player, text):
              try:
                  yield world.entity(int(text)).teleport(to=player)
              except Declined as reason:
                  yield "Sorry: %s" % reason

          @world.on_command("egg")
          def egg(player, text):
              player.after(20, "hatch", text=text)

          @world.on_timer("hatch")
          def hatch(player, text):
              player.tell(text)
          """;

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimClient player;
  private SimClient other;

  @BeforeEach
  void start() {
    world = new ScriptedWorld(folder, SCRIPT);
    player = world.login();
    other = world.login();
  }

  @AfterEach
  void stop() throws Exception {
    assertThat(world.faults()).isEmpty();
    world.close();
  }

  @Test
  void onlookersGetOnlyThePublicPropertiesThatChanged() {
    SimClient far = world.login();
    world.moveTo(far, 1000, 0);
    set(Map.of("hp", 10, "mood", "glad 😀", "gold", 5, "secret", "hidden"));
    set(Map.of("hp", 9, "mood", "glad 😀"));
    set(Collections.singletonMap("mood", null));
    assertThat(
            other.all(PropertyChange.class).stream()
                .map(change -> Data.decodeFields(change.getValuesMap())))
        .containsExactly(
            Map.of("hp", 10L, "mood", "glad 😀"),
            Map.of("hp", 9L),
            Collections.singletonMap("mood", null));
    assertThat(player.properties()).isEqualTo(Map.of("hp", 9L, "gold", 5L));
    assertThat(far.all(PropertyChange.class)).isEmpty();
    world.moveTo(far, 0, 0);
    assertThat(far.propertiesOf(player.oid())).isEqualTo(Map.of("hp", 9L));
  }

  @Test
  void aClientThatFellBehindGetsTheNewestValue() {
    other.setReading(false);
    for (int hp = 1; hp <= 10; hp++) {
      set(Map.of("hp", hp));
    }
    other.setReading(true);
    world.sim.run(500);
    assertThat(other.propertiesOf(player.oid())).isEqualTo(Map.of("hp", 10L));
    assertThat(other.all(PropertyChange.class).size()).isLessThan(10);
  }

  @Test
  void propertiesAndTimersOutlastHandOffResumeAndFailover() {
    Map<String, Object> all =
        set(Map.of("hp", 10, "gold", 5, "secret", List.of(1.5, Map.of("é", true))));
    assertThat(all)
        .containsEntry("secret", List.of(1.5, Map.of("é", true)))
        .containsEntry("logins", 1L);
    world.run(player, "/egg 雛");
    String first = world.ownerOf(player.oid()).name();
    world.moveTo(player, -20, 0);
    assertThat(world.ownerOf(player.oid()).name()).isNotEqualTo(first);
    player.dropLink();
    world.sim.runUntil(player::isPlaying);
    all = set(Map.of("hp", 7));
    world.ownerOf(player.oid()).process().kill();
    world.sim.run(30_000);

    assertThat(set(Map.of())).isEqualTo(all).containsEntry("logins", 1L);
    assertThat(player.heard()).containsExactly("雛");
    assertThat(player.properties()).isEqualTo(Map.of("hp", 7L, "gold", 5L));
    assertThat(other.propertiesOf(player.oid())).isEqualTo(Map.of("hp", 7L));
  }

  @Test
  void aLogoutKeepsOnlyWhatIsPersistentEvenBeforeItIsSaved() {
    set(Map.of("hp", 10, "gold", 5));
    world.sim.run(5000);
    set(Collections.singletonMap("gold", 6));
    world
        .sim
        .store
        .db()
        .execute(
            "CREATE TRIGGER stuck BEFORE UPDATE OF properties ON characters BEGIN SELECT RAISE(IGNORE); END");
    world.logout(player);
    assertThat(world.login(player.twin()).properties()).isEqualTo(Map.of("gold", 6L));
  }

  @Test
  void searchesCoverBothWorldManagers() {
    assertThat(names(Map.of())).containsExactly(other.name, "rat", "rat", "bank", "tower");
    assertThat(names(Map.of("within", 45, "kind", "object"))).containsExactly("bank");
    assertThat(names(Map.of("within", 5, "of", List.of(-60, 0)))).containsExactly("tower");
    assertThat(names(Map.of("region", "West"))).containsExactly("bank", "tower");
    assertThat(names(Map.of("template", "rat", "limit", 1))).containsExactly("rat");
    assertThat(names(Map.of("properties", Map.of("tame", true)))).containsExactly("rat", "rat");
    world.run(other, "/instance room");
    assertThat(names(Map.of("kind", "player"))).isEmpty();
    assertThat(names(Map.of("kind", "player", "instance", "room"))).containsExactly(other.name);
    assertThat(names(Map.of("name", "bank", "instance", "*"))).hasSize(2);
  }

  @Test
  void aRequestReachesAnotherWorldManagerOrIsDeclined() {
    world.moveTo(other, -500, 0);
    world.run(player, "/summon " + other.oid());
    assertThat(other.position()).isEqualTo(player.position());
    assertThat(world.run(player, "/summon 999"))
        .isEqualTo("Sorry: There is no entity with the OID 999");
  }

  @Test
  void eachCallRunsOnceWhileBothEndsCrossTheBorderOnALossyBus() {
    world.sim.bus.lossRate = 0.15;
    world.sim.bus.maxDelayMs = 40;
    int calls = 300;
    Set<Integer> ids = new HashSet<>();
    for (int i = 0; i < calls; i++) {
      ids.add(player.command("/pay " + other.oid()));
      if (i % 10 == 0) {
        (i % 20 == 0 ? player : other).teleport(i % 40 < 20 ? -20 : 20, 0);
      }
      world.sim.run(200);
    }
    world.sim.bus.lossRate = 0;
    world.sim.run(10_000);
    assertThat(
            player.all(CommandReply.class).stream()
                .filter(reply -> ids.contains(reply.getId()))
                .map(CommandReply::getText))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, calls).mapToObj(String::valueOf).toList());
    assertThat(player.properties()).containsEntry("gold", (long) calls);
    assertThat(player.propertiesOf(other.oid())).containsEntry("total", (long) calls);
    assertThat(world.sum(WorldManagerMXBean::getHandOffCount)).isGreaterThan(15);
  }

  @Test
  void aBadMessageCostsOnlyItsSender() {
    assertThat(player.request("unheard of", Map.of()).getError())
        .contains("no hook for the message \"unheard of\"");
    assertThat(player.request("x".repeat(200), Map.of()).getError()).contains("at most 100");
    Datum deep = Datum.getDefaultInstance();
    for (int depth = 0; depth < 48; depth++) {
      deep = Datum.newBuilder().setList(DatumList.newBuilder().addItems(deep)).build();
    }
    player.send(Extension.newBuilder().setType("set").putFields("a", deep).build());
    world.sim.run(100);
    assertThat(player.last(Extension.class).getError()).contains("nested more than 16");
    assertThat(set(Map.of("hp", 1))).containsEntry("hp", 1L);
  }

  private Map<String, Object> set(Map<String, ?> values) {
    Extension answer = player.request("set", values);
    assertThat(answer.getError()).isEmpty();
    world.sim.run(200);
    return Data.decodeFields(answer.getFieldsMap());
  }

  private List<String> names(Map<String, ?> conditions) {
    return player
        .request("search", conditions)
        .getFieldsOrThrow("names")
        .getList()
        .getItemsList()
        .stream()
        .map(Datum::getText)
        .toList();
  }
}
