package multiverse.tests.edge.classic;

import static multiverse.tests.edge.classic.OldSocket.binaryMap;
import static multiverse.tests.edge.classic.OldSocket.text;
import static multiverse.tests.edge.classic.OldSocket.textMap;
import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import multiverse.geometry.Point;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotGroup;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.transport.QuicTransport;
import multiverse.simpleclient.transport.WebSocketTransport;
import multiverse.simpleclient.walk.Walker;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Ports;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Multiverse 1.5's protocol, against a cluster with two proxies. */
class ClassicPortTest {
  private static ScratchWorld world;
  private static int port;

  @BeforeAll
  static void startCluster() {
    Needs.program("nats-server");
    port = Ports.free();
    world = new ScratchWorld().set("classic_login_port", port).set("resume_grace", 3600);
    world.start(
        "--cluster",
        "--proxies",
        "2",
        "--wmgrs",
        "1",
        "-w",
        ScratchWorld.HOME.resolve("tests/src/test/resources/worlds/classic").toString());
  }

  @AfterAll
  static void stopCluster() throws IOException {
    if (world != null) {
      world.close();
    }
  }

  @Test
  void charactersAreListedCreatedAndDeletedByTheirOwnAccountAlone() throws IOException {
    try (OldSocket owner = new OldSocket(port);
        OldSocket stranger = new OldSocket(port)) {
      assertThat(OldBot.list(owner, 100)).isEmpty();
      Map<String, String> created = OldBot.create(owner, "Zoë-100");
      assertThat(created).containsEntry("status", "B true").containsEntry("class", "S 10");
      String oid = created.get("characterId").replace("L ", "");

      assertThat(OldBot.list(stranger, 101)).isEmpty();
      assertThat(OldBot.create(stranger, "Zoë-100"))
          .containsEntry("status", "B false")
          .containsEntry("errorMessage", "S the name Zoë-100 is taken");
      assertThat(binaryMap(OldBot.answer(9, stranger.ask(8, 1, "characterId", "L", oid))))
          .containsOnlyKeys("errorMessage");
      assertThat(textMap(OldBot.answer(4, stranger.ask(3, 1, "characterId", "L", oid))))
          .containsEntry("status", "B false");
      assertThat(textMap(OldBot.answer(6, stranger.ask(5, 0))))
          .containsEntry("characterName", "S classic101");

      assertThat(OldBot.list(owner, 100))
          .singleElement()
          .satisfies(listed -> assertThat(listed).containsEntry("characterName", "S Zoë-100"));
      assertThat(textMap(OldBot.answer(4, owner.ask(3, 1, "characterId", "L", oid))))
          .containsEntry("status", "B true");
      assertThat(OldBot.list(owner, 100)).isEmpty();
    }
  }

  @Test
  void anOldBotAndANativeOneSeeAndHearEachOther() throws IOException {
    try (BotGroup bots = new BotGroup(new BotOptions(world.loginAddress()))) {
      Bot bot = bots.bot(new Account(1, "Native", Map.of()));
      bot.login().join();
      bot.teleport(new Point(500, 0, 10)).join();
      long oid;
      try (OldBot old = new OldBot(port, 2, "Old-2")) {
        oid = old.oid;
        assertThat(old.heard)
            .startsWith(oid + " admitted 1 |1.5 0, DirLocOrient", oid + " mv.SCENE_BEGIN login");
        old.command("/setloc 500000 0 0");
        old.await(oid + " moves 0,0,0 from 500000,0,0");
        old.await(oid + " sees " + bot.oid() + " Native at 500000,0,10000 kind 3 velocity 0,0,0");
        old.heard.clear();

        long startMs = OldBot.nowMs();
        old.report(startMs, 500_000, 0, 7000);
        new Walker(bot).walkTo(new Point(500, 0, 13), 7).join();
        old.await(bot.oid() + " moves 0,0,", " from 500000,0,10000 facing 0");
        long stopMs = OldBot.nowMs();
        int stopMm = 500_000 + 7 * (int) (stopMs - 90 - startMs);
        old.report(stopMs, stopMm, 0, 0);
        eventually(
            () ->
                assertThat(bot.see(oid).orElseThrow().trajectory().legAt(0))
                    .satisfies(
                        leg ->
                            assertThat(List.of(leg.xMm(), leg.vxMmPerS(), leg.facing()))
                                .containsExactly(stopMm, 0, 16_384)));

        old.proxy.send(bot.oid(), 3, 1, "héllo 🐺");
        old.await(oid + " says 1 héllo 🐺");
        bot.say("世界").join();
        old.await(bot.oid() + " says 1 世界");
        assertThat(old.heard)
            .as("its own moves come back only as corrections")
            .noneMatch(line -> line.startsWith(oid + " moves"));

        old.report(OldBot.nowMs(), 900_000, 0, 0);
        old.await(oid + " moves 0,0,0 from " + stopMm + ",0,0 facing 90");
        old.report(OldBot.nowMs(), stopMm, 0, 1000);
        eventually(
            () ->
                assertThat(bot.see(oid).orElseThrow().trajectory().legAt(0).vxMmPerS())
                    .isEqualTo(1000));

        try (OldBot other = new OldBot(port, 3, "Old-3")) {
          other.command("/setloc 500000 0 0");
          old.await(oid + " sees " + other.oid);
          other.close();
          old.await(oid + " loses " + other.oid);
        }
      }
      eventually(() -> assertThat(bot.see(oid)).as("closing is a logout, with no grace").isEmpty());
    }
  }

