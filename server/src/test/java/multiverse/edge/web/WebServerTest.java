package multiverse.edge.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import multiverse.edge.transport.TcpListener;
import multiverse.net.Sockets;
import multiverse.settings.Settings;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The names in Host and Origin headers are only text: every request goes to the test's own port.
 */
class WebServerTest {
  private static final Settings SETTINGS =
      Settings.DEFAULTS
          .with("multiverse.web_hosts", " World.example , 192.0.2.7,", "test")
          .with("multiverse.web_origins", "https://game.example", "test");

  private final EventLoopGroup loops = Sockets.newEventLoops("web", 1);
  private WebServer server;
  private InetSocketAddress address;

  @AfterEach
  void stop() {
    loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
  }

  @Test
  void servesThePageUnderAPolicyThatAllowsOnlyItsOwnScripts() throws IOException {
    start(SETTINGS);
    assertThat(get("/?x=%", "localhost", ""))
        .startsWith("HTTP/1.1 200")
        .contains(
            "content-type: text/html",
            "default-src 'none'; script-src 'self' 'sha256-",
            "nosniff",
            "<title>Multiverse</title>")
        .doesNotContain("unsafe-");
    assertThat(get("/lib/pbf/index.js", "localhost", "")).contains("text/javascript", "class Pbf");
    assertThat(get("/protocol/schema.js", "localhost", "")).contains("LoginRequest: 80");
  }

  @Test
  void aFileThatTheBrowserHasIsNotSentAgain() throws IOException {
    start(SETTINGS);
    String tag = get("/main.js", "localhost", "").replaceAll("(?s).*etag: (\\S+).*", "$1");
    assertThat(get("/main.js", "localhost", "If-None-Match: " + tag + "\r\n"))
        .startsWith("HTTP/1.1 304")
        .endsWith("\r\n\r\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/nothing.js",
        "/protocol",
        "/../web/main.js",
        "/%2e%2e/web/main.js",
        "/lib/pbf/../4.0.1/index.js",
        "/lib/other/index.js"
      })
  void servesNothingElse(String path) throws IOException {
    start(SETTINGS);
    assertThat(get(path, "localhost", "")).startsWith("HTTP/1.1 404");
  }

  @ParameterizedTest
  @CsvSource({
    "LOCALHOST:5080, 200",
    "[::1]:5080, 200",
    "192.0.2.9, 200",
    "world.example:80, 200",
    "other.example, 403",
    "localhost.other.example, 403",
    "localhost:x, 403",
    "'', 403"
  })
  void checksTheHost(String host, int status) throws IOException {
    start(SETTINGS);
    assertThat(get("/", host, "")).startsWith("HTTP/1.1 " + status);
    assertThat(server.foreignRequests.get()).isEqualTo(status == 403 ? 1 : 0);
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:9000, , 101",
    "localhost:9000, http://localhost:9000, 101",
    "world.example, https://world.example, 101",
    "127.0.0.1:5081, http://localhost:5080, 101",
    "192.0.2.9:5081, http://192.0.2.9:5080, 101",
    "192.0.2.9:5081, http://192.0.2.7:5080, 101",
    "localhost:5080, https://game.example, 101",
    "localhost:5080, http://game.example, 403",
    "localhost:5080, http://localhost:3000, 403",
    "localhost:5080, http://192.0.2.9:5080, 403",
    "localhost:5080, http://other.example:5080, 403",
    "localhost:5080, null, 403",
    "other.example:5080, http://other.example:5080, 403"
  })
  void checksAWebSocketsOrigin(String host, String origin, int status) throws IOException {
    start(SETTINGS);
    String upgrade =
        "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
    try (Socket socket =
        send(
            request(
                "/login", host, upgrade + (origin == null ? "" : "Origin: " + origin + "\r\n")))) {
      assertThat(
              new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine())
          .startsWith("HTTP/1.1 " + status);
    }
  }

  @Test
  void badRequestsAreRefusedAndCounted() throws IOException {
    start(SETTINGS);
    assertThat(answerTo("hello\r\n\r\n")).startsWith("HTTP/1.1 400");
    assertThat(get("/login", "localhost", "")).contains("WebSockets only");
    assertThat(answerTo("DELETE / HTTP/1.1\r\nHost: localhost\r\n\r\n")).startsWith("HTTP/1.1 405");
    assertThat(get("/", "localhost", "Content-Length: 2000\r\n"))
        .startsWith("HTTP/1.1 413")
        .contains("at most 1024 bytes");
    assertThat(server.badRequests.get()).isEqualTo(3);
  }

  @Test
  void aRequestThatNeverEndsIsDropped() throws IOException {
    start(SETTINGS.with("multiverse.handshake_timeout", "0.1", "test"));
    assertThat(answerTo("GET / HT")).isEmpty();
    assertThat(server.badRequests.get()).isPositive();
  }

  @Test
  void aHostWithAPortIsAnErrorInTheSettings() {
    assertThatThrownBy(
            () -> start(SETTINGS.with("multiverse.web_hosts", "world.example:5080", "test")))
        .hasMessageContaining("with no port");
  }

  private void start(Settings settings) throws IOException {
    Consumer<Channel> idle = channel -> {};
    server = new WebServer(settings, 5080, Map.of("/login", idle));
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    address =
        (InetSocketAddress) new TcpListener().listen(loops, anyPort, server::accept).localAddress();
  }

  private String get(String path, String host, String headers) throws IOException {
    return answerTo(request(path, host, headers));
  }

  private static String request(String path, String host, String headers) {
    return "GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\n" + headers + "\r\n";
  }

  private String answerTo(String request) throws IOException {
    try (Socket socket = send(request)) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private Socket send(String request) throws IOException {
    Socket socket = new Socket(address.getAddress(), address.getPort());
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }
}
