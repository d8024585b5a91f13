package multiverse.roles.social.match;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import multiverse.game.matches.QueueTable.Booking;
import org.junit.jupiter.api.Test;

class TeamPackerTest {
  /** Parties of these sizes, oldest first, with tickets from 0. */
  private static TeamPacker queue(int teamSize, int teams, int... sizes) {
    return new TeamPacker(
        IntStream.range(0, sizes.length)
            .mapToObj(i -> new Booking(i, "", 0, Collections.nCopies(sizes[i], 0L), List.of()))
            .toList(),
        teamSize,
        teams);
  }

  private static List<Long> next(TeamPacker lineups) {
    return lineups.next().stream().map(Booking::ticket).toList();
  }

  @Test
  void thoseWhoWaitedLongestPlayFirst() {
    TeamPacker lineups = queue(1, 2, 1, 1, 1, 1, 1);
    assertThat(next(lineups)).containsExactly(0L, 1L);
    assertThat(next(lineups)).containsExactly(2L, 3L);
    assertThat(next(lineups)).isEmpty();
  }

  @Test
  void aChoiceThatLeavesTheOtherTeamShortIsTakenBack() {
    assertThat(next(queue(4, 2, 1, 1, 2, 3, 3))).containsExactly(0L, 3L, 1L, 4L);
  }

  @Test
  void aPartyThatFitsNowhereHoldsNobodyUp() {
    assertThat(next(queue(4, 1, 3, 2, 2))).containsExactly(1L, 2L);
  }

  @Test
  void aLongQueueThatCanFillNoTeamGivesNothing() {
    int[] evenSizes = IntStream.range(0, 4000).map(i -> 2 + 2 * (i % 4)).toArray();
    assertThat(next(queue(99, 2, evenSizes))).isEmpty();
  }
}
