package multiverse.game.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.DeflaterInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The files are put together here byte by byte, in the layouts that the engines write. */
class HeightMapFileTest {
  @TempDir Path folder;

  /** It uses the whole range, and differs between rows and columns. */
  private static int sample(int column, int row) {
    return (int) (32_767.5 + 32_767 * Math.sin(column / 90.0) * Math.cos(row / 140.0));
  }

  static Stream<Arguments> goodFiles() {
    byte[] gamma = chunk("gAMA", ByteBuffer.allocate(4).putInt(45_455).array());
    return Stream.of(
        Arguments.of("Unity terrain.raw", 513, raw(513, 513, ByteOrder.LITTLE_ENDIAN)),
        Arguments.of("Unreal.r16", 505, raw(505, 505, ByteOrder.LITTLE_ENDIAN)),
        Arguments.of("Godot.R16", 256, raw(256, 256, ByteOrder.LITTLE_ENDIAN)),
        Arguments.of("Unreal.png", 505, png(505, 505, 16, 0)),
        Arguments.of("with gamma.PNG", 33, png(33, 33, 16, 0, gamma)),
        Arguments.of("with a clear grey.png", 33, png(33, 33, 16, 0, chunk("tRNS", new byte[2]))),
        Arguments.of("with alpha.png", 33, png(33, 33, 16, 4)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("goodFiles")
  void everySampleIsReadAsItWasWritten(String name, int side, byte[] bytes) throws IOException {
    HeightMapFile.Samples samples = HeightMapFile.read(Files.write(folder.resolve(name), bytes));

    short[] expected = new short[side * side];
    for (int i = 0; i < expected.length; i++) {
      expected[i] = (short) sample(i % side, i / side);
    }
    assertThat(samples.side).isEqualTo(side);
    assertThat(samples.values).isEqualTo(expected);
  }

  static Stream<Arguments> badFiles() {
    byte[] good = png(65, 65, 16, 0);
    byte[] huge = good.clone();
    ByteBuffer.wrap(huge).putInt(16, 40_000).putInt(20, 40_000);
    byte[] damaged = good.clone();
    Arrays.fill(damaged, 60, 90, (byte) 255);
    return Stream.of(
        Arguments.of("a.png", png(33, 33, 8, 0), "is an 8-bit PNG"),
        Arguments.of("a.png", png(33, 33, 8, 6), "is an 8-bit colour or palette PNG"),
        Arguments.of("a.png", png(33, 33, 16, 2), "is a colour PNG"),
        Arguments.of("a.png", png(65, 33, 16, 0), "has 65 by 33 samples, and must be square"),
        Arguments.of("a.png", png(1, 1, 16, 0), "may have 2 to 8193"),
        Arguments.of("a.png", huge, "has 40000 samples along a side"),
        Arguments.of("a.png", Arrays.copyOf(good, good.length / 2), "cut short or damaged"),
        Arguments.of("a.png", Arrays.copyOf(good, 20), "cut short or damaged"),
        Arguments.of("a.png", damaged, "cut short or damaged"),
        Arguments.of("a.png", new byte[0], "is empty"),
        Arguments.of("a.png", raw(33, 33, ByteOrder.LITTLE_ENDIAN), "is not a PNG file"),
        Arguments.of("a.raw", raw(129, 129, ByteOrder.BIG_ENDIAN), "export it little-endian"),
        Arguments.of("a.raw", new byte[513 * 513], "a square of 8-bit or 32-bit samples"),
        Arguments.of("a.raw", new byte[4 * 64 * 64], "a square of 8-bit or 32-bit samples"),
        Arguments.of("a.raw", raw(65, 33, ByteOrder.LITTLE_ENDIAN), "cut short, or not square"),
        Arguments.of("a.r16", new byte[2 * 33 * 33 - 1], "has 2177 bytes"),
        Arguments.of("a.r16", new byte[0], "is empty"),
        Arguments.of("a.exr", good, "must be a .png, .raw or .r16 file"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("badFiles")
  void aWrongFileIsNamedWithTheCause(String name, byte[] bytes, String cause) throws IOException {
    Path file = Files.write(folder.resolve(name), bytes);

    assertThatThrownBy(() -> HeightMapFile.read(file))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(file.toString(), cause);
  }

  @Test
  void aHugeOrMissingFileIsRefusedUnread() throws IOException {
    Path file = folder.resolve("huge.raw");
    assertThatThrownBy(() -> HeightMapFile.read(file)).hasMessageEndingWith("does not exist");

    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(2L * 65_537 * 65_537);
    }
    assertThatThrownBy(() -> HeightMapFile.read(file)).hasMessageContaining("65537 samples");
  }

  private static byte[] raw(int columns, int rows, ByteOrder order) {
    ByteBuffer bytes = ByteBuffer.allocate(2 * columns * rows).order(order);
    for (int i = 0; i < columns * rows; i++) {
      bytes.putShort((short) sample(i % columns, i / columns));
    }
    return bytes.array();
  }

  private static byte[] png(int columns, int rows, int bits, int colourType, byte[]... extras) {
    int bands = Map.of(0, 1, 2, 3, 4, 2, 6, 4).get(colourType);
    ByteBuffer lines = ByteBuffer.allocate(rows * (1 + columns * bands * bits / 8));
    for (int row = 0; row < rows; row++) {
      lines.put((byte) 0);
      for (int i = 0; i < columns * bands; i++) {
        int value = i % bands == 0 ? sample(i / bands, row) : 65_535;
        lines.put((byte) (value >> 8));
        if (bits == 16) {
          lines.put((byte) value);
        }
      }
    }
    ByteBuffer header = ByteBuffer.allocate(13).putInt(columns).putInt(rows);
    try (InputStream packed = new DeflaterInputStream(new ByteArrayInputStream(lines.array()))) {
      return Bytes.concat(
          HexFormat.of().parseHex("89504e470d0a1a0a"),
          chunk("IHDR", header.put((byte) bits).put((byte) colourType).array()),
          Bytes.concat(extras),
          chunk("IDAT", packed.readAllBytes()),
          chunk("IEND", new byte[0]));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] chunk(String type, byte[] data) {
    byte[] body = Bytes.concat(type.getBytes(StandardCharsets.US_ASCII), data);
    return Bytes.concat(
        Ints.toByteArray(data.length),
        body,
        Ints.toByteArray(Hashing.crc32().hashBytes(body).asInt()));
  }
}
