package multiverse.simulation.roles.social;

import static multiverse.simulation.harness.SocialWorld.request;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import multiverse.protocol.Invitation;
import multiverse.roles.social.dispatch.SocialSettings;
import multiverse.settings.Settings;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SocialWorld;
import multiverse.simulation.harness.SocialWorld.Player;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartyTest {
  @TempDir Path folder;
  private SocialWorld world;
  private List<Player> players;
  private Player ann;
  private Player bob;
  private Player cat;
  private Player dan;

  @BeforeEach
  void start() {
    Settings settings =
        ScriptedWorld.PATIENT
            .with(SocialSettings.PARTY_SIZE.key(), "3", "the test")
            .with(SocialSettings.INVITATION_LIFETIME_MS.key(), "10", "the test");
    world = new SocialWorld(folder, settings, 1);
    players = world.login(4);
    ann = players.get(0);
    bob = players.get(1);
    cat = players.get(2);
    dan = players.get(3);
  }

  @AfterEach
  void stop() throws SQLException {
    world.close();
  }

  private void assertRoster(Player... members) {
    world.settle();
    List<String> names = Stream.of(members).map(Player::name).toList();
    for (Player player : players) {
      if (player.client.isPlaying()) {
        assertThat(player.roster()).isEqualTo(names.contains(player.name()) ? names : List.of());
      }
    }
  }

  @Test
  void onlyTheLeaderInvitesKicksAndPromotesAndAllSeeOneRoster() {
    world.formParty(List.of(ann, bob, cat));
    assertRoster(ann, bob, cat);
    assertThat(ann.refused(request().setInvite(dan.name()))).contains("full");
    assertThat(bob.refused(request().setInvite(dan.name()))).contains("leader");
    assertThat(bob.refused(request().setKick(cat.name()))).contains("leader");
    assertThat(bob.refused(request().setPromote(bob.name()))).contains("leader");
    assertThat(dan.refused(request().setKick(bob.name()))).contains("No other member");
    assertThat(dan.refused(request().setInvite(bob.name()))).contains("in a party already");
    assertThat(dan.refused(request().setAcceptInvitation(ann.name()))).contains("No invitation");

    ann.ask(request().setPromote("BOT-3"));
    assertRoster(cat, ann, bob);
    cat.ask(request().setKick(ann.name()));
    bob.ask(request().setPartySay("at last"));
    assertRoster(cat, bob);
    assertThat(cat.heard()).containsExactly("PARTY at last");
    assertThat(ann.heard()).isEmpty();
    assertThat(ann.refused(request().setPartySay("hey"))).contains("no party");
    cat.ask(request().setLeaveParty(true));
    assertRoster();
  }

  @Test
  void invitationsAreDeclinedExpireAndGoWithTheirSender() {
    List.of(bob, cat).forEach(guest -> ann.ask(request().setInvite(guest.name())));
    bob.ask(request().setDeclineInvitation(ann.name()));
    assertThat(bob.refused(request().setAcceptInvitation(ann.name()))).contains("No invitation");
    world.sim.run(9000);
    assertThat(cat.party().getInvitationsList())
        .extracting(Invitation::getSenderName)
        .containsExactly(ann.name());
    world.sim.run(2500);
    assertThat(cat.party().getInvitationsList()).isEmpty();
    assertThat(cat.refused(request().setAcceptInvitation(ann.name()))).contains("No invitation");

    ann.ask(request().setInvite(cat.name()));
    world.formParty(List.of(dan, ann));
    assertThat(cat.refused(request().setAcceptInvitation(ann.name()))).contains("No invitation");
  }

  @Test
  void ofTwoWhoAcceptTheLastPlaceAtOnceOneGetsIt() {
    world.formParty(List.of(ann, bob));
    List.of(cat, dan).forEach(guest -> ann.ask(request().setInvite(guest.name())));
    int cats = cat.send(request().setAcceptInvitation(ann.name()));
    int dans = dan.send(request().setAcceptInvitation(ann.name()));
    assertThat(List.of(cat.reply(cats).getError(), dan.reply(dans).getError()))
        .containsExactlyInAnyOrder("", "The party is full, with 3 members");
    assertRoster(ann, bob, cat.reply(cats).getError().isEmpty() ? cat : dan);
  }

  @Test
  void aPartyOutlastsRestartsAndResumesButNotAbsence() {
    world.formParty(List.of(ann, bob, cat));
    world.replaceSocialRoles();
    bob.client.dropLink();
    world.sim.run(45_000);
    assertRoster(ann, bob, cat);

    ann.client.logout();
    assertRoster(bob, cat);
    bob.client.resumes = false;
    bob.client.dropLink();
    world.sim.run(25_000);
    assertRoster(bob, cat);
    world.sim.run(20_000);
    assertRoster();
    assertThat(world.rows("party_members")).isZero();
  }
}
