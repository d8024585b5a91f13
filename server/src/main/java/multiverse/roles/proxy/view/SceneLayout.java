package multiverse.roles.proxy.view;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import multiverse.cluster.messages.BlockKey;
import org.jspecify.annotations.Nullable;

/**
 * One round's picture of the scene, in flat arrays sorted by block, row and cell. The changes since
 * a given round are encoded in the same order, so those of a run of cells are one run of bytes.
 */
final class SceneLayout {
  /** An entity that moves further than this between two rounds has leapt. */
  private static final double LEAP_M = 8;

  long round;
  long sinceRound;

  /** The round in which the picture was taken. A scene that stands still needs no new one. */
  long pictureRound;

  /** The sum over all rounds of the longest step of an entity that did not leap. */
  double driftM;

  // By index, which is the sorted order.
  int[] handles = new int[0];
  double[] xs = new double[0];
  double[] zs = new double[0];

  /** For each index, where its change starts in {@link #changes}, and how many leapt before it. */
  int[] changeStart = new int[1];

  int[] leaptBefore = new int[1];
  final ByteBuf changes = Unpooled.buffer();

  // By handle. A round reads only these of an entity that has not changed.
  private final CurrentLegs legs = new CurrentLegs();
  private @Nullable ReplicatedEntity[] entities = new ReplicatedEntity[0];
  private @Nullable WatchedBlock[] blockOf = new WatchedBlock[0];
  private int[] cellOf = new int[0];
  private double[] xOf = new double[0];
  private double[] zOf = new double[0];
  private long[] changedRoundOf = new long[0];

  /**
   * The last round in which it was new or had leapt, so that no viewer can be assumed to see it.
   */
  private long[] leaptRoundOf = new long[0];

  /** No handle from here on is in the layout. */
  private int handleEnd;

  private final List<WatchedBlock> occupied = new ArrayList<>();

  // What decides whether the picture still serves.
  private long stirredRound;
  private long pictureSinceRound;
  private long blocksVersion;
  private double stillUntilMs = Double.NEGATIVE_INFINITY;

  /** Takes in a new entity, or an entity's new trajectory, for the next round. */
  void place(ReplicatedEntity entity, boolean leapt) {
    int handle = entity.handle;
    makeRoom(handle + 1);
    handleEnd = Math.max(handleEnd, handle + 1);
    entities[handle] = entity;
    changedRoundOf[handle] = entity.changedRound;
    legs.end(handle);
    stir(blockOf[handle], round + 1);
    if (leapt) {
      blockOf[handle] = null;
    }
  }

  void remove(int handle) {
    stir(blockOf[handle], round + 1);
    entities[handle] = null;
    blockOf[handle] = null;
    while (handleEnd > 0 && entities[handleEnd - 1] == null) {
      handleEnd--;
    }
  }

  ReplicatedEntity entityAt(int index) {
    return Objects.requireNonNull(entities[handles[index]]);
  }

  /** True if this round has the entity in a watched block, and that near to the place. */
  boolean isWithin(int handle, double reachM, double x, double z) {
    double dx = xOf[handle] - x;
    double dz = zOf[handle] - z;
    return blockOf[handle] != null && dx * dx + dz * dz <= reachM * reachM;
  }

  void rebuild(WatchedBlocks blocks, long nowMs, long changesSinceRound) {
    round++;
    sinceRound = changesSinceRound;
    boolean showsNoChange = stirredRound <= Math.min(sinceRound, pictureSinceRound);
    if (!showsNoChange || nowMs >= stillUntilMs || blocks.version != blocksVersion) {
      pictureRound = round;
      pictureSinceRound = sinceRound;
      blocksVersion = blocks.version;
      locate(blocks, nowMs);
      encode(sort());
    }
  }

  private void stir(@Nullable WatchedBlock block, long shownInRound) {
    stirredRound = shownInRound;
    if (block != null) {
      block.stirredRound = shownInRound;
    }
  }

