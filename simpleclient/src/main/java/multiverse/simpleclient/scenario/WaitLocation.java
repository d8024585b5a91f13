package multiverse.simpleclient.scenario;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Where a scenario waits, and for what.
 *
 * @param lines the user's, from the outermost generator to the innermost
 */
record WaitLocation(List<Line> lines, Kind kind) {
  /** A line of a function. */
  record Line(Coverage.Definition function, int number) {}

  /** What is waited for. */
  enum Kind {
    /** Something that ought to happen, such as an answer. */
    RESULT,
    /** Time passes, as in a sleep or a wander. */
    TIME,
    /** The same, with no end. */
    EVER;

    /** Nobody means to wait this long. */
    private static final long EVER_S = TimeUnit.DAYS.toSeconds(365);

    static Kind ofPassing(double seconds) {
      return seconds >= EVER_S ? EVER : TIME;
    }
  }

  WaitLocation within(List<Line> outer) {
    return new WaitLocation(Stream.concat(outer.stream(), lines.stream()).toList(), kind);
  }

  Optional<Line> innermost() {
    return lines.stream().reduce((outer, inner) -> inner);
  }

  /** For messages. */
  String place(Path script) {
    return innermost()
        .map(line -> line.function.file() + ":" + line.number)
        .orElse(script.toString());
  }
}
