package multiverse.simulation.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleBinaryOperator;

/** Writes height maps for tests. */
public final class HeightMaps {
  private HeightMaps() {}

  /**
   * Writes a map with cells of 2 m and a sample for each millimetre of height, and returns the line
   * of a script that loads it.
   */
  public static String write(Path folder, int sizeM, DoubleBinaryOperator heightM) {
    int side = sizeM / 2 + 1;
    ByteBuffer bytes = ByteBuffer.allocate(2 * side * side).order(ByteOrder.LITTLE_ENDIAN);
    for (int z = -sizeM / 2; z <= sizeM / 2; z += 2) {
      for (int x = -sizeM / 2; x <= sizeM / 2; x += 2) {
        bytes.putShort((short) Math.round(1000 * heightM.applyAsDouble(x, z)));
      }
    }
    try {
      Files.write(folder.resolve("ground.r16"), bytes.array());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "world.terrain('ground.r16', size=%d, height=65.535)\n".formatted(sizeM);
  }
}
