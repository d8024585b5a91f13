package multiverse.simulation.roles.social;

import static multiverse.simulation.harness.SocialWorld.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.app.simulation.SimProcess;
import multiverse.cluster.admin.AdminCommandHandler;
import multiverse.cluster.admin.AdminCommandSender;
import multiverse.game.characters.CharacterTable;
import multiverse.game.chat.BlockedTable;
import multiverse.ops.console.Commands;
import multiverse.ops.console.Moderation;
import multiverse.ops.console.Operations;
import multiverse.ops.console.Reply;
import multiverse.protocol.Chat;
import multiverse.protocol.Goods;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.RoomList;
import multiverse.protocol.SocialReply;
import multiverse.protocol.SocialRequest;
import multiverse.protocol.Trade;
import multiverse.protocol.TradeOffer;
import multiverse.protocol.Whisper;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.simulation.harness.SocialWorld;
import multiverse.simulation.harness.SocialWorld.Player;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The on_chat hook, blocks, mutes and the rate of chat, on every channel. */
class ModerationTest {
  private static final String PLAIN =
      ScriptedWorld.SPAWN
          + """
          world.starting_inventory(coins=10)
          world.property("level", persistent=True)
          world.on_command("emote")(lambda player, text: player.say(text))
          world.on_command("muted")(lambda player, text: str(player.muted))
          @world.on_command("level")
          def level(player, text):
              player["level"] = text
          """;
  private static final String HOOKED =
      PLAIN
          + """
          notes = world.table("notes")
          @world.on_chat
          def moderate(player, channel, text):
              player["seen"] = player.get("seen", "") + text[0]
              if text == "slow":
                  yield notes.get("nothing")
              elif text == "buy gold":
                  raise Declined("No advertising in " + channel)
              elif text == "mum":
                  raise Declined("")
              elif text == "crash":
                  1 / 0
              elif text in ("false", "empty", "long", "break"):
                  yield {"false": False, "empty": "", "long": "x" * 1001, "break": "a\\nb"}[text]
              elif "darn" in text:
                  yield text.replace("darn", u"\\u2605") + " in " + channel
          world.on_command("seen")(lambda player, text: player["seen"])
          """;

  @TempDir Path folder;
  private SocialWorld world;
  private SimWorld sim;
  private Player ada;
  private Player bob;
  private Player cy;
  private Commands commands;

  /** All three are in one room and one party. */
  private void start(String script) {
    world = new SocialWorld(folder, script, ScriptedWorld.PATIENT, 1);
    sim = world.sim;
    List<Player> players = world.login(3);
    ada = players.get(0);
    bob = players.get(1);
    cy = players.get(2);
    players.forEach(player -> player.ask(request().setJoinRoom("hall")));
    world.formParty(players);
    openConsole();
  }

  @AfterEach
  void close() throws SQLException {
    world.scripted.close();
  }

  @Test
  void theHookChangesALineOnEveryChannel() {
    start(HOOKED);
    assertThat(sayEverywhere(ada, "darn")).isEmpty();
    assertThat(sayEverywhere(ada, "fine")).isEmpty();
    assertThat(heard(bob))
        .containsExactlyInAnyOrder(
            "★ in say",
            "ROOM ★ in room",
            "WHISPER ★ in whisper",
            "PARTY ★ in party",
            "fine",
            "ROOM fine",
            "WHISPER fine",
            "PARTY fine");
    assertThat(bob.client.all(Chat.class))
        .extracting(line -> line.getChanged() + " " + line.getId())
        .containsExactly("true 7", "false 0");
  }

