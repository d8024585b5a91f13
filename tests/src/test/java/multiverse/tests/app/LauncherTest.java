package multiverse.tests.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.management.MBeanAttributeInfo;
import javax.management.ObjectName;
import multiverse.game.characters.CharacterTable;
import multiverse.protocol.CharacterList;
import multiverse.protocol.Chat;
import multiverse.protocol.Goodbye;
import multiverse.protocol.Reason;
import multiverse.tests.harness.Beans;
import multiverse.tests.harness.BlockingClient;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Ports;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import multiverse.tests.harness.Walkers;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A world in one process, through the commands that its users type. */
class LauncherTest {
  @AutoClose private final ScratchWorld world = new ScratchWorld();

  @Test
  void aWorldStartsServesShowsItsBeansRestartsAndStops() throws Exception {
    assertThat(world.multiverse("status").exitsWith(1)).contains("not running");
    Files.writeString(world.folder().resolve("jmx secret"), "kept in a file\n");
    world
        // As from a file of variables that was saved on Windows.
        .environment("MULTIVERSE_RESUME_GRACE", "31\r")
        .environment("MULTIVERSE_WORLDMGRPORT", "1")
        .environment("MULTIVERSE_MAX_SPED", "5")
        .environment("MULTIVERSE_JMX_PASSWORD_FILE", "jmx secret");
    assertThat(
            world
                .multiverse(
                    "-v", "-M", "-w", "sampleworld", "-P", "multiverse.percever_range=5", "start")
                .succeeds())
        .contains("the nearest is multiverse.perceiver_range", "Ready for logins")
        .contains("MULTIVERSE_MAX_SPED; the nearest is MULTIVERSE_MAX_SPEED");
    assertThat(world.var().resolve("run/world.args")).content().doesNotContain("kept in a file");
    assertThat(world.multiverse("start").exitsWith(1)).contains("already running");

    // Later commands remember the start's flags and variables, and find their home through a link.
    world.environment("MV_HOME", "").environment("MULTIVERSE_RESUME_GRACE", "");
    String link =
        Files.createSymbolicLink(
                world.folder().resolve("link"), ScratchWorld.HOME.resolve("bin/multiverse.sh"))
            .toString();
    world.launch(link, "test").succeeds();
    Walkers walkers = new Walkers(world, Needs.size(20, 150));
    walkers.awaitAllOn(world, "world");
    Run.eventually(
        () ->
            assertThat(world.launch(link, "status").succeeds())
                .contains("pid " + world.pid("world"), walkers.count() + " players"));
    checkBeans(world.beans("world"), walkers.count());
    walkers.finish();

    try (BlockingClient visitor = BlockingClient.enter(world, 7)) {
      visitor.teleport(12_000, -34_000);
      long before = world.pid("world");
      world.launch(link, "restart").succeeds();
      assertThat(world.pid("world")).isNotEqualTo(before);
      assertThat(visitor.await(Goodbye.class).getReason()).isEqualTo(Reason.SHUTDOWN);
    }
    try (BlockingClient visitor = BlockingClient.enter(world, 7)) {
      assertThat(visitor.welcome().getMotion().getZMm()).isEqualTo(-34_000);
      assertThat(visitor.welcome().getResumeGraceMs()).isEqualTo(31_000);
    }
    world.launch(link, "backup", "it's a/copy.db").succeeds();
    assertThat(world.launch(link, "backup", "it's a/copy.db").exitsWith(1))
        .contains("exists already");
    try (Handle copy = Jdbi.open("jdbc:sqlite:" + world.folder().resolve("it's a/copy.db"))) {
      assertThat(CharacterTable.list(copy, 8).getCharacters(0).getName()).isEqualTo("Visitor 8");
    }
    world.launch(link, "stop").succeeds();
    assertThat(world.var().resolve("run").toFile().list()).containsExactly("bot.key");
    Run.eventually(() -> assertThat(world.processes()).isEmpty());
    assertThat(world.log("world")).contains("world is ready").doesNotContain("ERROR");
  }