  @Test
  void anOldBotLosesOneWhoHidesAndIsPutAtTheEndOfAPush() throws IOException {
    try (OldBot rogue = new OldBot(port, 30, "Old-30");
        OldBot old = new OldBot(port, 31, "Old-31")) {
      rogue.command("/setloc 900000 0 0");
      old.await(old.oid + " loses " + rogue.oid);
      old.command("/setloc 900000 0 0");
      old.await(old.oid + " sees " + rogue.oid + " Old-30 at 900000,0,0");
      rogue.proxy.send(rogue.oid, 3, 1, "here");
      old.await(rogue.oid + " says 1 here");
      old.heard.clear();
      rogue.command("/vanish");
      rogue.await(rogue.oid + " moves 0,0,0 from 903000,0,0");
      rogue.await(rogue.oid + " says 1 unheard");
      old.await(old.oid + " loses " + rogue.oid);
      old.proxy.send(old.oid, 3, 1, "anyone?");
      old.await(old.oid + " says 1 anyone?");
      assertThat(old.heard).noneMatch(line -> line.startsWith(rogue.oid + " "));
    }
  }

  @Test
  void inAClusterWithoutCertificatesAllFourTransportsMeet() throws IOException {
    InetSocketAddress web = new InetSocketAddress("127.0.0.1", world.port("webport"));
    try (BotGroup tcp = new BotGroup(new BotOptions(world.loginAddress()));
        BotGroup socket = new BotGroup(new BotOptions(web).transport(new WebSocketTransport()));
        BotGroup quic =
            new BotGroup(new BotOptions(world.loginAddress()).transport(new QuicTransport(null)));
        OldBot old = new OldBot(port, 20, "Old-20")) {
      List<Bot> bots =
          List.of(tcp.bot(21), socket.bot(22), quic.bot(23), quic.bot(24), quic.bot(25));
      bots.stream().map(Bot::login).toList().forEach(CompletableFuture::join);
      for (Bot bot : bots) {
        bot.say("here").join();
        old.await(bot.oid() + " says 1 here");
        eventually(() -> assertThat(bot.see(old.oid)).isPresent());
        eventually(
            () ->
                assertThat(bots)
                    .allMatch(other -> other == bot || bot.see(other.oid()).isPresent()));
      }
    }
  }

  @Test
  void itGetsRegionsMobPathsExtensionsAndInstances() throws IOException {
    try (OldBot old = new OldBot(port, 4, "Old-4")) {
      old.command("/getregion -pxz yard");
      old.await(old.oid + " says 0 POINTS: 0,0,10000,0,0,-10000");

      String guard = old.await(old.oid + " sees ", " Guard at ").split(" ")[2];
      assertThat(old.await(guard + " path linear 9000.0 T")).matches(".* T+( -?\\d+,0,5000)+");

      old.proxy.send(
          old.oid, 83, (byte) 0, 2, "ext_msg_subtype", (byte) 1, "echo", "word", (byte) 1, "wave");
      old.await("", " echoed wave");

      old.enterInstance("instanceName", "cave");
      old.await(old.oid + " mv.SCENE_END instance");
      assertThat(old.heard)
          .anyMatch(line -> line.startsWith(old.oid + " moves 0,0,0 from 70000,0,0"))
          .contains(old.oid + " loses " + guard);

      for (String key : List.of("instanceName", "owner")) {
        old.heard.clear();
        old.enterInstance(key, key.equals("owner") ? "4" : "cave");
        old.await(old.oid + " mv.SCENE_END instance");
      }
    }
  }

  @Test
  void botsSpreadOverTheProxiesAndATokenWorksOnce() throws IOException {
    Set<Object> proxyPorts = new HashSet<>();
    for (int account = 10; account < 18; account++) {
      try (OldBot old = new OldBot(port, account, "Old-" + account);
          OldSocket replay = new OldSocket((Integer) old.ticket.get("proxyPort"))) {
        proxyPorts.add(old.ticket.get("proxyPort"));
        assertThat(OldBot.describe(replay.ask(0L, 80, old.oid, "1.5", old.ticket.get("token"))))
            .startsWith("0 admitted 0 the ticket is used");
      }
    }
    assertThat(proxyPorts).hasSize(2);
  }

  @Test
  void aBadFrameGetsItsCauseAndAnEnd() throws IOException {
    try (OldSocket login = new OldSocket(port);
        OldBot old = new OldBot(port, 5, "Old-5")) {
      ByteBuffer refusal = OldBot.answer(2, login.ask(10, "1.5"));
      assertThat(List.of(text(refusal), text(refusal), text(refusal)))
          .last()
          .asString()
          .contains("but not 10");
      assertThat(login.hasEnded()).isTrue();

      old.proxy.send(old.oid, 79, 0L);
      old.await("-1 says 2 a classic frame is cut short");
      assertThat(old.proxy.hasEnded()).isTrue();
    }
  }
}