  @Test
  void aLineThatTheHookDeclinesOrFailsOnIsHeardByNobody() {
    start(HOOKED);
    assertThat(sayEverywhere(ada, "buy gold"))
        .containsExactly(
            "DECLINED No advertising in say",
            "DECLINED No advertising in room",
            "DECLINED No advertising in whisper",
            "DECLINED No advertising in party");
    assertThat(ada.client.all(Refusal.class)).extracting(Refusal::getChatId).containsExactly(7);
    for (String text : List.of("mum", "empty", "long")) {
      assertThat(sayEverywhere(ada, text))
          .hasSize(4)
          .allMatch(error -> error.startsWith("DECLINED That line"));
    }
    assertThat(world.scripted.faults()).isEmpty();
    for (String text : List.of("crash", "false")) {
      assertThat(sayEverywhere(ada, text))
          .hasSize(4)
          .allMatch(error -> error.startsWith("UNAVAILABLE The world's script failed"));
    }
    assertThat(world.scripted.faults()).isEqualTo(Map.of("on_chat", 8L));
    assertThat(heard(bob)).isEmpty();
    sayEverywhere(ada, "break");
    assertThat(heard(bob)).hasSize(4).allMatch(line -> line.endsWith("a b"));
  }

  @Test
  void theManualsExampleDoesWhatItSays() throws IOException {
    String manual = Files.readString(Path.of("../docs/moderation.md"));
    start(PLAIN + StringUtils.substringBetween(manual, "```python\n", "```"));
    assertThat(sayEverywhere(ada, "Heck, see http://é"))
        .hasSize(3)
        .containsOnly("DECLINED Links belong in whispers");
    assertThat(heard(bob)).containsExactly("WHISPER ****, see http://é");
  }

  @Test
  void nothingOvertakesALineWhoseHookWaits() {
    start(HOOKED);
    cy.ask(request().setJoinRoom("cellar"));
    sim.store.maxDelayMs = 400;
    ada.client.say("slow");
    ada.send(request().setRoomSay("slow"));
    ada.client.say("quick");
    ada.send(request().setRoomSay("hasty"));
    ada.send(request().setJoinRoom("cellar"));
    ada.ask(request().setRoomSay("below"));
    world.settle();
    assertThat(heard(bob)).containsExactly("slow", "quick", "ROOM slow", "ROOM hasty");
    assertThat(cy.heard()).containsExactly("ROOM below");
    assertThat(world.scripted.run(ada.client, "/seen")).isEqualTo("ssqhb");
  }

  @Test
  void whenAWorldManagerIsLostItsLinesAreRefusedAndLaterOnesAreChecked() {
    start(HOOKED);
    sim.store.maxDelayMs = 3000;
    ada.client.send(Chat.newBuilder().setId(3).setText("slow").build());
    int acknowledged = ada.send(whisper(bob, "slow"));
    sim.run(30);
    world.scripted.ownerOf(ada.client.oid()).process().kill();
    sim.store.maxDelayMs = 2;
    int unheard = ada.send(whisper(bob, "darn"));
    for (int id : List.of(acknowledged, unheard)) {
      assertThat(ada.reply(id).getReason()).isEqualTo(Reason.UNAVAILABLE);
    }
    sim.runUntil(() -> !ada.client.all(Refusal.class).isEmpty());
    assertThat(ada.client.all(Refusal.class)).extracting(Refusal::getChatId).containsExactly(3);
    sim.run(2000);
    ada.ask(whisper(bob, "darn"));
    world.settle();
    assertThat(heard(bob)).containsExactly("WHISPER ★ in whisper");
  }

  @Test
  void onlyAWorldWithTheHookSendsWhispersToAWorldManager() {
    start(PLAIN);
    world.scripted.reload(HOOKED);
    world.settle();
    assertThat(sayEverywhere(ada, "buy gold")).hasSize(4);
    world.scripted.reload(PLAIN);
    world.settle();
    sim.managers.forEach(manager -> manager.process().pause());
    ada.ask(whisper(bob, "buy gold"));
    world.settle();
    assertThat(heard(bob)).containsExactly("WHISPER buy gold");
    assertThatThrownBy(
            () ->
                ScriptedWorld.load(
                    ScriptedWorld.write(folder, HOOKED + "world.on_chat(moderate)\n")))
        .hasMessageContaining("chat has a hook already");
  }

