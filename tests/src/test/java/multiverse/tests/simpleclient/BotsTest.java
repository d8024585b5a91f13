package multiverse.tests.simpleclient;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import multiverse.geometry.Point;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotGroup;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.walk.Walker;
import multiverse.tests.harness.Excuses;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;

/** The bots' launchers and library against one real world. */
class BotsTest extends BotsInAWorld {
  private static String example(String name) {
    return "--scenario=" + ScratchWorld.HOME.resolve("scripts/scenarios/" + name);
  }

  private static long users() {
    return world.beans("world").count(PROXY, "CurrentUsers");
  }

  @Test
  void twoRunsAndALoginCheckShareAWorldAndShowInItsBeans() throws IOException {
    int walkers = Needs.size(40, 150);
    long loginsBefore = world.beans("world").count(PROXY, "LoginCount");
    Path sentinel = Path.of(write("keep going", ""));
    Run first = bots("" + walkers, "--json", "first.json", "--log-bot", "7");
    Run second = bots("-f", sentinel.toString(), "-X", "--polygon_region market");
    first.awaitOutput("measure");
    second.awaitOutput("measure");
    assertThat(users()).isEqualTo(walkers + 10);

    assertThat(world.multiverse("test").succeeds()).contains("Logged in");
    eventually(() -> assertThat(first.output().split("measure")).hasSizeGreaterThan(2));
    Run.signal(first.pid(), "TERM");
    Files.delete(sentinel);

    assertThat(first.succeeds()).contains(walkers + " in_world", "PASSED");
    assertThat(second.succeeds()).contains("10 in_world", "was removed");
    JsonObject summary = json("first.json");
    assertThat(summary.get("mismatches").getAsInt()).isZero();
    Excuses.assertOnly(summary);
    assertThat(
            List.of(
                "delay_p99_ms",
                "mean_in_view",
                "census_checks",
                "bytes_per_client_s",
                "sends_per_client_s",
                "logins_per_s"))
        .allSatisfy(key -> assertThat(summary.get(key).getAsDouble()).as(key).isPositive());
    assertThat(world.log("multisimple")).contains("bot 7: moves").doesNotContain("bot 8: moves");
    assertThat(users()).isZero();
    assertThat(world.beans("world").count(PROXY, "LoginCount"))
        .isEqualTo(loginsBefore + walkers + 11);
    assertThat(world.beans("world").counts(PROXY, "BytesSentByType").values())
        .anyMatch(bytes -> bytes > 0);
  }

  @Test
  void botsBuyTradeAndAreToldOfGifts() throws IOException {
    String gift =
        write(
            "gift.py",
            """
            def run(swarm):
                bot = swarm.bot()
                yield bot.login()
                told = bot.store.changed(timeout=120)
                yield bot.command("/wish")
                held = yield told
                assert held == {"coins": 100, "bread": 3, "charm": 1}, held
                try:
                    yield bot.store.buy("lantern", 2)
                    assert False, "it holds two lanterns"
                except BotError as refusal:
                    assert "fewer than 120 coins" in unicode(refusal)
            """);
    bots("4", "-a=7000", example("trading.py") + ":3", "--scenario=" + gift).succeeds();

    assertThat(world.beans("world").count("plugin=Inventory", "TradeCount")).isEqualTo(3);
    assertThat(world.beans("world").counts("plugin=Inventory", "RepeatsByKind"))
        .isEqualTo(Map.of("buy", 3L, "offer_trade", 3L, "answer_trade", 3L));
    assertThat(world.multiverse("audit").succeeds())
        .containsPattern("coins +700 +0 +0 +-6 +694")
        .contains("changes balance");
  }

  @Test
  void botsTurnDownKickCancelAndAreBackInTheirRoomAfterAResume() throws IOException {
    String quarrel =
        write(
            "quarrel.py",
            """
            def run(swarm):
                ann, bob = swarm.bot(), swarm.bot()
                yield ann.login(), bob.login()
                yield ann.party.invite(bob)
                yield bob.party.invitation()
                yield bob.party.decline(ann)
                assert bob.party.invitations == []

                yield ann.party.invite(bob)
                yield bob.party.accept(ann)
                yield ann.match.queue("drill")
                yield bob.match.until(lambda: bob.match.phase == "queued")
                yield bob.match.cancel()
                yield ann.match.until(lambda: ann.match.phase == "idle")
                yield ann.party.kick(bob)
                yield bob.party.until_size(1)

                yield ann.lobby.join("porch"), bob.lobby.join("porch")
                yield bob.lobby.away()
                yield bob.drop_link()
                yield ann.lobby.until(lambda: ann.lobby.status(bob) is None)
                yield bob.resume()
                yield ann.lobby.until(lambda: ann.lobby.status(bob) == "away")

                yield ann.match.queue("duel"), bob.match.queue("duel")
                match = yield ann.match.started()
                running = yield ann.match.running("duel")
                assert [each.id for each in running] == [match.id]
                yield bob.match.started()
                yield bob.match.leave()
                result = yield bob.match.finished()
                assert result.outcome == "left", result
            """);
    assertThat(bots("1", "--scenario", quarrel).succeeds()).contains("1 passed");
  }

