package multiverse.simulation.roles.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import multiverse.app.simulation.SimCluster;
import multiverse.app.simulation.SimSocket;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Spectate;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the trouble of some clients costs the proxy, and everyone else. */
class BystandersTest {
  private static final int MAX_BACKLOG_BYTES = 2_000_000;
  private static final int LINE_BYTES = 1000;

  /** A world manager's tick, a proxy's flush and the links between them. */
  private static final long MAX_DELAY_MS = 50;

  private final SimWorld world = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS).start(2, 2);

  @AfterEach
  void stop() throws SQLException {
    world.close();
  }

  @Test
  void aClientThatStopsReadingHoldsNoMoreMemoryThanItsLimit() {
    List<SimClient> crowd = crowd(30);
    SimSocket deaf = world.connectToProxy("proxy_1", true, new Deaf());
    deaf.write(Spectate.newBuilder().setProtocolVersion(Frames.PROTOCOL_VERSION).build());
    world.run(500);
    deaf.setReading(false);

    int rounds = 100;
    for (int round = 0; round < rounds; round++) {
      crowd.forEach(client -> client.say("x".repeat(LINE_BYTES)));
      world.run(100);
    }
    world.run(500);

    // It was sent 3 MB in half the time that a slow reader gets, so only the limit can have ended
    // it.
    assertThat(world.proxies.get(0).role().mbean().getDisconnectsByReason())
        .containsOnly(Map.entry("slow_reader", 1L));
    assertThat(deaf.backlogBytes())
        .as("bytes queued for it, which pass the limit by one flush at most")
        .isBetween(
            (long) MAX_BACKLOG_BYTES, MAX_BACKLOG_BYTES + crowd.size() * (LINE_BYTES + 100L));
    assertThat(crowd)
        .allSatisfy(client -> assertThat(client.heard()).hasSize(rounds * crowd.size()));
  }

  @Test
  void aProxysRestartDelaysNobodyOnAnother() {
    List<SimClient> crowd = crowd(20);
    List<SimClient> others =
        crowd.stream().filter(client -> client.ticket.getProxyName().equals("proxy_2")).toList();
    assertThat(others).hasSizeBetween(5, 15);
    long usualMs = longestDelayMs(others, 3000);

    SimCluster.Node<?> restarted = world.proxies.get(0);
    world.retire(restarted);
    world.time.after(1000, world::addProxy);
    long duringMs = longestDelayMs(others, 8000);

    assertThat(restarted.process().isDead()).isTrue();
    assertThat(crowd)
        .allSatisfy(
            client -> {
              assertThat(client.isPlaying()).isTrue();
              assertThat(client.all(LoginResponse.class)).hasSize(others.contains(client) ? 1 : 2);
            });
    assertThat(usualMs).isLessThanOrEqualTo(MAX_DELAY_MS);
    assertThat(duringMs).isLessThanOrEqualTo(MAX_DELAY_MS);
  }

  /** They stand on both sides of the border between the world managers. */
  private List<SimClient> crowd(int count) {
    List<SimClient> crowd =
        IntStream.range(0, count).mapToObj(i -> world.clientAt(i - count / 2 + 0.5, 5)).toList();
    world.run(1000);
    return crowd;
  }

  /** From one's changing course until all the others see it, as they take turns for that long. */
  private long longestDelayMs(List<SimClient> clients, long durationMs) {
    long longestMs = 0;
    long endMs = world.time.nowMs() + durationMs;
    for (int turn = 0; world.time.nowMs() < endMs; turn++) {
      SimClient walker = clients.get(turn % clients.size());
      walker.walk(0, walker.position().z() > 5 ? -1 : 1);
      long delayMs =
          world.runUntil(
              () ->
                  clients.stream()
                      .allMatch(
                          client ->
                              client == walker
                                  || client
                                      .view
                                      .entity(walker.oid())
                                      .trajectory()
                                      .equals(walker.motion())));
      longestMs = Math.max(longestMs, delayMs);
    }
    return longestMs;
  }

  private static final class Deaf implements SimSocket.Peer {
    @Override
    public void onFrame(MessageType type, ByteBuf payload) {}

    @Override
    public void onClosed() {}
  }
}
