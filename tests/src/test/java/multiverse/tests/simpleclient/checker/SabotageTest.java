package multiverse.tests.simpleclient.checker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Preconditions;
import com.google.gson.JsonObject;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.net.Sockets;
import multiverse.protocol.SocialRequest;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotException;
import multiverse.simpleclient.cli.Setup;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.report.verdict.Result;
import multiverse.simpleclient.report.verdict.SummaryText;
import multiverse.simpleclient.report.verdict.Verdict;
import multiverse.tests.harness.Excuses;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Proves the bots' checks: a faulty relay stands between them and a healthy server. The runs mostly
 * wait, so all go side by side, and each test reads the result of its own.
 */
class SabotageTest {
  private static final String SCRIPT =
      """
      world.marker("spawn", (0, 0))
      world.property("score", visibility="public")
      world.property("hp", visibility="public")
      world.property("arms", visibility="public")
      world.property("secret", visibility="private")
      world.template("frog", properties={"hp": 3})
      for number in range(1, 60):
          world.spawner("frog%%d" %% number, "frog", at=(number * %1$d + 10, 10))
          world.object("tower", at=(number * %1$d, 300), perception_radius=400)

      @world.on_message("score")
      def score(player, fields):
          player["score"] = player.get("score", 0) + 1
          player["secret"] = "kept"

      @world.on_message("wave")
      def wave(player, fields):
          player["arms"] = "up"
          player.emit("wave", round=fields["round"])
          player.emit("bow", round=fields["round"])
          player["arms"] = "down"

      @world.on_message("spell")
      def spell(player, fields):
          player.visible_to = fields.get("audience")
          player.max_speed = fields.get("speed")
          if "push" in fields:
              player.push(fields["push"], away_from=(0, 0))

      @world.on_chat
      def moderate(player, channel, text):
          if text.startswith("buy"):
              raise Declined("No advertising")
          return text.replace("darn", "****")
      @world.on_message("sneeze")
      def sneeze(player, fields):
          player.say("Atchoo")
          player.emit("sneeze")
          player["score"] = None
          player.teleport((player.position[0] + 1, 0))
      """
          .formatted(Trial.SPACING_M);

  private static final Consumer<Setup> CENSUS = setup -> setup.asksForCensus = true;
  private static final Consumer<Setup> EXPECT_OUTAGES = setup -> setup.expectsOutages = true;

  /** A harm, the word for it in the verdict, and the words for it in a failure's cause. */
  enum Harm {
    LOST_ENTER("missing", "missing from the view", Sabotages::lostEnter),
    LOST_LEAVE("left_over", "out of range, but in", () -> Sabotages.lostLeave(CheckedBots.ROAMER)),
    GHOST_AFTER_A_LOGOUT(
        "ghost", "not in the world", () -> Sabotages.lostLeave(CheckedBots.QUITTER)),
    GHOST_AFTER_THE_GRACE(
        "ghost", "not in the world", () -> Sabotages.lostLeave(CheckedBots.DROPPER)),
    SECOND_COPY("seen_twice", "in the view twice", Sabotages::secondCopy),
    LATE_MOTION("late", "over a second late", Sabotages::lateMotion),
    SHIFTED_MOTION("misplaced", "from its true place", () -> Sabotages.shiftedMotion("")),
    WRONG_PROPERTY("property_wrong", "wrong property", Sabotages::wrongProperty),
    LOST_PROPERTY("property_lost", "the change is lost", Sabotages::lostProperty),
    PRIVATE_PROPERTY_SHOWN("property_wrong", "wrong property", Sabotages::privatePropertyShown),
    LOST_LINE("line_lost", "line that was lost", Sabotages::lostLine),
    DOUBLED_LINE("line_doubled", "heard twice", Sabotages::doubledLine),
    REORDERED_LINE("line_reordered", "out of order", Sabotages::reorderedLine),
    FORGED_LINE("line_unsaid", "had not just said", Sabotages::forgedLine),
    BLOCKED_LINE("line_blocked", "is blocked, but was heard", Sabotages::ignoredBlock),
    SEEN_FROM_ANOTHER_INSTANCE(
        "other_instance",
        "in another instance",
        () -> Sabotages.leakedSight(CheckedBots.IN_AN_INSTANCE)),
    HEARD_FROM_ANOTHER_INSTANCE(
        "line_other_instance",
        "heard from another instance",
        () -> Sabotages.leakedLine(CheckedBots.IN_AN_INSTANCE)),
    SEEN_BEYOND_THE_RANGE(
        "left_over", "out of range, but in", () -> Sabotages.leakedSight(CheckedBots.FAR_AWAY)),
    STRUCTURE_BEYOND_THE_RANGE("left_over", "entity -7 is out of range", Sabotages::farStructure),
    HEARD_BEYOND_THE_RANGE(
        "line_out_of_range", "beyond the range", () -> Sabotages.leakedLine(CheckedBots.FAR_AWAY)),
    LOST_EVENT("event_lost", "event that was lost", Sabotages::lostEvent),
    EVENT_LOST_TO_ITS_OWN_CLIENT(
        "event_unsent", "own client did not get", Sabotages::eventLostToItsOwnClient),
    DOUBLED_EVENT("event_doubled", "came more often", Sabotages::doubledEvent),
    REORDERED_EVENT("event_reordered", "event that came out of order", Sabotages::reorderedEvent),
    EVENT_BEHIND_A_LATER_PROPERTY(
        "event_property_order", "changed places", Sabotages::eventBehindALaterProperty),
    EVENT_AHEAD_OF_AN_EARLIER_PROPERTY(
        "event_property_order", "changed places", Sabotages::eventAheadOfAnEarlierProperty),
    EVENT_FROM_ANOTHER_INSTANCE(
        "event_other_instance",
        "another instance, but its event",
        () -> Sabotages.leakedEvent(CheckedBots.IN_AN_INSTANCE)),
    EVENT_FROM_BEYOND_THE_RANGE(
        "event_out_of_range",
        "beyond the range, but its event",
        () -> Sabotages.leakedEvent(CheckedBots.FAR_AWAY)),
    EVENT_OF_A_STRANGER("event_unseen", "entity 7 is not in the view", Sabotages::eventOfAStranger),
    FALSE_OUTAGE("1 outage", "the server says: a rumour", Sabotages::falseOutage),
    FROZEN_WORLD("frozen", "view is frozen", () -> Sabotages.frozenWorld(false)),
    FROZEN_WORLD_THAT_SAYS_SO("frozen", "outage: ", () -> Sabotages.frozenWorld(true)),
    QUIET_DISCONNECT("lost link", "a link was lost", Sabotages::quietDisconnect);

