package multiverse.simulation.roles.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import multiverse.cluster.messages.Request;
import multiverse.cluster.messages.Requests;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Goodbye;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a proxy does when its world manager answers late. A slow bus stands for the backlog. */
class OverloadTest {
  private SimWorld sim;
  private SimClient player;

  @BeforeEach
  void start() {
    sim = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS).start(1, 1);
    player = sim.clientAt(0, 0);
  }

  @AfterEach
  void stop() throws Exception {
    sim.close();
  }

  @Test
  void commandsAreRefusedWhileItStaysBehindAndMovesAreNot() {
    sim.bus.minDelayMs = sim.bus.maxDelayMs = 700;
    play(8000);
    sim.bus.minDelayMs = sim.bus.maxDelayMs = 1;
    sim.run(2000);

    long refused = refusedCount();
    assertThat(refused).isBetween(10L, 40L);
    assertThat(sim.proxies.get(0).role().mbean().getRefusalsByReason()).containsValue(refused);
    assertThat(sim.truth().get(player.oid()).getMotion().getVxMmPerS())
        .isEqualTo(player.motion().vxMmPerS());
    play(2000);
    assertThat(refusedCount()).isEqualTo(refused);
  }

  @Test
  void aStallRefusesNothing() {
    sim.managers.get(0).process().pause();
    play(4000);
    sim.managers.get(0).process().resume();
    play(4000);

    assertThat(player.all(CommandReply.class)).hasSizeGreaterThan(80).allMatch(CommandReply::getOk);
  }

  @Test
  void inputsAreNotRepeatedWhileTheirAnswersAreOnTheWay() {
    sim.bus.minDelayMs = sim.bus.maxDelayMs = 300;
    player.ask("/who");
    AtomicInteger sent = new AtomicInteger();
    sim.bus.tap =
        (topic, message) -> {
          if (message instanceof Requests requests) {
            sent.addAndGet(
                (int) requests.getRequestsList().stream().filter(Request::hasInput).count());
          }
        };
    for (int i = 0; i < 10; i++) {
      player.ask("/who");
    }

    assertThat(sent).hasValue(10);
  }

  @Test
  void aLoginWaitsUntilTheWorldManagerHasCaughtUp() {
    sim.bus.minDelayMs = sim.bus.maxDelayMs = 150;
    play(1000);
    SimClient newcomer = sim.client();
    newcomer.login();
    play(3000);
    assertThat(sim.truth()).containsOnlyKeys(player.oid());
    sim.bus.minDelayMs = sim.bus.maxDelayMs = 1;
    play(1200);
    assertThat(player.sees(newcomer)).isTrue();
  }

  @Test
  void aLoginIsNotKeptOutByAWorldManagerThatStaysBehind() {
    sim.bus.minDelayMs = sim.bus.maxDelayMs = 150;
    play(1000);
    SimClient newcomer = sim.client();
    newcomer.login();
    play(8000);
    assertThat(player.sees(newcomer)).isTrue();
  }

  @Test
  void aResumeDoesNotWait() {
    SimClient dropped = sim.clientAt(5, 5);
    sim.bus.minDelayMs = sim.bus.maxDelayMs = 150;
    play(1000);
    dropped.dropLink();
    play(100);
    assertThat(dropped.isPlaying()).isFalse();
    play(3000);
    assertThat(dropped.isPlaying()).isTrue();
  }

  @Test
  void loginsThatWaitDoNotUseUpTheHandshakes() throws Exception {
    sim.close();
    Settings few = Settings.DEFAULTS.with("multiverse.max_handshakes", "10", "the test");
    sim = new SimWorld(1, SimWorld.EMPTY, few).start(1, 1);
    player = sim.clientAt(0, 0);
    sim.bus.minDelayMs = sim.bus.maxDelayMs = 150;
    play(1000);
    List<SimClient> newcomers = Stream.generate(sim::client).limit(20).toList();
    for (SimClient newcomer : newcomers) {
      newcomer.login();
      play(300);
    }
    play(8000);
    assertThat(newcomers).allMatch(each -> each.isPlaying() && each.all(Goodbye.class).isEmpty());
  }

  private void play(long durationMs) {
    for (long elapsedMs = 0; elapsedMs < durationMs; elapsedMs += 100) {
      player.walk(sim.random.nextDouble(-3, 3), 0);
      player.command("/who");
      sim.run(100);
    }
  }

  private long refusedCount() {
    return player.all(CommandReply.class).stream()
        .filter(reply -> reply.getText().contains("overloaded"))
        .count();
  }
}
