package multiverse.simulation.storm;

import static multiverse.simulation.harness.SocialWorld.request;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import multiverse.app.simulation.SimCluster;
import multiverse.game.matches.MatchTable;
import multiverse.geometry.Point;
import multiverse.protocol.Availability;
import multiverse.protocol.Invitation;
import multiverse.protocol.MatchReport;
import multiverse.protocol.MatchState;
import multiverse.roles.social.SocialRole;
import multiverse.roles.social.party.PartyTable;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimWorld;
import multiverse.simulation.harness.SocialWorld;
import multiverse.simulation.harness.SocialWorld.Player;
import multiverse.tests.harness.Needs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Players do everything at random, while messages are lost and processes stall, die and join. */
class SocialStormTest {
  private static final int PLAYERS = 12;
  private static final int STEPS = 700;

  @TempDir Path folder;
  private SocialWorld world;
  private SimWorld sim;
  private List<Player> players;

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Needs.size(2, 30));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void nobodyIsStrandedOrPaidTwiceAndAllViewsAgree(long seed) throws SQLException {
    try (SocialWorld started = new SocialWorld(folder, ScriptedWorld.PATIENT, seed)) {
      world = started;
      sim = world.sim;
      players = world.login(PLAYERS);
      players.forEach(player -> player.client.teleport(home(player).x(), home(player).z()));
      sim.run(5000);
      sim.bus.lossRate = 0.03;
      sim.bus.maxDelayMs = 15;
      sim.store.maxDelayMs = 15;
      for (int step = 1; step <= STEPS; step++) {
        act(anyone());
        if (step % 70 == 0) {
          disturb();
        }
        sim.run(sim.random.nextInt(200));
      }
      calmDown();
      checkMatches();
      checkViews();
    }
  }

  private static Point home(Player player) {
    return new Point(-60 + 10 * player.client.accountId, 0, 20);
  }

  private Player anyone() {
    return players.get(sim.random.nextInt(PLAYERS));
  }

  private void act(Player player) {
    if (!player.client.isPlaying()) {
      if (!player.client.wantsToPlay()) {
        player.client.login();
      }
      return;
    }
    String other = anyone().name();
    List<Invitation> invitations = player.party().getInvitationsList();
    MatchReport.Builder report =
        MatchReport.newBuilder()
            .setMatch(anyone().match().getMatch().getId())
            .setWinner(sim.random.nextInt(3));
    switch (sim.random.nextInt(24)) {
      case 0, 1 -> player.send(request().setInvite(other));
      case 2, 3, 4 ->
          invitations.forEach(
              each -> player.send(request().setAcceptInvitation(each.getSenderName())));
      case 5 -> player.send(request().setLeaveParty(true));
      case 6 -> player.send(request().setKick(other));
      case 7 -> player.send(request().setPromote(other));
      case 8 -> player.send(request().setLeaveQueue(true));
      case 9 -> player.send(request().setLeaveMatch(true));
      case 10 -> player.client.dropLink();
      case 11 -> player.client.logout();
      case 12, 13 -> player.send(request().setJoinRoom("room " + sim.random.nextInt(2)));
      case 14, 15, 16 -> player.send(request().setReportResult(report));
      default -> player.send(request().setJoinQueue(sim.random.nextBoolean() ? "duel" : "doubles"));
    }
  }

  private void disturb() {
    List<SimCluster.Node<SocialRole>> alive =
        sim.socials.stream().filter(node -> !node.process().isDead()).toList();
    SimCluster.Node<SocialRole> victim = alive.get(sim.random.nextInt(alive.size()));
    switch (sim.random.nextInt(5)) {
      case 0 -> {
        victim.process().pause();
        sim.time.after(sim.random.nextInt(9000), victim.process()::resume);
      }
      case 1 -> {
        sim.store.down = true;
        sim.time.after(2000, () -> sim.store.down = false);
      }
      case 2 -> {
        sim.addSocial();
        sim.retire(victim);
      }
      default -> {
        victim.process().kill();
        sim.addSocial();
      }
    }
  }

  private void calmDown() {
    sim.bus.lossRate = 0;
    sim.run(12_000);
    players.stream()
        .filter(player -> !player.client.wantsToPlay())
        .forEach(player -> player.client.login());
    sim.run(12_000);
    players.forEach(player -> player.reply(player.send(request().setLeaveQueue(true))));
    players.forEach(player -> player.ask(request().setLeaveMatch(true)));
    players.forEach(player -> player.ask(request().setJoinRoom("room 0")));
    sim.run(4000);
  }

  private void checkMatches() {
    assertThat(Stream.of("instances", "match_seats", "match_queue").map(world::rows))
        .containsOnly(0L);
    assertThat(world.rows("ledger_changes WHERE change_key LIKE '%match%'")).isGreaterThan(3);
    for (Player player : players) {
      assertThat(player.match().getPhase()).isEqualTo(MatchState.Phase.IDLE);
      assertThat(world.scripted.instanceOf(player.client)).isZero();
      assertThat(player.client.position()).as(player.name()).isEqualTo(home(player));
      long coins = player.goods().getCoins();
      long told =
          player.results.values().stream().mapToLong(result -> result.getReward().getCoins()).sum();
      // A result that is on its way when a link drops is paid, but never seen.
      assertThat(coins).isBetween(told, told + unseenCoins(player));
    }
  }

  /** The most that the matches can have paid of which the player got no result. */
  private long unseenCoins(Player player) {
    return sim.store.db().select("SELECT id FROM matches").mapTo(Long.class).list().stream()
        .filter(id -> !player.results.containsKey(id))
        .map(id -> MatchTable.find(sim.store.db(), id).orElseThrow().info())
        .filter(
            match ->
                match.getPlayersList().stream()
                    .anyMatch(each -> each.getOid() == player.client.oid()))
        .mapToLong(
            match ->
                match.getMode().getReward().getCoins()
                    + match.getMode().getWinnerReward().getCoins())
        .sum();
  }

  private void checkViews() {
    for (Player player : players) {
      assertThat(player.party()).isEqualTo(PartyTable.read(sim.store.db(), player.client.oid()));
      assertThat(player.roster().size()).isNotEqualTo(1);
      assertThat(player.room()).hasSize(PLAYERS);
      assertThat(player.room().values()).containsOnly(Availability.HERE);
    }
  }
}
