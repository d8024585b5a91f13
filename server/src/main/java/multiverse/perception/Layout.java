package multiverse.perception;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import multiverse.messages.BlockKey;
import org.jspecify.annotations.Nullable;

/**
 * One round's picture of the scene, in flat arrays sorted by tile, row and cell. The changes since
 * a given round are encoded in the same order, so those of a run of cells are one run of bytes.
 */
final class Layout {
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
  private final Tracks tracks = new Tracks();
  private @Nullable Sighting[] sightings = new Sighting[0];
  private @Nullable Tile[] tileOf = new Tile[0];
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

  private final List<Tile> occupied = new ArrayList<>();

  // What decides whether the picture still serves.
  private long stirredRound;
  private long pictureSinceRound;
  private long tilesVersion;
  private double stillUntilMs = Double.NEGATIVE_INFINITY;

  /** Takes in a new entity, or an entity's new trajectory, for the next round. */
  void place(Sighting sighting, boolean leapt) {
    int handle = sighting.handle;
    makeRoom(handle + 1);
    handleEnd = Math.max(handleEnd, handle + 1);
    sightings[handle] = sighting;
    changedRoundOf[handle] = sighting.changedRound;
    tracks.end(handle);
    stir(tileOf[handle], round + 1);
    if (leapt) {
      tileOf[handle] = null;
    }
  }

  void remove(int handle) {
    stir(tileOf[handle], round + 1);
    sightings[handle] = null;
    tileOf[handle] = null;
    while (handleEnd > 0 && sightings[handleEnd - 1] == null) {
      handleEnd--;
    }
  }

  Sighting sightingAt(int index) {
    return Objects.requireNonNull(sightings[handles[index]]);
  }

  /** True if this round has the entity in a watched block, and that near to the place. */
  boolean isWithin(int handle, double reachM, double x, double z) {
    double dx = xOf[handle] - x;
    double dz = zOf[handle] - z;
    return tileOf[handle] != null && dx * dx + dz * dz <= reachM * reachM;
  }

  void rebuild(Tiles tiles, long nowMs, long changesSinceRound) {
    round++;
    sinceRound = changesSinceRound;
    boolean showsNoChange = stirredRound <= Math.min(sinceRound, pictureSinceRound);
    if (!showsNoChange || nowMs >= stillUntilMs || tiles.version != tilesVersion) {
      pictureRound = round;
      pictureSinceRound = sinceRound;
      tilesVersion = tiles.version;
      locate(tiles, nowMs);
      encode(sort());
    }
  }

  private void stir(@Nullable Tile tile, long shownInRound) {
    stirredRound = shownInRound;
    if (tile != null) {
      tile.stirredRound = shownInRound;
    }
  }

  private void locate(Tiles tiles, long nowMs) {
    occupied.clear();
    double longestStepSquared = 0;
    stillUntilMs = Double.POSITIVE_INFINITY;
    for (int handle = 0; handle < handleEnd; handle++) {
      Sighting sighting = sightings[handle];
      if (sighting == null) {
        continue;
      }
      if (tracks.hasEnded(handle, nowMs)) {
        tracks.follow(handle, sighting.trajectory, nowMs);
      }
      stillUntilMs = Math.min(stillUntilMs, tracks.stillUntilMs(handle));
      double x = tracks.xAt(handle, nowMs);
      double z = tracks.zAt(handle, nowMs);
      double dx = x - xOf[handle];
      double dz = z - zOf[handle];
      double stepSquared = dx * dx + dz * dz;
      xOf[handle] = x;
      zOf[handle] = z;
      Tile tile = tileOf[handle];
      if (stepSquared > 0) {
        stir(tile, round);
      }
      if (tile == null || tile.dropped || stepSquared > LEAP_M * LEAP_M) {
        leaptRoundOf[handle] = round;
      } else if (stepSquared > longestStepSquared) {
        longestStepSquared = stepSquared;
      }
      int cell = tile == null || tile.dropped ? -1 : tile.cellAt(x, z);
      if (cell < 0) {
        tile = tiles.get(BlockKey.at(sighting.instance, x, z));
        cell = tile == null ? -1 : tile.cellAt(x, z);
        tile = cell < 0 ? null : tile;
        tileOf[handle] = tile;
        if (tile != null) {
          stir(tile, round);
        }
      }
      if (tile != null) {
        cellOf[handle] = cell;
        count(tile, cell);
      }
    }
    driftM += Math.sqrt(longestStepSquared);
  }

  private void count(Tile tile, int cell) {
    if (tile.occupiedRound != round) {
      tile.occupiedRound = round;
      Arrays.fill(tile.cellStart, 0);
      occupied.add(tile);
    }
    tile.cellStart[cell]++;
  }

  /** A counting sort. Returns the number of indexes. */
  private int sort() {
    int count = 0;
    for (Tile tile : occupied) {
      for (int cell = 0; cell < tile.cellStart.length; cell++) {
        count += tile.cellStart[cell];
        tile.cellStart[cell] = count;
      }
    }
    // Each entry is now its cell's end; filling backwards leaves it at the start.
    for (int handle = 0; handle < handleEnd; handle++) {
      Tile tile = tileOf[handle];
      if (tile != null) {
        handles[--tile.cellStart[cellOf[handle]]] = handle;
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
        sightingAt(i).writeChange(changes, sinceRound);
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
      tracks.resize(capacity);
      sightings = Arrays.copyOf(sightings, capacity);
      tileOf = Arrays.copyOf(tileOf, capacity);
      cellOf = Arrays.copyOf(cellOf, capacity);
      xOf = Arrays.copyOf(xOf, capacity);
      zOf = Arrays.copyOf(zOf, capacity);
      changedRoundOf = Arrays.copyOf(changedRoundOf, capacity);
      leaptRoundOf = Arrays.copyOf(leaptRoundOf, capacity);
    }
  }
}
