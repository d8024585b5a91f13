package multiverse.simpleclient.scenario;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import multiverse.simpleclient.measure.BotRecord;
import multiverse.simpleclient.measure.Failure;

/**
 * The copies that were still going when they were halted. Such a copy has not failed if it was
 * passing the time with nothing left to do, or going round a loop that has been gone through.
 * Thread-safe.
 */
final class StoppedCopies {
  /** What a copy had to do after the function that it was in. */
  enum Rest {
    NOTHING,
    /** It was in its setup. */
    RUN,
    REPEATS,
    ENDLESS_REPEATS,
    /** The same, but this repeat had lasted far longer than any that ended. */
    OVERDUE_REPEAT
  }

  /** Copies that were halted alike share one. */
  record Position(Path script, Rest rest, List<WaitLocation> waitLocations) {}

  private record Group(List<BotRecord> bots, long timeMs, long copies) {}

  private final Coverage coverage;
  private final Map<Position, Group> groups = new LinkedHashMap<>();
  private final Map<String, Outline> outlines = new HashMap<>();

  StoppedCopies(Coverage coverage) {
    this.coverage = coverage;
  }

  synchronized void add(Position position, Supplier<List<BotRecord>> bots) {
    groups.compute(
        position,
        (unused, known) ->
            known == null
                ? new Group(bots.get(), System.currentTimeMillis(), 1)
                : new Group(known.bots, known.timeMs, known.copies + 1));
  }

  /** The parameters are those of {@link Load#unfinished}. */
  synchronized List<Failure> unfinished(boolean hadTimeLimit, boolean staged) {
    List<Failure> failures = new ArrayList<>();
    groups.forEach(
        (position, group) ->
            position.waitLocations.stream()
                .filter(each -> isUnfinished(each, position.rest, hadTimeLimit, staged))
                .findFirst()
                .ifPresent(
                    each ->
                        failures.add(
                            new Failure(
                                "the scenario was still waiting here when the run ended"
                                    + (position.rest == Rest.REPEATS
                                        ? ", with repeats left to run"
                                        : ", and never finished"),
                                each.place(position.script),
                                group.copies,
                                group.bots,
                                group.timeMs))));
    return failures;
  }

  private boolean isUnfinished(
      WaitLocation waitLocation, Rest rest, boolean hadTimeLimit, boolean staged) {
    if (rest == Rest.RUN || rest == Rest.REPEATS) {
      if (!staged
          || (rest == Rest.RUN && !waitLocation.lines().stream().allMatch(this::hasPassed))) {
        return true;
      }
    }
    // Where the same lines run again and again, it is enough that some copy has been through them.
    boolean repeats = staged || rest == Rest.ENDLESS_REPEATS || rest == Rest.OVERDUE_REPEAT;
    boolean loops = false;
    for (WaitLocation.Line line : waitLocation.lines()) {
      Outline.Sequel sequel =
          outlines
              .computeIfAbsent(line.function().file(), file -> new Outline(Path.of(file)))
              .at(line.number());
      if (sequel.nextLine() != 0 && !((repeats || loops) && hasGoneOn(line, sequel))) {
        return true;
      }
      if (sequel.isInLoop() && !(repeats || loops || sequel.isEndless() || hadTimeLimit)) {
        return true;
      }
      if (sequel.hasMoreInLoop() && !hasPassed(line)) {
        return true;
      }
      loops |= sequel.isInLoop();
    }
    return switch (waitLocation.kind()) {
      case EVER -> false;
      case TIME -> !(repeats || loops || hadTimeLimit);
      case RESULT ->
          !(loops || (repeats && rest != Rest.OVERDUE_REPEAT))
              || !waitLocation.innermost().map(this::hasPassed).orElse(true);
    };
  }

  private boolean hasGoneOn(WaitLocation.Line line, Outline.Sequel sequel) {
    return sequel.isInLoop()
        ? coverage.of(line.function()).hasReached(sequel.nextLine())
        : hasPassed(line);
  }

  private boolean hasPassed(WaitLocation.Line line) {
    return coverage.of(line.function()).hasPassed(line.number());
  }
}
