package multiverse.terrain;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import multiverse.geometry.Point;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.LineSegment;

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

  /** From here on a second search starts at the end, which soon shows if that is walled in. */
  private static final int STEPS_BEFORE_SECOND_SEARCH = 200;

  /** Of footprints that adjoin each other, only so many corners are learnt at a time. */
  private static final int CORNERS_AT_A_TIME = 64;

  private static final class Node {
    final Coordinate at;

    /** Null for the start and the end. */
    final Footprint.@Nullable Corner corner;

    @Nullable Node previous;
    double walkedM = Double.POSITIVE_INFINITY;

    Node(Coordinate at, Footprint.@Nullable Corner corner) {
      this.at = at;
      this.corner = corner;
    }

    boolean isReached() {
      return walkedM < Double.POSITIVE_INFINITY;
    }
  }

  private record Step(Node from, Node to, double walkedM, double leftM) {}

  private final Footprints footprints;
  private final Point from;
  private final Point to;
  private final Node end;
  private final List<Node> known = new ArrayList<>();
  private final List<Node> reached = new ArrayList<>();
  private final Set<Footprint> learnt = new HashSet<>();

  /** They adjoin those that are learnt, and are looked at if nothing else leads anywhere. */
  private final Deque<Footprint> postponed = new ArrayDeque<>();

  private PriorityQueue<Step> steps = queue(1);
  private int weighed;
  private int tried;

  private WaySearch(Footprints footprints, Point from, Point to) {
    this.footprints = footprints;
    this.from = from;
    this.to = to;
    end = new Node(Area.coordinate(to), null);
    known.add(end);
    reach(new Node(Area.coordinate(from), null), 0);
  }

  /** Both points must be open. Empty if it finds no way. */
  static List<Point> find(Footprints footprints, Point from, Point to) {
    WaySearch forward = new WaySearch(footprints, from, to);
    WaySearch backward = new WaySearch(footprints, to, from);
    boolean goesOn = true;
    while (goesOn) {
      goesOn =
          forward.advance() && (forward.tried < STEPS_BEFORE_SECOND_SEARCH || backward.advance());
    }
    if (backward.end.isReached()) {
      List<Point> way = new ArrayList<>(backward.way());
      Collections.reverse(way);
      return way;
    }
    return forward.end.isReached() ? forward.way() : List.of();
  }

  /** Returns false once it has reached the end, or cannot. */
  private boolean advance() {
    Step step = steps.poll();
    while (step != null && step.to.isReached()) {
      step = steps.poll();
    }
    if (step != null) {
      if (++tried == STEPS_BEFORE_HURRY) {
        PriorityQueue<Step> hurried = queue(HURRY);
        hurried.addAll(steps);
        steps = hurried;
      }
      tryStep(step);
    } else if (postponed.isEmpty()) {
      return false;
    } else {
      learn(postponed.remove());
    }
    return !end.isReached() && tried < MAX_STEPS_TRIED && weighed < MAX_STEPS_WEIGHED;
  }

  private void tryStep(Step step) {
    Footprint obstacle = footprints.firstObstacle(new LineSegment(step.from.at, step.to.at));
    if (obstacle == null) {
      step.to.previous = step.from;
      reach(step.to, step.walkedM);
    } else {
      learn(obstacle);
    }
  }

  /** Those that adjoin it come along, since a way round it must go round them too. */
  private void learn(Footprint obstacle) {
    Deque<Footprint> due = new ArrayDeque<>(List.of(obstacle));
    for (int corners = 0; corners < CORNERS_AT_A_TIME && !due.isEmpty(); ) {
      Footprint next = due.remove();
      if (learnt.add(next)) {
        Footprint.Surroundings surroundings = footprints.surroundingsOf(next);
        due.addAll(surroundings.adjoining());
        for (Footprint.Corner corner : surroundings.corners()) {
          Node node = new Node(corner.at(), corner);
          known.add(node);
          reached.forEach(earlier -> weigh(earlier, node));
          corners++;
        }
      }
    }
    postponed.addAll(due);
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
