package multiverse.tests.edge.browser;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.MessageLite;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import multiverse.protocol.FiguresRequest;
import multiverse.protocol.Observe;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.SignIn;
import multiverse.protocol.Spectate;
import multiverse.tests.edge.classic.OldBot;
import multiverse.tests.harness.BlockingClient;
import multiverse.tests.harness.Ports;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import multiverse.tests.harness.Tap;
import multiverse.wire.Frames;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** A world with default settings, before and after it gets its first password account. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PublicWorldTest {
  private static ScratchWorld world;
  private static String startOutput;

  @BeforeAll
  static void start() {
    world =
        new ScratchWorld()
            .set("console_port", Ports.free())
            .set("classic_login_port", Ports.free());
    startOutput = world.multiverse("start", "-w", "emptyworld").succeeds();
  }

  @AfterAll
  static void stop() throws IOException {
    world.close();
  }

  @Test
  @Order(1)
  void atFirstLoopbackIsTrustedUnlessTheRequestWasForwarded() throws IOException {
    assertThat(startOutput).contains(page() + "\n").doesNotContain(world.botKey());
    assertThat(console("who\n")).doesNotContain("Password", "error");
    new OldBot(world.port("classic_login_port"), 1, "Old").close();

    for (Map.Entry<String, MessageLite> door : doors("").entrySet()) {
      assertThat(answer(door, "X-Unrelated")).doesNotContain("bot key");
      for (String header : List.of("Forwarded", "x-forwarded-for", "X-Real-IP")) {
        assertThat(answer(door, header)).contains("the bot key is needed", "reverse proxy");
      }
    }
    for (Map.Entry<String, MessageLite> door : doors(world.botKey()).entrySet()) {
      assertThat(answer(door, "Forwarded")).doesNotContain("bot key");
    }
  }

  @Test
  @Order(2)
  void aFirstAccountMakesEveryDoorAskForTheKey() throws IOException {
    world.typing("open sesame\n").multiverse("account", "add", "ann").succeeds();

    for (Map.Entry<String, MessageLite> door : doors("").entrySet()) {
      assertThat(answer(door, "X-Unrelated")).contains("it has password accounts", "var/bot.key");
    }
    try (BlockingClient figures = new BlockingClient(world.loginAddress())) {
      figures.send(FiguresRequest.newBuilder().setProtocolVersion(Frames.PROTOCOL_VERSION).build());
      assertThat(figures.await(Refusal.class).getReason()).isEqualTo(Reason.NOT_TRUSTED);
    }
    assertThat(console("who\n")).isEqualTo("Password: error: wrong password\r\n");
    assertThat(console(world.botKey() + "\nsave\n")).contains("Saved");
    assertThatThrownBy(() -> new OldBot(world.port("classic_login_port"), 2, "Older").close())
        .hasMessageContaining("multiverse.classic_bind_address");
  }

  @Test
  @Order(3)
  void theLaunchersFindTheKeyAndNeverSendIt() throws IOException {
    try (Tap tap = new Tap(world.port("worldmgrport"))) {
      String summary =
          world
              .launch(
                  "bin/multisimple.sh",
                  "2",
                  "--duration",
                  "3",
                  "--max-lag",
                  "60000",
                  "--login",
                  "127.0.0.1:" + tap.port())
              .succeeds();
      assertThat(summary).contains("The server used");
      assertThat(tap.sent()).contains("bot1").doesNotContain(world.botKey());
    }
  }

  @Test
  @Order(4)
  void theAddressThatStatusPrintsOpensThePage() throws IOException {
    String address = page() + "#key=" + world.botKey();
    assertThat(world.multiverse("status").succeeds()).contains(address);

    try (Browser browser = new Browser(page(), false)) {
      browser.awaitText("#gate", "multiverse.sh status");
      browser.run("location.href = '" + address + "';");
      browser.awaitText("#members", "proxy_1");
      browser.run(
          "sessionStorage.clear(); location.href = '" + address.replace("#", "?again#") + "';");
      Run.eventually(
          () -> assertThat(browser.run("return location.href;")).isEqualTo(page() + "?again"));
      browser.awaitText("#members", "proxy_1");
      browser.play(77, "Keyholder");
    }
  }

  @Test
  @Order(5)
  void onlyTheOwnerCanReadSecrets() throws IOException {
    for (String file : List.of("bot.key", "run/bot.key", "run/world.page")) {
      assertThat(
              PosixFilePermissions.toString(
                  Files.getPosixFilePermissions(world.var().resolve(file))))
          .as(file)
          .isEqualTo("rw-------");
    }
    assertThat(world.var().resolve("logs/world.out")).content().doesNotContain(world.botKey());
    assertThat(world.log("world")).doesNotContain(world.botKey());
  }

  private static String page() {
    return "http://localhost:" + world.port("webport") + "/";
  }

  private static Map<String, MessageLite> doors(String key) {
    int version = Frames.PROTOCOL_VERSION;
    return Map.of(
        "login", SignIn.newBuilder().setProtocolVersion(version).setBotKey(key).build(),
        "play", Spectate.newBuilder().setProtocolVersion(version).setBotKey(key).build(),
        "overview", Observe.newBuilder().setProtocolVersion(version).setBotKey(key).build());
  }

  /** The bytes of the first answer on a WebSocket that was opened with this header. */
  private static String answer(Map.Entry<String, MessageLite> door, String header) {
    CompletableFuture<String> answer = new CompletableFuture<>();
    WebSocket.Listener listener =
        new WebSocket.Listener() {
          @Override
          public CompletionStage<?> onBinary(WebSocket socket, ByteBuffer bytes, boolean last) {
            answer.complete(ISO_8859_1.decode(bytes).toString());
            return null;
          }
        };
    WebSocket socket =
        HttpClient.newHttpClient()
            .newWebSocketBuilder()
            .header(header, "192.0.2.1")
            .buildAsync(URI.create(page().replace("http", "ws") + door.getKey()), listener)
            .join();
    try {
      socket.sendBinary(ByteBuffer.wrap(Frames.toBytes(door.getValue())), true).join();
      return answer.orTimeout(Run.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    } finally {
      socket.abort();
    }
  }

  /** Sends its lines at once, as a script does. */
  private static String console(String lines) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), world.port("console_port"))) {
      socket.setSoTimeout((int) Run.PATIENCE.toMillis());
      socket.getOutputStream().write(lines.getBytes(ISO_8859_1));
      socket.shutdownOutput();
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }
}
