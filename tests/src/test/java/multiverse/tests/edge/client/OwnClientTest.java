package multiverse.tests.edge.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import multiverse.geometry.Point;
import multiverse.geometry.Route;
import multiverse.protocol.Chat;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotGroup;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import multiverse.wire.Frames;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** What the manual gives the author of a client: the protocol's page, and the npm package. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OwnClientTest {
  private static final Path SERVER = ScratchWorld.HOME.resolve("server");
  private static ScratchWorld world;
  private static String page;

  @BeforeAll
  static void start() throws IOException {
    page = Files.readString(ScratchWorld.HOME.resolve("docs/protocol.md"));
    world = new ScratchWorld();
    world.start("-w", "emptyworld");
  }

  @AfterAll
  static void stop() throws IOException {
    world.close();
  }

  /** Comes first, since its character has the world's first OID. */
  @Test
  @Order(1)
  void theSessionInBytesIsWhatTheServerSays() throws IOException, InterruptedException {
    assertThat(new DocumentedSession(page).play(world.loginAddress()))
        .startsWith("SignIn")
        .contains("perception", "Move")
        .endsWith("Goodbye");
  }

  @Test
  void theVersionAndThePathAreAsThePageSays() {
    assertThat(page).contains("The protocol's version is **" + Frames.PROTOCOL_VERSION + "**");
    Route path = Route.of(List.of(Point.ORIGIN, new Point(3, 4, 0), new Point(3, 4, 2)), 2, 0);
    assertThat(page.replace('\n', ' '))
        .contains(
            String.format(
                Locale.ROOT,
                "turns after %,d ms and arrives after %,d ms",
                path.legEndMs(0),
                path.endMs()));
  }

  @Test
  void thePackageInstallsElsewhereHasTypesAndPlays(@TempDir Path project) throws IOException {
    Path compiler = SERVER.resolve("node_modules/typescript/bin/tsc");
    Needs.that(Files.exists(compiler), "needs npm ci in the folder server");
    run(SERVER, "npm", "run", "package");
    PathUtils.copyDirectory(
        ScratchWorld.HOME.resolve("tests/src/test/resources/own-client"), project);
    String archive = StringUtils.substringBetween(page, "That writes `", "`");
    run(
        project,
        "npm",
        "install",
        "--prefer-offline",
        "--no-audit",
        "--no-fund",
        ScratchWorld.HOME.resolve(archive).toString());

    Path installed = project.resolve("node_modules/multiverse-client");
    assertThat(installed.resolve("LICENSE"))
        .hasSameTextualContentAs(ScratchWorld.HOME.resolve("LICENSE"));
    try (Stream<Path> modules = Files.list(SERVER.resolve("src/main/resources/web/protocol"))) {
      assertThat(modules.map(module -> module.getFileName().toString().replace(".js", ".d.ts")))
          .isNotEmpty()
          .allSatisfy(types -> assertThat(installed.resolve(types)).exists());
    }
    String address = "localhost:" + world.port("webport");
    String example =
        StringUtils.substringBetween(
            Files.readString(installed.resolve("README.md")), "```js", "```");
    Files.writeString(project.resolve("readme.js"), example.replace("localhost:5080", address));
    run(project, "node", compiler.toString());

    try (BotGroup bots = new BotGroup(new BotOptions(world.loginAddress()))) {
      Bot bot = bots.bot(new Account(1, "Witness", Map.of()));
      List<String> heard = new CopyOnWriteArrayList<>();
      bot.addListener(
          new BotListener() {
            @Override
            public void onMessage(MessageLite message) {
              if (message instanceof Chat chat) {
                heard.add(chat.getSenderName() + ": " + chat.getText());
              }
            }
          });
      bot.login().join();
      assertThat(run(project, "node", "--experimental-websocket", "out/readme.js"))
          .contains("Robin: Hello", "online: Robin, Witness", "Witness is at 0, 0")
          .containsPattern("Robin is at [1-9]\\d*, 0");
      assertThat(run(project, "node", "--experimental-websocket", "out/game.js", address))
          .contains("refused: NAME_TAKEN", "a spectator sees Typist, Witness", "coins: 0");
      Run.eventually(() -> assertThat(heard).contains("Robin: Hello"));
      Run.eventually(() -> assertThat(bot.view()).as("both have logged out").isEmpty());
    }
  }

  private static String run(Path folder, String... command) {
    command[0] = Needs.program(command[0]);
    try (Run run = new Run(new ProcessBuilder(command).directory(folder.toFile()))) {
      return run.succeeds();
    }
  }
}