  @Test
  void aBlockSilencesEveryChannelForTheBlockerAloneUntilItIsLifted() {
    start(PLAIN);
    bob.ask(request().setBlock(" BOT-1 "));
    assertThat(bob.blocked()).containsExactly(ada.name());
    assertThat(sayEverywhere(ada, "hi")).isEmpty();
    world.scripted.run(ada.client, "/emote waves");
    assertThat(heard(bob)).isEmpty();
    assertThat(heard(cy)).containsExactlyInAnyOrder("hi", "waves", "ROOM hi", "PARTY hi");
    assertThat(sayEverywhere(cy, "ho")).isEmpty();
    assertThat(heard(bob)).hasSize(4);
    bob.ask(request().setUnblock(ada.name()));
    assertThat(bob.blocked()).isEmpty();
    sayEverywhere(ada, "hi");
    assertThat(heard(bob)).hasSize(8);
    assertThat(bob.refused(request().setBlock(bob.name()))).isEqualTo("You cannot block yourself");
    assertThat(bob.refused(request().setBlock("no\0body"))).startsWith("No character is named");
  }

  @Test
  void aBlockEndsAndPreventsFriendshipInvitationsAndOffers() {
    start(PLAIN);
    Stream.of(ada, bob).forEach(player -> player.ask(request().setLeaveParty(true)));
    asks(ada, bob, "first").forEach(ada::ask);
    bob.ask(request().setAddFriend(ada.name()));
    bob.ask(request().setBlock(ada.name()));
    world.settle();
    assertThat(bob.friends()).isEmpty();
    assertThat(ada.friends()).isEmpty();
    assertThat(bob.party().getInvitationsList()).isEmpty();
    assertThat(bob.ask(request().setReadTrades(true)).getTrades().getTradesList())
        .extracting(Trade::getState)
        .containsExactly(Trade.State.CLOSED);
    assertThat(asks(ada, bob, "second").map(ada::refused))
        .containsOnly("That player does not take requests from you");
    assertThat(asks(bob, ada, "third").map(bob::refused))
        .containsOnly("You have blocked that player");
  }

  @Test
  void aBlockHoldsFromTheFirstMomentAfterARestartAndGoesWithItsCharacter() {
    start(PLAIN);
    bob.ask(request().setBlock(ada.name()));
    restart();
    ada.client.say("hi");
    world.settle();
    assertThat(bob.blocked()).containsExactly(ada.name());
    assertThat(heard(bob)).isEmpty();
    assertThat(heard(cy)).containsExactly("hi");
    sim.addSocial();
    sim.run(2000);
    sim.store
        .db()
        .useTransaction(db -> CharacterTable.delete(db, ada.client.accountId, ada.client.oid()));
    sim.runUntil(() -> bob.blocked().isEmpty());
  }

  @Test
  void aListOfBlocksHasALimit() {
    start(PLAIN);
    for (int i = 1; i <= 500; i++) {
      CharacterTable.create(sim.store.db(), 1000 + i, "other" + i, Map.of());
      BlockedTable.add(sim.store.db(), bob.client.oid(), 3 + i);
    }
    assertThat(bob.refused(request().setBlock(ada.name()))).contains("at most 500");
    bob.ask(request().setBlock("other7"));
    assertThat(bob.blocked()).hasSize(500);
  }

  @Test
  void aMuteSilencesEveryChannelAndTheScriptUntilItRunsOut() {
    start(PLAIN);
    assertThat(type("mute BOT-1 1m30s -- no -- shouting"))
        .matches("Muted bot-1 .OID .. for 2 min: no -- shouting");
    assertThat(sayEverywhere(ada, "hi"))
        .hasSize(4)
        .containsOnly("MUTED You are muted for 2 min: no -- shouting");
    assertThat(ada.client.heard()).containsExactly("You are muted for 2 min: no -- shouting");
    world.scripted.moveTo(ada.client, -10, 0);
    world.scripted.run(ada.client, "/emote waves");
    assertThat(world.scripted.run(ada.client, "/muted")).isEqualTo("True");
    assertThat(heard(bob)).isEmpty();
    sim.run(90_000);
    assertThat(sayEverywhere(ada, "hi")).isEmpty();
    world.scripted.run(ada.client, "/emote waves");
    assertThat(heard(bob)).hasSize(5);
    assertThat(type("unmute bot-1")).endsWith("is not muted");
  }

