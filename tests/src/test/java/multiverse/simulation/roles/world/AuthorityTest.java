package multiverse.simulation.roles.world;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Map;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Correction;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the world manager accepts of clients and of stored rows. */
class AuthorityTest {
  private SimWorld world = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS).start(1, 1);

  @AfterEach
  void close() throws Exception {
    world.close();
  }

  @Test
  void impossibleMovesAreCorrectedAndNeverShown() {
    SimClient watcher = world.clientAt(0, 0);
    SimClient cheat = world.clientAt(10, 0);
    long now = world.time.nowMs();
    Map<Motion, String> causes = new LinkedHashMap<>();
    causes.put(new Motion(10_000, 0, 0, 10_000_000, 0, 0, 0, now), "too fast");
    causes.put(new Motion(10_000, 0, 0, 0, Integer.MIN_VALUE, 0, 0, now), "too fast");
    causes.put(
        new Motion(Integer.MAX_VALUE, 0, Integer.MIN_VALUE, 0, 0, 0, 0, now), "outside the world");
    causes.put(new Motion(40_000, 0, 0, 0, 0, 0, 0, Long.MAX_VALUE), "too far from the last move");
    causes.put(
        new Motion(10_000, 50_000, 0, 0, 0, 0, 0, Long.MIN_VALUE), "too far from the last move");
    causes.forEach(
        (move, cause) -> {
          int before = cheat.all(Correction.class).size();
          cheat.move(move);
          // A move that is dated ahead waits for up to 250 ms.
          world.run(350);
          assertThat(cheat.all(Correction.class))
              .hasSize(before + 1)
              .last()
              .extracting(Correction::getCause)
              .isEqualTo(cause);
          assertThat(cheat.position()).isEqualTo(new Point(10, 0, 0));
          assertThat(watcher.view.entity(cheat.oid()).trajectory().positionAt(world.time.nowMs()))
              .isEqualTo(cheat.position());
        });
    assertThat(watcher.view.leaves).isEmpty();
  }

  @Test
  void smallJumpsAndFalseClocksGainLittle() {
    SimClient cheat = world.clientAt(0, 0);
    world.run(60_000);
    long startMs = world.time.nowMs();
    cheat.move(Motion.of(Point.ORIGIN, new Point(20, 0, 0), 0, startMs - 60_000));
    for (int i = 0; i < 100; i++) {
      world.run(10);
      Point at =
          Motion.fromWire(world.truth().get(cheat.oid()).getMotion())
              .positionAt(world.time.nowMs());
      cheat.move(Motion.standing(new Point(at.x() + 1, 0, 0), 0, world.time.nowMs()));
    }
    world.run(100);
    assertThat(cheat.position().x())
        .as("3 s of lag at top speed, and the allowance")
        .isLessThan(20 * 3 + 5);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "NaN 0 0",
        "0 Infinity 0",
        "2147483648 0 0",
        "0 0 -2147483648",
        "1 2",
        "a b c",
        ""
      })
  void setlocRefusesWhatIsNoPosition(String arguments) {
    SimClient client = world.clientAt(1, 2);
    CommandReply reply = client.ask("/setloc " + arguments);
    assertThat(reply.getOk()).isFalse();
    assertThat(reply.getText()).contains("/setloc X Y Z");
    assertThat(client.position()).isEqualTo(new Point(1, 0, 2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"NULL", "9e999", "2147483648", "'text'"})
  void aBadStoredPositionGoesToTheSpawnPoint(String value) {
    SimClient client = world.clientAt(50, 50);
    client.logout();
    world.run(70_000);
    world.store.db().execute("UPDATE characters SET x = " + value);
    client.login();
    world.runUntil(client::isPlaying);
    assertThat(client.position()).isEqualTo(Point.ORIGIN);
  }

  @Test
  void walkingOffTheWorldStopsAtItsEdge() {
    SimClient client = world.clientAt(Point.WORLD_EDGE_M - 10, 0);
    client.walk(20, 0);
    world.run(20_000);
    assertThat(client.position()).isEqualTo(new Point(Point.WORLD_EDGE_M, 0, 0));
  }

  @ParameterizedTest
  @ValueSource(longs = {60L * 86_400_000, (1L << 31) - 5000, (1L << 32) - 5000, 9_000_000_000_000L})
  void clocksAndCountersPassTheLimitsOfThirtyTwoBits(long startMs) throws Exception {
    world.close();
    world = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS, startMs).start(2, 2);
    world.store.db().execute("UPDATE counters SET value = ?", (1L << 32) - 2);
    world.store.db().execute("UPDATE territory SET version = ?", (1L << 32) - 1);
    SimClient watcher = world.clientAt(0, 0);
    SimClient walker = world.clientAt(-30, 0);
    world
        .store
        .db()
        .execute("UPDATE characters SET session = ? WHERE oid = ?", (1L << 32) - 1, walker.oid());
    walker.dropLink();
    world.addManager();
    world.runUntil(walker::isPlaying);
    walker.walk(7, 0);
    world.run(10_000);
    walker.walk(0, 0);
    world.run(100);
    assertThat(walker.position().x()).isEqualTo(40);
    watcher.view.assertMatches(world.truth(), watcher.position(), 100, world.time.nowMs());
    assertThat(watcher.view.leaves).isEmpty();
  }

  @Test
  void movesMadeBeforeATeleportArrivedDoNotUndoIt() {
    SimClient client = world.clientAt(0, 0);
    client.teleport(500, 0);
    client.walk(7, 0);
    world.run(1000);
    assertThat(Motion.fromWire(world.truth().get(client.oid()).getMotion()))
        .isEqualTo(client.motion());
    assertThat(client.position()).isEqualTo(new Point(500, 0, 0));
  }

  @Test
  void commandsAnswer() {
    world.addManager();
    SimClient east = world.clientAt(100, 0);
    world.clientAt(-100, 0);
    world.run(3000);
    assertThat(east.ask("/who").getText()).isEqualTo("2 online: bot-1, bot-2");
    assertThat(east.ask("  /GetRegion  -pxz field ").getText())
        .isEqualTo("POINTS: 0,0,10500,0,10500,-20000");
    assertThat(east.ask("/getregion field").getText())
        .isEqualTo("POINTS: 0,0,0,10500,0,0,10500,0,-20000");
    assertThat(east.ask("/goto nowhere").getText()).contains("no marker \"nowhere\"", "spawn, far");
    assertThat(east.ask("/help").getText()).contains("/who", "/goto MARKER");
    assertThat(east.ask("/dance").getText()).startsWith("Unknown command /dance");
    assertThat(east.ask("/" + "x".repeat(1000)).getText()).contains("at most 1000");
  }

  @Test
  void onlyTrustedLoginsTeleport() {
    SimClient client = world.client();
    client.keepsTicket = true;
    client.login();
    world.runUntil(() -> client.ticket != null);
    world.store.db().execute("UPDATE characters SET trusted = FALSE");
    client.present(client.ticket);
    world.runUntil(client::isPlaying);
    assertThat(client.ask("/goto far").getText()).contains("Only trusted");
    assertThat(client.position()).isEqualTo(Point.ORIGIN);
  }
}
