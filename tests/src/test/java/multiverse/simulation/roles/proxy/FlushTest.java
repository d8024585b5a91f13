package multiverse.simulation.roles.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LongSummaryStatistics;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When a client gets the changes in its view, in simulated time. */
class FlushTest {
  private SimWorld sim;
  private SimClient walker;

  @BeforeEach
  void start() {
    Settings settings =
        Settings.DEFAULTS.with(RoleSettings.FLUSH_INTERVAL_MS.key(), "0.3", "the test");
    sim = new SimWorld(1, SimWorld.EMPTY, settings).start(1, 1);
    walker = sim.clientAt(0, 0);
  }

  @AfterEach
  void stop() throws Exception {
    sim.close();
  }

  @Test
  void aNeighbourIsSeenAtOnce() {
    assertThat(delaysMs(sim.clientAt(0, 10)).getMax()).isLessThan(50);
  }

  @Test
  void othersAreSeenWithinTheInterval() {
    assertThat(delaysMs(sim.clientAt(0, 60)).getMax()).isBetween(150L, 350L);
  }

  @Test
  void anAnswerTakesTheViewAlong() {
    SimClient viewer = sim.clientAt(0, 60);
    for (int turn = 0; turn < 20; turn++) {
      sim.run(400 + 13 * turn);
      walker.walk(turn % 2 == 0 ? 1 : -1, 0);
      sim.run(30);
      viewer.ask("/help");
      assertThat(viewer.view.entity(walker.oid()).trajectory()).isEqualTo(walker.motion());
    }
  }

  @Test
  void aClientInAStillWorldWakesForTheFirstChange() {
    SimClient viewer = sim.clientAt(0, 60);
    sim.run(10_000);
    assertThat(delayMs(viewer, 1)).isLessThan(50);
  }

  @Test
  void aPlaceThatRoundsToTheEdgeOfItsBlockIsSeen() {
    SimClient viewer = sim.clientAt(0, 60);
    walker.move(Motion.standing(new Point(-1e-15, 0, -1e-15), 0, sim.time.nowMs()));
    sim.run(2000);
    assertThat(viewer.sees(walker)).isTrue();
    assertThat(viewer.view.leaves).isEmpty();
  }

  private LongSummaryStatistics delaysMs(SimClient viewer) {
    sim.run(1000);
    LongSummaryStatistics delays = new LongSummaryStatistics();
    for (int turn = 0; turn < 20; turn++) {
      delays.accept(delayMs(viewer, turn % 2 == 0 ? 1 : -1));
      sim.run(400 + 13 * turn);
    }
    return delays;
  }

  private long delayMs(SimClient viewer, double vx) {
    walker.walk(vx, 0);
    return sim.runUntil(
        () -> viewer.view.entity(walker.oid()).trajectory().equals(walker.motion()));
  }
}
