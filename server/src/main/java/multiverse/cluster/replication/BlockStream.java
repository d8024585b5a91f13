package multiverse.cluster.replication;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.SnapshotChunk;
import org.jspecify.annotations.Nullable;

/** What one world manager has said of one block. */
final class BlockStream {
  final BlockKey block;
  final String manager;

  /** The entities whose newest state came from this stream. */
  final LongSet oids = new LongOpenHashSet(0);

  long number;
  long requestAtMs;
  private @Nullable LongSet snapshot;
  private long snapshotNumber;
  private int nextChunk;

  BlockStream(BlockKey block, String manager) {
    this.block = block;
    this.manager = manager;
  }

  /** Returns a snapshot's OIDs if this chunk ends it and none was lost. */
  @Nullable LongSet collect(SnapshotChunk chunk) {
    if (chunk.getIndex() == 0) {
      snapshot = new LongOpenHashSet();
      snapshotNumber = chunk.getNumber();
    } else if (chunk.getIndex() != nextChunk || chunk.getNumber() != snapshotNumber) {
      snapshot = null;
    }
    nextChunk = chunk.getIndex() + 1;
    LongSet listed = snapshot;
    if (listed == null) {
      return null;
    }
    chunk.getEntitiesList().forEach(entity -> listed.add(entity.getOid()));
    if (!chunk.getLast()) {
      return null;
    }
    snapshot = null;
    return listed;
  }
}
