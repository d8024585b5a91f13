package multiverse.tests.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import multiverse.app.process.ProcessSettings;
import multiverse.geometry.Point;
import multiverse.protocol.SocialRequest;
import multiverse.settings.Settings;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotGroup;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.social.SocialView;
import multiverse.simpleclient.transport.ClientTls;
import multiverse.simpleclient.transport.TcpTransport;
import multiverse.tests.harness.Certificates;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Ports;
import multiverse.tests.harness.Postgres;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.Tap;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands and settings of the Dockerfile and compose.yaml, without a container engine. */
class ComposeTest {
  private static final Map<String, String> DOT_ENV =
      Map.of("GAME_HOST", "localhost", "REGISTRATION", "open");

  /** NATS would read the bus's as a number, unless it is quoted. */
  private static final Map<String, String> SECRETS =
      Map.of(
          "db_password", Postgres.PASSWORD,
          "bus_password", "12e45f0c9a",
          "bot_key", "7c1d5e0b44",
          "console_password", "b3a9e60f21");

  @TempDir Path project;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final Map<String, ComposeService> roles = new LinkedHashMap<>();
  private final Map<String, Run> runs = new LinkedHashMap<>();
  private Certificates certificates;

  @BeforeEach
  void makeTheUsersFiles() throws IOException {
    Path tls = Files.createDirectories(project.resolve("secrets/tls"));
    for (Map.Entry<String, String> secret : SECRETS.entrySet()) {
      Files.writeString(tls.resolveSibling(secret.getKey()), secret.getValue() + "\n");
    }
    certificates = new Certificates(project);
    Certificates.Pem served = certificates.issue("game", "DNS:localhost");
    Files.copy(served.certificate(), tls.resolve("fullchain.pem"));
    Files.copy(served.key(), tls.resolve("privkey.pem"));
    for (String name : ComposeService.roles(DOT_ENV)) {
      roles.put(name, new ComposeService(name, project, DOT_ENV));
    }
  }

  @AfterEach
  void close() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  @Test
  void thePortsThatClientsAreToldAreThoseThatArePublished() {
    ComposeService login = roles.get("login");
    int web = Settings.DEFAULTS.get(ProcessSettings.WEB_PORT);
    assertThat(login.list("ports"))
        .containsExactlyInAnyOrder(
            login.resolved("MULTIVERSE_PUBLIC_WEBPORT") + ":" + web,
            same(Settings.DEFAULTS.get(ProcessSettings.LOGIN_PORT)),
            same(Settings.DEFAULTS.get(ProcessSettings.LOGIN_PORT)) + "/udp",
            "127.0.0.1:" + same(Integer.parseInt(login.resolved("MULTIVERSE_CONSOLE_PORT"))));
    assertThat(roles.get("proxy_1").list("ports"))
        .containsExactlyInAnyOrder(
            same(web + 1),
            same(Settings.DEFAULTS.get(ProcessSettings.PROXY_PORT)),
            same(Settings.DEFAULTS.get(ProcessSettings.PROXY_PORT)) + "/udp");
  }

