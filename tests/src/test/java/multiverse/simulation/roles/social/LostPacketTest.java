package multiverse.simulation.roles.social;

import static multiverse.simulation.harness.SocialWorld.request;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import multiverse.cluster.messages.SocialItem;
import multiverse.cluster.messages.SocialPacket;
import multiverse.protocol.Reason;
import multiverse.protocol.SocialReply;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SocialWorld;
import multiverse.simulation.harness.SocialWorld.Player;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In a quiet world, no other traffic keeps the streams to the social roles ticking. */
class LostPacketTest {
  @TempDir Path folder;
  private final List<SocialPacket> packets = new ArrayList<>();
  private SocialWorld world;
  private Player ann;
  private Player bob;

  @BeforeEach
  void start() {
    world = new SocialWorld(folder, ScriptedWorld.PATIENT, 1);
    List<Player> players = world.login(2);
    ann = players.get(0);
    bob = players.get(1);
    world.sim.run(5000);
  }

  @AfterEach
  void stop() throws SQLException {
    world.close();
  }

  @Test
  void aLostRequestIsSentAgain() {
    assertAnsweredOnceAfterLosing(SocialItem::hasRequest);
  }

  @Test
  void aLostReplyIsSentAgain() {
    assertAnsweredOnceAfterLosing(SocialItem::hasReply);
  }

  @Test
  void aRequestThatArrivesButIsNeverAnsweredTimesOut() {
    lose(SocialItem::hasReply);
    int id = invite();
    world.sim.run(19_000);
    assertThat(ann.client.all(SocialReply.class)).isEmpty();
    assertThat(ann.reply(id).getReason()).isEqualTo(Reason.UNAVAILABLE);
  }

  private void assertAnsweredOnceAfterLosing(Predicate<SocialItem> lost) {
    lose(lost);
    invite();
    world.sim.run(2000);
    assertThat(ann.client.all(SocialReply.class)).isEmpty();

    lose(item -> false);
    world.sim.run(1000);
    assertThat(ann.client.all(SocialReply.class))
        .extracting(SocialReply::getError)
        .containsExactly("");

    packets.clear();
    world.sim.run(2000);
    assertThat(packets).as("once all is acknowledged").isEmpty();
  }

  private int invite() {
    return ann.send(request().setInvite(bob.name()));
  }

  private void lose(Predicate<SocialItem> lost) {
    world.sim.bus.tap =
        (topic, message) -> {
          world.sim.bus.down = false;
          if (message instanceof SocialPacket packet) {
            packets.add(packet);
            world.sim.bus.down = packet.getItemsList().stream().anyMatch(lost);
          }
        };
  }
}
