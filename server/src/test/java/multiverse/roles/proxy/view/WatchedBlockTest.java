package multiverse.roles.proxy.view;

import static org.assertj.core.api.Assertions.assertThat;

import multiverse.cluster.messages.BlockKey;
import org.junit.jupiter.api.Test;

class WatchedBlockTest {
  @Test
  void aPlaceJustShortOfAnAxisIsInItsBlocksLastCell() {
    double justShortM = -7e-15;
    WatchedBlock block = new WatchedBlock(BlockKey.at(0, justShortM, justShortM));

    assertThat(block.cellAt(justShortM, justShortM)).isEqualTo(63);
    assertThat(block.cellAt(0, justShortM)).isEqualTo(-1);
  }
}
