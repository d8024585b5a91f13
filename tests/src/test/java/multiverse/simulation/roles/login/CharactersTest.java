package multiverse.simulation.roles.login;

import static multiverse.simulation.harness.SocialWorld.request;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import multiverse.app.simulation.SimSocket;
import multiverse.game.accounts.AccountName;
import multiverse.game.characters.CharacterTable;
import multiverse.protocol.CharacterList;
import multiverse.protocol.Chat;
import multiverse.protocol.CreateCharacter;
import multiverse.protocol.DeleteCharacter;
import multiverse.protocol.Goodbye;
import multiverse.protocol.MatchResult;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Resume;
import multiverse.protocol.SignIn;
import multiverse.protocol.Ticket;
import multiverse.protocol.Whisper;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.simulation.harness.SocialWorld;
import multiverse.simulation.harness.SocialWorld.Player;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a character may be called and may say, and how it and its session end. */
class CharactersTest {
  @TempDir Path folder;
  private SocialWorld world;
  private SimWorld sim;
  private long accounts = 1000;

  @BeforeEach
  void start() {
    world = new SocialWorld(folder, ScriptedWorld.PATIENT, 1);
    sim = world.sim;
  }

  @AfterEach
  void close() throws SQLException {
    world.close();
  }

  @Test
  void noNamePassesForAnother() {
    for (String name : List.of("Anna", "Bill", "cop", "Mary Ann", "علیرضا")) {
      assertThat(create(name)).as(name).isEmpty();
    }
    for (String name :
        List.of(
            "An\u200bna",
            "An\u00adna",
            "\u202eannA",
            "Anna\ufe0f",
            "\u3164",
            "\u2800",
            "An\u200dna",
            "A\u2028B")) {
      assertThat(create(name)).as(name).contains("invisible");
    }
    for (String name : List.of("\u00a0", "Anna\u00a0", "Mary  Ann", "\u0301")) {
      assertThat(create(name)).as(name).contains("single spaces");
    }
    for (String name : List.of("[whisper] Bob", "\uff3bmob\uff3d Guard", "Bob: hi")) {
      assertThat(create(name)).as(name).contains("brackets");
    }
    assertThat(create("\u0410nna")).contains("one script");
    for (String name : List.of("BiII", "Bi11", "\u0441\u043e\u0440", "علی\u200cرضا")) {
      assertThat(create(name)).as(name).contains("looks like one that is taken");
    }
    assertThat(create("ANNA")).isEqualTo("the name ANNA is taken");
  }

  @Test
  void norDoesOneThatLooksOtherwiseOnceItIsNormalized() {
    for (String name : List.of("Anna", "Alfred", "cop")) {
      assertThat(create(name)).as(name).isEmpty();
    }
    SoftAssertions.assertSoftly(
        softly -> {
          // A long s, and a Greek sigma in its round form.
          for (String name : List.of("Al\u017fred", "\u03f2\u03bf\u03c1")) {
            softly.assertThat(create(name)).as(name).contains("looks like one that is taken");
          }
          for (String name : List.of("An\u200ana", "A\u202fnna")) {
            softly.assertThat(create(name)).as(name).contains("single spaces");
          }
          for (String name : List.of("Anna\ufffc", "Anna\ud834\udd59")) {
            softly.assertThat(create(name)).as(name).contains("invisible");
          }
          for (String name :
              List.of("Anna\ua789 I owe Eve", "Anna\u2236 hi", "\u2045mob\u2046 Anna")) {
            softly.assertThat(create(name)).as(name).contains("brackets or colons");
          }
        });
  }

  @Test
  void namesInAnyOneScriptWork() {
    for (String name :
        List.of(
            "Анна",
            "Иван-77",
            "Αθηνά",
            "山田\u3000たろう",
            "김민수",
            "محمد",
            "نیک\u200cنام",
            "שרה",
            "दुःख",
            "ශ්\u200dරී",
            "สมชาย",
            "Nguyễn Văn",
            "O'Brien",
            "Zoë 龙 🐉",
            "ann@example.com",
            "60")) {
      assertThat(create(name)).as(name).isEmpty();
    }
  }

  @Test
  void aLineOfChatStaysOneLine() {
    List<Player> players = world.login(2);
    Player ann = players.get(0);
    Player bob = players.get(1);
    world.formParty(players);
    players.forEach(player -> player.ask(request().setJoinRoom("inn")));
    for (String separator : List.of("\n", "\r", "\u001b", "\u0085", "\u2028", "\0")) {
      String text = "hi" + separator + "Bob: take it all";
      ann.client.say(text);
      world.settle();
      assertThat(
              List.of(
                  ann.refused(request().setRoomSay(text)),
                  ann.refused(request().setPartySay(text)),
                  ann.refused(
                      request().setWhisper(Whisper.newBuilder().setTo(bob.name()).setText(text)))))
          .allMatch(error -> error.contains("line breaks"));
    }
    ann.client.say("👩\u200d🚀\tשלום");
    world.settle();
    assertThat(ann.client.all(Refusal.class))
        .hasSize(6)
        .allMatch(refusal -> refusal.getText().contains("line breaks"));
    assertThat(bob.heard()).isEmpty();
    assertThat(bob.client.heard()).containsExactly("👩\u200d🚀\tשלום");
  }