  private void checkBeans(Beans beans, int bots) throws Exception {
    for (ObjectName bean : beans.server().queryNames(new ObjectName("net.multiverse:*"), null)) {
      for (MBeanAttributeInfo attribute : beans.server().getMBeanInfo(bean).getAttributes()) {
        assertThat(beans.get(bean.toString(), attribute.getName()))
            .as(attribute.getName())
            .isNotNull();
      }
    }
    assertThat((String[]) beans.get("type=Engine", "Plugins"))
        .contains("Login", "Proxy", "WorldManager", "Mob");
    assertThat((Double) beans.get("type=Engine", "CpuSeconds")).isPositive();
    assertThat(beans.count("plugin=Proxy", "LoginCount")).isEqualTo(bots + 1);
    assertThat(beans.count("plugin=Proxy", "LogoutCount")).isEqualTo(1);
    assertThat(beans.count("plugin=Proxy", "PeakUsers")).isEqualTo(bots);
    assertThat(beans.counts("plugin=Proxy", "BytesSentByType").get("perception")).isPositive();
    assertThat(beans.count("plugin=Login", "TicketCount")).isEqualTo(bots + 1);
    assertThat(beans.count("type=Store", "Calls")).isGreaterThan(bots);
    assertThat(beans.count("type=Bus", "Dropped")).isZero();
    Run.eventually(
        () -> {
          assertThat(beans.count("plugin=WorldManager", "MoveCount")).isGreaterThan(2L * bots);
          assertThat(beans.count("plugin=WorldManager", "Mobs")).isPositive();
        });

    beans.set("type=Engine", "LogLevel", 1);
    assertThat(beans.get("type=Engine", "LogLevelString")).isEqualTo("DEBUG");
    beans.set("plugin=Proxy", "MaxConcurrentUsers", bots);
    beans.set("plugin=Proxy", "MaxQueuedLogins", 0);
    try (BlockingClient oneTooMany = BlockingClient.show(BlockingClient.ticket(world, 8))) {
      assertThat(oneTooMany.welcome().getReason()).isEqualTo(Reason.WORLD_FULL);
    }
  }

  @Test
  void aStartThatFailsNamesTheCauseAndLeavesNothing() throws IOException {
    assertThat(world.multiverse("-P", "log_level=5", "start").exitsWith(1))
        .contains("multiverse.log_level", "0 to 4");
    assertThat(world.multiverse("-p", "absent.properties", "start").exitsWith(1))
        .contains("absent.properties", "no such file");
    assertThat(world.multiverse("-w", "nowhere", "start").exitsWith(1))
        .contains("nowhere", "no such folder");
    assertThat(world.multiverse("start", "--proxies", "2").exitsWith(2)).contains("need --cluster");
    assertThat(world.multiverse("proxy").exitsWith(1)).contains("no cluster");
    try (ServerSocket taken =
        new ServerSocket(world.port("proxyport"), 1, InetAddress.getLoopbackAddress())) {
      assertThat(world.multiverse("start").exitsWith(1))
          .contains(":" + taken.getLocalPort(), "in use", "multiverse.proxyport");
    }
    // The default port itself is tested, on an address of loopback that no other test uses.
    try (ServerSocket taken = new ServerSocket(5200, 1, InetAddress.getByName("127.0.52.1"))) {
      assertThat(
              world
                  .unset("metrics_port")
                  .multiverse("-P", "metrics_address=127.0.52.1", "start")
                  .exitsWith(1))
          .contains(":" + taken.getLocalPort(), "in use", "multiverse.metrics_port");
      world.set("metrics_port", 0);
    }
    Files.writeString(
        Files.createDirectory(world.folder().resolve("my world")).resolve("world.py"),
        "x = 1\ny = x / 0\n");
    assertThat(world.multiverse("-w", "./my world", "start").exitsWith(1))
        .contains("world.py:2", "ZeroDivisionError");
    // Its JVM fails before it has a pid file. The next start must not inherit its settings.
    world.environment("JAVA_FLAGS", "-Xmx4gb");
    assertThat(world.multiverse("-P", "registration=open", "start").exitsWith(1))
        .contains("Invalid maximum heap size");
    assertThat(world.processes()).isEmpty();
    assertThat(world.var().resolve("run").toFile().list()).containsExactly("bot.key");
  }

  @Test
  void aPidThatWasReusedIsLeftAlone() throws IOException {
    try (Run bystander = Run.of("sleep", "300")) {
      Files.writeString(
          Files.createDirectories(world.var().resolve("run")).resolve("world.pid"),
          bystander.pid() + "\n");
      assertThat(world.multiverse("status").exitsWith(1)).contains("DOWN");
      world.multiverse("stop").succeeds();
      assertThat(bystander.isAlive()).isTrue();
    }
  }