  @Test
  void aMutedPlayerCannotSpeakThroughTheNameOfARoom() {
    start(PLAIN);
    type("mute bot-1 10s");
    ada.ask(request().setJoinRoom("gold at shop.example"));
    cy.ask(request().setJoinRoom("cellar"));
    world.settle();
    assertThat(listedRooms()).containsExactly("cellar", "hall");
    sim.run(10_000);
    assertThat(listedRooms()).containsExactly("cellar", "gold at shop.example", "hall");
    cy.ask(request().setJoinRoom("hall"));
    world.settle();
    sim.store.down = true;
    assertThat(listedRooms()).containsExactly("hall");
  }

  @Test
  void aMuteOutlastsARestartAndCoversTheAccountsOtherCharacters() {
    start(PLAIN);
    world.scripted.logout(ada.client);
    assertThat(type("mute bot-1 forever")).endsWith("until further notice");
    sim.store
        .db()
        .useTransaction(db -> CharacterTable.delete(db, ada.client.accountId, ada.client.oid()));
    ada.client.name = "Fresh Face";
    restart();
    ada.client.say("hi");
    assertThat(world.scripted.run(ada.client, "/muted")).isEqualTo("True");
    assertThat(ada.client.all(Refusal.class))
        .extracting(Refusal::getReason)
        .containsExactly(Reason.MUTED);
    CharacterTable.create(sim.store.db(), ada.client.accountId, "Twin", Map.of());
    assertThat(type("unmute Twin"))
        .startsWith("Unmuted Twin")
        .endsWith("other characters: Fresh Face");
    ada.client.say("again");
    assertThat(world.scripted.run(ada.client, "/muted")).isEqualTo("False");
    assertThat(heard(bob)).containsExactly("again");
    assertThat(ada.client.heard()).containsExactly("You are no longer muted", "again");
  }

  @Test
  void aProxyThatMissesAMuteIsNamedAndCatchesUp() {
    start(PLAIN);
    sim.proxies.forEach(proxy -> proxy.process().cutFromStore = true);
    assertThat(type("mute bot-1 1h")).contains("Muted bot-1", "proxy_1 failed", "proxy_2 failed");
    sim.proxies.forEach(proxy -> proxy.process().cutFromStore = false);
    sim.run(2100);
    assertThat(sayEverywhere(ada, "hi")).hasSize(4);
    sim.store.down = true;
    assertThat(type("unmute bot-1")).startsWith("the database failed");
  }

  @Test
  void aMuteThatIsUnclearMutesNobody() {
    start(PLAIN);
    CharacterTable.create(sim.store.db(), 77, "" + bob.client.oid(), Map.of());
    for (String operands :
        List.of(
            "", "bot-1", "bot-1 10", "bot-1 0s", "bot-1 -5m", "bot-1 3w", "bot-1 5m1h", "10m")) {
      assertThat(type("mute " + operands))
          .as(operands)
          .startsWith("mute needs a player and then a duration");
    }
    assertThat(type("mute nobody 5m")).isEqualTo("no character has the name or OID nobody");
    assertThat(type("mute " + bob.client.oid() + " 5m")).startsWith("that is ambiguous");
    assertThat(world.rows("mutes")).isZero();
    assertThat(type("mute oid:" + bob.client.oid() + " 2D12H")).endsWith("for 2 d 12 h");
    assertThat(type("mute bot-3 999999d")).endsWith("until further notice");
  }

  @Test
  void inspectDescribesACharacterOnlineAndOffline() {
    start(PLAIN);
    ada.ask(request().setBlock(cy.name()));
    bob.ask(request().setBlock(ada.name()));
    type("mute bot-1 1h -- spam");
    world.scripted.moveTo(ada.client, 40, -7);
    world.scripted.run(ada.client, "/level nine");
    String[] shared = {
      "place        x 40.0, z -7.0 in the main world\n",
      "account      number 1\n",
      "muted        for 1 h: spam\n",
      "has blocked  bot-3\n",
      "blocked by   1 character\n",
      "  level = nine"
    };
    assertThat(type("inspect bot-1"))
        .contains(shared)
        .containsPattern("online +for 0:00:\\d\\d, on proxy_\\d");
    world.scripted.logout(ada.client);
    assertThat(type("inspect " + ada.client.oid()))
        .contains(shared)
        .containsPattern("online +no, last seen at about 2027-");
  }

