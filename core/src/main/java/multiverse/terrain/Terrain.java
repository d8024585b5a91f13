package multiverse.terrain;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ShortBuffer;
import java.util.Collection;
import multiverse.geometry.Point;
import multiverse.protocol.MapTile;
import multiverse.protocol.WorldMap;

/**
 * A square height map, centred on the origin. Its rows run along +X, and the first lies furthest
 * towards -Z. Heights between samples are interpolated bilinearly, and beyond the edge the edge's
 * height goes on. Thread-safe.
 */
public final class Terrain {
  public static final int MAX_SAMPLE = 65_535;

  /** Along each side of a tile. */
  public static final int TILE_CELLS = 128;

  private final WorldMap.Terrain description;
  private final short[] samples;
  private final int side;
  private final double cellM;
  private final double halfM;
  private final double baseM;
  private final double metresPerStep;

  /** It keeps the samples, which are unsigned and row after row. Flat ground has none. */
  public Terrain(WorldMap.Terrain description, short[] samples) {
    if (samples.length != (long) description.getSamples() * description.getSamples()) {
      throw new IllegalArgumentException("the samples do not fill the terrain");
    }
    boolean flat = samples.length == 0;
    this.description = description;
    this.samples = flat ? new short[4] : samples;
    side = flat ? 2 : description.getSamples();
    cellM = flat ? 1 : description.getSize() / (side - 1);
    halfM = cellM * (side - 1) / 2;
    baseM = description.getBase();
    metresPerStep = description.getHeight() / MAX_SAMPLE;
  }

  /** Puts a terrain together from all of its tiles. Those without heights are passed over. */
  public static Terrain fromTiles(WorldMap.Terrain description, Collection<MapTile> tiles) {
    int side = description.getSamples();
    short[] samples = new short[side * side];
    for (MapTile tile : tiles) {
      ShortBuffer rows =
          tile.getSamples().asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN).asShortBuffer();
      for (int row = tile.getFirstRow(); rows.hasRemaining(); row++) {
        rows.get(samples, row * side + tile.getFirstColumn(), tile.getColumns());
      }
    }
    return new Terrain(description, samples);
  }

  /** What {@code steep_above} must be for the steepest ground that can be walked on. */
  public static double steepAbove(WorldMap.TerrainOrBuilder terrain, double maxSlopeDegrees) {
    double cellM = terrain.getSize() / (terrain.getSamples() - 1);
    double steps =
        StrictMath.tan(Math.toRadians(maxSlopeDegrees)) * cellM * MAX_SAMPLE / terrain.getHeight();
    return Math.floor(steps * steps);
  }

  public WorldMap.Terrain description() {
    return description;
  }

  /** The tile that starts at that sample, without a digest. */
  public MapTile tile(int firstColumn, int firstRow) {
    int columns = Math.min(TILE_CELLS + 1, side - firstColumn);
    int rows = Math.min(TILE_CELLS + 1, side - firstRow);
    ByteBuffer bytes = ByteBuffer.allocate(2 * columns * rows).order(ByteOrder.LITTLE_ENDIAN);
    ShortBuffer values = bytes.asShortBuffer();
    for (int row = firstRow; row < firstRow + rows; row++) {
      values.put(samples, row * side + firstColumn, columns);
    }
    return MapTile.newBuilder()
        .setFirstColumn(firstColumn)
        .setFirstRow(firstRow)
        .setColumns(columns)
        .setSamples(ByteString.copyFrom(bytes))
        .build();
  }

  /** The x of a column of samples, or the z of a row. */
  public double placeOf(int sample) {
    return sample * cellM - halfM;
  }

  public double heightAt(double x, double z) {
    int column = cellOf(x);
    int row = cellOf(z);
    double alongX = inCells(x) - column;
    double alongZ = inCells(z) - row;
    double near = mix(sample(column - 1, row - 1), sample(column, row - 1), alongX);
    double far = mix(sample(column - 1, row), sample(column, row), alongX);
    return baseM + mix(near, far, alongZ) * metresPerStep;
  }

  /** True if the ground rises above the line between two points. */
  boolean hides(Point a, Point b) {
    CellWalk walk = new CellWalk(this, a, b);
    double enteredM = clearanceM(a, b, 0);
    for (boolean more = true; more; ) {
      double entered = walk.fraction;
      more = walk.leaveSquare(1);
      double left = Math.min(1, walk.fraction);
      double middleM = clearanceM(a, b, (entered + left) / 2);
      double leftM = clearanceM(a, b, left);
      if (lowest(enteredM, middleM, leftM) < 0) {
        return true;
      }
      enteredM = leftM;
    }
    return false;
  }

  /** The samples along each side, which is also the number of the last cell. */
  int side() {
    return side;
  }

  double cellM() {
    return cellM;
  }

  /** A coordinate in units of cells: see {@link CellWalk}. */
  double inCells(double metres) {
    return (metres + halfM) / cellM + 1;
  }

  int cellOf(double metres) {
    return (int) Math.max(0, Math.min(side, inCells(metres)));
  }

  boolean isSteep(int column, int row) {
    int nearLeft = sample(column - 1, row - 1);
    int nearRight = sample(column, row - 1);
    int farLeft = sample(column - 1, row);
    int farRight = sample(column, row);
    double alongX = Math.max(Math.abs(nearRight - nearLeft), Math.abs(farRight - farLeft));
    double alongZ = Math.max(Math.abs(farLeft - nearLeft), Math.abs(farRight - nearRight));
    return alongX * alongX + alongZ * alongZ > description.getSteepAbove();
  }

  private int sample(int column, int row) {
    int last = side - 1;
    return Short.toUnsignedInt(
        samples[Math.max(0, Math.min(last, row)) * side + Math.max(0, Math.min(last, column))]);
  }

  private double clearanceM(Point a, Point b, double fraction) {
    return mix(a.y(), b.y(), fraction)
        - heightAt(mix(a.x(), b.x(), fraction), mix(a.z(), b.z(), fraction));
  }

  /** Within a cell the clearance is a parabola, which these three values of it fix. */
  private static double lowest(double first, double middle, double last) {
    double bend = 2 * (first + last) - 4 * middle;
    double slope = last - first - bend;
    return bend > 0 && slope < 0 && -slope < 2 * bend
        ? first - slope * slope / (4 * bend)
        : Math.min(first, last);
  }

  private static double mix(double from, double to, double fraction) {
    return from + (to - from) * fraction;
  }
}
