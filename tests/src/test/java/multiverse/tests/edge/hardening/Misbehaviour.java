package multiverse.tests.edge.hardening;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import com.google.protobuf.MessageLite;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import multiverse.protocol.Chat;
import multiverse.protocol.Extension;
import multiverse.protocol.LoginRequest;
import multiverse.protocol.MapRequest;
import multiverse.protocol.Move;
import multiverse.protocol.Ping;
import multiverse.protocol.TraceParent;
import multiverse.tests.harness.BlockingClient;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import multiverse.wire.Frames;

/** One way to misbehave on one connection to a scratch world. It lasts until the server ends it. */
interface Misbehaviour {
  /** The server's hanging up may come as an IOException. */
  void commit(ScratchWorld world, long account) throws IOException;

  static List<Misbehaviour> all() {
    byte[] halfFrame = Bytes.concat(hex("ff7f03"), new byte[16_000]);
    byte[] classicHalfFrame = Bytes.concat(hex("00004000"), new byte[16_000]);
    byte[] upgrade =
        ("GET /play HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                + "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n")
            .getBytes(US_ASCII);
    return List.of(
        garbage("worldmgrport"),
        garbage("proxyport"),
        garbage("webport"),
        garbage("classic_login_port"),
        garbage("classic_proxy_port"),
        garbage("console_port"),
        send("worldmgrport", halfFrame),
        send("proxyport", halfFrame),
        send("classic_login_port", classicHalfFrame),
        send("classic_proxy_port", classicHalfFrame),
        send("webport", "GET / HTTP/1.1\r\nHost: loc".getBytes(US_ASCII)),
        send("webport", Bytes.concat(upgrade, hex("82feffff00000000"), new byte[60_000])),
        told("worldmgrport", hex("ffffffff07"), "limit of 16384 bytes"),
        told("proxyport", hex("ffffff7f"), "limit is 1 to 16384"),
        told("classic_login_port", hex("7fffffff"), "at most 16384 bytes"),
        told("classic_proxy_port", hex("ffffffff"), "at most 16384 bytes"),
        (world, account) -> {
          try (Socket socket = connect(world, "webport")) {
            socket.getOutputStream().write(upgrade);
            socket.getInputStream().read();
            socket.getOutputStream().write(hex("82ff000000007fffffff00000000"));
            assertThat(socket.getInputStream().readAllBytes()).asString().contains("65536");
          }
        },
        send("webport", ("GET / HTTP/1.1\r\nCookie: " + "x".repeat(100_000)).getBytes(US_ASCII)),
        send("console_port", "x".repeat(100_000).getBytes(US_ASCII)),
        send("worldmgrport", flood(TraceParent.getDefaultInstance())),
        send("proxyport", flood(Ping.getDefaultInstance())),
        send("webport", Bytes.concat(upgrade, hex("898000000000".repeat(5000)))),
        send(
            "proxyport",
            Frames.toBytes(
                LoginRequest.newBuilder()
                    .setProtocolVersion(Frames.PROTOCOL_VERSION)
                    .setOid(1)
                    .build())),
        floodAsPlayer(Move.getDefaultInstance()),
        floodAsPlayer(Chat.newBuilder().setText("spam ".repeat(20)).build()),
        floodAsPlayer(MapRequest.getDefaultInstance()),
        floodAsPlayer(Extension.newBuilder().setType("x".repeat(100)).setId(1).build()));
  }

  private static Misbehaviour garbage(String portKey) {
    return (world, account) -> {
      byte[] noise = new byte[64 * 1024];
      new Random(account).nextBytes(noise);
      send(portKey, noise).commit(world, account);
    };
  }

  private static Misbehaviour send(String portKey, byte[] bytes) {
    return (world, account) -> {
      try (Socket socket = connect(world, portKey)) {
        socket.getOutputStream().write(bytes);
        socket.getInputStream().transferTo(OutputStream.nullOutputStream());
      }
    };
  }

  /** For a few bytes only: with more unread, closing resets the link, and may lose the answer. */
  private static Misbehaviour told(String portKey, byte[] bytes, String refusal) {
    return (world, account) -> {
      try (Socket socket = connect(world, portKey)) {
        socket.getOutputStream().write(bytes);
        assertThat(socket.getInputStream().readAllBytes()).asString().contains(refusal);
      }
    };
  }

  private static Socket connect(ScratchWorld world, String portKey) throws IOException {
    Socket socket = new Socket("127.0.0.1", world.port(portKey));
    socket.setSoTimeout((int) Run.PATIENCE.toMillis());
    return socket;
  }

  private static Misbehaviour floodAsPlayer(MessageLite message) {
    byte[] flood = flood(message);
    return (world, account) -> {
      try (BlockingClient player = BlockingClient.enter(world, account)) {
        player.sendBytes(flood).awaitClose();
      } catch (AssertionError refused) {
        // On a starved machine a login may be told to try again, and the next round does.
        assertThat(refused).hasMessageContaining("UNAVAILABLE");
        System.out.println("A flooder's login was put off: " + refused.getMessage());
      }
    };
  }

  private static byte[] flood(MessageLite message) {
    return Bytes.concat(Collections.nCopies(5000, Frames.toBytes(message)).toArray(byte[][]::new));
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }
}