  @Test
  void anotherProxyKnowsHowFastAPlayerHasSpoken() {
    start(PLAIN);
    flood(ada);
    world.settle();
    assertThat(heard(bob)).hasSize(100);
    long floodedMs = sim.time.nowMs();
    String first = ada.client.ticket.getProxyName();
    sim.retire(
        sim.proxies.stream().filter(proxy -> proxy.name().equals(first)).findAny().orElseThrow());
    sim.runUntil(
        () ->
            !ada.client.ticket.getProxyName().equals(first)
                && ada.client.isPlaying()
                && bob.client.isPlaying());
    long earned = (sim.time.nowMs() - floodedMs + 500) / 100 + 1;
    assertThat(earned).isLessThan(30);
    world.settle();
    flood(ada);
    world.settle();
    assertThat((long) heard(bob).size() - 100).isBetween(2L, 2 * (earned + 10));
  }

  private List<String> listedRooms() {
    return bob.ask(request().setListRooms(true)).getRooms().getRoomsList().stream()
        .map(RoomList.Room::getName)
        .toList();
  }

  private void flood(Player speaker) {
    IntStream.range(0, 50)
        .forEach(
            i -> {
              speaker.client.say("spam");
              speaker.send(whisper(bob, "spam"));
            });
  }

  private static Stream<SocialRequest.Builder> asks(Player sender, Player recipient, String key) {
    return Stream.of(
        request().setAddFriend(recipient.name()),
        request().setInvite(recipient.name()),
        request()
            .setOfferTrade(
                TradeOffer.newBuilder()
                    .setKey(sender.name() + key)
                    .setTo(recipient.name())
                    .setGive(Goods.newBuilder().setCoins(1))));
  }

  /** Whispers go to Bob. Returns the refusals. */
  private List<String> sayEverywhere(Player speaker, String text) {
    int before = speaker.client.all(Refusal.class).size();
    speaker.client.send(Chat.newBuilder().setId(7).setText(text).build());
    List<SocialReply> replies =
        Stream.of(request().setRoomSay(text), whisper(bob, text), request().setPartySay(text))
            .map(line -> speaker.reply(speaker.send(line)))
            .toList();
    world.settle();
    return Stream.concat(
            speaker.client.all(Refusal.class).stream()
                .skip(before)
                .map(refusal -> refusal.getReason() + " " + refusal.getText()),
            replies.stream()
                .filter(reply -> !reply.getError().isEmpty())
                .map(reply -> reply.getReason() + " " + reply.getError()))
        .toList();
  }

  private static SocialRequest.Builder whisper(Player to, String text) {
    return request().setWhisper(Whisper.newBuilder().setTo(to.name()).setText(text));
  }

  private static List<String> heard(Player listener) {
    return Stream.concat(listener.client.heard().stream(), listener.heard().stream()).toList();
  }

  /** No social role runs afterwards. */
  private void restart() {
    SimClient[] clients = {ada.client, bob.client, cy.client};
    world.scripted.restart(clients);
    Stream.of(clients).forEach(world.scripted::login);
    openConsole();
  }

  private void openConsole() {
    var proxies = sim.proxies.stream().filter(node -> !node.process().isDead()).toList();
    proxies.forEach(
        node ->
            new AdminCommandHandler(
                    node.name(),
                    node.process(),
                    sim.bus.connect(node.process()),
                    sim.time,
                    List.of(node.role()))
                .open());
    SimProcess console = new SimProcess(sim.time);
    AdminCommandSender sender =
        new AdminCommandSender(
            console,
            sim.bus.connect(console),
            sim.random,
            () -> proxies.stream().map(node -> node.name()).collect(Collectors.toSet()));
    commands =
        new Commands(
            new Operations(sender, () -> CompletableFuture.completedFuture(Reply.of(""))),
            new Moderation(sender, sim.store.connect(console), sim.time));
    sim.run(10);
  }

  private String type(String line) {
    CompletableFuture<Reply> reply = commands.run(line, "the test");
    sim.runUntil(reply::isDone);
    return (reply.join().text() + "\n" + String.join("\n", reply.join().errors())).strip();
  }
}