  private void locate(WatchedBlocks blocks, long nowMs) {
    occupied.clear();
    double longestStepSquared = 0;
    stillUntilMs = Double.POSITIVE_INFINITY;
    for (int handle = 0; handle < handleEnd; handle++) {
      ReplicatedEntity entity = entities[handle];
      if (entity == null) {
        continue;
      }
      if (legs.hasEnded(handle, nowMs)) {
        legs.follow(handle, entity.trajectory, nowMs);
      }
      stillUntilMs = Math.min(stillUntilMs, legs.stillUntilMs(handle));
      double x = legs.xAt(handle, nowMs);
      double z = legs.zAt(handle, nowMs);
      double dx = x - xOf[handle];
      double dz = z - zOf[handle];
      double stepSquared = dx * dx + dz * dz;
      xOf[handle] = x;
      zOf[handle] = z;
      WatchedBlock block = blockOf[handle];
      if (stepSquared > 0) {
        stir(block, round);
      }
      if (block == null || block.dropped || stepSquared > LEAP_M * LEAP_M) {
        leaptRoundOf[handle] = round;
      } else if (stepSquared > longestStepSquared) {
        longestStepSquared = stepSquared;
      }
      int cell = block == null || block.dropped ? -1 : block.cellAt(x, z);
      if (cell < 0) {
        block = blocks.get(BlockKey.at(entity.instance, x, z));
        cell = block == null ? -1 : block.cellAt(x, z);
        block = cell < 0 ? null : block;
        blockOf[handle] = block;
        if (block != null) {
          stir(block, round);
        }
      }
      if (block != null) {
        cellOf[handle] = cell;
        count(block, cell);
      }
    }
    driftM += Math.sqrt(longestStepSquared);
  }

  private void count(WatchedBlock block, int cell) {
    if (block.occupiedRound != round) {
      block.occupiedRound = round;
      Arrays.fill(block.cellStart, 0);
      occupied.add(block);
    }
    block.cellStart[cell]++;
  }

  /** A counting sort. Returns the number of indexes. */
  private int sort() {
    int count = 0;
    for (WatchedBlock block : occupied) {
      for (int cell = 0; cell < block.cellStart.length; cell++) {
        count += block.cellStart[cell];
        block.cellStart[cell] = count;
      }
    }
    // Each entry is now its cell's end; filling backwards leaves it at the start.
    for (int handle = 0; handle < handleEnd; handle++) {
      WatchedBlock block = blockOf[handle];
      if (block != null) {
        handles[--block.cellStart[cellOf[handle]]] = handle;
      }
    }
    return count;
  }

  private void encode(int count) {
    changes.clear();
    for (int i = 0; i < count; i++) {
      int handle = handles[i];
      xs[i] = xOf[handle];
      zs[i] = zOf[handle];
      if (changedRoundOf[handle] > sinceRound) {
        entityAt(i).writeChange(changes, sinceRound);
      }
      changeStart[i + 1] = changes.writerIndex();
      leaptBefore[i + 1] = leaptBefore[i] + (leaptRoundOf[handle] > sinceRound ? 1 : 0);
    }
  }

  private void makeRoom(int count) {
    if (count > handles.length) {
      int capacity = count + count / 2;
      handles = new int[capacity];
      xs = new double[capacity];
      zs = new double[capacity];
      changeStart = new int[capacity + 1];
      leaptBefore = new int[capacity + 1];
      legs.resize(capacity);
      entities = Arrays.copyOf(entities, capacity);
      blockOf = Arrays.copyOf(blockOf, capacity);
      cellOf = Arrays.copyOf(cellOf, capacity);
      xOf = Arrays.copyOf(xOf, capacity);
      zOf = Arrays.copyOf(zOf, capacity);
      changedRoundOf = Arrays.copyOf(changedRoundOf, capacity);
      leaptRoundOf = Arrays.copyOf(leaptRoundOf, capacity);
    }
  }
}
