package multiverse.tests.ops.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import javax.management.Attribute;
import javax.management.JMX;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import multiverse.ops.console.OperatorMXBean;
import multiverse.protocol.Chat;
import multiverse.protocol.Goodbye;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.tests.harness.Attributes;
import multiverse.tests.harness.BlockingClient;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Ports;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The console and remote JMX of one process, or in the full run of a cluster. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OperatorTest {
  private static final String FIRST = Needs.FULL ? "login" : "world";
  private static final String LAST = Needs.FULL ? "wmgr_2" : "world";

  /** Clients are told another address, where only the forwarded port answers. */
  private static final String JMX_ADDRESS = "127.0.0.2";

  private static ScratchWorld world;
  private static Forwarder tunnel;

  @BeforeAll
  static void start() throws IOException {
    world = new ScratchWorld().set("console_port", Ports.free()).set("save_interval", 3600);
    int jmxPort = Ports.freeRun(16);
    world.set("jmx_port", jmxPort).set("jmx_address", JMX_ADDRESS).set("jmx_hostname", "127.0.0.1");
    if (Needs.FULL) {
      Needs.program("nats-server");
      world.start("-M", "-w", "emptyworld", "--cluster", "--proxies", "2", "--wmgrs", "2");
    } else {
      world.start("-M", "-w", "emptyworld");
    }
    tunnel =
        new Forwarder(
            new InetSocketAddress("127.0.0.1", jmxPort),
            new InetSocketAddress(JMX_ADDRESS, jmxPort));
  }

  @AfterAll
  static void stop() throws IOException {
    try (ScratchWorld started = world;
        Forwarder opened = tunnel) {}
  }

  @Test
  void playersAreListedToldSavedAndKicked() throws IOException {
    try (BlockingClient first = BlockingClient.enter(world, 1);
        BlockingClient second = BlockingClient.enter(world, 2)) {
      first.teleport(12_000, -34_000);
      Run.eventually(
          () ->
              assertThat(type("who\n"))
                  .containsPattern("tcp +127.0.0.1 +0 +12, -34 +0:0\\S+  Visitor 1\r\n")
                  .contains("Visitor 2\r\n2 players"));
      assertThat(type("who TOR 2\nsay Zurück um 9\nsave"))
          .containsSubsequence("Visitor 2\r\n1 player", "Told 2 clients", "Saved 2 characters");
      assertThat(first.await(Chat.class).getText()).isEqualTo("Zurück um 9");
      assertThat(second.await(Chat.class).getChannel()).isEqualTo(2);
      Run.eventually(
          () ->
              assertThat(type("stats\n"))
                  .contains("2 clients: 2 tcp", "ms in proxy_1", "ms in wmgr_1", "ms in mob_1"));

      assertThat(type("kick visitor 1 -- no shouting\nkick Visitor 1\n"))
          .containsSubsequence("Kicked Visitor 1", "error: Visitor 1 is not online");
      Goodbye goodbye = first.await(Goodbye.class);
      assertThat(goodbye.getReason()).isEqualTo(Reason.KICKED);
      assertThat(goodbye.getText()).endsWith("no shouting");
      assertThat(type("kick " + second.welcome().getSelf().getOid())).contains("Kicked Visitor 2");
      assertThat(world.log(FIRST)).contains("127.0.0.1 ordered: kick visitor 1 -- no shouting");
    }
  }

  @Test
  void theLogLevelAndTheScriptChange() throws IOException {
    assertThat(type("loglevel WARN " + LAST + "\nloglevel\n"))
        .containsSubsequence(LAST + " logs at warn", FIRST + " logs at", "warn");
    assertThat(type("loglevel 2\nreload\n"))
        .contains(LAST + " logs at info", "Reloaded")
        .doesNotContain("error");
  }

  @Test
  void jmxWorksThroughOneForwardedPortAndRefusesStrangers() throws Exception {
    Path file = world.var().resolve("jmx.password");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThatThrownBy(() -> connect(new String[] {"operator", "guess"}))
        .isInstanceOf(SecurityException.class);
    assertThatThrownBy(() -> connect(new File("credentials")))
        .hasStackTraceContaining("filter status: REJECTED");
    assertThatThrownBy(() -> connect(new String[] {"operator", "x".repeat(300_000)}))
        .isInstanceOf(IOException.class);

    try (JMXConnector connector =
        connect(new String[] {"operator", Files.readString(file).strip()})) {
      MBeanServerConnection beans = connector.getMBeanServerConnection();
      ObjectName engine = new ObjectName("net.multiverse:type=Engine");
      beans.setAttribute(engine, new Attribute("LogLevel", 2));
      assertThatThrownBy(() -> beans.setAttribute(engine, new Attribute("LogLevel", new File("x"))))
          .hasStackTraceContaining("filter status: REJECTED");
      assertThat(
              Attributes.toMap(
                  beans.getAttribute(
                      new ObjectName("net.multiverse:type=RemoteJmx"), "RefusalsByReason")))
          .isEqualTo(Map.of("not_trusted", 1L, "bad_frame", 1L));

      ThreadMXBean threads = ManagementFactory.getPlatformMXBean(beans, ThreadMXBean.class);
      assertThat(threads.dumpAllThreads(false, false, 0))
          .extracting(ThreadInfo::getThreadName)
          .contains("RMI Reaper")
          .as("the thread that forces full collections")
          .doesNotContain("RMI GC Daemon");
      OperatorMXBean operator = bean(beans, "Operator", OperatorMXBean.class);
      try (BlockingClient visitor = BlockingClient.enter(world, 3)) {
        assertThat(operator.who("tor 3")).contains("Visitor 3");
        assertThat(operator.mute("Visitor 3", "5m", "spam")).endsWith("for 5 min: spam");
        visitor.send(Chat.newBuilder().setText("hello").build());
        assertThat(visitor.await(Refusal.class).getReason()).isEqualTo(Reason.MUTED);
        assertThat(operator.inspect("Visitor 3")).contains("by tcp", "5 min: spam");
        assertThat(operator.unmute("Visitor 3")).startsWith("Unmuted Visitor 3");
        assertThatThrownBy(() -> operator.mute("Visitor 3", "", null))
            .hasMessageContaining("duration");
        assertThat(operator.kick("Visitor 3", "")).startsWith("Kicked Visitor 3");
        assertThat(visitor.await(Goodbye.class).getReason()).isEqualTo(Reason.KICKED);
      }
      assertThatThrownBy(() -> operator.drain("proxy_9")).hasMessageContaining(LAST);
    }
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aDrainedProcessStopsAndIsNotMissed() throws IOException {
    ProcessHandle process = ProcessHandle.of(world.pid(LAST)).orElseThrow();
    assertThat(type("drain " + LAST + "\n")).contains(LAST + " is draining");
    Run.eventually(() -> assertThat(world.processes()).doesNotContain(process));
    assertThat(world.log(LAST)).contains(LAST + " has stopped");
    assertThat(world.var().resolve("run/" + LAST + ".pid")).doesNotExist();
    if (Needs.FULL) {
      assertThat(world.multiverse("status").succeeds()).contains("console on port", "JMX on port");
    }
  }

  /** As {@code printf LINES | nc -N} does. */
  private static String type(String lines) throws IOException {
    try (Socket socket = new Socket("127.0.0.1", world.port("console_port"))) {
      socket.setSoTimeout((int) Run.PATIENCE.toMillis());
      socket.getOutputStream().write(lines.getBytes(UTF_8));
      socket.shutdownOutput();
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @SuppressWarnings("BanJNDI") // The address is that of a process which the test started.
  private static JMXConnector connect(Object credentials) throws IOException {
    return JMXConnectorFactory.connect(
        new JMXServiceURL(
            "service:jmx:rmi:///jndi/rmi://127.0.0.1:" + world.port("jmx_port") + "/jmxrmi"),
        Map.of(JMXConnector.CREDENTIALS, credentials));
  }

  private static <T> T bean(MBeanServerConnection beans, String type, Class<T> face)
      throws Exception {
    return JMX.newMXBeanProxy(beans, new ObjectName("net.multiverse:type=" + type), face);
  }
}
