package multiverse.tests.edge.transport;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import multiverse.geometry.Point;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotGroup;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.transport.ClientTls;
import multiverse.simpleclient.transport.QuicTransport;
import multiverse.simpleclient.transport.TcpTransport;
import multiverse.simpleclient.transport.Transport;
import multiverse.simpleclient.transport.WebSocketTransport;
import multiverse.simpleclient.walk.Gait;
import multiverse.simpleclient.walk.Walker;
import multiverse.terrain.Area;
import multiverse.tests.edge.browser.Browser;
import multiverse.tests.edge.classic.OldBot;
import multiverse.tests.harness.Certificates;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Ports;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import multiverse.wire.PerceptionReader.Seen;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One process with a certificate, and every way into it. */
class TransportsTest {
  private static final String NAMES = "DNS:localhost,IP:127.0.0.1";

  private static ScratchWorld world;
  private static Certificates certificates;
  private static Certificates.Pem served;
  private static ClientTls trusting;
  private static long lastAccount;

  private final List<AutoCloseable> opened = new ArrayList<>();

  enum Way {
    TCP(TcpTransport::new, "worldmgrport", "proxyport"),
    WEBSOCKET(WebSocketTransport::new, "webport", "webport"),
    QUIC(QuicTransport::new, "worldmgrport", "proxyport");

    private final Function<ClientTls, Transport> transport;
    private final String loginKey;
    private final String proxyKey;

    Way(Function<ClientTls, Transport> transport, String loginKey, String proxyKey) {
      this.transport = transport;
      this.loginKey = loginKey;
      this.proxyKey = proxyKey;
    }

    BotOptions options(ClientTls tls) {
      return new BotOptions(new InetSocketAddress("127.0.0.1", world.port(loginKey)))
          .botKey(world.botKey())
          .transport(transport.apply(tls));
    }
  }

  @BeforeAll
  static void startWorld() throws IOException {
    world = new ScratchWorld();
    certificates = new Certificates(world.folder());
    served = certificates.issue("server", NAMES);
    trusting = new ClientTls(certificates.authority(), "");
    world.set("tls_certificate", served.certificate()).set("tls_key", served.key());
    world.set("classic_login_port", Ports.free()).set("classic_proxy_port", Ports.free());
    world.set("classic_bind_address", "127.0.0.1").set("resume_grace", 3600);
    world.start(
        "-w", ScratchWorld.HOME.resolve("tests/src/test/resources/worlds/transports").toString());
  }

  @AfterAll
  static void stopWorld() throws IOException {
    if (world != null) {
      try (ScratchWorld stopping = world) {
        assertThat(stopping.log("world")).doesNotContain("ERROR");
      }
    }
  }

  @AfterEach
  void closeClients() throws Exception {
    for (AutoCloseable client : opened) {
      client.close();
    }
  }

  @Test
  void clientsOnAllFourTransportsSeeAndHearEachOther() throws IOException {
    List<Player> players = Stream.of(Way.values()).map(way -> player(way).login()).toList();
    OldBot old = keep(new OldBot(world.port("classic_login_port"), 1000, "Old"));

    old.say("from the classic port");
    old.report(OldBot.nowMs(), 0, 0, 10);
    for (Player speaker : players) {
      speaker.bot.say("from " + speaker.bot.name()).join();
      new Walker(speaker.bot).walkTo(new Point(0, 0, 1 + players.indexOf(speaker)), 7).join();
    }

    for (Player speaker : players) {
      long oid = speaker.bot.oid();
      old.await(old.oid + " sees " + oid + " " + speaker.bot.name());
      old.await(oid + " moves 0,0,0 from 0,0," + Math.round(speaker.bot.position().z() * 1000));
      old.await(oid + " says 1 from " + speaker.bot.name());
      for (Player other : players.stream().filter(other -> other != speaker).toList()) {
        eventually(() -> assertThat(other.heard).contains("from " + speaker.bot.name()));
        eventually(
            () ->
                assertThat(seenBy(other, oid).trajectory().legAt(0).position())
                    .isEqualTo(speaker.bot.position()));
      }
      eventually(() -> assertThat(speaker.heard).contains("from the classic port"));
      eventually(
          () ->
              assertThat(seenBy(speaker, old.oid).trajectory().legAt(0).vxMmPerS()).isEqualTo(10));
    }
    assertThat(world.beans("world").counts("type=Encryption", "HandshakesByTransport"))
        .containsOnlyKeys("tls", "quic");

    Player leaving = players.get(Way.QUIC.ordinal());
    leaving.bot.logout().join();
    old.await(old.oid + " loses " + leaving.bot.oid());
  }

