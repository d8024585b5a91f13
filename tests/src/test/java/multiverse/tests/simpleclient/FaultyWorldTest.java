package multiverse.tests.simpleclient;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.stream.Stream;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What a run says of a world whose script refuses, throws and sends bots back, and that dies. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FaultyWorldTest {
  private static final String SCRIPT =
      ScratchWorld.HOME.resolve("tests/src/test/resources/worlds/faulty").toString();

  private static final ScratchWorld WORLD = new ScratchWorld();

  @BeforeAll
  static void start() {
    if (Needs.FULL) {
      WORLD.start("-w", SCRIPT, "--cluster", "--wmgrs=2");
    } else {
      WORLD.start("-w", SCRIPT);
    }
  }

  @AfterAll
  static void stop() throws IOException {
    WORLD.close();
  }

  private static Run bots(String... arguments) {
    return WORLD.client(
        "multisimple.sh",
        Stream.concat(Stream.of("--max-lag=600000", "--json=run.json"), Stream.of(arguments))
            .toArray(String[]::new));
  }

  private static Run play(String scenario, String... arguments) throws IOException {
    Files.writeString(WORLD.folder().resolve("play.py"), scenario);
    return bots(
        Stream.concat(Stream.of("1", "--scenario=play.py"), Stream.of(arguments))
            .toArray(String[]::new));
  }

  private static JsonObject summary() throws IOException {
    return JsonParser.parseString(Files.readString(WORLD.folder().resolve("run.json")))
        .getAsJsonObject();
  }

  private static int figure(String action, String key) throws IOException {
    return summary().getAsJsonObject("actions").getAsJsonObject(action).get(key).getAsInt();
  }

  @Test
  @Order(1)
  void hooksThatThrowFailTheRunFromItsFirstMomentToItsLast() throws IOException {
    String output =
        play("""
                def run(swarm):
                    bot = swarm.bot()
                    yield bot.login()
                    yield bot.scatter(side=20)
                    for _ in range(3):
                        try:
                            yield bot.command("/crash")
                        except BotError as error:
                            assert type(error) is BotError
                    yield bot.command("/curse")
                    for _ in range(2):
                        try:
                            yield bot.store.buy("bread")
                        except BotError:
                            pass
                """)
            .exitsWith(1);

    assertThat(output).containsPattern("FAILED: .*script failed 4 times: .*crash.*logout");
    assertThat(summary().get("script_faults").getAsInt()).isEqualTo(4);
    assertThat(summary().get("errors").getAsInt()).isZero();
    assertThat(figure("/crash", "errors")).isEqualTo(3);
  }

  /** The run before it left faults behind, and spent the coins of the usual accounts. */
  @Test
  @Order(2)
  void freshBotsWaitForConditionsAreDeclinedAndGiveUpAWalk() throws IOException {
    play(
            """
            def run(swarm):
                ann, bob = swarm.bot(), swarm.bot()
                yield ann.login(), bob.login()
                assert ann.position == (0, 0, 0)
                yield ann.store.buy("bread")

                yield ann.teleport((100, 0)), bob.teleport((90, 0))
                seen = yield bob.until(lambda: bob.see(ann))
                lit = bob.until(lambda: seen.properties.get("lamp"))
                yield ann.command("/light red")
                colour = yield lit
                assert colour == "red"
                yield ann.until(lambda: ann.properties.get("lamp") == "red")
                swarm.spawn(bob.walk_to((80, 0)))
                yield bob.until(lambda: bob.position.x < 88)

                for ask in (lambda: ann.command("/early"), lambda: ann.request("early"),
                            lambda: ann.store.buy("bread")):
                    try:
                        with swarm.scope("asking"):
                            yield ask()
                        assert False, "it was not declined"
                    except Declined as refusal:
                        assert isinstance(refusal, BotError)

                try:
                    yield ann.walk_to((150, 0), speed=15)
                    assert False, "it got through"
                except BotError as error:
                    assert "put the bot back" in unicode(error), error
            """,
            "--fresh",
            "--threshold=declined==3")
        .succeeds();

    assertThat(summary().get("script_faults").getAsInt()).isZero();
    for (String action : new String[] {"/early", "early", "buy"}) {
      assertThat(figure(action, "declined")).as(action).isOne();
      assertThat(figure(action, "errors")).as(action).isZero();
    }
    assertThat(figure("asking", "declined")).isEqualTo(3);
  }

  @Test
  void freshAccountsCannotBeNamedToo() {
    assertThat(bots("--fresh", "-a=5").exitsWith(2)).contains("--fresh chooses the accounts");
  }

  @Test
  @Order(3)
  void aRunThatIsStoppedShortOfItsStagesFails() throws IOException {
    Run run = bots("--stages=0:3,10m:90", "--report=run.html").awaitOutput("3 in world");
    Run.signal(run.pid(), "TERM");

    assertThat(run.exitsWith(1)).contains("FAILED: the run was cut short");
    assertThat(summary().get("holds").getAsBoolean()).isFalse();
    assertThat(WORLD.folder().resolve("run.html"))
        .content()
        .contains("Failed: cut short", "Until then no bot had failed");
    assertThat(summary().get("completed").getAsBoolean()).isFalse();
  }

  @Test
  @Order(4)
  void botsOfAKilledServerAreDroppedWithTheCauseTheMomentAndAName() throws IOException {
    Run run = bots("3", "-a=500").awaitOutput("3 in world");
    long killedAfterMs = System.currentTimeMillis();
    (Needs.FULL ? Stream.of("login", "proxy_1") : Stream.of("world"))
        .forEach(process -> WORLD.signal(process, "KILL"));
    Run.eventually(() -> assertThat(run.output()).containsPattern("(?s) 3 in world.* 0 in world"));

    long noticedByMs = System.currentTimeMillis();
    Run.signal(run.pid(), "TERM");

    assertThat(run.exitsWith(1))
        .containsPattern("FAILED: 3 dropped.*the link was lost.*cannot connect to login")
        .containsPattern("bot \\d \\(bot50\\d, OID \\d+\\)")
        .contains("entered through")
        .doesNotContain("(..) failed");
    JsonObject failure =
        summary().getAsJsonArray("failures").asList().stream()
            .map(JsonObject.class::cast)
            .filter(each -> each.get("cause").getAsString().contains("the link was lost"))
            .findFirst()
            .orElseThrow();
    assertThat(Instant.parse(failure.get("time").getAsString()).toEpochMilli())
        .isBetween(killedAfterMs, noticedByMs);
  }
}
