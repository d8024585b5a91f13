package multiverse.terrain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import multiverse.geometry.Point;
import multiverse.protocol.FootprintChange;
import multiverse.protocol.WorldMap;
import org.junit.jupiter.api.Test;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.prep.PreparedGeometry;
import org.locationtech.jts.geom.prep.PreparedGeometryFactory;
import org.locationtech.jts.operation.overlayng.OverlayNGRobust;

class FootprintsTest {
  private static final Footprints HOUSE = Footprints.of(List.of(box(0, 0, 10, 10, 0)));

  @Test
  void aWayInMakesContactAndAWayOutOrAlongTheWallDoesNot() {
    assertThat(HOUSE.contact(at(-10, 0), at(10, 0)).orElseThrow()).isCloseTo(0.25, within(0.002));
    assertThat(HOUSE.contact(at(-10, -10), at(10, 10))).as("through two corners").isPresent();
    assertThat(HOUSE.contact(at(0, 0), at(10, 0))).isEmpty();
    assertThat(HOUSE.contact(at(-4.999, -20), at(-4.999, 20))).isEmpty();
  }

  @Test
  void wallsThatMeetLeaveNoSlit() {
    Footprints walls = Footprints.of(List.of(box(-5, 0, 10, 1, 0), box(5, 0, 10, 1, 0)));
    assertThat(walls.contact(at(0, -5), at(0, 5))).isPresent();
  }

  @Test
  void aDoorThatHasShutOnSomeoneIsNoWayIntoTheWall() {
    Footprints walls = Footprints.of(List.of(box(0, 0, 4, 1, 0), box(7, 0, 10, 1, 0)));
    for (double x : new double[] {0, 1.99, 2, 2.01}) {
      assertThat(walls.contact(at(x, 0), at(x, 5))).isEmpty();
      assertThat(walls.contact(at(x, 0), at(x, -5))).isEmpty();
      assertThat(walls.contact(at(x, 0), at(8, 0))).isPresent();
    }
    assertThat(walls.contact(at(0, 0), at(1.99, 0))).as("onto the seam").isPresent();
  }

  @Test
  void aBarricadeIsNoWayIntoTheSeamBetweenTwoWalls() {
    Footprints walls =
        Footprints.of(List.of(box(-5, 0, 10, 1, 0), box(5, 0, 10, 1, 0)))
            .with(List.of(FootprintChange.newBuilder().setCurrent(box(0, -1, 4, 2, 0)).build()));
    assertThat(walls.contact(at(0, -1), at(0, 5))).isPresent();
    assertThat(walls.contact(at(0, -1), at(0, -5))).isEmpty();
  }

  @Test
  void whoeverIsPutInTheMiddleOfABlockOfHousesCanWalkOut() {
    List<WorldMap.Outline> block =
        IntStream.range(0, 25).mapToObj(i -> box(i % 5 * 10, i / 5 * 10, 10, 10, 0)).toList();
    assertThat(Footprints.of(block).contact(at(21, 22), at(60, 23))).isEmpty();
  }

  @Test
  void aWayToOrFromInsideUsesTheNearestOpenGround() {
    List<Point> in = HOUSE.plan(at(-20, 0), at(4, 0));
    assertThat(in.get(in.size() - 1).groundDistanceTo(at(5.5, 0))).isLessThan(0.05);
    List<Point> out = HOUSE.plan(at(4, 0), at(-20, 0));
    assertThat(out.get(0)).isEqualTo(at(4, 0));
    assertThat(out.get(1).groundDistanceTo(at(5.5, 0))).isLessThan(0.05);
    assertThat(out).hasSize(5);
  }

  @Test
  void aYardIsEnteredByItsGateOrNotAtAll() {
    List<WorldMap.Outline> walls =
        new ArrayList<>(
            List.of(
                box(-10, 0, 1, 21, 0),
                box(10, 0, 1, 21, 0),
                box(0, -10, 21, 1, 0),
                box(-6, 10, 9, 1, 0),
                box(6, 10, 9, 1, 0)));
    assertThat(Footprints.of(walls).plan(at(0, -30), at(0, 0)))
        .anyMatch(point -> Math.abs(point.x()) < 1.5 && point.z() > 10);
    walls.add(box(0, 10, 4, 1, 0));
    assertThat(Footprints.of(walls).plan(at(0, -30), at(0, 0))).isEmpty();
    assertThat(Footprints.of(walls).plan(at(5, 5), at(0, 0))).hasSize(2);
  }

