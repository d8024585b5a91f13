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
      Track track = new Track(oid, oid);
      track.add(Step.sent(Motion.standing(Point.ORIGIN, 0, 0), oid / 2, 0));
      tracks.add(track);
    }
    List<Long> near = new ArrayList<>();

    new PositionSnapshot(tracks, 100)
        .around(tracks.get(2), 100)
        .forEach(track -> near.add(track.oid));

    assertThat(near).containsExactly(2L, 3L);
  }

  @Test
  void onlyTheStepOfThatMomentIsRightAndOnlyInRange() {
    Track observer = trackOf(0, standing(0, 0, 0, 0));
    Step replaced = standing(10, 0, 0, 0);
    Step current = standing(20, 0, 0, 50);
    Step later = standing(30, 0, 0, 101);
    Step inTheCorner = standing(80, 80, 0, 0);
    Step elsewhere = standing(10, 0, 1, 0);
    Step leaving = Step.leaving(Motion.standing(Point.ORIGIN, 0, 0), 0, 0, 100, 100);
    List<Track> tracks =
        List.of(
            observer,
            trackOf(1, replaced, current, later),
            trackOf(2, inTheCorner),
            trackOf(3, elsewhere),
            trackOf(4, leaving));

    PositionSnapshot.Surroundings around = new PositionSnapshot(tracks, 100).around(observer, 100);

    assertThat(around.hadInRange(1, current)).isTrue();
    assertThat(around.hadInRange(1, replaced)).isFalse();
    assertThat(around.hadInRange(1, later)).isFalse();
    assertThat(around.hadInRange(2, inTheCorner)).isFalse();
    assertThat(around.hadInRange(3, elsewhere)).isFalse();
    assertThat(around.hadInRange(4, leaving)).isFalse();
    assertThat(around.hadInRange(4, null)).isFalse();
    assertThat(around.hadInRange(5, current)).as("one that came after the snapshot").isFalse();
  }

  private static Step standing(double x, double z, long instance, long fromMs) {
    return Step.sent(Motion.standing(new Point(x, 0, z), 0, fromMs), instance, fromMs);
  }

  private static Track trackOf(int index, Step... steps) {
    Track track = new Track(index, index);
    List.of(steps).forEach(track::add);
    return track;
  }
}
