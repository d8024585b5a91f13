package multiverse.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.JMX;
import javax.management.ObjectName;
import multiverse.ops.console.OperatorMXBean;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Postgres;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import multiverse.tests.harness.Walkers;
import org.junit.jupiter.api.Test;

/** Four world managers on NATS and PostgreSQL follow a crowd, and a new proxy takes its share. */
class MigratingCrowdTest {
  private static final String MANAGER = "plugin=WorldManager";
  private static final String[] MANAGERS = {"wmgr_1", "wmgr_2", "wmgr_3", "wmgr_4"};
  private static final int BOTS = Needs.size(80, 1200);
  private static final int SIDE_M = Needs.size(250, 700);

  private ScratchWorld world;

  @Test
  void bordersFollowACrowdAcrossTheMapAndEveryViewStaysRight() throws Exception {
    Needs.program("nats-server");
    try (Postgres postgres = new Postgres();
        ScratchWorld started = new ScratchWorld().set("balance_interval", Needs.size(3, 30))) {
      world = started;
      postgres.settings().forEach(world::set);
      world.start("-w", "emptyworld", "--cluster", "--wmgrs", "4");
      OperatorMXBean operator =
          JMX.newMXBeanProxy(
              world.beans("login").server(),
              new ObjectName("net.multiverse:type=Operator"),
              OperatorMXBean.class);
      Walkers crowd = gather();
      awaitEven();

      // The first proxy has everyone, so half of the crowd moves to this one on the way.
      world.multiverse("proxy").succeeds();
      for (int leg = 1; leg <= Needs.size(1, 2); leg++) {
        int toM = 3000 - leg * SIDE_M;
        Run.eventually(
            () -> {
              // Said again for a bot that was between its proxies.
              operator.say(toM + " " + toM);
              Thread.sleep(1000);
              assertThat(eastmostM(operator)).isLessThan(toM + SIDE_M * 0.6);
            });
        awaitEven();
      }
      assertThat(world.sum(MANAGER, "RebalanceCount", "wmgr_1")).isGreaterThan(1);
      assertThat(world.sum("plugin=Proxy", "CurrentUsers", "proxy_2")).isGreaterThan(BOTS / 3);

      assertThat(operator.balance("pause")).contains(MANAGERS).endsWith("Balancing is paused");
      Run.eventually(
          () ->
              assertThat(world.multiverse("status").succeeds())
                  .containsPattern("wmgr_4 .*territory: .*[xz] [<>].* players, balancing paused"));
      JsonObject figures = crowd.finish();
      assertThat(figures.get("transfers").getAsInt()).isGreaterThan(BOTS / 3);
      assertThat(figures.get("resumes").getAsInt()).isZero();
      assertThat(figures.get("errors").getAsInt()).isZero();
    }
  }

  private Walkers gather() throws IOException {
    Walkers crowd =
        new Walkers(
            world,
            BOTS,
            "--set=side=" + SIDE_M,
            "--scenario="
                + ScratchWorld.HOME.resolve("tests/src/test/resources/scenarios/migration.py"));
    crowd.awaitAllOn(world, "proxy_1");
    Run.eventually(() -> assertThat(world.sum(MANAGER, "RebalanceCount", "wmgr_1")).isPositive());
    return crowd;
  }

  private void awaitEven() {
    long startNs = System.nanoTime();
    Run.eventually(
        () -> {
          List<Long> players =
              Stream.of(MANAGERS).map(name -> world.sum(MANAGER, "Players", name)).toList();
          assertThat(players.stream().mapToLong(count -> count).sum()).isGreaterThan(BOTS * 9 / 10);
          assertThat(players).allMatch(count -> count <= 1.3 * BOTS / MANAGERS.length);
          System.out.printf(
              "%s players after %.1f s%n", players, (System.nanoTime() - startNs) / 1e9);
        });
  }

  /** Of the players that {@code who} lists. */
  private static double eastmostM(OperatorMXBean operator) {
    return Pattern.compile("(-?\\d+), -?\\d+ ")
        .matcher(operator.who(""))
        .results()
        .mapToDouble(place -> Double.parseDouble(place.group(1)))
        .max()
        .orElseThrow();
  }
}
