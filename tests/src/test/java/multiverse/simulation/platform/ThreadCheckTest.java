package multiverse.simulation.platform;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.List;
import multiverse.edge.link.LinkAcceptor;
import multiverse.platform.bus.Bus;
import multiverse.platform.bus.Topic;
import multiverse.platform.role.Loop;
import multiverse.protocol.Ping;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The simulation has one thread, and still notices when one loop touches another's state. */
class ThreadCheckTest {
  private final SimWorld world = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS).start(1, 1);

  @AfterEach
  void closeWorld() throws SQLException {
    world.close();
  }

  @Test
  void aShardMayNotSetATimerOfAnotherShard() {
    List<LinkAcceptor> shards = world.proxies.get(0).role().shards();
    Loop other = shards.get(1).loop();
    assertOnlyOwnerMay(other, shards.get(0).loop(), () -> other.schedule(1, () -> {}));
  }

  @Test
  void aWorldManagerMayNotPublishOnTheBusOfLogin() {
    Bus bus = world.bus.connect(world.login.process());
    assertOnlyOwnerMay(
        world.login.process(),
        world.managers.get(0).process(),
        () -> bus.publish(new Topic<>("pings", Ping.parser()), Ping.getDefaultInstance()));
  }

  private void assertOnlyOwnerMay(Loop owner, Loop stranger, Runnable touch) {
    owner.execute(touch);
    world.run(10);
    stranger.execute(touch);
    assertThatThrownBy(() -> world.run(10))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("outside its loop");
  }
}
