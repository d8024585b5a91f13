package multiverse.terrain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.Stream;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.FootprintChange;
import multiverse.protocol.MapTile;
import multiverse.protocol.WorldMap;
import org.junit.jupiter.api.Test;

class GroundTest {
  private static final int SIDE = 201;

  /** Cells of 1 m, from -100 to 100, with a sample for each millimetre. */
  private static Terrain terrain(DoubleBinaryOperator heightM) {
    WorldMap.Terrain.Builder description =
        WorldMap.Terrain.newBuilder().setSamples(SIDE).setSize(SIDE - 1).setHeight(65.535);
    short[] samples = new short[SIDE * SIDE];
    for (int i = 0; i < samples.length; i++) {
      samples[i] = (short) Math.round(1000 * heightM.applyAsDouble(i % SIDE - 100, i / SIDE - 100));
    }
    return new Terrain(
        description.setSteepAbove(Terrain.steepAbove(description, 45)).build(), samples);
  }

  private static Terrain rugged(long seed) {
    double phase = new SplittableRandom(seed).nextDouble(7);
    return terrain(
        (x, z) ->
            20
                + 7 * Math.sin(x / 9 + phase) * Math.cos(z / 11)
                + 4 * Math.sin((x + z) / 7 - phase));
  }

  @Test
  void heightsAreInterpolatedAndGoOnBeyondTheEdge() {
    Terrain terrain = terrain((x, z) -> 30 + x / 10 + z / 20);

    assertThat(terrain.heightAt(10.5, -20.25)).isCloseTo(30.0375, within(1e-6));
    assertThat(terrain.heightAt(5000, 0)).isCloseTo(40, within(1e-6));
    assertThat(terrain.heightAt(-900_000, -900_000)).isCloseTo(15, within(1e-6));
  }

