package multiverse.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import multiverse.messages.Epochs;
import org.junit.jupiter.api.Test;

class StormTest {
  private static final long FIRST_SEED = Long.getLong("firstSeed", 1);
  private static final long SEEDS = Long.getLong("seeds", Boolean.getBoolean("full") ? 1000 : 200);

  @Test
  void everySeedKeepsOneOwnerAndConverges() throws Exception {
    for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
      Storm.run(seed, Epochs::compare);
    }
  }

  @Test
  void aSeedReplaysExactly() throws Exception {
    assertThat(Storm.run(7, Epochs::compare))
        .isEqualTo(Storm.run(7, Epochs::compare))
        .isNotEqualTo(Storm.run(8, Epochs::compare));
  }

  @Test
  void withoutTheEpochCheckSomeSeedFails() {
    assertThatThrownBy(
            () -> {
              for (long seed = 1; seed <= 200; seed++) {
                Storm.run(seed, (offered, highest) -> 1);
              }
            })
        .hasMessageContaining("replay it with")
        .hasMessageContaining("a second owner");
  }
}
