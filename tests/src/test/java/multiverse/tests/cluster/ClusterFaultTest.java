package multiverse.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import multiverse.game.economy.Audit;
import multiverse.protocol.Goodbye;
import multiverse.protocol.Logout;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Resume;
import multiverse.protocol.Ticket;
import multiverse.tests.harness.BlockingClient;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Postgres;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import multiverse.tests.harness.Walkers;
import multiverse.wire.Frames;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Two proxies and two world managers on PostgreSQL, with bots walking across the border while
 * processes are killed and frozen. The tests share the cluster, and each leaves it whole.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterFaultTest {
  private static final String MANAGER = "plugin=WorldManager";
  private static final String[] MANAGERS = {"wmgr_1", "wmgr_2"};
  private static final String[] PROXIES = {"proxy_1", "proxy_2"};

  private static Postgres postgres;
  private static ScratchWorld world;
  private static long mobs;

  @BeforeAll
  static void startCluster() throws IOException {
    Needs.program("nats-server");
    postgres = new Postgres();
    world =
        new ScratchWorld()
            .set("lease", Needs.size(3, 5))
            .set("heartbeat_interval", Needs.size(2, 5));
    postgres.settings().forEach(world::set);
    world.start("--cluster", "--proxies", "2", "--wmgrs", "2");
    Run.eventually(
        () -> {
          mobs = world.sum("plugin=Mob", "Mobs", "mob_1");
          assertThat(world.sum(MANAGER, "Mobs", MANAGERS)).isPositive().isEqualTo(mobs);
        });
  }

  @AfterAll
  static void stopCluster() throws IOException {
    try (Postgres database = postgres) {
      if (world != null) {
        world.close();
      }
    }
  }

  private static Walkers walk(int count, String... flags) throws IOException {
    Walkers walkers = new Walkers(world, count, ObjectArrays.concat("--expect-outages", flags));
    walkers.awaitAllOn(world, PROXIES);
    awaitWhole(walkers);
    return walkers;
  }

  /** Everyone is back, each entity has one owner, and bots cross the border again. */
  private static void awaitWhole(Walkers walkers) {
    walkers.awaitAllOn(world, PROXIES);
    long handOffs = world.sum(MANAGER, "HandOffCount", MANAGERS);
    Run.eventually(
        () -> {
          // The two count at different moments, and of thousands some are always crossing.
          assertThat(world.sum(MANAGER, "Players", MANAGERS))
              .isCloseTo(walkers.count(), within(walkers.count() / 1000L));
          assertThat(world.sum(MANAGER, "Mobs", MANAGERS)).isEqualTo(mobs);
          assertThat(
                  Stream.of(MANAGERS)
                      .map(name -> (String) world.beans(name).get(MANAGER, "Territory"))
                      .sorted()
                      .collect(Collectors.joining("; ")))
              .as("two sides of one border")
              .matches("([xz]) < (-?\\d+); \\1 >= \\2");
          assertThat(world.sum(MANAGER, "HandOffCount", MANAGERS)).isGreaterThan(handOffs);
        });
  }

  private static void awaitTakeoverBy(String survivor, Walkers walkers) {
    Run.eventually(
        () -> {
          assertThat(world.beans(survivor).get(MANAGER, "Territory")).isEqualTo("everywhere");
          assertThat(world.sum(MANAGER, "Players", survivor)).isEqualTo(walkers.count());
        });
  }

  private static void awaitRefusalOfLogins(String reason) {
    Run.eventually(
        () ->
            assertThatThrownBy(() -> BlockingClient.ticket(world, 1))
                .hasMessageContainingAll("UNAVAILABLE", reason));
    Run.eventually(() -> assertThat(world.get("login", "/health")).startsWith("503"));
  }

  private static Map<String, Long> disconnectsButForTransfers(String proxy) {
    Map<String, Long> counts =
        new HashMap<>(world.beans(proxy).counts("plugin=Proxy", "DisconnectsByReason"));
    counts.remove("transferred");
    return counts;
  }

  private static void logOut(BlockingClient visitor) throws IOException {
    visitor.send(Logout.getDefaultInstance()).await(Goodbye.class);
  }

  private static long granted(String item) {
    try (Handle db = Jdbi.open(postgres.url(), Postgres.USER, Postgres.PASSWORD)) {
      return Audit.of(db).total(item, "grant").longValueExact();
    }
  }

  /** It comes first, while the border still runs through the hunting ground. */
  @Test
  @Order(1)
  void huntersHoldWhatTheyWonAndTheAuditBalancesThoughAWorldManagerIsKilled() {
    int count = Needs.size(24, 500);
    Run bots =
        world.client(
            "multisimple.sh",
            "" + count,
            "-a=70000",
            "--scenario=" + ScratchWorld.HOME.resolve("scripts/scenarios/hunt.py"),
            "--set=seconds=" + Needs.size(25, 60),
            "--expect-outages",
            "--threshold=outages>0",
            "--threshold=scenarios_passed>=" + count,
            "--max-lag=600000");
    Run.eventually(
        () -> {
          assertThat(world.sum(MANAGER, "Players", MANAGERS)).as(bots::output).isEqualTo(count);
          assertThat(world.sum(MANAGER, "Players", "wmgr_1")).isBetween(count / 5L, count * 4L / 5);
          assertThat(granted("pelt")).as(bots::output).isGreaterThan(count / 10);
        });

    world.signal("wmgr_1", "KILL");
    Run.eventually(
        () -> assertThat(world.beans("wmgr_2").get(MANAGER, "Territory")).isEqualTo("everywhere"));
    long peltsAtTheTakeover = granted("pelt");

    System.out.println(bots.succeeds());
    assertThat(granted("pelt")).as("as the hunt goes on").isGreaterThan(peltsAtTheTakeover);
    assertThat(world.multiverse("audit").succeeds())
        .as("every pelt that was looted has been sold")
        .containsPattern("pelt +0 +(\\d+) +-\\1 +0 +0\n");
    world.multiverse("start").succeeds();
  }

  @Test
  @EnabledIfSystemProperty(
      named = "full",
      matches = "true",
      disabledReason = "GameLoopTest kills a social process too")
  void aSecondSocialProcessSharesTheLoadAndCarriesOnWhenTheFirstIsKilled() throws IOException {
    assertThat(world.multiverse("social").succeeds()).contains("social_2");
    Path scenarios = ScratchWorld.HOME.resolve("scripts/scenarios");
    int each = Needs.size(12, 100);
    long coinsBefore = granted("coins");
    Run bots =
        world.client(
            "multisimple.sh",
            "" + 2 * each,
            "-a=50000",
            "--max-lag=600000",
            "--repeat=3",
            "--set=think=0.5",
            "--scenario=" + scenarios.resolve("party.py"),
            "--scenario=" + scenarios.resolve("lobby.py"));
    Run.eventually(
        () -> {
          assertThat(world.sum("plugin=Social", "RequestCount", "social_1"))
              .as(bots::output)
              .isPositive();
          assertThat(world.sum("plugin=Social", "RequestCount", "social_2")).isPositive();
        });
    Run.eventually(
        () ->
            assertThat(world.sum("plugin=Matches", "SeatedCount", "social_1", "social_2"))
                .isPositive());
    world.signal("social_1", "KILL");

    assertThat(bots.succeeds()).contains("PASSED");
    assertThat(world.multiverse("audit").succeeds())
        .containsPattern("coins +\\d+ +" + (coinsBefore + 3 * each / 2 * (5 + 5 + 20)) + " ");
    world.multiverse("start").succeeds();
    world.multiverse("drain", "social_2").succeeds();
  }

  @Test
  void botsStayAndSeeRightWhenEachRoleIsKilled() throws IOException {
    Walkers walkers = walk(Needs.size(60, 1000));
    world.signal("proxy_1", "KILL");
    world.signal("wmgr_1", "KILL");
    walkers.awaitAllOn(world, "proxy_2");
    awaitTakeoverBy("wmgr_2", walkers);

    world.signal("login", "KILL");
    world.signal("mob_1", "KILL");
    assertThat(world.multiverse("status").exitsWith(1))
        .containsPattern("proxy_1 .*DOWN")
        .containsPattern("proxy_2 .*running");
    world.start();
    awaitWhole(walkers);
    world.multiverse("status").succeeds();
    walkers.finish();
  }

  @Test
  void aFrozenWorldManagerIsReplacedAndOwnsNothingTwiceWhenItWakes() throws IOException {
    Walkers walkers = walk(Needs.size(60, 1000));
    long expulsions = world.sum(MANAGER, "ExpulsionCount", "wmgr_1");
    try (BlockingClient visitor = BlockingClient.enter(world, 3)) {
      visitor.teleport(-900_000, 1000);
      world.signal("wmgr_1", "STOP");
      try {
        Run.eventually(
            () ->
                assertThat(world.beans("wmgr_2").get(MANAGER, "Territory"))
                    .isEqualTo("everywhere"));
        visitor.teleport(900_000, 2000);
        logOut(visitor);
        awaitTakeoverBy("wmgr_2", walkers);
      } finally {
        world.signal("wmgr_1", "CONT");
      }
    }
    Run.eventually(
        () -> assertThat(world.sum(MANAGER, "ExpulsionCount", "wmgr_1")).isGreaterThan(expulsions));
    awaitWhole(walkers);
    try (BlockingClient visitor = BlockingClient.enter(world, 3)) {
      assertThat(visitor.welcome().getMotion().getXMm())
          .as("the position that the new owner saved")
          .isEqualTo(900_000);
      logOut(visitor);
    }
    walkers.finish();
  }

  @Test
  void botsStayAndSeeRightWhenTheOtherRolesAreFrozen() throws IOException {
    Walkers walkers = walk(Needs.size(60, 1000));
    List<String> frozen = new ArrayList<>(List.of("proxy_2", "mob_1", "login"));
    frozen.forEach(name -> world.signal(name, "STOP"));
    try {
      assertThat(world.multiverse("status").exitsWith(1)).containsPattern("mob_1 .*not answering");
      world.signal("login", "CONT");
      walkers.awaitAllOn(world, "proxy_1");
    } finally {
      frozen.forEach(name -> world.signal(name, "CONT"));
    }
    awaitWhole(walkers);
    walkers.finish();
  }

  @Test
  void theWorldOutlastsItsBusAndItsDatabase() throws IOException {
    Walkers walkers = walk(Needs.size(60, 1000));
    world.signal("nats", "STOP");
    try {
      awaitRefusalOfLogins("bus");
    } finally {
      world.signal("nats", "CONT");
    }
    awaitWhole(walkers);

    world.signal("nats", "KILL");
    awaitRefusalOfLogins("bus");
    world.start();
    awaitWhole(walkers);

    postgres.crash();
    try {
      awaitRefusalOfLogins("database");
    } finally {
      postgres.start();
    }
    long saves = world.sum(MANAGER, "SaveCount", MANAGERS);
    Run.eventually(
        () -> assertThat(world.sum(MANAGER, "SaveCount", MANAGERS)).isGreaterThan(saves));
    Run.eventually(() -> BlockingClient.ticket(world, 1));
    awaitWhole(walkers);
    walkers.finish();
  }

  @Test
  void aSecondLoginThroughAnotherProxyEndsTheFirst() throws IOException {
    Ticket unused = BlockingClient.ticket(world, 5);
    Ticket first = BlockingClient.ticket(world, 5);
    try (BlockingClient stale = BlockingClient.show(unused)) {
      assertThat(stale.welcome().getReason()).isEqualTo(Reason.BAD_TICKET);
    }
    String firstProxy = first.getProxyName();
    try (BlockingClient earlier = BlockingClient.show(first)) {
      assertThat(earlier.welcome().getOk()).isTrue();
      // One OID always hashes to one proxy, so that one must fall silent for a while.
      world.signal(firstProxy, "STOP");
      BlockingClient later;
      try {
        Run.eventually(
            () ->
                assertThat(BlockingClient.ticket(world, 5).getProxyName())
                    .isNotEqualTo(firstProxy));
        later = BlockingClient.enter(world, 5);
      } finally {
        world.signal(firstProxy, "CONT");
      }
      try (later) {
        assertThat(earlier.await(Goodbye.class).getReason()).isEqualTo(Reason.SUPERSEDED);
        try (BlockingClient login = new BlockingClient(world.loginAddress())) {
          login.send(
              Resume.newBuilder()
                  .setProtocolVersion(Frames.PROTOCOL_VERSION)
                  .setOid(first.getOid())
                  .setResumeToken(first.getResumeToken())
                  .build());
          assertThat(login.await(Refusal.class).getReason()).isEqualTo(Reason.BAD_TICKET);
        }
        later.teleport(5000, 5000);
        logOut(later);
      }
    }
  }

  @Test
  void aRestartedProxysBotsResumeWithoutDisturbingTheOthers() throws IOException {
    Walkers walkers = walk(Needs.size(200, 3000));
    long moved = world.sum("plugin=Proxy", "CurrentUsers", "proxy_1");
    long resumes = world.sum("plugin=Login", "ResumeCount", "login");
    Map<String, Long> disconnects = disconnectsButForTransfers("proxy_2");
    assertThat(moved).isPositive();

    world.multiverse("restart", "proxy_1").succeeds();
    Run.eventually(
        () ->
            assertThat(world.sum("plugin=Proxy", "CurrentUsers", "proxy_1"))
                .as("players who have drifted back")
                .isGreaterThanOrEqualTo(Math.min(moved, walkers.count() * 48L / 100)));
    awaitWhole(walkers);
    assertThat(world.sum("plugin=Login", "ResumeCount", "login") - resumes)
        .as("resumes")
        .isBetween(moved, 3 * moved);
    assertThat(disconnectsButForTransfers("proxy_2")).isEqualTo(disconnects);
    assertThat(walkers.finish().get("resumes").getAsLong()).as("links lost").isEqualTo(moved);
  }
}