  @Test
  void itsTilesMakeUpTheSameTerrain() {
    Terrain terrain = rugged(1);
    List<MapTile> tiles =
        List.of(
            terrain.tile(128, 128), terrain.tile(0, 0), terrain.tile(128, 0), terrain.tile(0, 128));
    Terrain copy = Terrain.fromTiles(terrain.description(), tiles);

    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 1000; i++) {
      Point at = anywhere(random);
      assertThat(copy.heightAt(at.x(), at.z())).isEqualTo(terrain.heightAt(at.x(), at.z()));
    }
  }

  @Test
  void sightAndContactAgreeWithAWalkInSmallSteps() {
    SplittableRandom random = new SplittableRandom(2);
    Terrain terrain = rugged(2);
    Ground ground = Ground.of(terrain, List.of());
    int hidden = 0;
    int stopped = 0;
    for (int i = 0; i < 300; i++) {
      Point a = ground.toTrue(anywhere(random));
      Point b = ground.toTrue(a.withY(0).ahead(random.nextDouble(7), random.nextDouble(60)));
      double lowestM = Double.POSITIVE_INFINITY;
      double firstSteep = Double.POSITIVE_INFINITY;
      for (double share = 0; share <= 1; share += 1.0 / 4096) {
        Point at = along(a, b, share);
        lowestM = Math.min(lowestM, at.y() + Ground.EYE_HEIGHT_M - ground.heightAt(at));
        firstSteep = Math.min(firstSteep, isSteep(terrain, at) ? share : firstSteep);
      }
      if (Math.abs(lowestM) > 0.02) {
        assertThat(ground.hasLineOfSight(a, b)).as("%s to %s", a, b).isEqualTo(lowestM > 0);
        hidden += lowestM < 0 ? 1 : 0;
      }
      double contact = ground.contact(a, b).orElse(Double.POSITIVE_INFINITY);
      if (firstSteep > 0) {
        assertThat(contact).as("%s to %s", a, b).isLessThanOrEqualTo(firstSteep);
      }
      if (contact <= 1) {
        assertThat(isSteep(terrain, along(a, b, contact + 1e-9))).isTrue();
        stopped++;
      }
    }
    assertThat(hidden).isBetween(50, 250);
    assertThat(stopped).isBetween(50, 250);
  }

  @Test
  void waysKeepOffSteepGroundAndFootprints() {
    SplittableRandom random = new SplittableRandom(3);
    Terrain terrain = rugged(3);
    List<WorldMap.Outline> houses =
        Stream.generate(() -> anywhere(random))
            .limit(40)
            .map(at -> box(at.x(), at.z(), 8, 5, 3))
            .toList();
    Ground ground = Ground.of(terrain, houses);
    int detours = 0;
    for (int i = 0; i < 60; i++) {
      Point from = ground.nearestOpen(anywhere(random));
      Point to = ground.nearestOpen(anywhere(random));
      List<Point> way = ground.plan(from, to);
      for (int leg = 1; leg < way.size(); leg++) {
        for (double share = 0; share <= 1; share += 1.0 / 512) {
          assertThat(isSteep(terrain, along(way.get(leg - 1), way.get(leg), share))).isFalse();
        }
        assertThat(ground.footprints().isOpen(way.get(leg - 1), way.get(leg))).isTrue();
      }
      if (way.size() > 2) {
        assertThat(way).startsWith(from).endsWith(to);
        detours++;
      }
    }
    assertThat(detours).isGreaterThan(45);
  }

  @Test
  void aPlateauIsReachedByItsRampOrNotAtAll() {
    DoubleBinaryOperator plateau = (x, z) -> Math.hypot(x, z) < 20 ? 10 : 0;
    Ground withRamp =
        Ground.of(
            terrain(
                (x, z) ->
                    x > 15 && Math.abs(z) < 3
                        ? Math.max(0, Math.min(10, (60 - x) / 4))
                        : plateau.applyAsDouble(x, z)),
            List.of());

    assertThat(withRamp.plan(at(-50, 0), at(0, 0))).anyMatch(point -> point.x() > 50);
    assertThat(Ground.of(terrain(plateau), List.of()).plan(at(-50, 0), at(0, 0))).isEmpty();
  }

  @Test
  void aCliffAtTheEdgeGoesOnBeyondIt() {
    Ground ground = Ground.of(terrain((x, z) -> x > 0 ? 30 : 0), List.of());
    Motion motion = Motion.of(at(-10, 50_000), new Point(0.01, 0, 10), 0, 0);

    assertThat(ground.contactMs(motion).orElseThrow()).isCloseTo(1_000_000, within(1L));
    assertThat(ground.forFlying().contactMs(motion)).isEmpty();
  }

  @Test
  void aFootprintHidesWhatIsBelowItsTopButNotItself() {
    Ground ground =
        Ground.of(
            terrain((x, z) -> 10),
            List.of(box(-5, 0, 10, 0.1, 3), box(5, 0, 10, 0.1, 3), box(30, 0, 10, 1, 1.2)));

    assertThat(ground.hasLineOfSight(at(3, -5), at(3, 5))).isFalse();
    assertThat(ground.hasLineOfSight(at(0, -5), at(0, 5))).as("where two walls meet").isFalse();
    assertThat(ground.hasLineOfSight(at(3, -0.031), at(3, 5))).as("against it").isFalse();
    assertThat(ground.hasLineOfSight(at(3, -0.031), at(3, -5))).as("back to it").isTrue();
    assertThat(ground.hasLineOfSight(at(3, -5), at(5, 0))).as("the wall itself").isTrue();
    assertThat(ground.hasLineOfSight(at(30, -5), at(30, 5))).as("over a low one").isTrue();
    assertThat(ground.hasLineOfSight(new Point(3, 14, -5), at(3, 5))).as("from above").isTrue();
  }

  @Test
  void aChangeOpensADoorInAWallAndLeavesTheMapAsItWas() {
    WorldMap.Outline door = box(0, 0, 2, 1, 3);
    Ground shut = Ground.of(null, List.of(box(-51, 0, 100, 1, 3), door, box(51, 0, 100, 1, 3)));
    FootprintChange.Builder change = FootprintChange.newBuilder().setDeclared(door);
    Ground open = shut.with(List.of(change.setCurrent(door).setPassable(true).build()));
    Ground moved =
        shut.with(List.of(change.setCurrent(box(0, 200, 2, 1, 3)).setPassable(false).build()));

    for (int round = 0; round < 2; round++) {
      assertThat(shut.contact(at(0, -5), at(0, 5))).isPresent();
      assertThat(shut.plan(at(9, -5), at(9, 5))).anyMatch(point -> point.x() > 100);
      assertThat(open.contact(at(0, -5), at(0, 5))).isEmpty();
      assertThat(open.plan(at(9, -5), at(9, 5))).hasSize(4).allMatch(point -> point.x() < 10);
    }
    assertThat(moved.contact(at(0, -5), at(0, 395)).orElseThrow()).isCloseTo(0.51, within(0.01));
  }

  @Test
  void aWallOfManyPiecesIsWalkedRoundAndAYardInACityIsSoonGivenUp() {
    List<WorldMap.Outline> structures = new ArrayList<>();
    for (int i = -500; i <= 500; i++) {
      structures.add(box(2 * i, 0, 2, 1, 3));
    }
    assertThat(Ground.of(null, structures).plan(at(9, -5), at(9, 5))).hasSize(4);

    structures.clear();
    for (int i = 0; i < 10_000; i++) {
      structures.add(box(i % 100 * 20 - 990, i / 100 * 20 - 990, 8, 8, 3));
    }
    for (int side : new int[] {-3, 3}) {
      structures.addAll(List.of(box(side, 0, 1, 7, 3), box(0, side, 7, 1, 3)));
    }
    assertThat(Ground.of(null, structures).plan(at(100, 40), at(0, 0))).isEmpty();
  }

  private static boolean isSteep(Terrain terrain, Point at) {
    return terrain.isSteep(terrain.cellOf(at.x()), terrain.cellOf(at.z()));
  }

  private static Point along(Point a, Point b, double share) {
    return new Point(
        a.x() + (b.x() - a.x()) * share,
        a.y() + (b.y() - a.y()) * share,
        a.z() + (b.z() - a.z()) * share);
  }

  private static Point anywhere(SplittableRandom random) {
    return at(random.nextDouble(-110, 110), random.nextDouble(-110, 110));
  }

  private static Point at(double x, double z) {
    return new Point(x, 0, z);
  }

  private static WorldMap.Outline box(
      double x, double z, double width, double depth, double height) {
    double[] xs = {x - width / 2, x + width / 2};
    double[] zs = {z - depth / 2, z + depth / 2};
    return WorldMap.Outline.newBuilder()
        .addAllCorners(List.of(xs[0], zs[0], xs[1], zs[0], xs[1], zs[1], xs[0], zs[1]))
        .setHeight(height)
        .build();
  }
}
