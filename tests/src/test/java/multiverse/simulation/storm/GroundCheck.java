package multiverse.simulation.storm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import multiverse.cluster.messages.Census;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.FootprintChange;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;

/** Has players jump and swing a gate, and checks that all agree on the ground in the end. */
final class GroundCheck {
  private static final long JUMP_MS = 400;

  /** Clients are told of every change within this range. */
  private static final double RANGE_M = 256;

  private final SimWorld world;

  GroundCheck(SimWorld world) {
    this.world = world;
  }

  void play(SimClient client) {
    if (world.random.nextBoolean()) {
      client.command("/swing");
    } else if (client.motion().yMm() == 0 && client.motion().vyMmPerS() == 0) {
      climb(client, 3000);
      world.time.after(
          JUMP_MS,
          () -> {
            if (client.isPlaying() && client.motion().yMm() < 5000) {
              climb(client, 0);
            }
          });
    }
  }

  void checkEnd(List<SimClient> playing) {
    Map<Long, Census.Entry> truth = world.truth();
    for (SimClient client : playing) {
      String survey = client.ask("/survey").getText();
      assertThat(survey)
          .as("the gate, and what %s's world manager sees through it", client.name)
          .isIn("open, clear", "shut, hidden");

      Set<Long> changed = new HashSet<>();
      Set<Long> changedNearby = new HashSet<>();
      truth.forEach(
          (oid, entry) -> {
            String template = entry.getAppearance().getTemplate();
            if (template.equals("imp") || (template.equals("gate") && survey.startsWith("open"))) {
              changed.add(oid);
              Point at = Motion.fromWire(entry.getMotion()).position();
              if (at.groundDistanceTo(client.position()) < RANGE_M) {
                changedNearby.add(oid);
              }
            }
          });
      assertThat(client.footprintChanges())
          .extracting(FootprintChange::getOid)
          .as("changed footprints that %s knows of", client.name)
          .containsAll(changedNearby)
          .isSubsetOf(changed);
    }
    assertThat(truth.values())
        .filteredOn(entry -> !entry.getAudience().getRestricted())
        .as("those who cannot fly")
        .allMatch(entry -> entry.getMotion().getYMm() == 0, "are on the ground");
  }

  private void climb(SimClient client, int mmPerS) {
    client.move(client.motion().restartedAt(world.time.nowMs()).withVertical(0, mmPerS));
  }
}
