package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import multiverse.app.simulation.SimCluster;
import multiverse.app.simulation.SimProcess;
import multiverse.game.economy.Audit;
import multiverse.geometry.Point;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Extension;
import multiverse.protocol.LoginResponse;
import multiverse.roles.world.WorldManager;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.wire.Data;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a client was told by a hook has happened, once, whichever process fails. */
class ScriptOwnershipTest {
  private static final String SCRIPT =
      ScriptedWorld.SPAWN
          + """
          world.item("potion")
          world.starting_inventory(items={"potion": 1000})
          world.object("counter", at=(-30, 0))
          for name in ("drunk", "wages", "paid"):
              world.property(name, "private", persistent=True)
          world.property("mood", "public")

          @world.on_command("work")
          def work(player, text):
              player.every(1, "wage")

          @world.on_timer("wage")
          def wage(player):
              player["wages"] = player.get("wages", 0) + 1
              yield player.grant(coins=10)

          @world.on_command("sip")
          def sip(player, text):
              yield player.take("potion")
              player["drunk"] = player.get("drunk", 0) + 1
              yield player["drunk"]

          @world.on_command("drink")
          def drink(player, text):
              yield player.exchange(take="potion", set={"drunk": player.get("drunk", 0) + 1})
              yield player["drunk"]

          @world.on_command("claim")
          def claim(player, text):
              if not player.get("paid"):
                  player["paid"] = True
                  player.grant(coins=7)
              return "Paid"

          @world.on_message("exchange")
          def exchange(player, fields):
              who = world.entity(fields.pop("oid")) if "oid" in fields else player
              made = yield who.exchange(**dict((str(k), v) for k, v in fields.items()))
              yield {"made": made}

          @world.on_command("draw")
          def draw(player, text):
              yield (yield world.entity(int(text)).call("next"))

          @world.on_call("next")
          def next_number(counter):
              counter["number"] = counter.get("number", 0) + 1
              counter.say(counter["number"])
              return counter["number"]

          @world.on_command("stall")
          def stall(player, text):
              try:
                  while True:
                      yield player.inventory()
              finally:
                  raise ValueError("closed")

          @world.on_command("feel")
          def feel(player, text):
              player["mood"] = text

          @world.on_command("find")
          def find(player, text):
              found = yield world.search(kind="player", within=100, of=(0, 0), limit=1)
              yield " ".join("%s %s" % (each.name, each.get("mood")) for each in found) or "nobody"
          """;

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimWorld sim;

  @BeforeEach
  void start() {
    world = new ScriptedWorld(folder, SCRIPT);
    sim = world.sim;
  }

  @AfterEach
  void stop() throws Exception {
    assertThat(Audit.of(sim.store.db()).faults()).isEmpty();
    world.close();
  }

  @Test
  void aWageThatAProxyNeverHeardOfIsPaidOnlyByTheNextSession() {
    SimClient worker = world.login();
    world.run(worker, "/work");
    String proxy = worker.last(LoginResponse.class).getProxyName();
    sim.proxies.forEach(node -> node.process().cutFromBus = node.name().equals(proxy));
    sim.run(2600);
    assertThat(held(worker, "coins")).isZero();

    sim.store.maxDelayMs = 100;
    worker.twin().login();
    sim.runUntil(() -> held(worker, "coins") > 0);
    // Otherwise the first proxy could still fail the worker over without it, and earn it again.
    assertThat(
            sim.store
                .db()
                .select("SELECT session - saved_session FROM characters")
                .mapTo(long.class)
                .one())
        .as("sessions since the one that paid")
        .isZero();
  }