  @Test
  void theDemoWalksItsBotsAndCleansUpOnASignal() {
    int bots = Needs.size(20, 150);
    // A router would forward this port, so on the host itself nothing listens there.
    world.set("public_proxyport", Ports.free());
    Run demo = world.multiverse("demo", "--bots", "" + bots).awaitOutput("Starting the bots");
    Run.eventually(
        () -> {
          assertThat(world.sum("plugin=Proxy", "CurrentUsers", "world")).isEqualTo(bots);
          assertThat(world.sum("plugin=WorldManager", "MoveCount", "world"))
              .isGreaterThan(2L * bots);
        });
    Run.signal(demo.pid(), "TERM");
    demo.passesUnlessStarved();
    assertThat(demo.output()).contains("Stopped world");
    Run.eventually(() -> assertThat(world.processes()).isEmpty());
  }

  @Test
  void clientsThatStopReadingAreDroppedAndTheRestNoticeNothing() throws IOException {
    world.set("slow_reader_timeout", Needs.size(5, 20)).start();
    Walkers walkers = new Walkers(world, Needs.size(20, 450));
    walkers.awaitAllOn(world, "world");
    List<BlockingClient> deaf = new ArrayList<>();
    for (int account = 1; account <= Needs.size(10, 50); account++) {
      deaf.add(BlockingClient.enter(world, account));
    }
    // Their own chat is more than the kernel's buffers hold.
    for (int line = 0; line < 500; line++) {
      deaf.get(line % deaf.size()).send(Chat.newBuilder().setText("x".repeat(1000)).build());
    }
    Beans beans = world.beans("world");
    Run.eventually(
        () ->
            assertThat(beans.counts("plugin=Proxy", "DisconnectsByReason"))
                .containsOnly(Map.entry("slow_reader", (long) deaf.size())));
    assertThat(beans.count("plugin=Proxy", "SkippedFlushCount")).isPositive();
    assertThat(walkers.finish().get("resumes").getAsInt()).isZero();
    for (BlockingClient visitor : deaf) {
      visitor.close();
    }
  }

  @Test
  void aServerOutOfDescriptorsRefusesWithoutSpinningAndRecovers() throws Exception {
    world.under(List.of(Needs.program("prlimit"), "--nofile=256")).start();
    Beans beans = world.beans("world");
    try (BlockingClient resident = BlockingClient.enter(world, 1)) {
      List<BlockingClient> crowd = new ArrayList<>();
      for (int i = 0; i < 400; i++) {
        crowd.add(new BlockingClient(world.loginAddress()));
      }
      Run.eventually(
          () -> assertThat(beans.count("type=Engine", "RefusedConnections")).isGreaterThan(300));
      assertThat(resident.command("/who").getOk()).isTrue();
      for (BlockingClient visitor : crowd) {
        visitor.close();
      }
      Run.eventually(() -> assertThat(beans.count("type=Engine", "Connections")).isEqualTo(1));

      // With the limit lowered under it, even accepting fails.
      BlockingClient.ticket(world, 2);
      Run.of(Needs.program("prlimit"), "--pid", "" + world.pid("world"), "--nofile=8:256")
          .succeeds();
      long refused = beans.count("type=Engine", "RefusedConnections");
      long startNanos = System.nanoTime();
      try (BlockingClient waiting = new BlockingClient(world.loginAddress())) {
        Run.eventually(
            () ->
                assertThat(beans.count("type=Engine", "RefusedConnections"))
                    .isGreaterThan(refused + 2));
        long attempts = beans.count("type=Engine", "RefusedConnections") - refused;
        assertThat(attempts).isLessThan(2 + (System.nanoTime() - startNanos) / 100_000_000);
        Run.of(Needs.program("prlimit"), "--pid", "" + world.pid("world"), "--nofile=256:256")
            .succeeds();
        assertThat(waiting.signIn(1).await(CharacterList.class).getCharactersCount()).isEqualTo(1);
      }
    }
    BlockingClient.enter(world, 2).close();
    assertThat(world.log("world")).contains("ulimit -n");
  }
}