  @Test
  void honestWalkersWithA200MsRoundTripAndJitterAreNeitherCorrectedNorDropped() throws IOException {
    List<Player> players = new ArrayList<>();
    for (Way way : Way.values()) {
      BadNetwork network = keep(new BadNetwork(world.port(way.proxyKey), 50, 150));
      for (int i = 0; i < Needs.size(2, 10); i++) {
        players.add(player(way.options(trusting).proxyAddress(unused -> network.entrance)));
      }
    }
    players.stream().map(player -> player.bot.login()).toList().forEach(CompletableFuture::join);
    BadNetwork network = keep(new BadNetwork(world.port("classic_proxy_port"), 50, 150));
    OldBot old =
        keep(
            new OldBot(
                world.port("classic_login_port"),
                1001,
                "Slow",
                port -> network.entrance.getPort()));

    List<Walker> walkers = players.stream().map(player -> new Walker(player.bot)).toList();
    Random random = new Random(1);
    walkers.forEach(
        walker ->
            walker.wander(
                Area.square(Point.ORIGIN, 40),
                new Gait(7, 600, 100),
                new Random(random.nextLong())));
    int endMm = old.pace(Needs.size(3, 60) * 1000, random);
    walkers.forEach(Walker::stop);

    // A line comes back only after any correction that earlier moves have earned.
    old.say("done");
    old.await(old.oid + " says 1 done");
    assertThat(old.heard).noneMatch(line -> line.startsWith(old.oid + " moves"));
    players.stream().map(each -> each.bot.say("done")).toList().forEach(CompletableFuture::join);
    for (Player player : players) {
      assertThat(player.corrections).isEmpty();
      assertThat(player.states).containsExactly(BotState.LOGGING_IN, BotState.IN_WORLD);
      assertThat(player.bot.position()).isNotEqualTo(Point.ORIGIN);
      eventually(
          () -> assertThat(seenBy(player, old.oid).trajectory().legAt(0).xMm()).isEqualTo(endMm));
    }
  }

  @Test
  void onQuicOnlyUnreliableMessagesAreLostWithTheirPackets() {
    BadNetwork network = keep(new BadNetwork(world.port("proxyport"), 1, 1));
    Player player =
        player(Way.QUIC.options(trusting).proxyAddress(unused -> network.entrance)).login();
    Player witness = player(Way.TCP).login();

    network.dropsToServer = true;
    player.bot.sendUnreliable("note", Map.of("word", "lost", "padding", "x".repeat(1000))).join();
    player.bot.send("note", Map.of("word", "resent")).join();
    eventually(() -> assertThat(network.droppedPackets).hasValueGreaterThan(2));
    network.dropsToServer = false;
    eventually(() -> assertThat(player.noted).contains("resent"));

    network.dropsToClient = true;
    player.bot.send("flare", Map.of("word", "in the dark")).join();
    eventually(() -> assertThat(witness.heard).contains("flared"));
    int droppedBefore = network.droppedPackets.get();
    eventually(() -> assertThat(network.droppedPackets).hasValueGreaterThan(droppedBefore));
    network.dropsToClient = false;
    eventually(() -> assertThat(player.heard).contains("flared"));

    player.bot.sendUnreliable("flare", Map.of("word", "by day")).join();
    eventually(
        () ->
            assertThat(player.noted)
                .as("what is too long for a datagram takes the stream")
                .containsExactlyInAnyOrder(
                    "resent", "long in the dark", "short by day", "long by day"));

    witness.bot.sendUnreliable("flare", Map.of("word", "on TCP")).join();
    eventually(() -> assertThat(witness.noted).containsExactly("short on TCP", "long on TCP"));
  }