  @Test
  void aWorldManagerThatIsCutOffFromTheBusPaysNothingAndRunsNoHooks() {
    SimClient worker = world.login();
    long startMs = sim.time.nowMs();
    world.run(worker, "/work");
    sim.run(3000);
    SimCluster.Node<WorldManager> cutOff = world.ownerOf(worker.oid());
    cutOff.process().cutFromBus = true;
    sim.run(6000);
    long hooks = cutOff.role().mbean().getHookCount();
    sim.run(20_000);
    world.logout(worker);
    long seconds = (sim.time.nowMs() - startMs) / 1000;
    sim.run(10_000);

    assertThat(held(worker, "coins"))
        .isEqualTo(10 * stored(worker, "wages"))
        .isBetween(200L, 10 * seconds);
    assertThat(cutOff.role().mbean().getHookCount()).isEqualTo(hooks);
  }

  @Test
  void aReplacedSessionStoresNothingEvenAfterEveryWorldManagerHasForgottenItsSuccessor() {
    SimClient first = world.login();
    SimProcess firstProxy = proxyOf(first);
    firstProxy.cutFromBus = true;
    sim.run(4000);
    SimClient second = first.twin();
    second.login();
    sim.runUntil(second::isPlaying);
    sim.run(100);
    SimProcess secondProxy = proxyOf(second);
    secondProxy.cutFromBus = true;
    sim.managers.forEach(manager -> manager.process().kill());
    sim.addManager();
    firstProxy.cutFromBus = false;
    sim.run(8000);
    if (first.isPlaying()) {
      first.command("/drink");
    }
    sim.run(2000);
    secondProxy.cutFromBus = false;
    sim.run(8000);
    world.run(second, "/drink");

    assertThat(stored(second, "drunk")).isEqualTo(1000 - held(second, "potion"));
    assertThat(first.isPlaying()).isFalse();
  }

  private SimProcess proxyOf(SimClient client) {
    return sim.proxies.stream()
        .filter(proxy -> proxy.name().equals(client.ticket.getProxyName()))
        .findAny()
        .orElseThrow()
        .process();
  }

  @Test
  void aLogoutWaitsForTheHookThatTookSomething() {
    sim.store.maxDelayMs = 200;
    for (int i = 0; i < 10; i++) {
      SimClient player = world.login();
      player.command("/sip");
      world.logout(player);
      assertThat(held(player, "potion")).isEqualTo(999);
      assertThat(stored(player, "drunk")).isEqualTo(1);
    }
  }

  @Test
  void aResumeCarriesOnWithTheHookThatTookSomethingEvenAcrossABorder() {
    SimClient player = world.login();
    SimProcess manager = world.ownerOf(player.oid()).process();
    manager.cutFromStore = true;
    player.command("/sip");
    world.moveTo(player, -50, 0);
    player.dropLink();
    sim.run(2000);
    manager.cutFromStore = false;
    sim.run(5000);

    assertThat(held(player, "potion")).isEqualTo(999);
    assertThat(player.properties()).containsEntry("drunk", 1L);
    assertThat(world.ownerOf(player.oid()).process()).isNotSameAs(manager);
  }

  @Test
  void aLogoutDoesNotWaitForEverAndClosesTheHookOnItsOwnThread() {
    SimClient player = world.login();
    sim.store.maxDelayMs = 100;
    player.command("/stall");
    player.logout();

    assertThat(sim.runUntil(() -> !sim.truth().containsKey(player.oid())))
        .isBetween(5000L, 11_000L);
    // One for being stopped, and one that its finally clause raised.
    assertThat(world.faults()).containsEntry("on_command /stall", 2L);
  }

