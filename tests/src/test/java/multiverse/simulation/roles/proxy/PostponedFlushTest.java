package multiverse.simulation.roles.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LongSummaryStatistics;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Flushes on a proxy with enough players to postpone them, in simulated time. */
class PostponedFlushTest {
  private static final int PLAYERS = 2000;
  private static final long INTERVAL_MS = 80;

  private static SimWorld sim;

  @BeforeAll
  static void start() {
    sim = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS).start(1, 1);
    for (int i = 0; i < PLAYERS; i++) {
      sim.clientAt(-5000 - 120 * (i % 45), 120 * (i / 45));
    }
  }

  @AfterAll
  static void stop() throws Exception {
    sim.close();
  }

  @Test
  void theIntervalCountsFromTheFirstChange() {
    LongSummaryStatistics delays = delaysMs(0, 60);
    assertThat(delays.getMin()).isGreaterThan(INTERVAL_MS - 25);
    assertThat(delays.getMax()).isLessThan(INTERVAL_MS + 25);
  }

  @Test
  void aNeighbourIsStillSeenAtOnce() {
    assertThat(delaysMs(1000, 10).getMax()).isLessThan(40);
  }

  @Test
  void aCameraThatJumpsWaitsNoLongerThanTheInterval() {
    SimClient walker = sim.clientAt(2000, 0);
    SimClient camera = sim.client();
    camera.spectate(new Point(2000, 0, 60));
    sim.runUntil(() -> camera.sees(walker));
    for (int turn = 0; turn < 20; turn++) {
      camera.move(Motion.standing(new Point(2000, 0, 60), 0, 0));
      sim.run(400);
      walker.walk(-1, 0);
      sim.runUntil(() -> camera.view.entity(walker.oid()).trajectory().equals(walker.motion()));
      camera.move(Motion.standing(new Point(2000, 0, 500), 0, 0));
      sim.run(3 * turn);
      walker.walk(1, 0);
      assertThat(3 * turn + sim.runUntil(() -> !camera.sees(walker))).isLessThan(INTERVAL_MS + 25);
    }
  }

  /** The walker turns at every phase of the viewer's interval. */
  private static LongSummaryStatistics delaysMs(double x, double distanceM) {
    SimClient walker = sim.clientAt(x, 0);
    SimClient viewer = sim.clientAt(x, distanceM);
    walker.walk(-1, 0);
    sim.run(1000);
    LongSummaryStatistics delays = new LongSummaryStatistics();
    for (int turn = 0; turn < 20; turn++) {
      walker.walk(turn % 2 == 0 ? 1 : -1, 0);
      delays.accept(
          sim.runUntil(
              () -> viewer.view.entity(walker.oid()).trajectory().equals(walker.motion())));
      sim.run(400 + 13 * turn);
    }
    return delays;
  }
}
