package multiverse.simulation.roles.social;

import static multiverse.simulation.harness.SocialWorld.request;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import multiverse.app.simulation.SimProcess;
import multiverse.game.characters.CharacterTable;
import multiverse.geometry.Point;
import multiverse.protocol.Availability;
import multiverse.protocol.Goodbye;
import multiverse.protocol.MatchInfo;
import multiverse.protocol.MatchQuery;
import multiverse.protocol.MatchReport;
import multiverse.protocol.MatchResult.Outcome;
import multiverse.protocol.MatchState.Phase;
import multiverse.protocol.SocialRequest;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SocialWorld;
import multiverse.simulation.harness.SocialWorld.Player;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MatchTest {
  @TempDir Path folder;
  private SocialWorld world;
  private List<Player> players;
  private Player ann;
  private Player bob;

  @BeforeEach
  void start() {
    world = new SocialWorld(folder, ScriptedWorld.PATIENT, 1);
    players = world.login(5);
    ann = players.get(0);
    bob = players.get(1);
    players.forEach(player -> player.client.teleport(home(player).x(), home(player).z()));
    world.settle();
  }

  @AfterEach
  void stop() throws SQLException {
    world.close();
  }

  private static Point home(Player player) {
    return new Point(-70 + 30 * player.client.accountId, 0, 20);
  }

  private long duel() {
    ann.ask(request().setJoinQueue("duel"));
    bob.ask(request().setJoinQueue(" DUEL"));
    bob.awaitPlaying();
    return ann.awaitPlaying().getId();
  }

  private static SocialRequest.Builder report(long match, int winner) {
    return request().setReportResult(MatchReport.newBuilder().setMatch(match).setWinner(winner));
  }

  private void assertBack(Player player, long match, Outcome outcome, long coins) {
    assertThat(player.awaitResult(match).getOutcome()).isEqualTo(outcome);
    assertThat(player.awaitResult(match).getReward().getCoins()).isEqualTo(coins);
    assertThat(player.client.position()).isEqualTo(home(player));
    world.settle();
    assertThat(world.scripted.instanceOf(player.client)).isZero();
    assertThat(player.goods().getCoins()).isEqualTo(coins);
  }

  private void assertNothingIsLeft() {
    world.sim.run(3000);
    assertThat(Stream.of("instances", "match_seats", "match_queue").map(world::rows))
        .containsOnly(0L);
  }

  @Test
  void theScriptEndsAMatchInItsOwnInstanceAndPlayersComeBackPaid() {
    ann.ask(request().setJoinRoom("hall"));
    long id = duel();
    world.settle();
    assertThat(world.scripted.instanceOf(ann.client)).isEqualTo(id).isPositive();
    assertThat(ann.client.position()).isEqualTo(new Point(0, 0, 7));
    assertThat(bob.client.position()).isEqualTo(new Point(40, 0, 0));
    world.scripted.assertViewIsRight(ann.client);
    assertThat(ann.room()).containsEntry(ann.name(), Availability.IN_MATCH);
    assertThat(ann.refused(request().setJoinQueue("duel"))).contains("in a match");
    assertThat(world.scripted.declined(ann.client, "/win 3")).contains("1 to 2");
    assertThat(world.scripted.declined(players.get(2).client, "/win")).contains("No match");

    assertThat(world.scripted.run(bob.client, "/win")).isEqualTo("duel of 2");
    assertBack(bob, id, Outcome.WON, 25);
    assertBack(ann, id, Outcome.LOST, 5);
    assertThat(bob.goods().getItemsMap()).isEqualTo(Map.of("medal", 1L));
    assertThat(ann.room()).containsEntry(ann.name(), Availability.HERE);
    assertNothingIsLeft();
    assertThat(duel()).isGreaterThan(id);
  }

  @Test
  void aPlayerWhoseInputsAreTooFarBehindForTheTripIsLetGo() throws SQLException {
    world.close();
    world =
        new SocialWorld(
            folder,
            ScriptedWorld.PATIENT.with("multiverse.max_messages_per_second", "1000", "the test"),
            1);
    players = world.login(2);
    Player stuck = players.get(0);
    stuck.client.resumes = false;
    world.settle();
    SimProcess manager = world.sim.ownerOf(stuck.client.oid()).orElseThrow().process();
    manager.pause();
    for (int i = 0; i < 2048; i++) {
      stuck.client.walk(i % 2, 0);
    }
    players.forEach(player -> player.ask(request().setJoinQueue("duel")));
    world.sim.runUntil(() -> !stuck.client.isPlaying());
    assertThat(stuck.client.last(Goodbye.class).getText()).contains("stopped taking input");
    manager.resume();
    world.sim.run(120_000);
    assertThat(world.sim.truth()).doesNotContainKey(stuck.client.oid());
  }

  @Test
  void aMatchServerReportsOnceWhateverItRepeats() {
    long id = duel();
    Player server = players.get(2);
    assertThat(
            server
                .ask(request().setListMatches(MatchQuery.getDefaultInstance()))
                .getMatches()
                .getMatchesList())
        .containsExactly(ann.match().getMatch());
    assertThat(server.refused(report(id + 50, 1))).contains("no such match");
    players.get(3).send(report(id, 1));
    server.ask(report(id, 1));
    assertNothingIsLeft();
    server.ask(report(id, 1));
    assertThat(server.refused(report(id, 2))).contains("another result");
    assertBack(ann, id, Outcome.WON, 25);
    assertBack(bob, id, Outcome.LOST, 5);
  }

  @Test
  void anOrdinaryPlayerCannotPlayTheMatchServer() {
    SimClient client = ann.client;
    world.scripted.logout(client);
    client.keepsTicket = true;
    client.login();
    world.sim.runUntil(() -> client.ticket != null);
    world.sim.store.db().execute("UPDATE characters SET trusted = FALSE");
    client.present(client.ticket);
    world.sim.runUntil(client::isPlaying);

    assertThat(ann.refused(report(duel(), 1))).contains("trusted");
    assertThat(ann.refused(request().setListMatches(MatchQuery.getDefaultInstance())))
        .contains("trusted");
    assertThat(ann.match().getPhase()).isEqualTo(Phase.PLAYING);
  }

  @Test
  void aPartyStaysTogetherAndTimeEndsTheMatch() {
    world.formParty(List.of(ann, bob));
    assertThat(bob.refused(request().setJoinQueue("doubles"))).contains("leader");
    assertThat(ann.refused(request().setJoinQueue("duel"))).contains("too large");
    assertThat(ann.refused(request().setJoinQueue("golf"))).contains("doubles, duel");
    players.get(2).ask(request().setJoinQueue("doubles"));
    ann.ask(request().setJoinQueue("doubles"));
    players.get(3).ask(request().setJoinQueue("doubles"));
    players.get(4).ask(request().setJoinQueue("doubles"));

    MatchInfo match = ann.awaitPlaying();
    assertThat(match.getPlayersList())
        .extracting(player -> player.getName() + " in " + player.getTeam())
        .containsExactly("bot-3 in 1", "bot-4 in 1", "bot-1 in 2", "bot-2 in 2");
    players.subList(0, 4).forEach(player -> assertBack(player, match.getId(), Outcome.DRAW, 3));
    assertThat(world.sim.time.nowMs()).isGreaterThan(match.getDeadlineMs());
    assertThat(players.get(4).match().getPhase()).isEqualTo(Phase.QUEUED);
    assertThat(bob.roster()).containsExactly(ann.name(), bob.name());
  }

  @Test
  void anyMemberWhoCancelsOrLeavesTakesThePartyOutOfTheQueue() {
    world.formParty(List.of(ann, bob));
    for (Runnable leaving :
        List.<Runnable>of(() -> bob.ask(request().setLeaveQueue(true)), bob.client::logout)) {
      ann.ask(request().setJoinQueue("doubles"));
      assertThat(ann.match().getPhase()).isEqualTo(Phase.QUEUED);
      leaving.run();
      world.settle();
      assertThat(ann.match().getPhase()).isEqualTo(Phase.IDLE);
    }
    assertNothingIsLeft();
  }

  @Test
  void thoseWhoLeaveOrLogOutForfeitAndStillComeBack() {
    long id = duel();
    ann.client.logout();
    bob.client.logout();
    world.sim.run(15_000);
    assertThat(world.rows("instances")).isZero();

    // Whose logout is heard of first is chance, and the other may have won by then.
    players.subList(0, 2).forEach(player -> world.scripted.login(player.client));
    Player first = ann.awaitResult(id).getOutcome() == Outcome.LEFT ? ann : bob;
    assertBack(first, id, Outcome.LEFT, 0);
    assertNothingIsLeft();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 4, 8, 16, 500})
  void theLastTeamPresentWinsOnceThoughTheSocialRolesDie(long afterMs) {
    long id = duel();
    ann.client.logout();
    world.sim.run(afterMs);
    world.replaceSocialRoles();

    assertBack(bob, id, Outcome.WON, 25);
    world.scripted.login(ann.client);
    assertBack(ann, id, Outcome.LEFT, 0);
    assertNothingIsLeft();
  }

  @Test
  void theRostersFollowThoseWhoLeave() {
    players.subList(0, 4).forEach(player -> player.ask(request().setJoinQueue("doubles")));
    long id = players.get(3).awaitPlaying().getId();

    ann.ask(request().setLeaveMatch(true));
    assertBack(ann, id, Outcome.LEFT, 0);
    assertThat(ann.awaitResult(id).getMatch().getPlayersList()).hasSize(4);
    for (Player other : players.subList(1, 4)) {
      assertThat(other.match().getPhase()).isEqualTo(Phase.PLAYING);
      assertThat(other.match().getMatch().getPlayersList())
          .extracting(MatchInfo.Player::getName)
          .containsExactly("bot-2", "bot-3", "bot-4");
    }

    bob.ask(request().setLeaveMatch(true));
    players.subList(2, 4).forEach(player -> assertBack(player, id, Outcome.WON, 3));
  }

  @ParameterizedTest
  @CsvSource({"-100, LEFT, 0", "1, DRAW, 3", "300, DRAW, 3", "900, DRAW, 3"})
  void whoeverIsThereAtTheDeadlineIsPaid(long lateMs, Outcome outcome, long coins) {
    players.subList(0, 4).forEach(player -> player.ask(request().setJoinQueue("doubles")));
    MatchInfo match = ann.awaitPlaying();
    // With the database away, no sweep can end the match before the players have gone.
    world.sim.run(match.getDeadlineMs() - 100 - world.sim.time.nowMs());
    world.sim.store.down = lateMs > 0;
    world.sim.run(100 + lateMs);
    world.sim.store.down = false;
    ann.client.logout();
    bob.send(request().setLeaveMatch(true));
    world.sim.run(2000);

    world.scripted.login(ann.client);
    assertThat(ann.goods().getCoins()).isEqualTo(coins);
    assertBack(bob, match.getId(), outcome, coins);
  }

  @Test
  void aMatchWhoseInstanceIsDestroyedIsAbandoned() {
    long id = duel();
    ann.client.command("/collapse");
    assertBack(ann, id, Outcome.ABANDONED, 0);
    assertBack(bob, id, Outcome.ABANDONED, 0);
    assertNothingIsLeft();
  }

  @Test
  void aCharacterThatIsDeletedInAMatchLeavesNoSeat() {
    long id = duel();
    ann.client.vanish();
    world
        .sim
        .store
        .db()
        .useTransaction(db -> CharacterTable.delete(db, ann.client.accountId, ann.client.oid()));
    world.scripted.run(bob.client, "/win");
    assertBack(bob, id, Outcome.WON, 25);
    world.sim.run(10_000);
    assertNothingIsLeft();
  }

  @Test
  void aReloadChecksModesAndEmptiesTheQueueOfOneThatIsGone() {
    ann.ask(request().setJoinQueue("duel"));
    String mode = ScriptedWorld.SPAWN + "world.match_mode('a', ";
    Map.of(
            "size=3, teams=2, instance='main')", "divides the size",
            "size=2.5, instance='main')", "whole number",
            "size=2, instance='main', goal='x' * 121)", "up to 120 characters",
            "size=2, instance='moon')", "template named moon",
            "size=2, instance='main', reward={'gem': 1})", "no item \"gem\"")
        .forEach(
            (rest, cause) -> assertThat(world.scripted.reload(mode + rest).text()).contains(cause));
    assertThat(ann.match().getPhase()).isEqualTo(Phase.QUEUED);
    assertThat(world.scripted.reload(ScriptedWorld.SPAWN).ok()).isTrue();
    world.settle();
    assertThat(ann.match().getPhase()).isEqualTo(Phase.IDLE);
  }
}