    final String inVerdict;
    final String inCause;

    @SuppressWarnings("ImmutableEnumChecker")
    final Supplier<Saboteur> saboteurs;

    Harm(String inVerdict, String inCause, Supplier<Saboteur> saboteurs) {
      this.inVerdict = inVerdict;
      this.inCause = inCause;
      this.saboteurs = saboteurs;
    }
  }

  private static final Map<String, CompletableFuture<Result>> RESULTS = new LinkedHashMap<>();
  private static ScratchWorld world;
  private static EventLoopGroup relayThread;

  private static Map<String, Trial> trials() {
    Map<String, Trial> trials = new LinkedHashMap<>();
    for (Harm harm : Harm.values()) {
      trials.put(harm.name(), new Trial(harm.saboteurs).until(harm.inCause));
    }
    trials.put("unharmed", new Trial(Saboteur::new).with(CENSUS).playing(SabotageTest::everything));
    trials.put("spells", new Trial(Saboteur::new).with(CENSUS).playing(SabotageTest::castSpells));
    Map.<String, Supplier<Saboteur>>of(
            "hidden, but in the view", () -> Sabotages.lostLeave(CheckedBots.ROAMER),
            "hidden, but was heard", () -> Sabotages.leakedLine(CheckedBots.ROAMER),
            "hidden, but its event", () -> Sabotages.leakedEvent(CheckedBots.ROAMER))
        .forEach(
            (cause, saboteurs) ->
                trials.put(cause, new Trial(saboteurs).until(cause).playing(SabotageTest::sneak)));
    trials.put("moderated", new Trial(Saboteur::new).playing(SabotageTest::misbehave));
    trials.put(
        "refused line",
        new Trial(Sabotages::refusedLineHeard)
            .until("refused, but heard")
            .playing(SabotageTest::advertise));
    trials.put(
        "changed line",
        new Trial(Sabotages::lostChangedLine)
            .until("line that was lost")
            .playing(SabotageTest::advertise));
    trials.put("edge", new Trial(Saboteur::new).playing(SabotageTest::talkAtTheEdge));
    trials.put("unobserved", new Trial(Saboteur::new).observers(0).playing(CheckedBots::round));
    trials.put("expected", new Trial(() -> Sabotages.frozenWorld(true)).with(EXPECT_OUTAGES));
    trials.put(
        "endless",
        new Trial(Sabotages::lostEnter).with(EXPECT_OUTAGES).playing(CheckedBots::round));
    trials.put(
        "mob",
        new Trial(Sabotages::wrongPropertyOfAMob)
            .with(CENSUS)
            .until("wrong property")
            .playing(SabotageTest::returnAndWait));
    trials.put(
        "stall",
        new Trial(() -> Sabotages.shiftedMotion(""))
            .with(setup -> setup.bots.threads(2))
            .until("from its true place")
            .playing(
                checkedBots ->
                    meanwhile(checkedBots, () -> stall(checkedBots, checkedBots.farAway))));
    trials.put(
        "own stall",
        new Trial(Sabotages::lateMotion)
            .playing(
                checkedBots -> {
                  checkedBots.startWalking();
                  for (int i = 0; i < 8; i++) {
                    stall(checkedBots, checkedBots.watcher);
                  }
                }));
    trials.put(
        "teleports",
        new Trial(() -> Sabotages.shiftedMotion(CheckedBots.WATCHER))
            .until("from its true place")
            .playing(
                checkedBots ->
                    meanwhile(
                        checkedBots,
                        () -> {
                          checkedBots.watcher.teleport(checkedBots.place).join();
                          checkedBots.pause(500);
                        })));
    trials.put("turns", new Trial(Saboteur::new).observers(1).playing(t -> Trial.rounds(t, 3)));
    trials.put(
        "harm in a turn",
        new Trial(Sabotages::lostProperty).observers(1).until("the change is lost"));
    trials.put(
        "event in a turn",
        new Trial(Sabotages::lostEvent).observers(1).until("event that was lost"));
    trials.put(
        "missing in a turn",
        new Trial(Sabotages::vanishedWalker).observers(1).until("missing from the view"));
    return trials;
  }

