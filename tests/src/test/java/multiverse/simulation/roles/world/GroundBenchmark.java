package multiverse.simulation.roles.world;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.awt.image.DataBufferUShort;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.imageio.ImageIO;
import multiverse.game.definition.WorldDefinition;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.FootprintChange;
import multiverse.protocol.WorldMap;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.terrain.Ground;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Prints the figures of docs/terrain.md. It runs only when it is named with -Dtest. */
class GroundBenchmark {
  private static final int SIDE = 4097;
  private static final int ROUNDS = 3;

  private static final String TOWN =
      """
      count = %d
      side = int(count ** 0.5) + 1
      for i in xrange(count):
          at = ((i %% side - side / 2) * 20, (i // side - side / 2) * 20)
          world.object('house', at=at, size=(10, 8), facing=i %% 90)
      """;

  @TempDir Path folder;

  @Test
  void footprints() {
    for (int count : new int[] {10_000, 100_000}) {
      WorldDefinition town = load(count + " footprints", TOWN.formatted(count));
      query(town.ground(), 10 * Math.sqrt(count));
      WorldMap.Outline house = town.spawners().get(0).template().footprint().outline();
      for (int changes : new int[] {10, 10_000}) {
        List<FootprintChange> spawned =
            Collections.nCopies(changes, FootprintChange.newBuilder().setCurrent(house).build());
        time("a change among " + changes, 100, random -> town.ground().with(spawned).isEmpty());
      }
    }
  }

  @Test
  void terrain() throws IOException {
    BufferedImage image = new BufferedImage(SIDE, SIDE, BufferedImage.TYPE_USHORT_GRAY);
    short[] samples = ((DataBufferUShort) image.getRaster().getDataBuffer()).getData();
    for (int i = 0; i < samples.length; i++) {
      int x = i % SIDE;
      int z = i / SIDE;
      double hills = Math.sin(x / 70.0) * Math.cos(z / 90.0) + 0.4 * Math.sin((x + 2 * z) / 53.0);
      samples[i] = (short) (int) (32_000 + 22_000 * hills);
    }
    ImageIO.write(image, "png", folder.resolve("large.png").toFile());
    ByteBuffer raw = ByteBuffer.allocate(2 * samples.length).order(ByteOrder.LITTLE_ENDIAN);
    raw.asShortBuffer().put(samples);
    Files.write(folder.resolve("large.r16"), raw.array());

    load("raw", "world.terrain('large.r16', size=4096, height=130)");
    query(load("PNG", "world.terrain('large.png', size=4096, height=130)").ground(), 2000);
  }

  private WorldDefinition load(String what, String script) {
    ScriptedWorld.write(folder, ScriptedWorld.SPAWN + script);
    long bestNs = Long.MAX_VALUE;
    WorldDefinition world = null;
    for (int round = 0; round < ROUNDS; round++) {
      long startNs = System.nanoTime();
      world = ScriptedWorld.load(folder).current().main().definition();
      bestNs = Math.min(bestNs, System.nanoTime() - startNs);
    }
    assertThat(world.map().getSerializedSize()).isLessThan(900_000);
    System.out.printf(
        "%s: loads in %d ms, with %d tiles%n",
        what, bestNs / 1_000_000, world.map().getTilesCount());
    return world;
  }

  private static void query(Ground ground, double halfM) {
    Function<SplittableRandom, Point> anywhere =
        random -> new Point(random.nextDouble(-halfM, halfM), 0, random.nextDouble(-halfM, halfM));
    time("open ground", 20_000, random -> ground.isOpen(anywhere.apply(random)));
    time(
        "a move's look ahead",
        20_000,
        random ->
            ground
                .contactMs(
                    Motion.of(
                        anywhere.apply(random), Point.ORIGIN.ahead(random.nextDouble(7), 7), 0, 0))
                .isPresent());
    time(
        "sight over 100 m",
        20_000,
        random -> {
          Point from = anywhere.apply(random);
          return ground.hasLineOfSight(from, from.ahead(random.nextDouble(7), 100));
        });
    time(
        "a way of 100 m",
        500,
        random -> {
          Point from = anywhere.apply(random);
          return !ground.plan(from, from.ahead(random.nextDouble(7), 100)).isEmpty();
        });
  }

  /**
   * Each round asks the same, so the first shows what it costs to come near a footprint at first.
   */
  private static void time(String what, int count, Predicate<SplittableRandom> query) {
    for (int round = 0; round < ROUNDS; round++) {
      SplittableRandom random = new SplittableRandom(1);
      int trues = 0;
      long slowestNs = 0;
      long startNs = System.nanoTime();
      for (int i = 0; i < count; i++) {
        long beganNs = System.nanoTime();
        trues += query.test(random) ? 1 : 0;
        slowestNs = Math.max(slowestNs, System.nanoTime() - beganNs);
      }
      if (round == 0 || round == ROUNDS - 1) {
        System.out.printf(
            "  %s, round %d: %.1f us each, %.1f ms at most, %d%% true%n",
            what,
            round + 1,
            (System.nanoTime() - startNs) / 1e3 / count,
            slowestNs / 1e6,
            100 * trues / count);
      }
    }
  }
}