  @Test
  void classicScriptsRunUnchangedAndKeepTheirText() throws IOException {
    String body =
        """
        loginType = 81
        simpleClient = SimpleClient.getInstantiatingSimpleClient();
        simpleClient.getDispatcher().registerHandler(loginType, LoginResponseHandler())
        PlayerClient("--zero_y --position (63505,0,300303) --square_side 100000")
        Log.debug("done")
        """;
    String imports =
        Stream.of(
                "multiverse.server.util",
                "multiverse.simpleclient",
                "java.lang",
                "multiverse.mars",
                "multiverse.mars.objects",
                "multiverse.server.math",
                "multiverse.server.engine",
                "multiverse.msgsys")
            .map("from %s import *\n"::formatted)
            .collect(Collectors.joining());
    String handlers =
        """
        import os
        client = SimpleClient.getInstantiatingSimpleClient()

        class Handler(MessageHandler):
            def handleMessage(self, connection, message):
                oid, kind = message.getLong(), message.getInt()
                if kind == 79 and client.loc.z == 300303:
                    line = MVByteBuffer().putLong(oid).putInt(3).putInt(1)
                    connection.send(line.putString("你好 🌍 é"))
                elif kind == 3 and message.getInt() == 1:
                    print client.charName, "heard", message.getString()
                    os.remove("running")

        for kind in 3, 79:
            client.getDispatcher().registerHandler(kind, Handler())
        """;
    Run run =
        world.client(
            "simpleclient.sh",
            "-s",
            write("with.py", imports + body),
            "-s",
            write("without.py", body),
            "-s",
            write("脚本 é.py", "\ufeff" + handlers.replace("\n", "\r\n")),
            "-e",
            write("my.props", "account_id=77\r\nworld_id=old\r\n"),
            "-n",
            "名é",
            "-L",
            "-f",
            write("running", ""),
            "--max-lag=600000");

    assertThat(run.succeeds())
        .contains("名é-77 heard 你好 🌍 é", "notice: -L", "no effect here: world_id");
    assertThat(
            world
                .client("simpleclient.sh", "-a", "77", "--delete", "名é-77", "--delete", "名é-77")
                .exitsWith(1))
        .contains("Deleted 名é-77", "has no character");
  }

  @Test
  void theExampleScenariosPass() throws IOException {
    String hello =
        write(
            "hello.py",
            """
        def run(swarm):
            speaker, listener = swarm.bot(), swarm.bot()
            yield speaker.login(), listener.login()
            heard = listener.once("chat", lambda m: m.sender == speaker.oid, timeout=5)
            yield speaker.say(u"hello")
            message = yield heard
            assert message.text == u"hello"
        """);
    // New accounts start at the spawn marker, where the two hear each other.
    Run greeting = bots("3", "--scenario", hello, "-a", "9000");
    Run examples =
        bots(
            "16",
            example("random_walk.py:3"),
            example("chat_storm.py:3"),
            example("login_storm.py:2"),
            example("leader_and_followers.py:4"),
            example("border_crossing.py:2"),
            example("reconnect.py:2"),
            "--set=seconds=4",
            "--set=lines=4",
            "--set=crossings=2",
            "--set=drops=2",
            "--set=away=0.5",
            "--threshold=resume.count==4",
            "--threshold=say.count==12",
            "--threshold=crossing.count==4",
            "--threshold=delay_max_ms>0",
            "--json=examples.json",
            "--junit=junit.xml");

    assertThat(greeting.succeeds()).contains("3 passed");
    assertThat(examples.succeeds()).contains("16 passed");
    Excuses.assertOnly(json("examples.json"), "dropped_link");
    assertThat(world.folder().resolve("junit.xml"))
        .content()
        .contains("failures=\"0\"", "resume.count==4");
  }

  @Test
  void aWalkerThatLosesItsLinkOnTheWayToItsStartGoesOnAfterResuming() throws IOException {
    try (CuttingRelay relay = new CuttingRelay(world.port("proxyport"), "/setloc")) {
      bots(
              "1",
              "--duration=1",
              "--expect-outages",
              "--proxy=127.0.0.1:" + relay.port(),
              "--json=cut.json")
          .succeeds();
    }
    JsonObject summary = json("cut.json");
    assertThat(summary.get("resumes").getAsInt()).isOne();
    Excuses.assertOnly(summary, "lost_link");
    JsonObject teleports = summary.getAsJsonObject("actions").getAsJsonObject("teleport");
    assertThat(teleports.get("count").getAsInt() - teleports.get("errors").getAsInt()).isOne();
  }

  @Test
  void lifeCyclesLeaveNoClassesOrThreads() throws IOException {
    int repeats = Needs.size(40, 1_000);
    String cycling =
        write(
            "cycling.py",
            """
        from java.lang.management import ManagementFactory as jvm
        counts = []

        def run(swarm):
            bot = swarm.bot()
            bot.on("enter", lambda entity: None)
            yield bot.login()
            counts.append((jvm.getClassLoadingMXBean().totalLoadedClassCount, jvm.getThreadMXBean().threadCount))

        def teardown(swarm):
            early, late = counts[len(counts) // 4], counts[-1]
            assert late[0] - early[0] < 150 and late[1] - early[1] < 5, (early, late)
        """);

    assertThat(bots("10", "--scenario", cycling, "--repeat=" + repeats, "--no-census").succeeds())
        .contains(10 * repeats + " logged_out");
  }

  @Test
  void theLibraryNeedsNoRunner() {
    try (BotGroup group = new BotGroup(new BotOptions(world.loginAddress()))) {
      Bot ann = group.bot(7001);
      Bot bob = group.bot(7002);
      CompletableFuture.allOf(ann.login(), bob.login()).join();
      ann.teleport(new Point(2000, 0, 2000)).join();
      bob.teleport(new Point(2010, 0, 2000)).join();
      new Walker(ann).walkTo(new Point(2001, 0, 2000), 7).join();

      eventually(
          () -> assertThat(bob.see(ann.oid()).orElseThrow().trajectory()).isEqualTo(ann.motion()));
      CompletableFuture.allOf(ann.logout(), bob.logout()).join();
    }
  }
}