  @BeforeAll
  static void startTrials() throws IOException {
    world = new ScratchWorld().set("resume_grace", 2);
    Path game = Files.createDirectory(world.folder().resolve("game"));
    Files.writeString(game.resolve("world.py"), SCRIPT);
    world.start("-w", game.toString());
    relayThread = Sockets.newEventLoops("relay", 1);
    Map<String, Trial> trials = trials();
    CountDownLatch arriving = new CountDownLatch(trials.size());
    trials.forEach(
        (name, trial) ->
            RESULTS.put(
                name, trial.start(RESULTS.size() + 1, world, relayThread.next(), arriving)));
  }

  @AfterAll
  static void stop() throws IOException {
    try {
      RESULTS.keySet().forEach(SabotageTest::result);
    } finally {
      var unused = relayThread.shutdownGracefully(0, 1, TimeUnit.SECONDS);
      world.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aSabotageFailsTheRunWithACauseThatNamesIt(Harm harm) {
    assertFailed(harm.name(), harm.inVerdict, harm.inCause);
  }

  @Test
  void linesThatAreChangedDeclinedOrBlockedAreCheckedAsSuch() {
    assertThat(assertPassed("moderated").outcome().endedBy()).isEqualTo("the play was over");
    assertFailed("refused line", "line_refused", "refused, but heard");
    assertFailed("changed line", "line_lost", "line that was lost");
  }

  @Test
  void theUnharmedRunPassesWithEverythingChecked() {
    Result result = assertPassed("unharmed");
    assertThat(List.of("view_checks", "census_checks", "line_checks", "event_checks"))
        .allSatisfy(key -> assertThat(result.summary().figure(key)).as(key).isPositive());
    assertThat(result.summary().figure("checked_bots_percent")).isEqualTo(100);
    Excuses.assertOnly(result.summary().json(), "dropped_link");
  }

  @Test
  void botsThatHideAndAreSlowedRootedAndPushedPassUncorrected() {
    Result result = assertPassed("spells");
    // A thread that is late cannot slow down in time.
    if (!excuses(result).contains("late_bots")) {
      assertThat(result.summary().figure("corrections")).isZero();
    }
  }

  @Test
  void whatLeaksOfAHiddenBotFailsTheRun() {
    assertFailed("hidden, but in the view", "hidden_seen", "hidden, but in the view");
    assertFailed("hidden, but was heard", "line_hidden", "hidden, but was heard");
    assertFailed("hidden, but its event", "event_hidden", "hidden, but its event");
  }

  @Test
  void aLineThatIsOutOfRangeWhenItIsSaidIsNotLostForTheSpeakersComingNear() {
    assertPassed("edge");
  }

  @Test
  void aRunWithoutObserversDoesNotPass() {
    Result result = result("unobserved");
    assertThat(result.verdict().describe()).startsWith("FAILED").contains("no view was checked");
    assertThat(result.summary().figure("holds")).isZero();
    assertThat(result.summary().figure("mismatches")).isNaN();
  }

  @Test
  void aScenarioInWhichNoBotLogsInDoesNotPass() throws IOException {
    Path idle =
        Files.writeString(
            world.folder().resolve("idle.py"), "def run(swarm):\n    yield swarm.sleep(0)\n");
    assertThat(
            world
                .client("multisimple.sh", "1", "--scenario=" + idle, "--max-lag=600000")
                .exitsWith(1))
        .contains("no bot logged in, so no view was checked");
  }

  @Test
  void anExpectedOutageExcusesAndIsCounted() {
    Result result = assertPassed("expected");
    assertThat(result.verdict().describe())
        .containsPattern("with 1 outage of [\\d.]+ s; .*excused");
    assertThat(result.summary().figure("outage_seconds")).isGreaterThanOrEqualTo(3.9);
    assertThat(excuses(result)).contains("outage");
    assertThat(result.summary().figure("holds")).isZero();
  }

  @Test
  void expectingOutagesExcusesNothingElse() {
    assertFailed("endless", "missing", "missing from the view");
  }

  @Test
  void aMobsWrongPropertyIsFoundByACensus() {
    assertFailed("mob", "property_wrong", "mismatch: entity");
  }

  @Test
  void aLateThreadDoesNotExcuseTheBotsOfAnother() {
    assertFailedBeforeTheEnd("stall");
  }

  @Test
  void aLateThreadExcusesItsOwnBotsAndThatIsCounted() {
    Result result = result("own stall");
    assertThat(excuses(result)).contains("late_bots");
    assertThat(SummaryText.of(result)).containsPattern("excused findings? \\(late_bots \\d+");
  }

  @Test
  void aTeleportExcusesNothing() {
    assertFailedBeforeTheEnd("teleports");
  }

  @Test
  void botsThatOnlyCountBytesCheckInTurns() {
    Result result = assertPassed("turns");
    assertThat(result.summary().figure("checked_bots_percent")).isGreaterThan(100.0 / 7 + 1);
    assertThat(result.summary().figure("checked_time_percent")).isBetween(1.0, 99.0);
    assertFailed("harm in a turn", "property_lost", "the change is lost");
    assertFailed("event in a turn", "event_lost", "event that was lost");
    assertFailed("missing in a turn", "missing", "missing from the view");
  }

  /** Logins, logouts, resumes, instances, a landmark, and what a script does to a bot. */
  private static void everything(CheckedBots checkedBots) {
    // The dropper must have had its first check before it goes.
    checkedBots.pause(2_000);
    checkedBots.round();
    Bot roamer = checkedBots.roamer;
    for (int i = 0; i < 3; i++) {
      roamer.say("again").join();
      roamer.enterInstance("backstage").join();
      roamer.say("again").join();
      roamer.command("/instance").join();
      roamer.teleport(checkedBots.at(90, 0)).join();
      roamer.request("sneeze", Map.of()).join();
      checkedBots.pause(400);
      roamer.dropLink().join();
      roamer.resume().join();
      roamer.logout().join();
      roamer.login().join();
    }
    checkedBots.round();
  }

  private static void castSpells(CheckedBots checkedBots) {
    Bot talker = checkedBots.talker;
    checkedBots.startWalking();
    for (Map<String, ?> spell :
        List.<Map<String, ?>>of(
            Map.of("audience", List.of(checkedBots.watcher.oid()), "speed", 2),
            Map.of("speed", 0),
            Map.of("push", 25),
            Map.of("audience", List.of(), "push", 3),
            Map.of())) {
      talker.request("spell", spell).join();
      talker.say("spell").join();
      talker.request("wave", Map.of("round", 1)).join();
      checkedBots.pause(2_500);
      Preconditions.checkState(
          talker.motion().speedMPerS() < talker.speedLimitMPerS() + 0.01, "it is too fast");
    }
    Preconditions.checkState(
        talker.position().groundDistanceTo(checkedBots.place) < 22,
        "it has not walked back after the pushes");
  }

  private static void sneak(CheckedBots checkedBots) {
    Bot roamer = checkedBots.roamer;
    roamer.request("spell", Map.of("audience", List.of())).join();
    for (int i = 0; i < 30 && !checkedBots.isHalted(); i++) {
      roamer.say("psst " + i).join();
      roamer.request("wave", Map.of("round", i)).join();
      checkedBots.pause(1_000);
    }
  }

  /**
   * Two bots run in line, with the one behind still in view but out of earshot by the time that its
   * line is passed on.
   */
  private static void talkAtTheEdge(CheckedBots checkedBots) {
    Bot speaker = checkedBots.roamer;
    Bot listener = checkedBots.watcher;
    listener.teleport(checkedBots.at(0, 200)).join();
    speaker.teleport(checkedBots.at(-50, 200)).join();
    speaker.teleport(checkedBots.at(-103.99, 200)).join();
    checkedBots.pause(1_200);
    headTogether(List.of(speaker, listener), new Point(19, 0, 0));
    for (int i = 0; i < 5; i++) {
      speaker.say("at the edge " + i).join();
    }
    headTogether(List.of(speaker, listener), Point.ORIGIN);
    speaker.head(new Point(19, 0, 0));
    checkedBots.pause(2_000);
    speaker.stop();
    speaker.say("near").join();
  }

  /** Lines are changed, declined and blocked, several at a time. */
  private static void misbehave(CheckedBots checkedBots) {
    Bot talker = checkedBots.talker;
    for (int round = 0; round < 3; round++) {
      List<CompletableFuture<Void>> lines =
          Stream.of("darn", "buy gold", "darn it", "fine", "darn").map(talker::say).toList();
      assertThat(lines.stream().map(line -> catchThrowable(line::join)))
          .extracting(
              failure -> failure != null && failure.getCause() instanceof BotException.Declined)
          .containsExactly(false, true, false, false, false);
      SocialRequest.Builder request = SocialRequest.newBuilder();
      String name = talker.welcome().getSelf().getName();
      checkedBots
          .watcher
          .ask(round == 0 ? request.setBlock(name) : request.setUnblock(name))
          .join();
      checkedBots.pause(1_200);
    }
  }

  private static void advertise(CheckedBots checkedBots) {
    for (int i = 0; i < 30 && !checkedBots.isHalted(); i++) {
      checkedBots.talker.say("darn " + i).join();
      checkedBots.talker.say("buy gold").exceptionally(declined -> null).join();
      checkedBots.pause(1_000);
    }
  }

  private static void headTogether(List<Bot> bots, Point velocity) {
    long nowMs = bots.get(0).motionTimeMs();
    List<Motion> motions = bots.stream().map(bot -> bot.motion().headed(velocity, nowMs)).toList();
    bots.get(0)
        .loop()
        .call(
            () -> {
              bots.forEach(bot -> bot.move(motions.get(bots.indexOf(bot))));
              return nowMs;
            })
        .join();
  }

  private static void returnAndWait(CheckedBots checkedBots) {
    for (Bot bot : List.of(checkedBots.watcher, checkedBots.talker, checkedBots.roamer)) {
      bot.teleport(checkedBots.at(0, 800)).join();
      bot.teleport(checkedBots.place).join();
    }
    checkedBots.pause(30_000);
  }

  /** Repeats a short act for half a minute, while the talker walks. */
  private static void meanwhile(CheckedBots checkedBots, Runnable act) {
    checkedBots.startWalking();
    for (int i = 0; i < 50 && !checkedBots.isHalted(); i++) {
      act.run();
    }
  }

  private static void stall(CheckedBots checkedBots, Bot bot) {
    bot.loop()
        .call(
            () -> {
              checkedBots.pause(600);
              return bot;
            })
        .join();
    checkedBots.pause(50);
  }

  private static Result result(String trial) {
    return RESULTS.get(trial).orTimeout(Run.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  private static Set<String> excuses(Result result) {
    JsonObject causes = result.summary().json().getAsJsonObject("excused_by_cause");
    return causes.keySet();
  }

  private static Result assertPassed(String trial) {
    Result result = result(trial);
    assertThat(result.verdict().kind())
        .as(() -> SummaryText.of(result) + result.outcome().total().failures())
        .isEqualTo(Verdict.Kind.PASSED);
    return result;
  }

  private static void assertFailed(String trial, String inVerdict, String inCause) {
    Result result = result(trial);
    assertThat(result.verdict().describe()).startsWith("FAILED").contains(inVerdict);
    assertThat(result.outcome().total().failures())
        .extracting(Failure::cause)
        .anyMatch(cause -> cause.contains(inCause));
    assertThat(result.summary().figure("errors")).as(() -> SummaryText.of(result)).isZero();
    assertThat(result.summary().figure("holds")).isZero();
  }

  /** The check at the end, when all is calm again, would find the harm in any case. */
  private static void assertFailedBeforeTheEnd(String trial) {
    assertFailed(trial, "misplaced", "from its true place");
    assertThat(result(trial).outcome().endedBy()).isEqualTo("the harm was found");
  }
}