  @Test
  void waysKeepClearAndAreAsShortAsAFullSearchFinds() {
    SplittableRandom random = new SplittableRandom(1);
    int detours = 0;
    for (int town = 0; town < 6; town++) {
      List<WorldMap.Outline> houses =
          IntStream.range(0, 14)
              .mapToObj(
                  i ->
                      box(
                          random.nextDouble(60),
                          random.nextDouble(60),
                          random.nextDouble(1, 30),
                          random.nextDouble(1, 6),
                          random.nextDouble(3)))
              .toList();
      Footprints footprints = Footprints.of(houses);
      Geometry solid =
          OverlayNGRobust.union(
              houses.stream().map(house -> Area.polygon(house.getCornersList()).shape()).toList());
      List<Point> places = new ArrayList<>();
      for (int i = 0; i < 12; i++) {
        places.add(footprints.nearestOpen(at(random.nextDouble(60), random.nextDouble(60))));
      }
      double[][] shortestM = allShortest(places, solid);
      for (int a = 0; a < places.size(); a++) {
        for (int b = 0; b < a; b++) {
          List<Point> way = footprints.plan(places.get(a), places.get(b));
          assertThat(way.isEmpty()).isEqualTo(Double.isInfinite(shortestM[a][b]));
          if (!way.isEmpty()) {
            assertThat(line(way).distance(solid)).isGreaterThan(0.49);
            assertThat(line(way).getLength()).isCloseTo(shortestM[a][b], within(0.1));
            detours += way.size() > 3 ? 1 : 0;
          }
        }
      }
    }
    assertThat(detours).isGreaterThan(100);
  }

  @Test
  void findsItsWayAcrossACityAndThroughALongZigzag() {
    List<WorldMap.Outline> city = new ArrayList<>();
    for (int i = 0; i < 900; i++) {
      city.add(box(i % 30 * 20, i / 30 * 20, 14, 12, i));
    }
    assertThat(Footprints.of(city).plan(at(-20, 30), at(600, 500))).hasSizeGreaterThan(10);
    List<WorldMap.Outline> zigzag =
        new ArrayList<>(List.of(box(300, 20, 2000, 1, 0), box(300, -20, 2000, 1, 0)));
    for (int i = 0; i < 100; i++) {
      zigzag.add(box(i * 5, i % 2 == 0 ? 8 : -8, 1, 24, 0));
    }
    assertThat(Footprints.of(zigzag).plan(at(-5, 0), at(505, 0))).hasSize(202);
  }

  /** Floyd and Warshall over every corner, with JTS deciding who sees whom. */
  private static double[][] allShortest(List<Point> places, Geometry solid) {
    Geometry skirt = Footprint.grown(solid, 0.52);
    PreparedGeometry blocked = PreparedGeometryFactory.prepare(Footprint.grown(skirt, -0.02));
    List<Point> nodes = new ArrayList<>(places);
    Arrays.stream(skirt.getCoordinates()).forEach(corner -> nodes.add(Area.point(corner, 0)));
    double[][] metres = new double[nodes.size()][nodes.size()];
    for (int a = 0; a < nodes.size(); a++) {
      for (int b = 0; b < a; b++) {
        Geometry way = line(List.of(nodes.get(a), nodes.get(b)));
        metres[a][b] = blocked.intersects(way) ? Double.POSITIVE_INFINITY : way.getLength();
        metres[b][a] = metres[a][b];
      }
    }
    for (int via = 0; via < nodes.size(); via++) {
      for (double[] from : metres) {
        for (int b = 0; b < from.length; b++) {
          from[b] = Math.min(from[b], from[via] + metres[via][b]);
        }
      }
    }
    return metres;
  }

  private static Geometry line(List<Point> points) {
    return Area.SHAPES.createLineString(
        points.stream().map(Area::coordinate).toArray(Coordinate[]::new));
  }

  private static Point at(double x, double z) {
    return new Point(x, 0, z);
  }

  private static WorldMap.Outline box(double x, double z, double width, double depth, double turn) {
    WorldMap.Outline.Builder outline = WorldMap.Outline.newBuilder();
    for (int[] corner : new int[][] {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}) {
      double dx = corner[0] * width / 2;
      double dz = corner[1] * depth / 2;
      outline.addCorners(x + dx * Math.cos(turn) - dz * Math.sin(turn));
      outline.addCorners(z + dx * Math.sin(turn) + dz * Math.cos(turn));
    }
    return outline.build();
  }
}
