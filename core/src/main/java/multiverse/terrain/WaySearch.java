package multiverse.terrain;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import multiverse.geometry.Point;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Coordinate;

/**
 * A* over obstacles' corners. It learns of an obstacle only when that blocks the best step so far,
 * so its work follows what is in the way, not the size of the world.
 */
final class WaySearch {
  /** Past so many steps the shortest way is too dear, and the search presses on towards the end. */
  private static final int STEPS_BEFORE_HURRY = 1000;

  private static final double HURRY = 3;
  private static final int MAX_STEPS_TRIED = 50_000;
  private static final int MAX_STEPS_WEIGHED = 1_000_000;

  private static final class Node {
    final Coordinate at;

    /** Null for the start and the end. */
    final Obstacles.@Nullable Corner corner;

    @Nullable Node previous;
    double walkedM = Double.POSITIVE_INFINITY;

    Node(Coordinate at, Obstacles.@Nullable Corner corner) {
      this.at = at;
      this.corner = corner;
    }

    boolean isReached() {
      return walkedM < Double.POSITIVE_INFINITY;
    }
  }

  private record Step(Node from, Node to, double walkedM, double leftM) {}

  private final Obstacles obstacles;
  private final Point from;
  private final Point to;
  private final Node end;
  private final List<Node> known = new ArrayList<>();
  private final List<Node> reached = new ArrayList<>();
  private final BitSet knownSolids = new BitSet();
  private PriorityQueue<Step> steps = queue(1);
  private int weighed;

  /** Both points must be open. */
  WaySearch(Obstacles obstacles, Point from, Point to) {
    this.obstacles = obstacles;
    this.from = from;
    this.to = to;
    end = new Node(Area.coordinate(to), null);
  }

  List<Point> run() {
    Node start = new Node(Area.coordinate(from), null);
    if (obstacles.separates(start.at, end.at)) {
      return List.of();
    }
    known.add(end);
    reach(start, 0);
    int tried = 0;
    while (!steps.isEmpty() && tried < MAX_STEPS_TRIED && weighed < MAX_STEPS_WEIGHED) {
      Step step = steps.remove();
      if (!step.to.isReached()) {
        if (++tried == STEPS_BEFORE_HURRY) {
          PriorityQueue<Step> hurried = queue(HURRY);
          hurried.addAll(steps);
          steps = hurried;
        }
        tryStep(step);
        if (end.isReached()) {
          return way();
        }
      }
    }
    return List.of();
  }

  private void tryStep(Step step) {
    Edges.Entry entry = obstacles.firstEntry(step.from.at, step.to.at);
    if (entry == null) {
      step.to.previous = step.from;
      reach(step.to, step.walkedM);
    } else if (!knownSolids.get(entry.solid())) {
      knownSolids.set(entry.solid());
      for (Obstacles.Corner corner : obstacles.cornersOf(entry.solid())) {
        Node node = new Node(corner.at(), corner);
        known.add(node);
        reached.forEach(earlier -> weigh(earlier, node));
      }
    }
  }

  private void reach(Node node, double walkedM) {
    node.walkedM = walkedM;
    reached.add(node);
    known.forEach(next -> weigh(node, next));
  }

  private void weigh(Node node, Node next) {
    weighed++;
    // The start and the end may lie just inside the corners' outline, where no line grazes it.
    if (!next.isReached()
        && (node.corner == null
            || next.corner == null
            || (node.corner.isGrazedFrom(next.at) && next.corner.isGrazedFrom(node.at)))) {
      double walkedM = node.walkedM + node.at.distance(next.at);
      steps.add(new Step(node, next, walkedM, next.at.distance(end.at)));
    }
  }

  private static PriorityQueue<Step> queue(double weightOfRest) {
    return new PriorityQueue<>(
        Comparator.comparingDouble(step -> step.walkedM + weightOfRest * step.leftM));
  }

  private List<Point> way() {
    Deque<Point> way = new ArrayDeque<>(List.of(to));
    for (Node node = end.previous; node != null && node.corner != null; node = node.previous) {
      way.addFirst(
          Area.point(node.at, from.y() + (to.y() - from.y()) * node.walkedM / end.walkedM));
    }
    way.addFirst(from);
    return List.copyOf(way);
  }
}