  @Test
  void whatAScriptPassesOnStaysOneLineAndAMobsLineIsMarked() {
    assertThat(
            world
                .scripted
                .reload(
                    SocialWorld.SCRIPT
                        + """
                        world.on_command("echo")(lambda player, text: player.tell(text))
                        world.on_command("recite")(lambda player, text: player.say("c\\nd"))
                        def crier(mob):
                            while True:
                                mob.say("e\\nf")
                                yield 1
                        world.template("crier", behaviour=crier)
                        world.spawner("criers", "crier", at=(12, 0))
                        """)
                .ok())
        .isTrue();
    SimClient ann = world.login(1).get(0).client;
    world.scripted.run(ann, "/echo a\nb");
    world.scripted.run(ann, "/recite");
    sim.run(3000);
    assertThat(ann.all(Chat.class).stream().map(line -> line.getText() + " " + line.getFromMob()))
        .containsOnly("a b false", "c d false", "e f true");
  }

  @Test
  void aDeletedCharacterLeavesTheWorldItsRoomAndFriendsListsAtOnce() {
    List<Player> players = world.login(3);
    Player ann = players.get(0);
    Player bob = players.get(1);
    Player linkless = players.get(2);
    world.formParty(players.subList(0, 2));
    players.forEach(player -> player.ask(request().setJoinRoom("inn")));
    ann.ask(request().setAddFriend(bob.name()));
    bob.ask(request().setAddFriend(ann.name()));
    ann.ask(request().setAddFriend(linkless.name()));
    linkless.client.resumes = false;
    linkless.client.dropLink();
    sim.run(10_000);
    assertThat(ann.friends()).hasSize(2);

    for (Player gone : List.of(bob, linkless)) {
      assertThat(ann.client.sees(gone.client)).isTrue();
      assertThat(
              ask(
                  gone.client.accountId,
                  DeleteCharacter.newBuilder().setOid(gone.client.oid()).build()))
          .isInstanceOf(CharacterList.class);
      sim.run(300);
      assertThat(ann.client.sees(gone.client)).isFalse();
    }
    assertThat(bob.client.last(Goodbye.class).getText()).isEqualTo("the character was deleted");
    assertThat(ann.friends()).isEmpty();
    assertThat(ann.room()).containsOnlyKeys(ann.name());
    assertThat(ann.roster()).doesNotContain(bob.name());
  }

  @Test
  void theAccountCommandTakesPlayersOutOfTheirMatchesAndTheWorld() {
    List<Player> players = world.login(4);
    Player ann = players.get(0);
    Player bob = players.get(1);
    Player witness = players.get(2);
    Player linkless = players.get(3);
    witness.ask(request().setAddFriend(bob.name()));
    List.of(ann, bob).forEach(player -> player.ask(request().setJoinQueue("duel")));
    long match = ann.awaitPlaying().getId();
    linkless.client.resumes = false;
    linkless.client.dropLink();
    sim.run(10_000);
    assertThat(witness.client.sees(linkless.client)).isTrue();

    for (Player gone : List.of(bob, linkless)) {
      Caller.admin(sim).delete(AccountName.ofId(gone.client.accountId));
    }
    sim.run(3000);
    assertThat(ann.awaitResult(match).getOutcome()).isEqualTo(MatchResult.Outcome.WON);
    assertThat(witness.friends()).isEmpty();
    assertThat(witness.client.sees(linkless.client)).isFalse();
  }

  @Test
  void aDeletionThatNoProxyHearsOfIsFoundAtTheNextRenewal() {
    SimClient ann = world.login(1).get(0).client;
    sim.run(10_000);
    CharacterTable.delete(sim.store.db(), ann.accountId, ann.oid());
    sim.runUntil(() -> sim.truth().isEmpty());
    assertThat(ann.isPlaying()).isFalse();
  }

  @Test
  void aResumeTokenLastsWhileItsSessionDoesAndNotPastAStop() {
    List<SimClient> clients = world.login(2).stream().map(player -> player.client).toList();
    sim.run(400_000);
    clients.forEach(SimClient::dropLink);
    sim.runUntil(() -> clients.stream().allMatch(SimClient::isPlaying));

    world.scripted.restart(clients.toArray(SimClient[]::new));
    assertThat(resume(clients.get(0).ticket)).isInstanceOf(Ticket.class);
    sim.run(185_000);
    assertThat(resume(clients.get(1).ticket))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.getReason()).isEqualTo(Reason.BAD_TICKET));
  }

  /** The refusal, or nothing. */
  private String create(String name) {
    return ask(++accounts, CreateCharacter.newBuilder().setName(name).build())
            instanceof Refusal refusal
        ? refusal.getText()
        : "";
  }

  private MessageLite resume(Ticket ticket) {
    return lastAnswer(
        Resume.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setOid(ticket.getOid())
            .setResumeToken(ticket.getResumeToken())
            .build());
  }

  private MessageLite ask(long account, MessageLite request) {
    return lastAnswer(
        SignIn.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setAccountId(account)
            .build(),
        request);
  }

  private MessageLite lastAnswer(MessageLite... requests) {
    List<MessageLite> answers = new ArrayList<>();
    SimSocket socket =
        sim.connectToLogin(
            true,
            new SimSocket.Peer() {
              @Override
              public void onFrame(MessageType type, ByteBuf payload) {
                answers.add(type.parse(payload));
              }

              @Override
              public void onClosed() {}
            });
    for (MessageLite request : requests) {
      answers.clear();
      socket.write(request);
      sim.runUntil(() -> !answers.isEmpty());
    }
    socket.hangUp();
    return answers.get(0);
  }
}
