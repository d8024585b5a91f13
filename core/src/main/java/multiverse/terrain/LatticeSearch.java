package multiverse.terrain;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import multiverse.geometry.Point;
import org.jspecify.annotations.Nullable;

/**
 * A* over a square lattice of points, for ways round steep ground, whose outlines have too many
 * corners for {@link WaySearch}. Each step is tested against the ground itself, so a lattice of any
 * width finds only ways that can be walked.
 */
final class LatticeSearch {
  /** Enough to show that an end lies on a small plateau or in a pit. */
  private static final int FIRST_LOOK_STEPS = 2000;

  private static final int MAX_STEPS = 20_000;

  /** A detour that is too long for one lattice is tried on a coarser. */
  private static final int[] WIDTHS_IN_CELLS = {1, 4, 16};

  /** Fits a gate that is 2 m wide. */
  private static final double FINE_WIDTH_M = 0.9;

  /** Ways come out a little longer, and are found much sooner. */
  private static final double HURRY = 1.3;

  private record Step(
      @Nullable Step previous, long key, Point to, double walkedM, double estimateM) {}

  private static final long END = Long.MIN_VALUE;

  private final Ground ground;
  private final SteepGround steep;
  private final Point end;
  private final double widthM;

  /** The lattice runs through the middles of cells. */
  private final double originM;

  private final PriorityQueue<Step> steps =
      new PriorityQueue<>(Comparator.comparingDouble(Step::estimateM));
  private final LongSet reached = new LongOpenHashSet();

  private LatticeSearch(Ground ground, SteepGround steep, Point from, Point to, double widthM) {
    this.ground = ground;
    this.steep = steep;
    this.widthM = widthM;
    end = to;
    originM = steep.terrain().placeOf(0) + steep.terrain().cellM() / 2;
    offerAround(new Step(null, 0, from, 0, 0), 2);
  }

  /** Both points must be open. Empty if it finds no way. */
  static List<Point> find(Ground ground, SteepGround steep, Point from, Point to) {
    double cellM = steep.terrain().cellM();
    for (int cells : WIDTHS_IN_CELLS) {
      List<Point> way = search(ground, steep, from, to, cells * cellM);
      if (way != null) {
        if (!way.isEmpty() || cells > 1 || cellM <= FINE_WIDTH_M || ground.footprints().isEmpty()) {
          return way;
        }
        break;
      }
    }
    return Objects.requireNonNullElse(search(ground, steep, from, to, FINE_WIDTH_M), List.of());
  }

  /** Empty if this lattice has no way, and null if that would take too long to tell. */
  private static @Nullable List<Point> search(
      Ground ground, SteepGround steep, Point from, Point to, double widthM) {
    List<Point> back = new LatticeSearch(ground, steep, to, from, widthM).run(FIRST_LOOK_STEPS);
    if (back == null) {
      return new LatticeSearch(ground, steep, from, to, widthM).run(MAX_STEPS);
    }
    List<Point> way = new ArrayList<>(back);
    Collections.reverse(way);
    return way;
  }

  private @Nullable List<Point> run(int maxSteps) {
    while (reached.size() < maxSteps) {
      Step step = steps.poll();
      if (step == null) {
        return List.of();
      }
      if (!reached.contains(step.key)
          && ground.isOpen(Objects.requireNonNull(step.previous).to, step.to)) {
        if (step.key == END) {
          return straightened(step);
        }
        reached.add(step.key);
        offerAround(step, 1);
      }
    }
    return null;
  }

  private void offerAround(Step last, int reach) {
    long column = Math.round((last.to.x() - originM) / widthM);
    long row = Math.round((last.to.z() - originM) / widthM);
    for (long i = column - reach; i <= column + reach; i++) {
      for (long j = row - reach; j <= row + reach; j++) {
        long key = (i << 32) + j;
        Point next = new Point(originM + i * widthM, end.y(), originM + j * widthM);
        if (!reached.contains(key) && !steep.covers(next)) {
          offer(last, key, next);
        }
      }
    }
    if (last.to.groundDistanceTo(end) < 3 * widthM) {
      offer(last, END, end);
    }
  }

  private void offer(Step last, long key, Point next) {
    double walkedM = last.walkedM + last.to.groundDistanceTo(next);
    steps.add(new Step(last, key, next, walkedM, walkedM + HURRY * next.groundDistanceTo(end)));
  }

  /** Leaves out every point that can be walked straight past. */
  private List<Point> straightened(Step last) {
    Deque<Point> way = new ArrayDeque<>(List.of(last.to));
    for (Step step = last.previous; step != null; step = step.previous) {
      if (step.previous == null || !ground.isOpen(step.previous.to, way.getFirst())) {
        way.addFirst(step.to);
      }
    }
    return List.copyOf(way);
  }
}