  @Test
  void theClusterServesPlayersKeepsItsSecretsAndSavesWhenAllStopAtOnce() throws Exception {
    Postgres postgres = keep(new Postgres());
    ComposeService database = new ComposeService("postgres", project, DOT_ENV);
    assertThat(database.resolved("POSTGRES_USER")).isEqualTo(Postgres.USER);
    assertThat(Path.of(database.resolved("POSTGRES_PASSWORD_FILE"))).hasContent(Postgres.PASSWORD);
    postgres.execute("CREATE DATABASE " + database.resolved("POSTGRES_DB"));
    int busPort = Ports.free();
    keep(new ComposeService("nats", project, DOT_ENV)
            .replacing(
                "exec nats-server",
                "exec " + Needs.program("nats-server") + " --addr 127.0.0.1 --port " + busPort)
            .start())
        .awaitOutput("Server is ready");

    int loginPort = Ports.free();
    int proxyPort = Ports.free();
    int webPort = Ports.freeRun(2);
    int consolePort = Ports.free();
    Tap forwarded = keep(new Tap(proxyPort));
    roles.get("login").environment.put("MULTIVERSE_CONSOLE_PORT", "" + consolePort);
    for (ComposeService role : roles.values()) {
      role.replacing("postgres:5432", "127.0.0.1:" + postgres.port())
          .replacing("nats:4222", "127.0.0.1:" + busPort)
          .replacing("0.0.0.0", "127.0.0.1");
      role.environment.putAll(
          Map.of(
              "MULTIVERSE_WORLDMGRPORT", "" + loginPort,
              "MULTIVERSE_PROXYPORT", "" + proxyPort,
              "MULTIVERSE_PUBLIC_PROXYPORT", "" + forwarded.port(),
              "MULTIVERSE_WEBPORT", "" + webPort,
              "MULTIVERSE_METRICS_PORT", "0"));
      assertThat(role.checkHealth().exitCode()).isNotZero();
      runs.put(role.name, keep(role.start()));
    }
    runs.forEach((name, run) -> run.awaitOutput(name + " is ready"));
    roles
        .values()
        .forEach(
            role -> Run.eventually(() -> assertThat(role.checkHealth().succeeds()).contains("ok")));
    checkThePagesPort(webPort);

    BotOptions options =
        new BotOptions(new InetSocketAddress("localhost", loginPort))
            .transport(new TcpTransport(new ClientTls(certificates.authority(), "")))
            .botKey(SECRETS.get("bot_key"));
    BotGroup bots = keep(new BotGroup(options));
    Bot bot = bots.bot(Account.of(1).playing("Ada", Map.of()));
    bot.login().join();
    assertThat(forwarded.sent()).isNotEmpty();
    Stream.generate(() -> bot.say("hello")).limit(45).toList().forEach(CompletableFuture::join);
    Bot other =
        bots.bot(Account.registering("bob", "a stranger's password").playing("Bob", Map.of()));
    SocialView othersView = SocialView.of(other);
    other.login().join();
    other.ask(SocialRequest.newBuilder().setBlock("ada")).join();
    other.logout().join();
    other.login().join();
    Run.eventually(
        () ->
            assertThat(other.loop().call(othersView::blocked).join().getEntriesList()).hasSize(1));
    assertThat(type(consolePort, "mute Ada 10m -- spam\ninspect Ada"))
        .contains("Muted Ada", "on proxy_1, by tls", "blocked by   1 character");
    assertThatThrownBy(bot.say("hello again")::join)
        .hasMessageEndingWith("You are muted for 10 min: spam");
    bot.teleport(new Point(12, 0, -34)).join();

    StringBuilder shown = new StringBuilder();
    for (Run run : runs.values()) {
      shown.append(ProcessHandle.of(run.pid()).orElseThrow().info().commandLine().orElseThrow());
    }
    for (ComposeService role : roles.values()) {
      // What status prints.
      Path runFolder = Path.of(role.resolved("MV_VAR"), "run");
      for (Path file :
          List.of(
              runFolder.resolve(role.name + ".state"), runFolder.resolve(role.name + ".page"))) {
        shown.append(Files.exists(file) ? Files.readString(file) : "");
      }
    }
    runs.values().forEach(run -> Run.signal(run.pid(), "TERM"));
    runs.forEach((name, run) -> shown.append(run.succeeds()));
    assertThat(shown)
        .contains("INFO", "https://localhost:", "wmgr_1 has stopped")
        .doesNotContain(SECRETS.values())
        .doesNotContain("warning:", "ERROR");
    try (Handle db =
        Jdbi.open(
            roles.get("login").resolved("MULTIVERSE_DB_URL"), Postgres.USER, Postgres.PASSWORD)) {
      assertThat(
              db.select("SELECT z FROM characters WHERE nearby_chat_earned_ms > 0")
                  .mapTo(Double.class)
                  .list())
          .containsExactly(-34.0);
    }
  }

  /** Browsers find the page on port 443, so that is the origin which a proxy must accept. */
  private void checkThePagesPort(int webPort) throws Exception {
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(
        KeyStore.getInstance(certificates.truststore("trusted").toFile(), "trusted".toCharArray()));
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    HttpClient browser = HttpClient.newBuilder().sslContext(tls).build();
    URI site = URI.create("https://localhost:" + webPort + "/site.json");
    assertThat(
            browser
                .send(HttpRequest.newBuilder(site).build(), HttpResponse.BodyHandlers.ofString())
                .body())
        .contains("\"webPort\":443");
    URI play = URI.create("wss://localhost:" + (webPort + 1) + "/play");
    WebSocket.Listener deaf = new WebSocket.Listener() {};
    browser
        .newWebSocketBuilder()
        .header("Origin", "https://localhost")
        .buildAsync(play, deaf)
        .join()
        .abort();
    assertThatThrownBy(
            browser
                    .newWebSocketBuilder()
                    .header("Origin", "https://localhost:8443")
                    .buildAsync(play, deaf)
                ::join)
        .hasMessageContaining("WebSocketHandshakeException");
  }

  private static String type(int consolePort, String lines) throws IOException {
    try (Socket console = new Socket("127.0.0.1", consolePort)) {
      console.setSoTimeout((int) Run.PATIENCE.toMillis());
      console
          .getOutputStream()
          .write(
              String.join("\n", List.of(SECRETS.get("console_password"), lines, "quit\n"))
                  .getBytes(UTF_8));
      return new String(console.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static String same(int port) {
    return port + ":" + port;
  }

  private <T extends AutoCloseable> T keep(T started) {
    opened.push(started);
    return started;
  }
}
