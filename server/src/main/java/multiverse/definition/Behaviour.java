package multiverse.definition;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.random.RandomGenerator;
import multiverse.geometry.Point;

/** How a mob walks: one route at a time, with a rest after each. */
public sealed interface Behaviour {
  Point startingPoint(RandomGenerator random);

  /** The points of the next route, beginning with {@code from}. */
  List<Point> nextRoute(Point from, RandomGenerator random);

  double speedMPerS();

  /** Each rest lasts a random time up to this. */
  double maxRestS();

  /** Straight to a random point of a circle. */
  record Wander(Point centre, double radiusM, double speedMPerS, double maxRestS)
      implements Behaviour {
    @Override
    public Point startingPoint(RandomGenerator random) {
      double angle = random.nextDouble(2 * Math.PI);
      double distanceM = radiusM * Math.sqrt(random.nextDouble());
      return new Point(
          centre.x() + distanceM * Math.sin(angle),
          centre.y(),
          centre.z() + distanceM * Math.cos(angle));
    }

    @Override
    public List<Point> nextRoute(Point from, RandomGenerator random) {
      return List.of(from, startingPoint(random));
    }
  }

  /** Once round a loop, from its nearest point. */
  record Patrol(List<Point> points, double speedMPerS, double maxRestS) implements Behaviour {
    @Override
    public Point startingPoint(RandomGenerator random) {
      return points.get(random.nextInt(points.size()));
    }

    @Override
    public List<Point> nextRoute(Point from, RandomGenerator random) {
      int nearest =
          points.indexOf(
              Collections.min(points, Comparator.comparingDouble(from::groundDistanceTo)));
      List<Point> route = new ArrayList<>(List.of(from));
      for (int i = 0; i <= points.size(); i++) {
        route.add(points.get((nearest + i) % points.size()));
      }
      return route;
    }
  }
}
