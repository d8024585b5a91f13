package multiverse.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import multiverse.protocol.Census;
import multiverse.protocol.CensusRequest;
import multiverse.protocol.Outage;
import multiverse.settings.Settings;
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
    assertThat(census().getEntriesList())
        .extracting(Census.Entry::getOid)
        .containsExactlyInAnyOrder(asker.oid(), abroad.oid());
  }

  @Test
  void aCensusNamesTheWorldManagerThatIsSilent() {
    world.managers.get(1).process().pause();
    assertThat(census().getError()).isEqualTo("no answer from wmgr_2");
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

  private Census census() {
    asker.send(CensusRequest.newBuilder().setId(7).build());
    world.runUntil(() -> !asker.all(Census.class).isEmpty());
    assertThat(asker.last(Census.class).getId()).isEqualTo(7);
    return asker.last(Census.class);
  }
}
