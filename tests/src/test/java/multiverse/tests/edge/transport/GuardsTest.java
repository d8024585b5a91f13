package multiverse.tests.edge.transport;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import multiverse.net.Sockets;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Ping;
import multiverse.protocol.Reason;
import multiverse.protocol.Spectate;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.transport.ClientTls;
import multiverse.simpleclient.transport.QuicTransport;
import multiverse.simpleclient.transport.TcpTransport;
import multiverse.simpleclient.transport.Transport;
import multiverse.tests.harness.Certificates;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import multiverse.wire.Datagram;
import multiverse.wire.FrameDecoder;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The limits on TLS and QUIC handshakes, in a world that is told of a terminator. */
class GuardsTest {
  private static final String KEY = "sesame";
  private static final int MAX_HANDSHAKES = 3;

  private static ScratchWorld world;
  private static EventLoopGroup loop;
  private static Certificates certificates;
  private static ClientTls trusting;
  private static InetSocketAddress proxy;

  @BeforeAll
  static void startWorld() throws IOException {
    world = new ScratchWorld();
    loop = Sockets.newEventLoops("test", 1);
    certificates = new Certificates(world.folder());
    Certificates.Pem served = certificates.issue("server", "DNS:*.game.test");
    trusting = new ClientTls(certificates.authority(), "eu.game.test");
    world.set("tls_certificate", served.certificate()).set("tls_key", served.key());
    world.set("tls_terminator", true).set("bot_key", KEY);
    world.set("max_handshakes", MAX_HANDSHAKES).set("handshake_timeout", 4);
    world.start("-w", "emptyworld");
    proxy = new InetSocketAddress("127.0.0.1", world.port("proxyport"));
  }

  @AfterAll
  static void stopWorld() throws IOException {
    if (world != null) {
      loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
      try (ScratchWorld stopping = world) {
        assertThat(stopping.log("world")).doesNotContain("ERROR", "Exception");
      }
    }
  }

  @BeforeEach
  void awaitRoom() {
    eventually(() -> assertThat(handshakes()).isZero());
  }

  @Test
  void behindATerminatorLoopbackNeedsTheBotKey() {
    BotOptions options = new BotOptions(world.loginAddress()).transport(new TcpTransport(trusting));
    try (Player stranger = new Player(options, 1)) {
      assertThatThrownBy(stranger::login).hasMessageContainingAll("NOT_TRUSTED", "terminator");
    }
    try (Player known = new Player(options.botKey(KEY), 1)) {
      known.login();
    }
    Spectate.Builder spectate = Spectate.newBuilder().setProtocolVersion(Frames.PROTOCOL_VERSION);
    for (Transport way : List.of(new TcpTransport(trusting), new QuicTransport(trusting))) {
      assertThat(answer(way, bytes(spectate.clearBotKey())).getReason())
          .isEqualTo(Reason.NOT_TRUSTED);
      assertThat(answer(way, bytes(spectate.setBotKey(KEY))).getOk()).isTrue();
    }
  }

  @Test
  void theLaunchersOwnBotVerifiesACertificateForAnotherHost() {
    world.multiverse("test").succeeds();
  }

  @Test
  void unfinishedHandshakesAreLimitedInNumberAndTime() throws IOException {
    Transport quic = new QuicTransport(trusting);
    assertThat(answer(quic, bytes(Spectate.newBuilder())).getReason())
        .isEqualTo(Reason.WRONG_VERSION);
    awaitRoom();
    long timeouts = disconnects().getOrDefault("handshake_timeout", 0L);

    Channel silent = connect(quic, new CompletableFuture<>());
    try (Socket mute = new Socket(proxy.getAddress(), proxy.getPort());
        Socket halfHello = new Socket(proxy.getAddress(), proxy.getPort())) {
      halfHello.getOutputStream().write(new byte[] {0x16, 3, 1, 1, 0, 1});
      eventually(() -> assertThat(handshakes()).isEqualTo(MAX_HANDSHAKES));
      assertThat(answer(quic, bytes(Spectate.newBuilder())).getText())
          .contains("limit of 3 logins in progress");

      for (Socket socket : List.of(mute, halfHello)) {
        socket.setSoTimeout((int) Run.PATIENCE.toMillis());
        socket.getInputStream().readAllBytes();
      }
    }
    eventually(() -> assertThat(silent.isOpen()).isFalse());
    assertThat(disconnects()).containsEntry("handshake_timeout", timeouts + MAX_HANDSHAKES);
    eventually(
        () ->
            assertThat(world.beans("world").counts("type=Encryption", "FailedHandshakesByCause"))
                .containsKey("quic_unfinished"));
  }

