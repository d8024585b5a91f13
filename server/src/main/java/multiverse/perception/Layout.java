package multiverse.perception;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import multiverse.geometry.Motion;
import multiverse.messages.BlockKey;
import multiverse.wire.PerceptionRecords;

/**
 * One round's picture of the scene, in flat arrays sorted by tile, row and cell. The changes since
 * a given round are encoded in the same order, so those of a run of cells are one run of bytes.
 */
final class Layout {
  /** An entity that moves further than this between two rounds has leapt. */
  private static final double LEAP_M = 8;

  long round;
  long sinceRound;

  /** The sum over all rounds of the longest step of an entity that did not leap. */
  double driftM;

  Sighting[] sightings = new Sighting[0];
  int[] handles = new int[0];
  double[] xs = new double[0];
  double[] zs = new double[0];

  /** For each index, where its change starts in {@link #changes}, and how many leapt before it. */
  int[] changeStart = new int[1];

  int[] leaptBefore = new int[1];
  final ByteBuf changes = Unpooled.buffer();

  private final List<Tile> occupied = new ArrayList<>();

  void rebuild(Collection<Sighting> all, Tiles tiles, long nowMs, long changesSinceRound) {
    round++;
    sinceRound = changesSinceRound;
    makeRoom(all.size());
    locate(all, tiles, nowMs);
    int count = 0;
    for (Tile tile : occupied) {
      for (int cell = 0; cell < tile.cellStart.length; cell++) {
        count += tile.cellStart[cell];
        tile.cellStart[cell] = count;
      }
    }
    // Each entry is now its cell's end; filling backwards leaves it at the start.
    for (Sighting sighting : all) {
      if (sighting.tile != null) {
        sightings[--sighting.tile.cellStart[sighting.cell]] = sighting;
      }
    }
    encode(count);
  }

  private void locate(Collection<Sighting> all, Tiles tiles, long nowMs) {
    occupied.clear();
    double longestStepSquared = 0;
    for (Sighting sighting : all) {
      Motion leg = sighting.trajectory.legAt(nowMs);
      double x = leg.xAt(nowMs);
      double z = leg.zAt(nowMs);
      double stepSquared =
          (x - sighting.x) * (x - sighting.x) + (z - sighting.z) * (z - sighting.z);
      Tile tile = sighting.tile;
      if (tile == null || tile.dropped || stepSquared > LEAP_M * LEAP_M) {
        sighting.leaptRound = round;
      } else if (stepSquared > longestStepSquared) {
        longestStepSquared = stepSquared;
      }
      sighting.x = x;
      sighting.z = z;
      int cell = tile == null || tile.dropped ? -1 : tile.cellAt(x, z);
      if (cell < 0) {
        tile = tiles.get(BlockKey.at(sighting.instance, x, z));
        cell = tile == null ? -1 : tile.cellAt(x, z);
        tile = cell < 0 ? null : tile;
        sighting.tile = tile;
      }
      if (tile != null) {
        if (tile.occupiedRound != round) {
          tile.occupiedRound = round;
          Arrays.fill(tile.cellStart, 0);
          occupied.add(tile);
        }
        sighting.cell = cell;
        tile.cellStart[cell]++;
      }
    }
    driftM += Math.sqrt(longestStepSquared);
  }

  private void encode(int count) {
    changes.clear();
    for (int i = 0; i < count; i++) {
      Sighting sighting = sightings[i];
      handles[i] = sighting.handle;
      xs[i] = sighting.x;
      zs[i] = sighting.z;
      if (sighting.changedRound > sinceRound) {
        encodeChange(sighting);
      }
      changeStart[i + 1] = changes.writerIndex();
      leaptBefore[i + 1] = leaptBefore[i] + (sighting.leaptRound > sinceRound ? 1 : 0);
    }
  }

  private void encodeChange(Sighting sighting) {
    if (sighting.previousChangedRound > sinceRound) {
      // Viewers never had the previous trajectory, so a step from it would mean nothing to them.
      PerceptionRecords.writeTrajectory(changes, sighting.handle, sighting.trajectory);
    } else if (sighting.change != null) {
      changes.writeBytes(sighting.change);
    } else {
      int start = changes.writerIndex();
      PerceptionRecords.writeChange(
          changes, sighting.handle, sighting.previous, sighting.trajectory);
      sighting.change = ByteBufUtil.getBytes(changes, start, changes.writerIndex() - start);
    }
  }

  private void makeRoom(int count) {
    if (count > handles.length) {
      int capacity = count + count / 2;
      sightings = new Sighting[capacity];
      handles = new int[capacity];
      xs = new double[capacity];
      zs = new double[capacity];
      changeStart = new int[capacity + 1];
      leaptBefore = new int[capacity + 1];
    }
  }
}
