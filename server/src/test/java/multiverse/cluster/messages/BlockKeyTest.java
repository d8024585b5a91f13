package multiverse.cluster.messages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import org.junit.jupiter.api.Test;

class BlockKeyTest {
  @Test
  void aBlockHoldsAWalkerUntilItsLastTimeAndNoLonger() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 1000; i++) {
      Point start = new Point(random.nextDouble(-900, 900), 0, random.nextDouble(-900, 900));
      Point velocity = new Point(random.nextInt(-2, 3), 0, random.nextDouble(-9, 9));
      Motion walk = Motion.of(start, velocity, 0, 1_800_000_000_000L);
      BlockKey block = BlockKey.at(0, start.x(), start.z());

      long lastMs = block.lastHeldMs(walk);

      assertThat(block.holds(0, walk.xAt(lastMs - 1), walk.zAt(lastMs - 1))).isTrue();
      assertThat(block.holds(0, walk.xAt(lastMs + 2), walk.zAt(lastMs + 2))).isFalse();
    }
  }

  @Test
  void oneWhoStandsIsHeldForEver() {
    Motion standing = Motion.standing(new Point(260, 0, 0), 0, 5);

    assertThat(new BlockKey(0, 0, 0).lastHeldMs(standing)).isEqualTo(Long.MAX_VALUE);
  }
}