  @Test
  void badBytesOnQuicCostOnlyTheirSender() throws IOException {
    Transport quic = new QuicTransport(trusting);
    Random random = new Random(1);
    try (DatagramSocket socket = new DatagramSocket()) {
      for (int i = 0; i < 100; i++) {
        byte[] garbage = new byte[random.nextInt(1400)];
        random.nextBytes(garbage);
        socket.send(new DatagramPacket(garbage, garbage.length, proxy));
      }
    }
    assertThat(answer(quic, Unpooled.wrappedBuffer(new byte[] {-1, -1, 0x7f})).getText())
        .contains("the limit is 1 to");
    assertThat(
            answer(
                    quic,
                    Unpooled.wrappedBuffer(Frames.toBytes(Ping.getDefaultInstance())),
                    new Datagram(Unpooled.wrappedBuffer(new byte[] {9, 83})))
                .getText())
        .isEqualTo("a datagram must hold one whole frame");
  }

  @Test
  void aShortDatagramThatWouldOpenAQuicConnectionGetsNoAnswer() throws IOException {
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.setSoTimeout((int) Run.PATIENCE.toMillis());
      socket.connect(proxy);
      for (int version : new int[] {1, 0x1a2a3a4a}) {
        for (int type = 0; type < 4; type++) {
          for (int bytes : new int[] {24, 1199}) {
            socket.send(longHeader(type, version, (byte) 1, bytes));
          }
        }
      }
      socket.send(longHeader(0, 1, (byte) 2, 1200));
      DatagramPacket first = new DatagramPacket(new byte[1500], 1500);
      socket.receive(first);
      assertThat(first.getData()[6]).as("the connection id that is answered").isEqualTo((byte) 2);
    }
    assertThat(world.beans("world").counts("type=Encryption", "FailedHandshakesByCause"))
        .containsKey("quic_too_short");
  }

  private static DatagramPacket longHeader(int type, int version, byte sourceId, int bytes) {
    ByteBuffer packet = ByteBuffer.allocate(bytes).put((byte) (0xc0 | type << 4)).putInt(version);
    packet.put((byte) 8).putLong(42).put((byte) 1).put(sourceId);
    return new DatagramPacket(packet.array(), bytes);
  }

  @Test
  void aSecondTlsHandshakeOnOneConnectionIsRefused() throws Exception {
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(KeyStore.getInstance(certificates.truststore("").toFile(), new char[0]));
    SSLContext tls = SSLContext.getInstance("TLSv1.2");
    tls.init(null, trust.getTrustManagers(), null);
    try (SSLSocket socket =
        (SSLSocket) tls.getSocketFactory().createSocket(proxy.getAddress(), proxy.getPort())) {
      socket.setSoTimeout((int) Run.PATIENCE.toMillis());
      socket.startHandshake();
      socket.getSession().invalidate();
      socket.startHandshake();
      assertThatThrownBy(socket.getInputStream()::read).hasMessageContaining("handshake_failure");
    }
  }

  private static long handshakes() {
    return world.sum("plugin=Proxy", "Handshakes", "world");
  }

  private static Map<String, Long> disconnects() {
    return world.beans("world").counts("plugin=Proxy", "DisconnectsByReason");
  }

  private static Object bytes(Spectate.Builder request) {
    return Unpooled.wrappedBuffer(Frames.toBytes(request.build()));
  }

  private static LoginResponse answer(Transport way, Object... writes) {
    CompletableFuture<LoginResponse> answer = new CompletableFuture<>();
    Channel channel = connect(way, answer);
    try {
      List.of(writes).forEach(channel::writeAndFlush);
      return answer.orTimeout(Run.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    } finally {
      channel.close().awaitUninterruptibly();
    }
  }

  private static Channel connect(Transport way, CompletableFuture<LoginResponse> answer) {
    FrameDecoder frames =
        new FrameDecoder(
            Frames.MAX_SERVER_FRAME_BYTES,
            (type, payload, frameBytes) -> {
              if (type == MessageType.LOGIN_RESPONSE.number()) {
                answer.complete((LoginResponse) MessageType.LOGIN_RESPONSE.parse(payload));
              }
            });
    return way.connect(loop.next(), proxy, Transport.Service.PROXY, frames).join();
  }
}
