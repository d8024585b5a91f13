package multiverse.simulation.roles.social;

import static multiverse.simulation.harness.SocialWorld.request;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import multiverse.protocol.Availability;
import multiverse.protocol.RoomUpdate;
import multiverse.protocol.SocialEvent;
import multiverse.protocol.Whisper;
import multiverse.roles.social.dispatch.SocialSettings;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SocialWorld;
import multiverse.simulation.harness.SocialWorld.Player;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LobbyTest {
  @TempDir Path folder;
  private SocialWorld world;

  @BeforeEach
  void start() {
    world =
        new SocialWorld(
            folder,
            ScriptedWorld.PATIENT.with(SocialSettings.ROOM_SIZE.key(), "210", "the test"),
            1);
  }

  @AfterEach
  void stop() throws SQLException {
    world.close();
  }

  private static List<RoomUpdate> updates(Player player) {
    return player.client.all(SocialEvent.class).stream()
        .filter(SocialEvent::hasRoom)
        .map(SocialEvent::getRoom)
        .toList();
  }

  @Test
  void aNewcomerGetsTheListOnceInPagesAndThenOnlyWhatChanges() {
    List<Player> players = world.login(211);
    List<Player> crowd = players.subList(0, 209);
    Player newcomer = players.get(209);
    Player outsider = players.get(210);
    outsider.ask(request().setJoinRoom("cellar"));
    crowd.forEach(player -> player.send(request().setJoinRoom("hall")));
    world.settle();

    newcomer.ask(request().setJoinRoom(" Hall "));
    assertThat(newcomer.room()).hasSize(210).containsEntry(newcomer.name(), Availability.HERE);
    assertThat(updates(newcomer)).extracting(RoomUpdate::getMore).containsExactly(true, false);
    assertThat(updates(newcomer).stream().mapToInt(RoomUpdate::getSerializedSize).sum())
        .isLessThanOrEqualTo(42 * 210);
    world.settle();
    assertThat(outsider.refused(request().setJoinRoom("hall"))).contains("full");

    crowd.get(0).send(request().setSetAway(true));
    crowd.get(1).send(request().setLeaveRoom(true));
    crowd.get(2).send(request().setSetAway(false));
    world.settle();
    assertThat(updates(newcomer).subList(2, updates(newcomer).size()))
        .containsExactly(
            RoomUpdate.newBuilder()
                .addEntries(
                    RoomUpdate.Entry.newBuilder()
                        .setOid(crowd.get(0).client.oid())
                        .setAvailability(Availability.AWAY))
                .addRemoved(crowd.get(1).client.oid())
                .build());
    assertThat(crowd.subList(2, 209))
        .allSatisfy(player -> assertThat(player.room()).isEqualTo(newcomer.room()));
    assertThat(crowd.get(1).room()).as("as when it left").containsKey(crowd.get(1).name());
    assertThat(updates(outsider)).hasSize(1);
    assertThat(outsider.ask(request().setListRooms(true)).getRooms().getRoomsList())
        .extracting(room -> room.getName() + " " + room.getPlayers())
        .containsExactly("hall 209", "cellar 1");
  }

  @Test
  void linesReachTheirRoomOrTheirListenerOnceAndInOrderOverALossyBus() {
    List<Player> players = world.login(9);
    Player outsider = players.get(8);
    players.subList(0, 8).forEach(player -> player.ask(request().setJoinRoom("hall")));
    world.sim.bus.lossRate = 0.1;
    world.sim.bus.maxDelayMs = 20;
    List<String> said = IntStream.range(0, 30).mapToObj(number -> "<b>é " + number).toList();
    for (String text : said) {
      players.get(0).send(request().setRoomSay(text));
      world.sim.run(40);
    }
    players.get(1).ask(request().setWhisper(Whisper.newBuilder().setTo("BOT-9 ").setText("psst")));
    world.sim.run(4000);

    assertThat(outsider.heard()).containsExactly("WHISPER psst");
    assertThat(players.subList(0, 8))
        .allSatisfy(
            player -> assertThat(player.heard()).isEqualTo(Lists.transform(said, "ROOM "::concat)));
  }

  @Test
  void badRequestsAreRefusedWithTheirCause() {
    Player player = world.login(1).get(0);
    assertThat(player.refused(request().setRoomSay("hello"))).contains("no room");
    assertThat(player.refused(request().setJoinRoom("a>b"))).contains("1 to 64");
    assertThat(player.refused(request())).contains("empty");
    assertThat(player.refused(request().setWhisper(Whisper.newBuilder().setTo("x").setText("?"))))
        .contains("Nobody named \"x\"");
    assertThat(player.refused(request().setAddFriend("x\0"))).contains("No character");
    assertThat(player.refused(request().setAddFriend(player.name()))).contains("yourself");
    player.ask(request().setJoinRoom("hall"));
    assertThat(player.refused(request().setRoomSay("x".repeat(1001)))).contains("1000");
    IntStream.range(0, 60).forEach(number -> player.send(request().setRoomSay("again")));
    assertThat(player.refused(request().setRoomSay("more"))).contains("10 lines");
  }

  @Test
  void roomsAndFriendsOutlastTheSocialRoles() {
    List<Player> players = world.login(6);
    Player ann = players.get(0);
    Player bob = players.get(1);
    players.forEach(player -> player.ask(request().setJoinRoom("hall")));
    ann.ask(request().setAddFriend(bob.name()));
    world.settle();
    assertThat(ann.friends()).containsExactly("bot-2 ASKED OFFLINE");
    assertThat(bob.friends()).containsExactly("bot-1 ASKING OFFLINE");
    bob.ask(request().setAddFriend(ann.name()));
    bob.ask(request().setSetAway(true));
    world.settle();
    assertThat(ann.friends()).containsExactly("bot-2 MUTUAL AWAY");

    world.replaceSocialRoles();
    players.get(5).client.logout();
    ann.ask(request().setRoomSay("still here"));
    world.sim.run(8000);
    assertThat(players.subList(0, 5))
        .allSatisfy(
            player -> {
              assertThat(player.room()).hasSize(5).containsEntry(bob.name(), Availability.AWAY);
              assertThat(player.heard()).containsExactly("ROOM still here");
            });

    world.scripted.logout(bob.client);
    assertThat(ann.friends()).containsExactly("bot-2 MUTUAL OFFLINE");
    world.scripted.login(bob.client);
    assertThat(ann.friends()).containsExactly("bot-2 MUTUAL HERE");
    assertThat(bob.friends()).containsExactly("bot-1 MUTUAL HERE");
    bob.ask(request().setRemoveFriend(ann.name()));
    world.settle();
    assertThat(ann.friends()).isEmpty();
  }
}
