package multiverse.cluster.territory;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMultiset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.TerritoryRecord;
import org.junit.jupiter.api.Test;

class TerritoryTest {
  /** The territory after a change of its members to those with these numbers. */
  static Territory with(Territory before, int... numbers) {
    return new Territory(
        Territory.withPlacesForAll(
            before.toWire().toBuilder()
                .clearManagers()
                .addAllManagers(Arrays.stream(numbers).mapToObj(n -> "wmgr_" + n + "-a").toList())
                .build()));
  }

  static Territory of(int managers) {
    return with(Territory.NONE, IntStream.rangeClosed(1, managers).toArray());
  }

  private static List<String> described(Territory territory) {
    return territory.managers().stream().map(territory::describe).toList();
  }

  @Test
  void twoMeetAtZeroWhicheverComesFirstAndFourTakeAQuadrantEach() {
    assertThat(described(of(1))).containsExactly("everywhere");
    assertThat(described(with(with(Territory.NONE, 2), 1, 2))).containsExactly("x < 0", "x >= 0");
    assertThat(described(of(4)))
        .containsExactly("x < 0, z < 0", "x >= 0, z < 0", "x < 0, z >= 0", "x >= 0, z >= 0");
  }

  @Test
  void aRecordWithoutAnAssignmentIsDividedLikeANewOne() {
    TerritoryRecord released = of(4).toWire().toBuilder().clearAssignment().build();
    assertThat(described(new Territory(released))).isEqualTo(described(of(4)));
  }

  @Test
  void eachOfAHundredHasTerrainAndInstances() {
    Territory territory = of(100);
    assertThat(described(territory)).doesNotHaveDuplicates().doesNotContain("nothing");
    assertThat(
            LongStream.rangeClosed(1, 10_000)
                .mapToObj(instance -> territory.ownerAt(instance, 0, 0))
                .collect(ImmutableMultiset.toImmutableMultiset())
                .entrySet())
        .hasSize(100)
        .allSatisfy(owned -> assertThat(owned.getCount()).isBetween(60, 140));
  }

  @Test
  void onlyTheTerrainOfOneWhoLeavesChangesHandsAndASuccessorGetsItBack() {
    Territory three = with(of(4), 1, 3, 4);
    assertThat(described(three)).containsExactly("x < 0, z < 0", "x < 0, z >= 0", "x >= 0");
    assertThat(of(4).heirsOf("wmgr_2-a", three)).containsExactly("wmgr_4-a");
    assertThat(described(with(three, 1, 9, 3, 4))).isEqualTo(described(of(4)));
    assertThat(described(with(with(with(three), 4), 1, 2, 3, 4))).isEqualTo(described(of(4)));
  }

  @Test
  void aBorderThroughABlockHasAMarginOnBothSides() {
    TerritoryRecord.Builder record = of(2).toWire().toBuilder();
    record.getAssignmentBuilder().getTerrainBuilder().setBorderXM(96);
    Territory territory = new Territory(record.build());
    BlockKey block = new BlockKey(0, 0, 0);
    assertThat(territory.ownersOf(block)).containsExactly("wmgr_1-a", "wmgr_2-a");
    assertThat(territory.ownersOf(new BlockKey(0, 1, 0))).containsExactly("wmgr_2-a");
    assertThat(territory.ownerOf(block, 96, 5)).isEqualTo("wmgr_2-a");
    assertThat(territory.mayKeep("wmgr_1-a", block, 99, 5)).isTrue();
    assertThat(territory.mayKeep("wmgr_1-a", block, 101, 5)).isFalse();
    assertThat(territory.mayKeep("wmgr_2-a", block, 93, 5)).isTrue();
    assertThat(territory.mayKeep("wmgr_2-a", block, 91, 5)).isFalse();
    assertThat(of(2).ownerOf(block, -3, 5)).as("still filed in the block").isEqualTo("wmgr_2-a");
  }
}
