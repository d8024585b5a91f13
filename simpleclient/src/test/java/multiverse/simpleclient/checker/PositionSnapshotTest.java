package multiverse.simpleclient.checker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import org.junit.jupiter.api.Test;

class PositionSnapshotTest {
  /** Otherwise a check would cost as much as all the copies of a dungeon hold together. */
  @Test
  void botsAtTheSamePlaceOfOtherInstancesAreNotNear() {
    List<Track> tracks = new ArrayList<>();
    for (int oid = 0; oid < 6; oid++) {
      Track track = new Track(oid);
      track.add(Step.sent(Motion.standing(Point.ORIGIN, 0, 0), oid / 2, 0));
      tracks.add(track);
    }
    List<Long> near = new ArrayList<>();

    new PositionSnapshot(tracks, 100).forEachNear(tracks.get(2), 100, track -> near.add(track.oid));

    assertThat(near).containsExactly(2L, 3L);
  }
}
