package multiverse.tests.edge.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.management.openmbean.CompositeData;
import multiverse.tests.harness.Beans;
import multiverse.tests.harness.BlockingClient;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Ports;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import multiverse.tests.harness.Walkers;
import org.junit.jupiter.api.Test;

/** Bots play on in a small heap, while other connections misbehave on every port. */
class MisbehaviourTest {
  private static final int BOTS = Needs.size(50, 500);
  private static final int ROGUES = Needs.size(54, 200);
  private static final long DURATION_S = Needs.size(3, 30);
  private static final long FIRST_ROGUE_ACCOUNT = 900_000;

  /** Before each connection. The rogues' threads share the cores of the server and the bots. */
  private static final long MAX_PAUSE_MS = 2000;

  @Test
  void botsKeepTheirViewsAndLoseNobody() throws Exception {
    try (ScratchWorld world = new ScratchWorld()) {
      world.environment("JAVA_FLAGS", "-Xmx256m" + (Needs.FULL ? "" : " -XX:TieredStopAtLevel=1"));
      world.set("classic_login_port", Ports.free()).set("classic_proxy_port", Ports.free());
      world.set("console_port", Ports.free()).set("console_password", "sesame");
      world.set("handshake_timeout", Needs.size(5, 10)).start();
      Beans beans = world.beans("world");
      Walkers bots = new Walkers(world, BOTS);
      bots.awaitAllOn(world, "world");

      int connections = misbehave(world);

      try (BlockingClient newcomer = BlockingClient.enter(world, FIRST_ROGUE_ACCOUNT - 1)) {
        assertThat(newcomer.command("/who").getOk()).isTrue();
      }
      for (String role : List.of("plugin=Login", "plugin=Proxy")) {
        assertThat(beans.counts(role, "DisconnectsByReason"))
            .containsKeys("bad_frame", "handshake_timeout", "too_fast");
      }
      assertThat(beans.counts("plugin=Proxy", "DisconnectsByReason")).containsKey("bad_ticket");
      assertThat(beans.counts("type=Console", "RefusalsByReason"))
          .containsKeys("bad_frame", "not_trusted");
      assertThat(beans.count("type=Web", "BadRequests")).isPositive();
      Run.eventually(() -> assertThat(beans.count("plugin=Proxy", "Handshakes")).isZero());
      CompositeData heap = (CompositeData) beans.get("java.lang:type=Memory", "HeapMemoryUsage");
      assertThat((Long) heap.get("max")).isLessThanOrEqualTo(256L << 20);

      JsonObject figures = bots.finish();
      assertThat(figures.get("resumes").getAsInt()).isZero();
      assertThat(figures.get("view_checks").getAsInt()).isPositive();
      assertThat(world.log("world")).doesNotContain(" ERROR ");
      System.out.printf(
          "%d bots beside %d bad connections: delay p99 %s ms%n",
          BOTS, connections, figures.get("delay_p99_ms"));
    }
  }

  /** Returns how many connections were made. */
  private static int misbehave(ScratchWorld world) throws Exception {
    List<Misbehaviour> ways = Misbehaviour.all();
    long endNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(DURATION_S);
    List<Callable<Integer>> rogues = new ArrayList<>();
    for (int i = 0; i < ROGUES; i++) {
      Misbehaviour way = ways.get(i % ways.size());
      long account = FIRST_ROGUE_ACCOUNT + i;
      rogues.add(() -> repeat(way, world, account, endNanos));
    }
    ExecutorService threads = Executors.newFixedThreadPool(ROGUES);
    try {
      int connections = 0;
      for (Future<Integer> rogue : threads.invokeAll(rogues)) {
        connections += rogue.get();
      }
      return connections;
    } finally {
      threads.shutdownNow();
    }
  }

  private static int repeat(Misbehaviour way, ScratchWorld world, long account, long endNanos)
      throws InterruptedException {
    int times = 0;
    Random pauses = new Random(account * account);
    do {
      Thread.sleep(pauses.nextLong(MAX_PAUSE_MS));
      try {
        way.commit(world, account);
      } catch (SocketTimeoutException | ConnectException e) {
        throw new AssertionError("the server must take each connection, and end it", e);
      } catch (IOException e) {
        // It has hung up.
      }
      times++;
    } while (System.nanoTime() < endNanos);
    return times;
  }
}
