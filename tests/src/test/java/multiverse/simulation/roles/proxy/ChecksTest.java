package multiverse.simulation.roles.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import multiverse.game.definition.Spawner;
import multiverse.geometry.Point;
import multiverse.protocol.Census;
import multiverse.protocol.CensusRequest;
import multiverse.protocol.Outage;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the server offers to clients that check their views. */
class ChecksTest {
  private final SimWorld world = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS).start(1, 2);
  private final SimClient asker = world.clientAt(-20, 0);

  @AfterEach
  void close() throws Exception {
    world.close();
  }

  @Test
  void aCensusListsThoseNearOnBothSidesOfABorder() {
    SimClient abroad = world.clientAt(85, 0);
    world.clientAt(95, 0);
    assertThat(census(world, asker).getEntriesList())
        .extracting(Census.Entry::getOid)
        .containsExactlyInAnyOrder(asker.oid(), abroad.oid());
  }

  @Test
  void aCensusListsOnceEachMobWhoseHandOffIsUnderWayOrHeldUp() throws Exception {
    int mobs = 40;
    Spawner wolves = SimWorld.wanderers("Wolf", mobs, Point.ORIGIN, 20, 5, 1);
    try (SimWorld wild =
        new SimWorld(1, SimWorld.definition(List.of(wolves)), Settings.DEFAULTS).start(1, 2)) {
      SimClient counter = wild.clientAt(0, 0);
      // A census misses a mob whose whole hand-off fits between the two world managers' answers.
      // These delays rule that out, and the bots allow for it by asking twice.
      wild.bus.minDelayMs = 50;
      wild.bus.maxDelayMs = 100;
      wild.run(5000);
      for (int i = 0; i < 50; i++) {
        assertThat(census(wild, counter).getEntriesList()).hasSize(mobs + 1);
      }

      wild.mobRoles.get(0).process().pause();
      wild.run(3000);
      assertThat(wild.truth()).as("those with an owner").hasSizeLessThan(mobs + 1);
      assertThat(census(wild, counter).getEntriesList()).hasSize(mobs + 1);
    }
  }

  @Test
  void linesKeepTheirOrderWhenTheSpeakerChangesBlocksWithinATick() {
    SimClient speaker = world.clientAt(250, 10);
    SimClient listener = world.clientAt(270, 10);
    for (int i = 0; i < 10; i++) {
      listener.received.clear();
      // This puts the listener's block first among those with news.
      listener.say("mine");
      world.run(5);
      speaker.say("one");
      speaker.teleport(275, 10);
      speaker.say("two");
      world.run(1000);
      assertThat(listener.heard()).containsSubsequence("one", "two");
      speaker.teleport(250, 10);
      world.run(1013);
    }
  }

  @Test
  void aCensusNamesTheWorldManagerThatIsSilent() {
    world.managers.get(1).process().pause();
    assertThat(census(world, asker).getError()).isEqualTo("no answer from wmgr_2");
  }

  @Test
  void clientsHearOfAnOutageFromItsStartToItsEnd() {
    long killedMs = world.time.nowMs();
    world.managers.get(1).process().kill();
    world.run(30_000);
    assertThat(asker.all(Outage.class))
        .allSatisfy(outage -> assertThat(outage.getFromMs()).isBetween(killedMs - 1000, killedMs));
    assertThat(asker.last(Outage.class).getText()).isEqualTo("wmgr_2 is gone");
    assertThat(asker.last(Outage.class).getUntilMs()).isLessThan(killedMs + 10_000);
  }

  @Test
  void joiningAndDrainingAreNoOutage() {
    world.addManager();
    world.run(5000);
    world.retire(world.managers.get(0));
    world.run(10_000);
    assertThat(world.managers.get(0).process().isDead()).isTrue();
    assertThat(asker.all(Outage.class)).isEmpty();
  }

  private static Census census(SimWorld world, SimClient asker) {
    asker.received.clear();
    asker.send(CensusRequest.newBuilder().setId(7).build());
    world.runUntil(() -> !asker.all(Census.class).isEmpty());
    assertThat(asker.last(Census.class).getId()).isEqualTo(7);
    return asker.last(Census.class);
  }
}
