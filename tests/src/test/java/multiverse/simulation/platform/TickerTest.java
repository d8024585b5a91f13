package multiverse.simulation.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import multiverse.app.simulation.SimProcess;
import multiverse.platform.role.Ticker;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.Test;

class TickerTest {
  @Test
  void itRunsOnceAtTheNextMultipleAndOnlyWhenAsked() throws Exception {
    try (SimWorld sim = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS, 1003)) {
      List<Long> ticksMs = new ArrayList<>();
      Ticker ticker =
          new Ticker(new SimProcess(sim.time), sim.time, 10, () -> ticksMs.add(sim.time.nowMs()));

      ticker.request();
      ticker.request();
      sim.run(100);
      ticker.request();
      ticker.requestSoon();
      sim.run(100);
      ticker.request();
      ticker.stop();
      ticker.request();
      sim.run(100);

      assertThat(ticksMs).containsExactly(1010L, 1104L);
    }
  }

  @Test
  void itRunsAtOnceInPlaceOfItsNextTurnUnlessItHasJustRun() throws Exception {
    try (SimWorld sim = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS, 1003)) {
      List<Long> ticksMs = new ArrayList<>();
      Ticker ticker =
          new Ticker(new SimProcess(sim.time), sim.time, 10, () -> ticksMs.add(sim.time.nowMs()));
      ticker.request();
      ticker.runOrRequest();
      sim.run(100);
      ticker.runOrRequest();
      sim.run(2);
      ticker.runOrRequest();
      sim.run(100);
      ticker.stop();
      ticker.runOrRequest();
      assertThat(ticksMs).containsExactly(1003L, 1103L, 1110L);
    }
  }
}
