package multiverse.game.definition;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.primitives.Shorts;
import java.awt.image.ColorModel;
import java.awt.image.DataBufferUShort;
import java.awt.image.Raster;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Locale;
import javax.imageio.IIOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.FileImageInputStream;
import javax.imageio.stream.ImageInputStream;

/** Reads the height maps that game engines export: 16-bit greyscale PNG, and 16-bit raw. */
public final class HeightMapFile {
  /** Such a map takes 134 MB in each process that runs the world's script. */
  public static final int MAX_SIDE = 8193;

  /** A map with few different heights may look smooth in either order of bytes. */
  private static final int MIN_HEIGHTS_TO_JUDGE = 257;

  private static final int SMOOTHER_IF_SWAPPED = 8;

  /** The values are unsigned, and row after row as in the file. */
  public static final class Samples {
    public final int side;
    final short[] values;

    private Samples(int side, short[] values) {
      this.side = side;
      this.values = values;
    }

    /** Reverses each row, for an engine whose X runs the other way. */
    public void mirrorX() {
      for (int row = 0; row < side; row++) {
        Shorts.reverse(values, row * side, (row + 1) * side);
      }
    }
  }

  private final Path file;

  private HeightMapFile(Path file) {
    this.file = file;
  }

  /** Throws IllegalArgumentException, with the file and what is wrong with it. */
  public static Samples read(Path file) {
    HeightMapFile reader = new HeightMapFile(file);
    if (!Files.isRegularFile(file)) {
      throw reader.fault(Files.isDirectory(file) ? "is a folder" : "does not exist");
    }
    try {
      if (Files.size(file) == 0) {
        throw reader.fault("is empty");
      }
      return switch (MoreFiles.getFileExtension(file).toLowerCase(Locale.ROOT)) {
        case "png" -> reader.readPng();
        case "raw", "r16" -> reader.readRaw();
        default -> throw reader.fault("must be a .png, .raw or .r16 file");
      };
    } catch (IOException e) {
      throw reader.fault("cannot be read: " + e);
    }
  }

  private Samples readPng() throws IOException {
    ImageReader reader = ImageIO.getImageReadersByFormatName("png").next();
    try (ImageInputStream input = new FileImageInputStream(file.toFile())) {
      if (!reader.getOriginatingProvider().canDecodeInput(input)) {
        throw fault("is not a PNG file, whatever its name");
      }
      reader.setInput(input, true, true);
      int side = reader.getWidth(0);
      ColorModel colours = reader.getRawImageType(0).getColorModel();
      if (colours.getComponentSize(0) != Short.SIZE || colours.getNumColorComponents() != 1) {
        throw fault(
            "is %s PNG, and must be a 16-bit greyscale one"
                .formatted(
                    colours.getComponentSize(0) == Short.SIZE
                        ? "a colour"
                        : colours.getNumColorComponents() == 1
                            ? "an 8-bit"
                            : "an 8-bit colour or palette"));
      }
      if (reader.getHeight(0) != side) {
        throw fault(
            "has %d by %d samples, and must be square".formatted(side, reader.getHeight(0)));
      }
      requireSide(side);
      return new Samples(side, greysOf(reader.read(0).getRaster()));
    } catch (IIOException | EOFException e) {
      throw fault("is cut short or damaged: " + Throwables.getRootCause(e));
    } finally {
      reader.dispose();
    }
  }

  private static short[] greysOf(Raster image) {
    short[] values = ((DataBufferUShort) image.getDataBuffer()).getData();
    int bands = image.getNumBands();
    if (bands == 1) {
      return values;
    }
    short[] greys = new short[values.length / bands];
    for (int i = 0; i < greys.length; i++) {
      greys[i] = values[i * bands];
    }
    return greys;
  }

  private Samples readRaw() throws IOException {
    long bytes = Files.size(file);
    long side = Math.round(Math.sqrt(bytes / 2.0));
    if (2 * side * side != bytes) {
      long bytesSide = Math.round(Math.sqrt((double) bytes));
      throw fault(
          bytesSide * bytesSide == bytes
              ? "has %d bytes, like a square of 8-bit or 32-bit samples: export it square, with 16 bits"
                  .formatted(bytes)
              : "has %d bytes, which is no square of 16-bit samples: it is cut short, or not square"
                  .formatted(bytes));
    }
    requireSide(side);
    short[] values = new short[(int) (side * side)];
    try (ImageInputStream input = new FileImageInputStream(file.toFile())) {
      input.setByteOrder(ByteOrder.LITTLE_ENDIAN);
      input.readFully(values, 0, values.length);
    }
    if (looksSwapped(values)) {
      throw fault("has the high byte of each sample first: export it little-endian (Windows)");
    }
    return new Samples((int) side, values);
  }

  /** Read in the wrong order, the finest detail becomes the coarsest, and the ground is noise. */
  private static boolean looksSwapped(short[] values) {
    BitSet heights = new BitSet();
    long roughness = 0;
    long swappedRoughness = 0;
    for (int i = 1; i < values.length; i++) {
      char last = (char) values[i - 1];
      char next = (char) values[i];
      heights.set(next);
      roughness += Math.abs(next - last);
      swappedRoughness += Math.abs(Character.reverseBytes(next) - Character.reverseBytes(last));
    }
    return heights.cardinality() >= MIN_HEIGHTS_TO_JUDGE
        && roughness > SMOOTHER_IF_SWAPPED * swappedRoughness;
  }

  private void requireSide(long side) {
    if (side < 2 || side > MAX_SIDE) {
      throw fault("has %d samples along a side, and may have 2 to %d".formatted(side, MAX_SIDE));
    }
  }

  private IllegalArgumentException fault(String problem) {
    return new IllegalArgumentException("the height map " + file + " " + problem);
  }
}