  @ParameterizedTest
  @CsvSource({"/sip, drunk, potion, 999", "/drink, drunk, potion, 999", "/claim, paid, coins, 7"})
  void byTheTimeOfTheReplyEverythingIsStored(
      String command, String property, String item, long left) {
    SimClient player = world.login();
    sim.store.maxDelayMs = 100;
    assertThat(player.ask(command).getOk()).isTrue();

    assertThat(held(player, item)).isEqualTo(left);
    assertThat(storedProperties(player)).containsKey(property);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5, 10, 20, 40, 80})
  void everyPotionHasItsEffectWhenTheWorldManagerDiesUnderDrinkers(int afterMs) {
    List<SimClient> drinkers = IntStream.range(0, 10).mapToObj(i -> world.login()).toList();
    sim.store.maxDelayMs = 20;
    sim.bus.maxDelayMs = 8;
    for (SimClient drinker : drinkers) {
      IntStream.range(0, 3).forEach(i -> drinker.command("/drink"));
      drinker.command("/claim");
    }
    sim.run(afterMs);
    world.ownerOf(drinkers.get(0).oid()).process().kill();
    sim.run(10_000);

    for (SimClient drinker : drinkers) {
      assertThat(drinker.all(CommandReply.class)).as("answered, or said to be in doubt").hasSize(4);
      world.run(drinker, "/claim");
      world.logout(drinker);
      assertThat(stored(drinker, "drunk")).isEqualTo(1000 - held(drinker, "potion"));
      assertThat(held(drinker, "coins")).isEqualTo(7);
    }
  }

  @Test
  void aChangeWhoseAnswerWasLostIsMadeOnceAndReportedAsMade() {
    SimClient player = world.login();
    sim.store.lostAnswerRate = 1;
    sim.time.after(2000, () -> sim.store.lostAnswerRate = 0);
    Map<String, ?> terms =
        Map.of(
            "take",
            Map.of("potion", 2),
            "grant",
            Map.of("Coins", 5),
            "key",
            "k",
            "set",
            Map.of("drunk", 1));

    assertThat(exchange(player, terms)).isEqualTo(true);
    assertThat(exchange(player, terms)).isEqualTo(false);
    assertThat(List.of(held(player, "potion"), held(player, "coins"))).containsExactly(998L, 5L);
  }

  @Test
  void anExchangeChangesAllOrNothing() {
    SimClient player = world.login();
    SimClient other = world.login();
    world.moveTo(other, -50, 0);
    Map<String, ?> tooDear =
        Map.of("take", Map.of("coins", 1), "grant", Map.of("coins", 9), "set", Map.of("drunk", 5));
    assertThat(player.request("exchange", tooDear).getError())
        .isEqualTo("You have fewer than 1 coins");
    assertThat(player.properties()).isEmpty();

    assertThat(
            exchange(
                player, Map.of("oid", other.oid(), "take", "potion", "set", Map.of("drunk", 5))))
        .isEqualTo(true);
    assertThat(stored(other, "drunk")).isEqualTo(5);
    world.logout(other);
    assertThat(
            exchange(
                player, Map.of("oid", other.oid(), "take", "potion", "grant", Map.of("coins", 3))))
        .isEqualTo(true);
    assertThat(List.of(held(other, "potion"), held(other, "coins"))).containsExactly(998L, 3L);
    Audit audit = Audit.of(sim.store.db());
    assertThat(audit.total("potion", "take")).isEqualTo(-2);
    assertThat(audit.total("coins", "grant")).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 6, 9, 12, 15, 18})
  void noNumberIsToldTwiceAndWaitingCallsAreAnsweredByTheNewOwner(int afterMs) {
    List<SimClient> players = IntStream.range(0, 8).mapToObj(i -> world.login()).toList();
    long counter = world.withTemplate("counter").get(0).getAppearance().getOid();
    SimProcess manager = world.ownerOf(counter).process();
    sim.bus.maxDelayMs = 5;
    sim.time.after(100 + afterMs, manager::kill);
    // Its controller is slow to give it a new owner.
    sim.time.after(4500, sim.mobRoles.get(0).process()::pause);
    sim.time.after(8000, sim.mobRoles.get(0).process()::resume);
    for (int i = 0; i < 80; i++) {
      players.get(i % 8).command("/draw " + counter);
      sim.run(2);
    }
    sim.run(15_000);

    assertThat(
            players.stream()
                .flatMap(player -> player.all(CommandReply.class).stream())
                .map(CommandReply::getText))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, 80).mapToObj(String::valueOf).toList());
    assertThat(players.get(0).heard()).isNotEmpty().doesNotHaveDuplicates();
  }

  @Test
  void aSearchJustAfterAHandOffFindsOnlyTheCurrentState() {
    SimClient seeker = world.login();
    SimClient runner = world.login();
    SimClient bystander = world.login();
    world.moveTo(bystander, 50, 0);
    for (int round = 0; round < 4; round++) {
      int side = round % 2 == 0 ? -1 : 1;
      runner.ask("/setloc " + side * 8000 + " 0 0");
      runner.ask("/feel round" + round);
      assertThat(seeker.ask("/find").getText()).isEqualTo(runner.name + " round" + round);
      runner.ask("/setloc " + side * 200_000 + " 0 0");
      assertThat(seeker.ask("/find").getText()).isEqualTo(bystander.name + " None");
    }
  }

  @Test
  void aLoginAfterALongOutageOfTheDatabaseGetsTheStateThatWaitedToBeSaved() {
    SimClient player = world.login();
    SimProcess manager = world.ownerOf(player.oid()).process();
    sim.run(5000);
    manager.cutFromStore = true;
    world.moveTo(player, 40, 7);
    player.command("/claim");
    world.logout(player);
    sim.run(100_000);
    SimClient again = player.twin();
    again.login();
    sim.run(100);
    manager.cutFromStore = false;
    sim.runUntil(again::isPlaying);
    sim.run(5000);

    assertThat(again.position()).isEqualTo(new Point(40, 0, 7));
    assertThat(again.properties()).containsEntry("paid", true);
    assertThat(held(again, "coins")).isEqualTo(7);
  }

  @ParameterizedTest
  @CsvSource({"5, 15200, false", "0, 15200, false", "5, 15000, true", "0, 15000, true"})
  void aMobThatDiesWhileTheDatabaseIsAwayLosesNeitherLootNorProperties(
      long coins, int outageMs, boolean managerDies) {
    extend(
        """
        world.template("frog")
        world.spawner("frogs", "frog", at=(-12, 0), respawn=1)

        @world.on_command("hit")
        def hit(player, text):
            for frog in (yield world.search(template="frog")):
                frog.call("die", by=player.oid, coins=int(text))

        @world.on_call("die")
        def die(frog, by, coins):
            frog["drunk"] = frog.get("drunk", 0) + 1
            if coins:
                world.entity(by).grant(coins=coins)
            frog.say("Death %d" % frog["drunk"])
            frog.despawn()
        """);
    SimClient player = world.login();
    SimProcess manager =
        world.ownerOf(world.withTemplate("frog").get(0).getAppearance().getOid()).process();
    sim.store.down = true;
    world.run(player, "/hit " + coins);
    sim.run(outageMs);
    if (managerDies) {
      manager.kill();
    }
    sim.store.down = false;
    sim.run(12_000);
    world.run(player, "/hit " + coins);
    assertThat(player.heard()).containsExactly("Death 1", "Death 2");
    assertThat(held(player, "coins")).isEqualTo(2 * coins);
  }

  @Test
  void aHookOutlastsALongOutageOfTheDatabase() {
    extend(
        """
        @world.on_command("brew")
        def brew(player, text):
            yield player.take("potion")
            yield player.inventory()
            yield player.grant(coins=3)
            yield "Done"
        """);
    SimClient player = world.login();
    sim.store.down = true;
    player.command("/brew");
    sim.run(70_000);
    sim.store.down = false;
    sim.run(3000);
    assertThat(player.last(CommandReply.class).getText()).isEqualTo("Done");
    assertThat(List.of(held(player, "potion"), held(player, "coins"))).containsExactly(999L, 3L);
  }

  @Test
  void aLineIsHeardWhereItWasSaidThoughTheSpeakerThenLeaves() {
    extend(
        """
        world.instance_template("cave").marker("spawn", (0, 0))

        @world.on_command("vanish")
        def vanish(player, text):
            player["mood"] = text
            player.say(text)
            if text == "cave":
                yield player.enter("cave", template="cave")
            else:
                player.teleport((int(text), 0))
        """);
    SimClient here = world.login();
    SimClient there = world.login();
    world.moveTo(there, 900, 0);
    for (String place : List.of("900", "-900", "cave", "cave")) {
      world.run(world.login(), "/vanish " + place);
    }
    assertThat(here.heard()).containsExactly("900", "-900", "cave", "cave");
    assertThat(there.heard()).isEmpty();
  }

  @Test
  void anInventoryShowsTheChangesThatItsHookAskedForBefore() {
    extend(
        """
        @world.on_command("tip")
        def tip(player, text):
            player.grant(coins=4)
            yield (yield player.inventory())["coins"]
        """);
    assertThat(world.run(world.login(), "/tip")).isEqualTo("4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"player.exchange(set={'b': big})", "player['b'] = big"})
  void anOpenExchangeCountsTowardsTheLimitOnProperties(String second) {
    extend(
        """
        world.property("a", "public")
        world.property("b", "public")

        @world.on_command("boast")
        def boast(player, text):
            big = "x" * 1500
            player.exchange(set={"a": big})
            SECOND
        """
            .replace("SECOND", second));
    SimClient player = world.login();
    world.declined(player, "/boast");
    sim.run(500);
    assertThat(player.properties()).containsOnlyKeys("a");
  }

  @Test
  void anExchangeSetsWhateverAnAssignmentCan() {
    extend(
        """
        @world.on_command("note")
        def note(player, text):
            who = world.entity(player.oid) if text == "relayed" else player
            player["paid"] = True
            yield who.exchange(set={"drunk": text * 1500, "paid": None})
        """);
    SimClient player = world.login();
    for (String how : List.of("direct", "relayed")) {
      world.run(player, "/note " + how);
      assertThat(storedProperties(player)).isEqualTo(Map.of("drunk", how.repeat(1500)));
    }
  }

  @Test
  void anExchangeThatSetsNothingReachesAnOfflinePlayerAndMayChangeNothing() {
    SimClient player = world.login();
    SimClient other = world.login();
    world.logout(other);
    Map<String, ?> even =
        Map.of(
            "oid", other.oid(), "take", "potion", "grant", "potion", "set", Map.of(), "key", "k");
    assertThat(exchange(player, even)).isEqualTo(true);
    assertThat(exchange(player, even)).isEqualTo(false);
    assertThat(exchange(player, Map.of())).isEqualTo(true);
    assertThat(held(other, "potion")).isEqualTo(1000);
  }

  @Test
  void anExchangeWithWrongArgumentsOrOnAMobChangesNothing() {
    SimClient player = world.login();
    long mob = world.withTemplate("counter").get(0).getAppearance().getOid();
    List<Map<String, ?>> wrong =
        List.of(
            Map.of("take", List.of("potion")),
            Map.of("take", Map.of("potion", -1)),
            Map.of("grant", Map.of("coins", 1.5)),
            Map.of("grant", Map.of("potion", 1, "Potion", 1)),
            Map.of("grant", Map.of("coins", 1_000_000_000_000L, "Coins", 1)),
            Map.of("grant", "elixir"),
            Map.of("take", "potion", "key", 7),
            Map.of("take", "potion", "key", "k".repeat(101)),
            Map.of("take", "potion", "set", "drunk"),
            Map.of("take", "potion", "set", Map.of("mood", "x".repeat(3000))),
            Map.of("oid", mob, "grant", "potion"),
            Map.of("oid", mob, "grant", "potion", "set", Map.of("drunk", 1)),
            Map.of("oid", 987_654, "grant", "potion"));
    for (Map<String, ?> terms : wrong) {
      assertThat(player.request("exchange", terms).getError()).as("%s", terms).isNotEmpty();
    }
    assertThat(List.of(held(player, "potion"), held(player, "coins"))).containsExactly(1000L, 0L);
    assertThat(player.properties()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"/sip, 1", "/stall, 0", "/feel calm, 0"})
  void aLoginWaitsForTheLogoutThatIsUnderWay(String command, long sips) {
    extend(
        """
        world.property("visits", "private", persistent=True)

        @world.on_login
        def arrive(player):
            player["visits"] = player.get("visits", "") + "("

        @world.on_logout
        def depart(player):
            yield player.grant(coins=1)
            player["visits"] += ")"
        """);
    for (int i = 0; i < 4; i++) {
      SimClient player = world.login();
      world.run(player, "/feel glad");
      SimProcess manager = world.ownerOf(player.oid()).process();
      // That command waits without end only while the database answers.
      manager.cutFromStore = !command.equals("/stall");
      sim.store.maxDelayMs = 30;
      sim.time.after(700, () -> manager.cutFromStore = false);
      player.command(command);
      player.logout();
      sim.run(50);
      SimClient again = world.login(player.twin());
      sim.run(1000);
      assertThat(again.properties()).containsEntry("visits", "()(").doesNotContainKey("mood");
      assertThat(held(again, "coins")).isEqualTo(1);
      assertThat(stored(again, "drunk")).isEqualTo(1000 - held(again, "potion")).isEqualTo(sips);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 60, 150, 400})
  void aLogoutThatALoginWaitsForPaysOnceThoughItsWorldManagerDies(int afterMs) {
    extend(
        """
        @world.on_logout
        def depart(player):
            yield player.exchange(grant={"coins": 10}, set={"wages": player.get("wages", 0) + 1})
        """);
    List<SimClient> players = IntStream.range(0, 6).mapToObj(i -> world.login()).toList();
    sim.time.after(afterMs, world.ownerOf(players.get(0).oid()).process()::kill);
    sim.store.maxDelayMs = 15;
    List<SimClient> again = players.stream().map(SimClient::twin).toList();
    for (int i = 0; i < players.size(); i++) {
      players.get(i).command("/drink");
      players.get(i).logout();
      again.get(i).login();
      sim.run(10);
    }
    sim.run(15_000);
    for (SimClient player : again) {
      assertThat(player.isPlaying()).isTrue();
      assertThat(stored(player, "drunk")).isEqualTo(1000 - held(player, "potion"));
      assertThat(held(player, "coins")).isEqualTo(10 * stored(player, "wages")).isIn(0L, 10L);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {5200, 5500, 5800, 6100})
  void aLogoutThatReachesAWorldManagerWithoutItsLeaseRunsItsHookAfterAFailover(int outageMs) {
    extend(
        """
        @world.on_logout
        def depart(player):
            player["wages"] = player.get("wages", 0) + 1
        """);
    SimClient player = world.login();
    SimProcess manager = world.ownerOf(player.oid()).process();
    sim.bus.down = true;
    sim.run(outageMs);
    player.logout();
    sim.bus.tap =
        (topic, message) -> {
          if (message.toString().contains("ended: true")) {
            sim.time.after(0, manager::kill);
            sim.bus.tap = (later, unused) -> {};
          }
        };
    sim.bus.down = false;
    sim.run(20_000);
    assertThat(manager.isDead()).isTrue();
    assertThat(stored(player, "wages")).isEqualTo(1);
  }

  private void extend(String more) {
    world.reload(SCRIPT + more);
    sim.run(1000);
  }

  private Object exchange(SimClient player, Map<String, ?> terms) {
    Extension answer = player.request("exchange", terms);
    assertThat(answer.getError()).isEmpty();
    return Data.decodeFields(answer.getFieldsMap()).get("made");
  }

  private long held(SimClient player, String item) {
    return sim.store.held(player.oid(), item, item.equals("potion") ? 1000 : 0);
  }

  private long stored(SimClient player, String property) {
    return (Long) storedProperties(player).getOrDefault(property, 0L);
  }

  private Map<String, Object> storedProperties(SimClient player) {
    return sim.store.propertiesOf(player.oid());
  }
}