  @Test
  void aQuicClientResumesAndIsToldWhyItsConnectionEnds() {
    Player player = player(Way.QUIC).login();
    player.bot.dropLink().join();
    player.bot.resume().join();
    assertThat(player.bot.command("/who").join()).contains(player.bot.name());

    keep(new Player(Way.QUIC.options(trusting), player.bot.account().id())).login();
    eventually(() -> assertThat(player.bot.cause()).contains("logged in somewhere else"));
  }

  @Test
  void quicBotsThatShareSocketsComeAndGoOneByOne() {
    BotOptions options = Way.QUIC.options(trusting).timeoutMs(Run.PATIENCE.toMillis());
    BotGroup group = keep(new BotGroup(options));
    List<Bot> bots = Stream.generate(() -> group.bot(++lastAccount)).limit(140).toList();
    bots.stream().map(Bot::login).toList().forEach(CompletableFuture::join);

    bots.stream().skip(1).map(Bot::logout).toList().forEach(CompletableFuture::join);
    assertThat(bots.get(0).command("/who").join()).contains(bots.get(0).name());
  }

  @ParameterizedTest
  @EnumSource
  void clientsRefuseAnUnknownAuthorityAndAnotherName(Way way) {
    for (ClientTls tls :
        List.of(new ClientTls(null, ""), new ClientTls(certificates.authority(), "other.test"))) {
      assertThatThrownBy(() -> player(way.options(tls)).login())
          .hasMessageContaining("cannot verify the server as");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TCP", "WEBSOCKET"})
  void aClientWithoutTlsIsToldWhatToDo(Way way) {
    assertThatThrownBy(() -> player(way.options(null)).login())
        .hasMessageContainingAll("port speaks TLS", "--tls");
    eventually(
        () ->
            assertThat(world.beans("world").counts("type=Encryption", "FailedHandshakesByCause"))
                .containsKey("clear_text"));
  }

  @Test
  void aRenewedCertificateIsUsedWithoutARestart() throws IOException {
    Player before = player(Way.QUIC).login();
    Files.writeString(served.certificate(), "half written");
    eventually(() -> assertThat(world.log("world")).contains("Keeping the certificate"));
    player(Way.TCP).login();

    Certificates.Pem renewed = certificates.issue("renewed", NAMES + ",DNS:new.test");
    replace(served.key(), renewed.key());
    replace(served.certificate(), renewed.certificate());

    eventually(() -> assertThat(world.log("world").split("Using the certificate")).hasSize(3));
    for (Way way : List.of(Way.TCP, Way.QUIC)) {
      player(way.options(new ClientTls(certificates.authority(), "new.test"))).login();
    }
    before.bot.say("still here").join();
  }

  @Test
  void theBrowserPlaysOverHttpsAndWss() {
    Player player = player(Way.QUIC).login();
    try (Browser browser =
        new Browser(
            "https://localhost:" + world.port("webport") + "/#key=" + world.botKey(), false)) {
      long oid = browser.play(2000, "Surfer");
      browser.say("over wss");
      eventually(() -> assertThat(player.heard).contains("over wss"));
      assertThat(player.bot.see(oid)).isPresent();
    }
  }

  private static void replace(Path file, Path by) throws IOException {
    Files.move(by, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static Seen seenBy(Player viewer, long oid) {
    assertThat(viewer.bot.see(oid)).isPresent();
    return viewer.bot.see(oid).orElseThrow();
  }

  private Player player(Way way) {
    return player(way.options(trusting));
  }

  private Player player(BotOptions options) {
    return keep(new Player(options, ++lastAccount));
  }

  private <C extends AutoCloseable> C keep(C client) {
    opened.add(client);
    return client;
  }
}
